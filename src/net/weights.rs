//! The net's parameters as they are trained: one list of rows, and what each row means.

use std::{
    ops::Range,
    sync::{Arc, LazyLock},
};

use super::{
    CLIP, WIDTH,
    groups::{ALONG, HALF},
    patterns::{COUNT, PATTERNS, Pattern, SHAPES, SLANTS},
};
use crate::{
    game::{Color, Rule, Square},
    pattern::{Class, Classes, Strip},
};

pub type Row = [f32; WIDTH];

/// A row for each shape of pattern.
pub const PATTERN_ROWS: Range<usize> = 0..SHAPES;
/// A row for each slant, each of three distances from a pattern's centre, and each five-square window.
pub const WINDOW_ROWS: Range<usize> = after(PATTERN_ROWS, (SLANTS * 3) << 10);
/// The block that all rules share. Each seat has another, which is added to it.
pub const SHARED_ROWS: Range<usize> = after(WINDOW_ROWS, block::ROWS);
pub const SEAT_ROWS: Range<usize> = after(SHARED_ROWS, SEATS * block::ROWS);
pub const ROWS: usize = SEAT_ROWS.end;

/// The fields of an `Outlook`.
pub const OUTPUTS: usize = 3;
/// Freestyle, standard, caro, and each colour of renju.
const SEATS: usize = 5;

/// The rows of a block. A layer has a row for each input, and then its bias.
pub mod block {
    use super::{Class, Range, SLANTS, WIDTH, after};

    /// A row for each slant, centre square and pair of classes, own and enemy.
    pub const CLASSES: Range<usize> = 0..SLANTS * 3 * Class::ALL.len() * Class::ALL.len();
    pub const FIRST: Range<usize> = after(CLASSES, 2 * WIDTH + 1);
    pub const SECOND: Range<usize> = after(FIRST, WIDTH + 1);
    /// A row of weights for each of the value, its fall and its rise, and a row of their biases.
    pub const OUTLOOK: Range<usize> = after(SECOND, super::OUTPUTS + 1);
    /// The layers that yield the policy's query: for the mover's view, then for the enemy's.
    pub const QUERY: [Range<usize>; 2] = {
        let own = after(OUTLOOK, WIDTH + 1);
        [own.start..own.end, after(own, WIDTH + 1)]
    };
    pub const ROWS: usize = QUERY[1].end;

    pub fn class_row(slant: usize, centre: usize, own: Class, enemy: Class) -> usize {
        ((slant * 3 + centre) * Class::ALL.len() + own as usize) * Class::ALL.len() + enemy as usize
    }
}

const fn after(previous: Range<usize>, rows: usize) -> Range<usize> {
    previous.end..previous.end + rows
}

/// Where the two blocks that serve one side of one rule begin.
pub fn block_starts(rule: Rule, color: Color) -> [usize; 2] {
    let seat = match rule {
        Rule::Freestyle => 0,
        Rule::Standard => 1,
        Rule::Caro | Rule::CaroOverline => 2,
        Rule::Renju => 3 + color as usize,
    };
    [SHARED_ROWS.start, SEAT_ROWS.start + seat * block::ROWS]
}

/// The rows that add up to one side's view of a pattern. Sharing rows among patterns is what
/// lets the net learn from little data.
pub struct Recipe {
    pub rows: [u16; 8],
    /// Whether the pattern has no stone.
    pub is_bare: bool,
}

/// Each pattern's recipes under a rule, for black's view and for white's.
pub fn recipes(rule: Rule) -> impl Iterator<Item = [Recipe; 2]> {
    let classes = Classes::of(rule);
    (0..COUNT).map(move |id| {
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
            let class_row = block::class_row(slant, seen[4] as usize, own, enemy);
            let [shared, seat] = block_starts(rule, color).map(|start| start + class_row);
            let [a, b, c, d, e] = window_rows(slant, &seen);
            let own_row = usize::from(PATTERNS.code(Strip::from_squares(&seen)).shape());
            Recipe { rows: [own_row, a, b, c, d, e, shared, seat].map(|row| row as u16), is_bare }
        })
    })
}

/// Windows are read from the outside in, so that a mirrored pattern gets the same rows.
fn window_rows(slant: usize, pattern: &Pattern) -> [usize; 5] {
    let mut mirrored = *pattern;
    mirrored.reverse();
    let row = |squares: &Pattern, start: usize| {
        let code = squares[start..start + 5]
            .iter()
            .fold(slant * 3 + start, |code, &s| code << 2 | s as usize);
        WINDOW_ROWS.start + code
    };
    let middle = row(pattern, 2).min(row(&mirrored, 2));
    [row(pattern, 0), row(&mirrored, 0), row(pattern, 1), row(&mirrored, 1), middle]
}

#[derive(Clone, PartialEq)]
pub struct Weights {
    pub rows: Box<[Row; ROWS]>,
}

impl Weights {
    pub fn zeroed() -> Self {
        Self { rows: vec![[0.0; WIDTH]; ROWS].try_into().expect("the length is right") }
    }

    /// The net that ships inside the engine.
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: LazyLock<Arc<Weights>> = LazyLock::new(|| {
            let bytes = include_bytes!("../../nets/tengen.net");
            Arc::new(Weights::from_bytes(bytes).expect("the embedded net is valid"))
        });
        EMBEDDED.clone()
    }

    #[inline(always)]
    pub fn view(&self, recipe: &Recipe) -> Row {
        let mut sum = [0.0; WIDTH];
        for &row in &recipe.rows {
            add_row(&mut sum, &self.rows[usize::from(row)]);
        }
        // A line with no stone has no link, so the board's empty reaches add nothing to a line.
        if recipe.is_bare {
            sum[ALONG * HALF..].fill(-4.0 * CLIP);
        }
        sum
    }

    /// The block in effect for one side of one rule.
    pub fn block(&self, rule: Rule, color: Color) -> Vec<Row> {
        let [shared, seat] =
            block_starts(rule, color).map(|start| &self.rows[start..][..block::ROWS]);
        let mut block = shared.to_vec();
        block.iter_mut().zip(seat).for_each(|(sum, row)| add_row(sum, row));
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
