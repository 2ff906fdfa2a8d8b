//! What a point's four line classes add up to.

use std::sync::OnceLock;

use super::Class;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub enum Threat {
    #[default]
    None,
    /// For black in renju this is a foul, unless a three is false.
    DoubleThree,
    Four,
    FourThree,
    /// An open four, or two fours.
    OpenFour,
    /// A certain foul for black in renju: an overline or two fours.
    Foul,
    Five,
}

/// Threats by four classes of four bits each, in any order.
pub(super) type ThreatTable = [Threat; 1 << 16];

impl Threat {
    pub const COUNT: usize = 7;

    pub fn of(classes: [Class; 4], has_fouls: bool) -> Self {
        let count = |class| classes.iter().filter(|&&made| made == class).count();
        let fours = count(Class::Four) + count(Class::OpenFour);
        match (fours, count(Class::OpenThree)) {
            _ if count(Class::Five) > 0 => Self::Five,
            _ if has_fouls && (fours > 1 || count(Class::Foul) > 0) => Self::Foul,
            _ if fours > 1 || count(Class::OpenFour) > 0 => Self::OpenFour,
            (1, 1..) => Self::FourThree,
            (1, 0) => Self::Four,
            (_, 2..) => Self::DoubleThree,
            _ => Self::None,
        }
    }

    pub(super) fn table(has_fouls: bool) -> &'static ThreatTable {
        static TABLES: [OnceLock<ThreatTable>; 2] = [const { OnceLock::new() }; 2];
        TABLES[usize::from(has_fouls)].get_or_init(|| {
            std::array::from_fn(|key| {
                Self::of([0, 4, 8, 12].map(|shift| Class::from_bits(key >> shift)), has_fouls)
            })
        })
    }

    /// Whether the move threatens five at once. Black must still check it for a double three.
    pub fn is_four(self) -> bool {
        matches!(self, Self::Four | Self::FourThree | Self::OpenFour)
    }
}
