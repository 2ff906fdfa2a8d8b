//! The class of line that a stone would make, derived from the rule's definition of a win.

use std::sync::OnceLock;

use super::Strip;
use crate::game::{Color, Rule, Square};

/// Below a four, each class is one stone short of the class two above it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Class {
    /// No five can ever pass through the stone.
    Dead,
    One,
    OpenOne,
    Two,
    OpenTwo,
    Three,
    OpenThree,
    /// Threatens a five that one stone can stop.
    Four,
    /// Threatens a five that no single stone can stop.
    OpenFour,
    /// For black in renju: an overline, or two fours on the one line.
    Foul,
    Five,
}

impl Class {
    pub const ALL: [Self; 11] = {
        use Class::*;
        [Dead, One, OpenOne, Two, OpenTwo, Three, OpenThree, Four, OpenFour, Foul, Five]
    };

    /// Reads the low four bits.
    #[inline]
    pub fn from_bits(bits: usize) -> Self {
        *Self::ALL.get(bits & 15).unwrap_or(&Self::Dead)
    }

    /// The class of a line that one more stone turns into this.
    fn one_stone_short(self) -> Self {
        match self {
            Self::Foul | Self::Five | Self::Dead | Self::One | Self::OpenOne => Self::Dead,
            _ => Self::ALL[self as usize - 2],
        }
    }

    /// Classes that force nothing become `Dead`, so that few points change on each move.
    fn if_forcing(self) -> Self {
        if self >= Self::OpenThree { self } else { Self::Dead }
    }
}

/// No rule looks further from a stone than the square past the end of its five.
const MAX_REACH: usize = 5;
const SIDE_KEYS: usize = 1 << (2 * MAX_REACH);

/// One rule's classes, for every line.
pub struct Classes {
    reach: i32,
    by_sides: [Classifier; 2],
    /// By `Strip::key`: the forcing classes, black's in the low four bits and white's in the high.
    forcing: Box<[u8]>,
}

impl Classes {
    pub fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceLock<Classes>; Rule::ALL.len()] = [const { OnceLock::new() }; _];
        TABLES[rule as usize].get_or_init(|| Self::derive(rule))
    }

    fn derive(rule: Rule) -> Self {
        let reach = if rule == Rule::Freestyle { 4 } else { MAX_REACH };
        let by_sides = Color::BOTH.map(|color| Classifier::new(rule, color));
        let keys = 1 << (2 * reach);
        let mut forcing = vec![0; keys * keys].into_boxed_slice();
        for (after, row) in forcing.chunks_exact_mut(keys).enumerate() {
            for (before, pair) in row.iter_mut().enumerate() {
                let before = before << (2 * (MAX_REACH - reach));
                let class =
                    |color: usize| by_sides[color].look_up(before, after).if_forcing() as u8;
                *pair = class(0) | class(1) << 4;
            }
        }
        Self { reach: reach as i32, by_sides, forcing }
    }

    /// How far from a point a stone can change its classes.
    #[inline]
    pub fn reach(&self) -> i32 {
        self.reach
    }

    /// The class that `color` would make at the centre of the strip.
    #[inline]
    pub fn class(&self, strip: Strip, color: Color) -> Class {
        let key = strip.key(0, MAX_REACH as i32);
        self.by_sides[color as usize].look_up(key % SIDE_KEYS, key / SIDE_KEYS)
    }

    /// Both colours' forcing classes for each `Strip::key` of reach `REACH`.
    #[inline]
    pub(super) fn forcing<const REACH: i32>(&self) -> &[u8] {
        &self.forcing[..1 << (4 * REACH)]
    }
}

/// One side of a point as one colour sees it, nearest square first. Whatever lies behind an
/// enemy stone or a wall cannot matter, so it is walled off.
type Side = [Square; MAX_REACH];
/// There are 94 different sides.
const SIDE_IDS: usize = 128;

/// The classes of one colour, by the two sides of the point.
struct Classifier {
    rule: Rule,
    color: Color,
    id_before: [u8; SIDE_KEYS],
    id_after: [u8; SIDE_KEYS],
    classes: Box<[Option<Class>; SIDE_IDS * SIDE_IDS]>,
}

/// Eleven squares, with our stone in the middle.
type Window = [Square; 2 * MAX_REACH + 1];

