//! A board's sums: for each point, for each line, and over the whole board.
//!
//! A move writes new sums for the points that it reaches, beside the old. Taking it back points
//! them at the old again, and restores the few lines that they lie on.

use bytemuck::{Pod, Zeroable};

use super::{
    groups::{FORK_GROUPS, Group, Groups},
    patterns::{REACH, SPAN},
};
use crate::game::{Direction, GRID, Point};

/// The most lines that the grid has in one direction.
pub const LINES: usize = 2 * GRID;
/// A pattern's worth in each direction, and one for the move's own point.
const SITES_PER_MOVE: usize = 4 * SPAN + 1;
/// The points that a move reaches lie on `SPAN` rows and columns, and on this many diagonals.
const DIAGONAL_SPAN: usize = 2 * SPAN - 1;

/// The sums of a point's four patterns, before they are clipped.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Site {
    pub forks: [Group<i16>; FORK_GROUPS],
    /// By direction.
    pub links: [Group<i16>; 4],
}

/// The sums over a board, less those over the empty board.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Totals {
    /// The links along each line in each direction.
    pub lines: [[Group<i16>; LINES]; 4],
    /// In an order and a fixed point that only the kernels know.
    pub pool: Groups<i32>,
}

#[derive(Clone)]
pub struct Sums {
    pub totals: Totals,
    /// Where in `sites` each point's current sums are.
    pub slots: [u16; Point::COUNT],
    pub sites: Vec<Site>,
    /// The sites from here on are free.
    pub next_slot: usize,
}

/// All that a move overwrites.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct Backup {
    pool: Groups<i32>,
    straight_lines: [[Group<i16>; SPAN]; 2],
    diagonal_lines: [[Group<i16>; DIAGONAL_SPAN]; 2],
    /// The square around the move, with each row widened to a register.
    slots: [[u16; 16]; SPAN],
    next_slot: usize,
}

impl Default for Sums {
    fn default() -> Self {
        Self {
            totals: Totals { lines: [[Group::default(); LINES]; 4], pool: Groups::default() },
            slots: [0; Point::COUNT],
            sites: Vec::with_capacity(Point::COUNT),
            next_slot: 0,
        }
    }
}

impl Sums {
    #[inline(always)]
    pub fn site(&self, point: Point) -> &Site {
        &self.sites[usize::from(self.slots[point.index()])]
    }

    /// Gives a point new sums, once room has been made. The totals are left to the caller.
    #[inline(always)]
    pub fn push_site(&mut self, point: Point, site: Site) {
        self.sites[self.next_slot] = site;
        self.slots[point.index()] = self.next_slot as u16;
        self.next_slot += 1;
    }

    /// Makes sure of enough free sites for a move.
    #[inline(always)]
    pub fn make_room(&mut self) {
        if self.sites.len() < self.next_slot + SITES_PER_MOVE {
            self.sites.resize(self.next_slot + SITES_PER_MOVE, Site::default());
        }
    }

    #[inline(always)]
    pub fn back_up(&mut self, centre: Point, backup: &mut Backup) {
        self.copy_parts::<false>(centre, backup);
    }

    #[inline(always)]
    pub fn restore(&mut self, centre: Point, backup: &mut Backup) {
        self.copy_parts::<true>(centre, backup);
    }

    /// One routine goes both ways, so that no part can be saved and not restored.
    #[inline(always)]
    fn copy_parts<const RESTORE: bool>(&mut self, centre: Point, backup: &mut Backup) {
        #[inline(always)]
        fn copy<T: Copy>(restore: bool, live: &mut T, saved: &mut T) {
            if restore { *live = *saved } else { *saved = *live }
        }
        Direction::unrolled(
            #[inline(always)]
            |direction| {
                let saved: &mut [_] = match direction as usize {
                    index @ (0 | 1) => &mut backup.straight_lines[index],
                    index => &mut backup.diagonal_lines[index - 2],
                };
                let first = centre.line(direction) - saved.len() / 2;
                let live = &mut self.totals.lines[direction as usize][first..][..saved.len()];
                live.iter_mut().zip(saved).for_each(|(live, saved)| copy(RESTORE, live, saved));
            },
        );
        let corner = centre.step(Direction::Falling, -REACH).index();
        let (rows, _) = self.slots[corner..][..SPAN * GRID].as_chunks_mut::<GRID>();
        for (row, saved) in rows.iter_mut().zip(&mut backup.slots) {
            copy(RESTORE, &mut row.as_chunks_mut().0[0], saved);
        }
        copy(RESTORE, &mut self.totals.pool, &mut backup.pool);
        copy(RESTORE, &mut self.next_slot, &mut backup.next_slot);
    }
}
