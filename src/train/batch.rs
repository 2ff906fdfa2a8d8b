//! A batch of boards, read as patterns.
//!
//! Training is bound by cache misses. So the boards are all read first, and the patterns that they
//! use are numbered again with no gaps.

use super::dataset::Sample;
use crate::{
    game::{Color, Direction, League, Point, Position},
    net::{
        focus::Focus,
        patterns::{self, PATTERNS, Patterns},
    },
    pattern::{Board, PointSet, set_bits},
};

/// A point that differs from the empty board, or that the policy ranks, or that is in focus. The others cancel out.
#[derive(Clone, Copy, Default)]
pub struct Site {
    pub point: Point,
    /// Which of the blanks this point is on the empty board.
    pub blank: u8,
    pub is_choice: bool,
    /// A bit for each focus that it is in.
    pub foci: u8,
    /// Places in `Batch::used`.
    pub patterns: [u16; 4],
}

impl Site {
    /// The numbers of the foci that it is in.
    #[inline(always)]
    pub fn foci(&self) -> impl Iterator<Item = usize> {
        set_bits(self.foci.into())
    }
}

/// One sample, as the net sees it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub mover: Color,
    pub sites: &'a [Site],
    /// The few kinds of point on the empty board, each as its patterns.
    pub blanks: &'a [[u16; 4]],
}

/// A league's empty board.
pub struct Empty {
    board: Board,
    /// These hold the patterns' own numbers.
    sites: Vec<Site>,
    blanks: Vec<[u16; 4]>,
}

impl Empty {
    pub fn new(league: League) -> Self {
        let (board, mut blanks) =
            (Board::new(&Position::new(league.rule, league.size)), Vec::new());
        let site = |point| {
            let patterns = patterns_at(&PATTERNS, &board, point);
            let mut kind = patterns;
            kind.sort_unstable();
            let blank = blanks.iter().position(|&known| known == kind).unwrap_or_else(|| {
                blanks.push(kind);
                blanks.len() - 1
            });
            Site { point, blank: blank as u8, is_choice: false, foci: 0, patterns }
        };
        let sites = league.size.points().map(site).collect();
        Self { board, sites, blanks }
    }
}

/// It is used again for each batch, since fresh memory is slow.
#[derive(Default)]
pub struct Batch {
    /// The numbers of the patterns in use, in order.
    pub used: Vec<u16>,
    blanks: Vec<[u16; 4]>,
    sites: Vec<Site>,
    /// Each sample's mover, and the end of its sites.
    boards: Vec<(Color, usize)>,
}

impl Batch {
    #[inline(always)]
    pub fn read(&mut self, empty: &mut Empty, samples: &[Sample]) {
        let (numbers, mut end) = (&*PATTERNS, 0);
        let mut places = [0u16; patterns::COUNT];
        self.sites.resize(self.sites.len().max(samples.len() * empty.sites.len()), Site::default());
        self.boards.clear();
        for sample in samples {
            sample.moves.iter().for_each(|&point| empty.board.play(point));
            let (choices, foci) = marks(&empty.board, sample);
            for blank in &empty.sites {
                let patterns = patterns_at(numbers, &empty.board, blank.point);
                let (is_choice, foci) = (choices.contains(blank.point), foci[blank.point.index()]);
                patterns.iter().for_each(|&id| places[usize::from(id)] = 1);
                self.sites[end] = Site { patterns, is_choice, foci, ..*blank };
                end += usize::from((patterns != blank.patterns) | is_choice | (foci != 0));
            }
            self.boards.push((sample.mover(), end));
            sample.moves.iter().for_each(|_| empty.board.undo());
        }
        self.blanks.clone_from(&empty.blanks);
        self.blanks.as_flattened().iter().for_each(|&id| places[usize::from(id)] = 1);

        self.used.clear();
        for (id, place) in places.iter_mut().enumerate().filter(|(_, is_used)| **is_used != 0) {
            *place = self.used.len() as u16;
            self.used.push(id as u16);
        }
        let sites = self.sites[..end].iter_mut().map(|site| &mut site.patterns);
        for patterns in sites.chain(&mut self.blanks) {
            patterns.iter_mut().for_each(|id| *id = places[usize::from(*id)]);
        }
    }

    pub fn view(&self, sample: usize) -> View<'_> {
        let start = sample.checked_sub(1).map_or(0, |previous| self.boards[previous].1);
        let (mover, end) = self.boards[sample];
        View { mover, sites: &self.sites[start..end], blanks: &self.blanks }
    }
}

/// The moves that the search would rank, if the sample teaches the policy, and each point's foci.
fn marks(board: &Board, sample: &Sample) -> (PointSet, [u8; Point::COUNT]) {
    let choices = sample.best.map(|_| board.choices().points).unwrap_or_default();
    let mut foci = [0; Point::COUNT];
    for focus in Focus::ALL.into_iter().filter(|&focus| sample.shows(focus)) {
        focus.for_each_point(board, |point| foci[point.index()] |= 1 << focus as u8);
    }
    (choices, foci)
}

#[inline(always)]
fn patterns_at(patterns: &Patterns, board: &Board, point: Point) -> [u16; 4] {
    let mut ids = [0; 4];
    Direction::unrolled(
        #[inline(always)]
        |direction| {
            ids[direction as usize] = patterns.code(board.strip(point, direction)).id(direction)
        },
    );
    ids
}
