//! Threat-space pruning: the enemy's strongest threat picks the moves worth trying.
//!
//! Every move left out here loses by force. One omission would make the search prove false wins.

use super::{Board, Class, PointSet, Threat};
use crate::game::{Color, Direction, Point};

/// The moves to try. They can include black's fouls, which are dearer to test than to skip.
#[derive(Clone, Debug)]
pub struct Choices {
    pub points: PointSet,
    /// If the enemy's threat picked the points: the plies within which any other move loses.
    /// Otherwise they are the points near a stone, and the rest are merely unpromising.
    pub others_lose_in: Option<usize>,
}

impl Board {
    /// The moves to try in a position that has no verdict.
    pub fn choices(&self) -> Choices {
        let (us, them) = (self.to_move(), !self.to_move());
        if self.has(them, Threat::Five) {
            return Choices {
                points: self.blocks().into_iter().collect(),
                others_lose_in: Some(2),
            };
        }
        let Some((plies, mut points)) = self.defences() else {
            return Choices { points: self.near_points(), others_lose_in: None };
        };
        points.extend(self.fours(us));
        Choices { points, others_lose_in: Some(plies) }
    }

    /// If the enemy threatens an open four or a four-three: the plies within which it would win,
    /// and the moves that stop it.
    #[inline]
    pub fn defences(&self) -> Option<(usize, PointSet)> {
        let them = !self.to_move();
        if !self.has(them, Threat::OpenFour) && !self.has(them, Threat::FourThree) {
            return None;
        }
        (self.open_four_defences(them).map(|points| (4, points)))
            .or_else(|| self.four_three_defences(them).map(|points| (6, points)))
    }

    fn open_four_defences(&self, attacker: Color) -> Option<PointSet> {
        let points = self.points(attacker, Threat::OpenFour).iter();
        let real = points.filter(|&point| self.is_safe_from_fouls(point, attacker, &[]));
        common(real.map(|point| self.against_open_four(point, attacker)))
    }

    fn against_open_four(&self, point: Point, attacker: Color) -> PointSet {
        let mut defences = PointSet::from_iter([point]);
        for direction in self.directions(point, attacker, Class::Four) {
            let class = self.forcing_class(point, direction, attacker);
            defences.extend(self.spoilers(point, direction, attacker, class));
        }
        defences
    }

    fn four_three_defences(&self, attacker: Color) -> Option<PointSet> {
        let points = self.points(attacker, Threat::FourThree).iter();
        let real = points.filter(|&point| self.four_three_wins(point, attacker));
        common(real.map(|point| self.against_four_three(point, attacker)))
    }

    fn against_four_three(&self, point: Point, attacker: Color) -> PointSet {
        let mut defences = PointSet::from_iter([point]);
        for direction in self.directions(point, attacker, Class::OpenThree) {
            let class = self.forcing_class(point, direction, attacker);
            // A stone can defend without breaking the line: by leaving a three only a foul to
            // grow on, or by giving a caro four a second block.
            let subtle = match class {
                Class::OpenThree => self.rule().has_fouls(attacker),
                _ => self.rule().is_caro(),
            };
            if subtle {
                let offsets = self.lines.strip(point, direction).empty_offsets(5);
                defences.extend(offsets.map(|offset| point.step(direction, offset)));
            } else {
                defences.extend(self.spoilers(point, direction, attacker, class));
            }
        }
        // A quiet move also defends if it turns the forced block into a four.
        for block in self.blocks_of_four(point, attacker) {
            for direction in Direction::ALL {
                if self.class(block, direction, !attacker) >= Class::Three {
                    for goal in [Class::Four, Class::OpenFour] {
                        defences.extend(self.extensions(block, direction, !attacker, &[], goal));
                    }
                }
            }
        }
        defences
    }
}

/// A defence has to stop every threat.
fn common(defences: impl Iterator<Item = PointSet>) -> Option<PointSet> {
    defences.reduce(|mut common, next| {
        common &= &next;
        common
    })
}
