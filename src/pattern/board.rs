//! The board that searches play on: every empty point knows the threat each colour would make.

use super::{Class, Classes, Lines, PointSet, Strip, Threat, lines::set_bits, threat::ThreatTable};
use crate::game::{Color, Direction, Point, Position, Rule, Size, Square};

/// What is known about an empty point. It goes stale under a stone, and is right again on undo.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[repr(C, align(8))]
struct Prospect {
    /// For each direction, both colours' forcing classes.
    classes: [u8; 4],
    threats: [Threat; 2],
}

#[derive(Clone)]
pub struct Board {
    rule: Rule,
    size: Size,
    to_move: Color,
    key: u64,
    vacancies: usize,
    pub(super) classes: &'static Classes,
    threat_tables: [&'static ThreatTable; 2],
    pub(super) lines: Lines,
    stones: PointSet,
    empty: PointSet,
    prospects: [Prospect; Point::COUNT],
    /// The points with each threat, by colour. The sets for `Threat::None` mean nothing.
    threat_points: [[PointSet; Threat::COUNT]; 2],
    /// Overwritten prospects, oldest first.
    journal: Vec<(Point, Prospect)>,
    /// Each move made, with the journal's length before it.
    moves: Vec<(Point, usize)>,
}

impl Board {
    pub fn new(position: &Position) -> Self {
        let (rule, size) = (position.rule, position.size());
        let mut board = Self {
            rule,
            size,
            to_move: position.to_move,
            key: zobrist::league(rule, size) ^ zobrist::turn(position.to_move),
            vacancies: 0,
            classes: Classes::of(rule),
            threat_tables: Color::BOTH.map(|color| Threat::table(rule.has_fouls(color))),
            lines: Lines::new(position),
            stones: PointSet::default(),
            empty: PointSet::default(),
            prospects: [Prospect::default(); Point::COUNT],
            threat_points: Default::default(),
            journal: Vec::new(),
            moves: Vec::new(),
        };
        for point in size.points() {
            match position.at(point) {
                Square::Empty => board.survey(point),
                square => {
                    board.key ^= zobrist::square(point, square);
                    board.stones.extend(square.color().map(|_| point));
                }
            }
        }
        board
    }

