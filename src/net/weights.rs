//! The net's parameters as they are trained: one list of rows, laid out by a `Shape`.

use super::{
    CLIP, Shape, WIDTH,
    groups::{ALONG, HALF},
    patterns::{COUNT, PATTERNS, Pattern, SHAPES},
};
use crate::{
    game::{Color, Rule, Square},
    pattern::{Classes, Strip},
};

pub type Row = [f32; WIDTH];

/// The rows that add up to one side's view of a pattern. Sharing rows among patterns is what
/// lets the net learn from little data.
pub struct Recipe {
    /// The first trunk's.
    pub rows: [u32; 8],
    /// Whether the pattern has no stone.
    pub is_bare: bool,
}

/// Each pattern's recipes under a rule.
pub fn recipes(rule: Rule, shape: Shape) -> impl Iterator<Item = [Recipe; 2]> {
    (0..COUNT).map(move |id| recipes_of(id, rule, shape))
}

/// A pattern's recipes, for black's view and for white's.
pub fn recipes_of(id: usize, rule: Rule, shape: Shape) -> [Recipe; 2] {
    let (classes, first_window) = (Classes::of(rule), shape.window_rows().start);
    let (slant, pattern) = (id / SHAPES, &PATTERNS.shapes()[id % SHAPES]);
    let strip = Strip::from_squares(pattern);
    let is_bare = pattern.iter().all(|square| square.color().is_none());
    Color::BOTH.map(|color| {
        // Every view is stored as black's.
        let seen: Pattern = match color {
            Color::Black => *pattern,
            Color::White => pattern.map(Square::with_colors_swapped),
        };
        let [own, enemy] = [color, !color].map(|side| classes.class(strip, side));
        let class_row = shape.class_row(slant, seen[4] as usize, own, enemy);
        let [shared, bucket] = shape.blocks_of(rule, color).map(|start| start + class_row);
        let [a, b, c, d, e] =
            windows(slant, &seen).map(|window| first_window + window * shape.trunks());
        let own_row =
            usize::from(PATTERNS.code(Strip::from_squares(&seen)).shape()) * shape.trunks();
        Recipe { rows: [own_row, a, b, c, d, e, shared, bucket].map(|row| row as u32), is_bare }
    })
}

/// Windows are read from the outside in, so that a mirrored pattern gets the same rows.
fn windows(slant: usize, pattern: &Pattern) -> [usize; 5] {
    let mut mirrored = *pattern;
    mirrored.reverse();
    let row = |squares: &Pattern, start: usize| {
        squares[start..start + 5].iter().fold(slant * 3 + start, |code, &s| code << 2 | s as usize)
    };
    let middle = row(pattern, 2).min(row(&mirrored, 2));
    [row(pattern, 0), row(&mirrored, 0), row(pattern, 1), row(&mirrored, 1), middle]
}

#[derive(Clone, PartialEq)]
pub struct Weights {
    shape: Shape,
    pub rows: Box<[Row]>,
}

impl Weights {
    pub fn zeroed(shape: Shape) -> Self {
        Self { shape, rows: vec![[0.0; WIDTH]; shape.row_count()].into() }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    #[inline(always)]
    pub fn view(&self, recipe: &Recipe, trunk: usize) -> Row {
        let mut sum = [0.0; WIDTH];
        for &row in &recipe.rows {
            add_row(&mut sum, &self.rows[row as usize + trunk]);
        }
        // A line with no stone has no link, so the board's empty reaches add nothing to a line.
        if recipe.is_bare {
            sum[ALONG * HALF..].fill(-4.0 * CLIP);
        }
        sum
    }

    /// The block in effect for one side of one rule.
    pub fn block(&self, rule: Rule, color: Color) -> Vec<Row> {
        let [shared, bucket] = self
            .shape
            .blocks_of(rule, color)
            .map(|start| &self.rows[start..][..self.shape.block_length()]);
        let mut block = shared.to_vec();
        block.iter_mut().zip(bucket).for_each(|(sum, row)| add_row(sum, row));
        block
    }
}

/// Works on a copy: the compiler would not vectorise a sum that might overlap the row.
#[inline(always)]
pub fn add_row(sum: &mut Row, row: &Row) {
    let mut total = *sum;
    for lane in 0..WIDTH {
        total[lane] += row[lane];
    }
    *sum = total;
}
