//! Renju's 26 openings.

use std::fmt;

use crate::game::{
    Point, Size,
    notation::{Rows, parse_pos},
    symmetry::canonical,
};

/// The third move as players write it, the name, and its characters: simplified, then any Japanese form.
/// The first thirteen are direct, after h8 h9, and the others indirect, after h8 i9.
const OPENINGS: [(&str, &str, &str); 26] = [
    ("h10", "Kansei", "寒星"),
    ("i10", "Keigetsu", "溪月 渓月"),
    ("j10", "Sosei", "疏星 疎星"),
    ("i9", "Kagetsu", "花月"),
    ("j9", "Zangetsu", "残月"),
    ("i8", "Ugetsu", "雨月"),
    ("j8", "Kinsei", "金星"),
    ("h7", "Shogetsu", "松月"),
    ("i7", "Kyugetsu", "丘月"),
    ("j7", "Shingetsu", "新月"),
    ("h6", "Zuisei", "瑞星"),
    ("i6", "Sangetsu", "山月"),
    ("j6", "Yusei", "游星 遊星"),
    ("j10", "Chosei", "长星 長星"),
    ("j9", "Kyogetsu", "峡月"),
    ("j8", "Kosei", "恒星"),
    ("j7", "Suigetsu", "水月"),
    ("j6", "Ryusei", "流星"),
    ("i8", "Ungetsu", "云月 雲月"),
    ("i7", "Hogetsu", "浦月"),
    ("i6", "Rangetsu", "岚月 嵐月"),
    ("h7", "Gingetsu", "银月 銀月"),
    ("h6", "Myojo", "明星"),
    ("g7", "Shagetsu", "斜月"),
    ("g6", "Meigetsu", "名月"),
    ("f6", "Suisei", "彗星"),
];
const DIRECT: usize = 13;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Named(usize);

impl Named {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..OPENINGS.len()).map(Self)
    }

    /// From `D4`, `4D`, `Kagetsu` or `花月`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::all().find(|opening| {
            let number = opening.number();
            let latin = [&number, &format!("{}{}", &number[1..], &number[..1]), opening.name()];
            latin.iter().any(|name| name.eq_ignore_ascii_case(text))
                || OPENINGS[opening.0].2.split(' ').any(|name| name == text)
        })
    }

    /// The opening that a game's first three moves make, in any orientation.
    pub fn of(moves: &[Point], size: Size) -> Option<Self> {
        let first =
            moves.get(..3).filter(|first| size == Size::STANDARD && first[0] == size.centre())?;
        Self::all().find(|opening| canonical(&opening.moves(size), size) == canonical(first, size))
    }

    /// Around the centre of the board.
    pub fn moves(self, size: Size) -> Vec<Point> {
        let text =
            format!("h8 {} {}", if self.0 < DIRECT { "h9" } else { "i9" }, OPENINGS[self.0].0);
        let (from, to) = (Size::STANDARD.centre(), size.centre());
        let placed = |name: Point| {
            let point = Rows::Bottom.name(name, Size::STANDARD);
            Point::new(point.x() + to.x() - from.x(), point.y() + to.y() - from.y())
        };
        parse_pos(&text, Size::STANDARD)
            .expect("the table is valid")
            .into_iter()
            .map(placed)
            .collect()
    }

    pub fn number(self) -> String {
        format!("{}{}", if self.0 < DIRECT { 'D' } else { 'I' }, self.0 % DIRECT + 1)
    }

    pub fn name(self) -> &'static str {
        OPENINGS[self.0].1
    }

    pub fn characters(self) -> &'static str {
        OPENINGS[self.0].2.split(' ').next().unwrap_or_default()
    }
}

/// `D4 Kagetsu 花月`.
impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{} {} {}", self.number(), self.name(), self.characters()))
    }
}