    fn survey(&mut self, point: Point) {
        let classes = Direction::ALL.map(|direction| {
            let strip = self.lines.strip(point, direction);
            match self.classes.reach() {
                4 => self.classes.forcing::<4>()[strip.key(0, 4)],
                _ => self.classes.forcing::<5>()[strip.key(0, 5)],
            }
        });
        self.set_prospect(point, self.prospect_of(u32::from_le_bytes(classes)));
        self.empty.insert(point);
        self.vacancies += 1;
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn to_move(&self) -> Color {
        self.to_move
    }

    /// Covers the stones, the side to move, the rule and the size.
    pub fn key(&self) -> u64 {
        self.key
    }

    pub fn key_after(&self, point: Point) -> u64 {
        self.key ^ zobrist::square(point, self.to_move.into()) ^ zobrist::turn(Color::White)
    }

    /// The move that was played on this board `ago` moves before the last.
    #[inline]
    pub fn recent_move(&self, ago: usize) -> Option<Point> {
        self.moves.iter().rev().nth(ago).map(|&(point, _)| point)
    }

    /// The number of empty points.
    pub fn vacancies(&self) -> usize {
        self.vacancies
    }

    pub fn empty_points(&self) -> &PointSet {
        &self.empty
    }

    /// The empty points close to a stone.
    pub fn near_points(&self) -> PointSet {
        self.stones.surroundings(&self.empty)
    }

    /// What `color` would threaten by playing on an empty point.
    #[inline]
    pub fn threat(&self, point: Point, color: Color) -> Threat {
        self.prospects[point.index()].threats[color as usize]
    }

    #[inline]
    pub fn points(&self, color: Color, threat: Threat) -> &PointSet {
        debug_assert_ne!(threat, Threat::None);
        &self.threat_points[color as usize][threat as usize]
    }

    #[inline]
    pub fn has(&self, color: Color, threat: Threat) -> bool {
        !self.points(color, threat).is_empty()
    }

    /// The points where `color` makes a four, the strongest first.
    pub fn fours(&self, color: Color) -> impl Iterator<Item = Point> {
        let points = |threat| self.points(color, threat).iter();
        points(Threat::OpenFour).chain(points(Threat::FourThree)).chain(points(Threat::Four))
    }

    #[inline]
    pub fn strip(&self, centre: Point, direction: Direction) -> Strip {
        self.lines.strip(centre, direction)
    }

    /// The class `color` would make on an empty point, or `Dead` if it is below an open three.
    #[inline]
    pub fn forcing_class(&self, point: Point, direction: Direction, color: Color) -> Class {
        let pair = self.prospects[point.index()].classes[direction as usize];
        Class::from_bits(usize::from(pair) >> (4 * color as usize))
    }

    /// Whether `color` would make an open three, or more, on an empty point.
    #[inline]
    pub fn is_forcing(&self, point: Point, color: Color) -> bool {
        self.directions(point, color, Class::OpenThree).next().is_some()
    }

    /// The class `color` would make on a point, however weak.
    #[inline]
    pub fn class(&self, point: Point, direction: Direction, color: Color) -> Class {
        self.classes.class(self.lines.strip(point, direction), color)
    }

    /// Plays on an empty point for the side to move.
    pub fn play(&mut self, point: Point) {
        debug_assert!(self.empty.contains(point), "{point} is not empty");
        self.moves.push((point, self.journal.len()));
        self.toggle_stone(point);
        self.stones.insert(point);
        self.empty.remove(point);
        self.vacancies -= 1;
        self.record(point, Prospect::default());
        match self.classes.reach() {
            4 => self.update_neighbours::<4>(point),
            _ => self.update_neighbours::<5>(point),
        }
        self.pass();
    }

    pub fn undo(&mut self) {
        let (point, journal_length) = self.moves.pop().expect("a move to undo");
        self.pass();
        for entry in (journal_length..self.journal.len()).rev() {
            let (point, prospect) = self.journal[entry];
            self.set_prospect(point, prospect);
        }
        self.journal.truncate(journal_length);
        self.toggle_stone(point);
        self.stones.remove(point);
        self.empty.insert(point);
        self.vacancies += 1;
    }

    /// Tries a move, and takes it back.
    #[inline]
    pub fn after<T>(&mut self, point: Point, then: impl FnOnce(&mut Self) -> T) -> T {
        self.play(point);
        let result = then(self);
        self.undo();
        result
    }

    /// Tries leaving the move to the other side.
    pub fn after_pass<T>(&mut self, then: impl FnOnce(&mut Self) -> T) -> T {
        self.pass();
        let result = then(self);
        self.pass();
        result
    }

    /// Hands the turn over. Passing again takes it back.
    pub fn pass(&mut self) {
        self.to_move = !self.to_move;
        self.key ^= zobrist::turn(Color::White);
    }

    fn toggle_stone(&mut self, point: Point) {
        self.lines.toggle(point, self.to_move);
        self.key ^= zobrist::square(point, self.to_move.into());
    }

    /// Looks up every suspect before it records any change, because a branch on each lookup
    /// would be mispredicted.
    #[inline(always)]
    fn update_neighbours<const REACH: i32>(&mut self, centre: Point) {
        let (table, neighbours) = (self.classes.forcing::<REACH>(), &const { neighbours(REACH) });
        let mut strips = [Strip::default(); 4];
        Direction::unrolled(
            #[inline(always)]
            |direction| strips[direction as usize] = self.lines.strip(centre, direction),
        );
        let [a, b, c, d] = Strip::disturbed_masks(&strips, REACH);
        let suspects = u64::from(a | b << 1) | u64::from(c | d << 1) << 32;

        let (mut flips, mut changed) = ([0; 64], 0);
        for mark in set_bits(suspects) {
            let Neighbour { direction, offset, step } = neighbours[mark];
            let old = self.prospects[centre.moved_by(step).index()].classes[direction as usize];
            flips[mark] = old ^ table[strips[direction as usize].key(offset.into(), REACH)];
            changed |= u64::from(flips[mark] != 0) << mark;
        }
        for mark in set_bits(changed) {
            let Neighbour { direction, step, .. } = neighbours[mark];
            let point = centre.moved_by(step);
            let old = u32::from_le_bytes(self.prospects[point.index()].classes);
            self.record(
                point,
                self.prospect_of(old ^ u32::from(flips[mark]) << (8 * direction as u32)),
            );
        }
    }

    #[inline]
    fn prospect_of(&self, classes: u32) -> Prospect {
        let threats = [0, 1].map(|color| {
            let own = classes >> (4 * color) & 0x0F0F_0F0F;
            self.threat_tables[color][usize::from((own | own >> 12) as u16)]
        });
        Prospect { classes: classes.to_le_bytes(), threats }
    }

    #[inline(always)]
    fn record(&mut self, point: Point, prospect: Prospect) {
        self.journal.push((point, self.prospects[point.index()]));
        self.set_prospect(point, prospect);
    }

    #[inline(always)]
    fn set_prospect(&mut self, point: Point, new: Prospect) {
        let old = std::mem::replace(&mut self.prospects[point.index()], new);
        if old.threats != new.threats {
            for (color, sets) in self.threat_points.iter_mut().enumerate() {
                sets[old.threats[color] as usize].remove(point);
                sets[new.threats[color] as usize].insert(point);
            }
        }
    }
}

/// A point on a line with a move.
#[derive(Clone, Copy)]
struct Neighbour {
    direction: Direction,
    offset: i8,
    /// The difference between the two points' indices.
    step: i16,
}

/// By bit of a word in which each half interleaves two directions, to line up with two-bit squares.
const fn neighbours(reach: i32) -> [Neighbour; 64] {
    let mut neighbours = [Neighbour { direction: Direction::Across, offset: 0, step: 0 }; 64];
    let mut mark = 0;
    while mark < neighbours.len() {
        let (direction, offset) =
            (Direction::ALL[mark % 2 + mark / 32 * 2], mark as i32 % 32 / 2 - reach);
        neighbours[mark] = Neighbour {
            direction,
            offset: offset as i8,
            step: (direction.stride() * offset) as i16,
        };
        mark += 1;
    }
    neighbours
}

/// Keys are computed from what they name, so they are the same on every platform.
mod zobrist {
    use crate::game::{Color, Point, Rule, Size, Square};

    /// The finaliser of SplitMix64.
    const fn scramble(seed: usize) -> u64 {
        let mut bits = (seed as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        bits ^ bits >> 31
    }

    pub const fn square(point: Point, square: Square) -> u64 {
        scramble(point.index() * 4 + square as usize)
    }

    pub const fn turn(color: Color) -> u64 {
        scramble(0) * color as u64
    }

    pub const fn league(rule: Rule, size: Size) -> u64 {
        scramble(size.width() << 24 | size.height() << 16 | rule as usize)
    }
}
