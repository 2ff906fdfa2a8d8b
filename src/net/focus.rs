//! The few points that the net looks at apart from the rest, which a sum over the board would drown.

use crate::{game::Point, pattern::Board};

pub const FOCI: usize = Focus::ALL.len();

/// Something for each focus.
pub type Foci<T> = [T; FOCI];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Focus {
    LastMove,
    MoveBefore,
    /// Where the mover can make a four.
    OwnFours,
    EnemyFours,
    /// The moves that stop the enemy's open three or four-three, other than fours.
    Defences,
}

impl Focus {
    pub const ALL: [Self; 5] =
        [Self::LastMove, Self::MoveBefore, Self::OwnFours, Self::EnemyFours, Self::Defences];

    /// A board knows only the moves that were played on it, so a search's root has no last move.
    #[inline(always)]
    pub fn for_each_point(self, board: &Board, mut each: impl FnMut(Point)) {
        let us = board.to_move();
        match self {
            Self::LastMove => board.recent_move(0).into_iter().for_each(each),
            Self::MoveBefore => board.recent_move(1).into_iter().for_each(each),
            Self::OwnFours | Self::EnemyFours => {
                for point in board.fours(if self == Self::OwnFours { us } else { !us }) {
                    each(point);
                }
            }
            Self::Defences => {
                let Some((_, defences)) = board.defences() else { return };
                for point in defences.iter() {
                    if !board.threat(point, us).is_four() {
                        each(point);
                    }
                }
            }
        }
    }
}
