//! Sets of points, one bit each.

use std::ops::BitAndAssign;

use crate::game::{GRID, Point};

#[derive(Clone, PartialEq, Eq, Default)]
pub struct PointSet {
    rows: [u32; GRID],
    /// A bit for each row that has a member, so that small sets are quick to walk.
    used_rows: u32,
}

impl PointSet {
    fn from_rows(rows: [u32; GRID]) -> Self {
        let used_rows = (0..GRID).fold(0, |used, row| used | u32::from(rows[row] != 0) << row);
        Self { rows, used_rows }
    }

    pub fn is_empty(&self) -> bool {
        self.used_rows == 0
    }

    pub fn contains(&self, point: Point) -> bool {
        self.rows[point.grid_row()] >> point.grid_column() & 1 != 0
    }

    pub fn insert(&mut self, point: Point) {
        self.rows[point.grid_row()] |= 1 << point.grid_column();
        self.used_rows |= 1 << point.grid_row();
    }

    pub fn remove(&mut self, point: Point) {
        let row = point.grid_row();
        self.rows[row] &= !(1 << point.grid_column());
        self.used_rows &= !(u32::from(self.rows[row] == 0) << row);
    }

    pub fn first(&self) -> Option<Point> {
        self.iter().next()
    }

    /// The members in reading order.
    pub fn iter(&self) -> impl Iterator<Item = Point> + Clone {
        let (mut rows_left, mut row, mut columns_left) = (self.used_rows, 0, 0u32);
        std::iter::from_fn(move || {
            if columns_left == 0 {
                if rows_left == 0 {
                    return None;
                }
                row = rows_left.trailing_zeros() as usize;
                rows_left &= rows_left - 1;
                columns_left = self.rows[row];
            }
            let column = columns_left.trailing_zeros() as usize;
            columns_left &= columns_left - 1;
            Some(Point::from_grid(column, row))
        })
    }

    /// Writes the same to a buffer with room for the largest board, and returns how many they are.
    #[inline(always)]
    pub fn list(&self, buffer: &mut [Point; 512]) -> usize {
        let mut count = 0;
        for point in self.iter() {
            buffer[count % buffer.len()] = point;
            count += 1;
        }
        count
    }

    /// The members of `within` that are up to two steps from a member, or three along a line.
    pub fn surroundings(&self, within: &Self) -> Self {
        let (mut square, mut star) = (self.rows, self.rows);
        for (y, row) in self.rows.into_iter().enumerate() {
            square[y] |= row << 1 | row >> 1 | row << 2 | row >> 2;
            star[y] |= row << 3 | row >> 3;
        }
        let mut rows = [0; GRID];
        for y in 3..GRID - 3 {
            let close = square[y - 2] | square[y - 1] | square[y] | square[y + 1] | square[y + 2];
            rows[y] = (close | star[y - 3] | star[y] | star[y + 3]) & within.rows[y];
        }
        Self::from_rows(rows)
    }

    /// The members that are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        Self::from_rows(std::array::from_fn(|row| self.rows[row] & !other.rows[row]))
    }
}

impl BitAndAssign<&Self> for PointSet {
    fn bitand_assign(&mut self, other: &Self) {
        let mut rows_left = std::mem::take(&mut self.used_rows);
        while rows_left != 0 {
            let row = rows_left.trailing_zeros() as usize;
            rows_left &= rows_left - 1;
            self.rows[row] &= other.rows[row];
            self.used_rows |= u32::from(self.rows[row] != 0) << row;
        }
    }
}

impl Extend<Point> for PointSet {
    fn extend<I: IntoIterator<Item = Point>>(&mut self, points: I) {
        points.into_iter().for_each(|point| self.insert(point));
    }
}

impl FromIterator<Point> for PointSet {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut set = Self::default();
        set.extend(points);
        set
    }
}

impl std::fmt::Debug for PointSet {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
