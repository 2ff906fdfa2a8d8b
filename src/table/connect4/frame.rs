//! The rules. Players are 0, who begins, and 1.

use std::array;

use anyhow::{Result, ensure};

/// A column, and a row counted from the bottom.
pub type Cell = (usize, usize);
/// A set of cells: a word for each column, a bit for each row.
type Cells = [u16; LANES];

const LANES: usize = 16;
const CLASSIC: (usize, usize) = (7, 6);
const VARIANT_SIDES: std::ops::RangeInclusive<usize> = 9..=12;

#[derive(Clone)]
pub struct Frame {
    discs: [Cells; 2],
    /// The empty cells, which leaves out the blocked one: discs fall past it, and pile up over it.
    empty: Cells,
    /// The cells that would give each player four, whether or not they are empty.
    fours: [Cells; 2],
    width: usize,
    mover: usize,
    winner: Option<usize>,
}

impl Frame {
    pub fn is_classic(width: usize, height: usize) -> bool {
        (width, height) == CLASSIC
    }

    pub fn new(width: usize, height: usize, blocked: Option<Cell>) -> Result<Self> {
        let is_variant = VARIANT_SIDES.contains(&width) && VARIANT_SIDES.contains(&height);
        ensure!(
            blocked.map_or(Self::is_classic(width, height), |(column, row)| is_variant
                && column < width
                && row < height),
            "Connect Four is 7x6, or has 9 to 12 rows and columns and one blocked cell"
        );
        let mut empty = array::from_fn(|column| if column < width { (1 << height) - 1 } else { 0 });
        if let Some((column, row)) = blocked {
            empty[column] ^= 1 << row;
        }
        Ok(Self {
            discs: Default::default(),
            empty,
            fours: Default::default(),
            width,
            mover: 0,
            winner: None,
        })
    }

    pub fn mover(&self) -> usize {
        self.mover
    }

    pub fn winner(&self) -> Option<usize> {
        self.winner
    }

    pub fn is_over(&self) -> bool {
        self.winner.is_some() || self.empty == [0; LANES]
    }

    /// The row where a disc would land.
    pub fn landing(&self, column: usize) -> Option<usize> {
        self.empty.get(column).filter(|&&rows| rows != 0).map(|rows| rows.trailing_zeros() as usize)
    }

    /// Plays in a column that has room.
    pub fn play(&mut self, column: usize) {
        let (mover, cell) = (self.mover, lowest(self.empty[column]));
        self.winner = (self.fours[mover][column] & cell != 0).then_some(mover);
        self.empty[column] ^= cell;
        self.discs[mover][column] |= cell;
        self.fours[mover] = completions(&self.discs[mover]);
        self.mover ^= 1;
    }

    /// The columns worth a thought, as bits: a win; or else a block; or else any that does not
    /// open a winning cell for the enemy; or else any.
    pub fn sensible_columns(&self) -> u16 {
        let (ours, theirs) = (&self.fours[self.mover], &self.fours[self.mover ^ 1]);
        let mut lists = [0; 4];
        for column in 0..*VARIANT_SIDES.end() {
            let cell = lowest(self.empty[column]);
            let opens_a_win = lowest(self.empty[column] ^ cell) & theirs[column] != 0;
            let merits = [
                cell & ours[column],
                cell & theirs[column],
                if opens_a_win { 0 } else { cell },
                cell,
            ];
            for (list, merit) in lists.iter_mut().zip(merits) {
                *list |= u16::from(merit != 0) << column;
            }
        }
        lists.into_iter().find(|&list| list != 0).unwrap_or(0)
    }

    /// How far a column is from the middle, and how many winning cells a disc there would add.
    pub(super) fn merits(&self, column: usize) -> (f32, u32) {
        let mut discs = self.discs[self.mover];
        discs[column] |= lowest(self.empty[column]);
        let (after, before) = (completions(&discs), &self.fours[self.mover]);
        let added =
            (0..LANES).map(|lane| u32::from(after[lane] & !before[lane] & self.empty[lane] != 0));
        ((column as f32 - (self.width - 1) as f32 / 2.0).abs(), added.sum())
    }

    pub(super) fn owner(&self, (column, row): Cell) -> Option<usize> {
        (0..2).find(|&player| {
            column < LANES && row < LANES && self.discs[player][column] >> row & 1 != 0
        })
    }

    /// The run of four or more through a disc, or nothing.
    pub fn line_through(&self, cell: Cell) -> Vec<Cell> {
        let run = |(across, up): (isize, isize)| {
            let next = move |&(column, row): &Cell| {
                Some((column.checked_add_signed(across)?, row.checked_add_signed(up)?))
            };
            std::iter::successors(next(&cell), next)
                .take_while(|&other| self.owner(other) == self.owner(cell))
        };
        let line = |(across, up): (isize, isize)| {
            run((across, up)).chain([cell]).chain(run((-across, -up))).collect::<Vec<_>>()
        };
        [(1, 0), (0, 1), (1, 1), (1, -1)]
            .into_iter()
            .map(line)
            .find(|line| line.len() >= 4)
            .unwrap_or_default()
    }
}

fn lowest(rows: u16) -> u16 {
    rows & rows.wrapping_neg()
}

/// The cells that would make four in a row with these discs.
fn completions(discs: &Cells) -> Cells {
    let mut padded = [0; LANES + 6];
    padded[3..LANES + 3].copy_from_slice(discs);
    array::from_fn(|column| {
        let [a, b, c, own, d, e, f] = array::from_fn(|offset| padded[column + offset]);
        let along = |[a, b, c, d, e, f]: [u16; 6]| b & c & (a | d) | d & e & (c | f);
        own << 1 & own << 2 & own << 3
            | own >> 1 & own >> 2 & (own >> 3 | own << 1)
            | own << 1 & own << 2 & own >> 1
            | along([a, b, c, d, e, f])
            | along([a << 3, b << 2, c << 1, d >> 1, e >> 2, f >> 3])
            | along([a >> 3, b >> 2, c >> 1, d << 1, e << 2, f << 3])
    })
}