impl Classifier {
    fn new(rule: Rule, color: Color) -> Self {
        let mut sides: Vec<Side> = Vec::new();
        let mut id_of = |mut side: Side| {
            let is_stop = |&square: &Square| square != Square::Empty && square != color.into();
            if let Some(stop) = side.iter().position(is_stop) {
                side[stop + 1..].fill(Square::Wall);
            }
            sides.iter().position(|known| *known == side).unwrap_or_else(|| {
                sides.push(side);
                sides.len() - 1
            }) as u8
        };
        let square = |key: usize, place: usize| Square::from_bits(key >> (2 * place));
        let id_after = std::array::from_fn(|key| id_of(std::array::from_fn(|i| square(key, i))));
        let id_before = std::array::from_fn(|key| {
            id_of(std::array::from_fn(|i| square(key, MAX_REACH - 1 - i)))
        });
        let mut classifier =
            Self { rule, color, id_before, id_after, classes: Box::new([None; _]) };
        for before in &sides {
            for after in &sides {
                let mut window: Window = [color.into(); _];
                window[..MAX_REACH].copy_from_slice(before);
                window[..MAX_REACH].reverse();
                window[MAX_REACH + 1..].copy_from_slice(after);
                classifier.classify(window);
            }
        }
        classifier
    }

    #[inline]
    fn slot(&self, before: usize, after: usize) -> usize {
        let (before, after) =
            (self.id_before[before % SIDE_KEYS], self.id_after[after % SIDE_KEYS]);
        (usize::from(before) * SIDE_IDS + usize::from(after)) % (SIDE_IDS * SIDE_IDS)
    }

    #[inline]
    fn look_up(&self, before: usize, after: usize) -> Class {
        self.classes[self.slot(before, after)].unwrap_or(Class::Dead)
    }

    fn classify(&mut self, window: Window) -> Class {
        let key = Strip::from_squares(&window).key(0, MAX_REACH as i32);
        let slot = self.slot(key % SIDE_KEYS, key / SIDE_KEYS);
        if let Some(known) = self.classes[slot] {
            return known;
        }
        let class = self.finished_class(window).unwrap_or_else(|| {
            let ours = self.color.into();
            let next = empty_places(window).map(|place| self.classify(with(window, place, ours)));
            next.map(Class::one_stone_short).max().unwrap_or(Class::Dead)
        });
        self.classes[slot] = Some(class);
        class
    }

    /// The class, if it is a four or more.
    fn finished_class(&self, window: Window) -> Option<Class> {
        let has_fouls = self.rule.has_fouls(self.color);
        if self.wins(window) {
            return Some(Class::Five);
        }
        if has_fouls && self.run(window).len() > 5 {
            return Some(Class::Foul);
        }
        let mut fives = self.five_places(window);
        let first = fives.next()?;
        if has_fouls && fives.next().is_some_and(|second| second - first != 5) {
            return Some(Class::Foul);
        }
        let theirs = (!self.color).into();
        let stops = |place| self.five_places(with(window, place, theirs)).next().is_none();
        Some(if empty_places(window).any(stops) { Class::Four } else { Class::OpenFour })
    }

    fn five_places(&self, window: Window) -> impl Iterator<Item = usize> {
        empty_places(window).filter(move |&place| self.wins(with(window, place, self.color.into())))
    }

    fn run(&self, window: Window) -> std::ops::Range<usize> {
        let is_ours = |square: &&Square| **square == self.color.into();
        let before = window[..MAX_REACH].iter().rev().take_while(is_ours).count();
        MAX_REACH - before..MAX_REACH + window[MAX_REACH..].iter().take_while(is_ours).count()
    }

    fn wins(&self, window: Window) -> bool {
        let run = self.run(window);
        let is_theirs = |place: usize| window.get(place) == Some(&(!self.color).into());
        let enclosed = is_theirs(run.start.wrapping_sub(1)) && is_theirs(run.end);
        self.rule.run_wins(self.color, run.len(), enclosed)
    }
}

fn empty_places(window: Window) -> impl Iterator<Item = usize> {
    (0..window.len()).filter(move |&place| window[place] == Square::Empty)
}

fn with(mut window: Window, place: usize, square: Square) -> Window {
    window[place] = square;
    window
}
