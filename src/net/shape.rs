//! A net's dimensions, and where they put each of its rows. Play, training and the file all
//! follow this one description.

use std::{fmt, ops::Range, str::FromStr};

use anyhow::{Context, Result, ensure};

use super::{
    WIDTH,
    focus::{FOCI, Focus},
    patterns::{SHAPES, SLANTS},
};
use crate::{
    game::{Color, Rule},
    pattern::Class,
};

/// The fields of an `Evaluation`, and then the logit of a draw.
pub const OUTPUTS: usize = 4;
const DRAW_OUTPUT: usize = 3;
/// Freestyle, standard, caro, and each colour of renju.
const BUCKETS: usize = 5;
/// One for each slant, each of three distances from a pattern's centre, and each five squares.
const WINDOWS: usize = (SLANTS * 3) << 10;
/// One for each slant, centre square and pair of classes, own and enemy.
const CLASS_PAIRS: usize = SLANTS * 3 * Class::ALL.len() * Class::ALL.len();

/// Each dimension is a multiple of `WIDTH`, and is kept as that multiple.
///
/// No value of a point depends on another, so a wider net is simply more trunks side by side.
/// Wherever one trunk has a row, the others' rows follow it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Shape {
    trunks: usize,
    first: usize,
    second: usize,
}

/// Where a dense layer lies in a block. It has a strip for each `WIDTH` outputs, and a strip has a
/// row for each input and then its bias.
#[derive(Clone, Copy)]
pub struct Dense {
    start: usize,
    pub inputs: usize,
    pub strips: usize,
}

impl Dense {
    #[inline(always)]
    pub fn strip(self, number: usize) -> Range<usize> {
        let start = self.start + number * (self.inputs + 1);
        start..start + self.inputs + 1
    }

    fn end(self) -> usize {
        self.start + self.strips * (self.inputs + 1)
    }
}

impl Shape {
    /// The shape of every net of version 3.
    pub const SMALLEST: Self = Self { trunks: 1, first: 1, second: 1 };
    const MAX_TRUNKS: usize = 8;
    pub const MAX_STRIPS: usize = 4;

    /// From the values in each side's view of a point, and in each hidden layer.
    pub fn new(widths: [usize; 3]) -> Result<Self> {
        let [trunks, first, second] = widths.map(|width| width / WIDTH);
        ensure!(
            widths.iter().all(|&width| width > 0 && width % WIDTH == 0)
                && trunks <= Self::MAX_TRUNKS
                && first.max(second) <= Self::MAX_STRIPS,
            "widths are multiples of {WIDTH}, up to {} for a point and {} for a layer",
            Self::MAX_TRUNKS * WIDTH,
            Self::MAX_STRIPS * WIDTH
        );
        Ok(Self { trunks, first, second })
    }

    pub fn widths(self) -> [usize; 3] {
        [self.trunks, self.first, self.second].map(|multiple| multiple * WIDTH)
    }

    pub fn trunks(self) -> usize {
        self.trunks
    }

    /// The rows of each shape of pattern.
    pub fn pattern_rows(self) -> Range<usize> {
        0..SHAPES * self.trunks
    }

    pub fn window_rows(self) -> Range<usize> {
        after(self.pattern_rows(), WINDOWS * self.trunks)
    }

    /// The block that all rules share.
    pub fn shared_rows(self) -> Range<usize> {
        after(self.window_rows(), self.block_length())
    }

    /// A block for each bucket, which is added to the shared one.
    pub fn bucket_rows(self) -> Range<usize> {
        after(self.shared_rows(), BUCKETS * self.block_length())
    }

    pub fn row_count(self) -> usize {
        self.bucket_rows().end
    }

    /// Where every block begins, the shared one first.
    pub fn blocks(self) -> impl Iterator<Item = usize> {
        (self.shared_rows().start..self.row_count()).step_by(self.block_length())
    }

    /// Where the two blocks that serve one side of one rule begin.
    pub fn blocks_of(self, rule: Rule, color: Color) -> [usize; 2] {
        let bucket = match rule {
            Rule::Freestyle => 0,
            Rule::Standard => 1,
            Rule::Caro | Rule::CaroOverline => 2,
            Rule::Renju => 3 + color as usize,
        };
        [self.shared_rows().start, self.bucket_rows().start + bucket * self.block_length()]
    }

    /// A block begins with these. The rest of this `impl` is of rows within a block, too.
    pub fn class_rows(self) -> Range<usize> {
        0..CLASS_PAIRS * self.trunks
    }

    /// The first trunk's.
    pub fn class_row(self, slant: usize, centre: usize, own: Class, enemy: Class) -> usize {
        let count = Class::ALL.len();
        (((slant * 3 + centre) * count + own as usize) * count + enemy as usize) * self.trunks
    }

    /// Its inputs are each trunk's pool: the mover's view, then the enemy's.
    pub fn first_layer(self) -> Dense {
        Dense { start: self.class_rows().end, inputs: 2 * self.trunks * WIDTH, strips: self.first }
    }

    pub fn second_layer(self) -> Dense {
        Dense { start: self.first_layer().end(), inputs: self.first * WIDTH, strips: self.second }
    }

    /// For each strip of the second layer, a row of weights for each output. Then the biases.
    pub fn output_rows(self) -> Range<usize> {
        let start = self.second_layer().end();
        start..start + self.second * OUTPUTS + 1
    }

    /// From the first layer to the policy's query, which is in the order of that layer's inputs.
    pub fn query_layer(self) -> Dense {
        Dense { start: self.output_rows().end, inputs: self.first * WIDTH, strips: 2 * self.trunks }
    }

    /// What a focus adds to the first layer, if it has a point. Its inputs are in that layer's order.
    pub fn focus_layer(self, focus: Focus) -> Dense {
        let first = self.first_layer();
        let start = self.query_layer().end() + focus as usize * (first.end() - first.start);
        Dense { start, ..first }
    }

    /// Every dense layer but the outputs.
    pub fn layers(self) -> impl Iterator<Item = Dense> {
        let foci = Focus::ALL.map(|focus| self.focus_layer(focus));
        [self.first_layer(), self.second_layer(), self.query_layer()].into_iter().chain(foci)
    }

    pub fn block_length(self) -> usize {
        self.focus_layer(Focus::ALL[FOCI - 1]).end()
    }

    /// Whether a row of the whole net is of a focus, and so is missing from the older files.
    pub fn is_of_focus(self, row: usize) -> bool {
        self.place_in_block(row).is_some_and(|row| row >= self.query_layer().end())
    }

    /// Likewise, whether it holds weights of the draw's output.
    pub fn is_of_draw(self, row: usize) -> bool {
        let mut rows = self.output_rows().skip(DRAW_OUTPUT).step_by(OUTPUTS);
        self.place_in_block(row).is_some_and(|row| rows.any(|of_draw| of_draw == row))
    }

    fn place_in_block(self, row: usize) -> Option<usize> {
        Some(row.checked_sub(self.shared_rows().start)? % self.block_length())
    }
}

fn after(previous: Range<usize>, rows: usize) -> Range<usize> {
    previous.end..previous.end + rows
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.widths().map(|width| width.to_string()).join("x"))
    }
}

/// Reads `64x64x32`.
impl FromStr for Shape {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let widths: Option<Vec<_>> =
            text.split(['x', 'X']).map(|width| width.parse().ok()).collect();
        let widths = widths.and_then(|widths| widths.try_into().ok());
        Self::new(widths.context("expected three widths, such as 64x64x32")?)
    }
}
