//! A point's values as they are computed: four groups, each of eight values from black's view and
//! eight from white's. In 16-bit integers, a group fills one AVX2 register.

use super::WIDTH;

/// The values that one view has in a group.
pub const HALF: usize = 8;
pub type Group<T> = [T; 2 * HALF];
pub type Groups<T> = [Group<T>; WIDTH / HALF];

/// The first groups of a pattern, and of a point, are for forks.
pub const FORK_GROUPS: usize = 2;
/// What a pattern adds to its point's links on the other three lines.
pub const ACROSS: usize = 2;
/// What a pattern adds to its point's link on its own line.
pub const ALONG: usize = 3;
/// A point's links times those of the other points on the same lines, halved.
pub const PAIRS: usize = 2;
/// A point's four links, added up and halved.
pub const LINKS: usize = 3;

#[inline(always)]
pub fn grouped<T: Copy>(views: &[[T; WIDTH]; 2]) -> Groups<T> {
    let mut groups = [[views[0][0]; 2 * HALF]; WIDTH / HALF];
    for (number, group) in groups.iter_mut().enumerate() {
        group[..HALF].copy_from_slice(&views[0][number * HALF..][..HALF]);
        group[HALF..].copy_from_slice(&views[1][number * HALF..][..HALF]);
    }
    groups
}

#[inline(always)]
pub fn ungrouped<T: Copy>(groups: &Groups<T>) -> [[T; WIDTH]; 2] {
    let mut views = [[groups[0][0]; WIDTH]; 2];
    for (number, group) in groups.iter().enumerate() {
        views[0][number * HALF..][..HALF].copy_from_slice(&group[..HALF]);
        views[1][number * HALF..][..HALF].copy_from_slice(&group[HALF..]);
    }
    views
}
