//! Spending one move's time or nodes on many searches.

use std::sync::Mutex;

use anyhow::Result;

use crate::{
    engine::Engine,
    game::{Point, Position, Square, symmetry::Symmetries},
    search::{Budget, Limits, Line, Observer, Report, Score},
};

/// For a caller that has set no limit at all.
const DEFAULT_NODES: u64 = 2_000_000;
/// Each round keeps one candidate in this many, down to the finalists.
const THINNING: usize = 3;
const FINALISTS: usize = 3;

/// What a decision has left to spend.
pub struct Purse<'a> {
    pub engine: &'a mut Engine,
    limits: Limits,
    observer: &'a dyn Observer,
    spent: u64,
}

/// Passes on the order to stop, but keeps the scores of searches that are only parts.
struct Quiet<'a> {
    outer: &'a dyn Observer,
    scores: Mutex<Vec<Score>>,
}

impl Observer for Quiet<'_> {
    fn should_stop(&self) -> bool {
        self.outer.should_stop()
    }

    fn progress(&self, report: &Report) {
        if let Ok(mut scores) = self.scores.lock() {
            scores.push(report.score());
        }
    }
}

impl<'a> Purse<'a> {
    pub fn new(engine: &'a mut Engine, limits: &Limits, observer: &'a dyn Observer) -> Self {
        let nodes = limits.nodes.or(limits.time.is_none().then_some(DEFAULT_NODES));
        let limits = Limits { time: limits.time.map(|time| time.part(1)), nodes, ..limits.clone() };
        Self { engine, limits, observer, spent: 0 }
    }

    /// One of so many equal parts of what is left.
    pub fn part(&mut self, parts: usize) -> Part<'_, 'a> {
        let nodes = self.limits.nodes.map(|nodes| nodes.saturating_sub(self.spent) / parts as u64);
        let limits = Limits {
            time: self.limits.time.map(|time| time.part(parts as u32)),
            nodes,
            ..self.limits.clone()
        };
        let outer = (std::mem::replace(&mut self.limits, limits), std::mem::take(&mut self.spent));
        Part { purse: self, outer }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.observer.should_stop()
            || self.limits.time.is_some_and(Budget::is_over)
            || self.limits.nodes.is_some_and(|nodes| self.spent >= nodes)
    }

    /// Spends it all on the best of the allowed moves.
    pub fn search(
        &mut self,
        position: &Position,
        lines: usize,
        is_allowed: impl Fn(Point) -> bool,
    ) -> Result<Report> {
        let excluded =
            position.points_with(Square::Empty).filter(|&point| !is_allowed(point)).collect();
        let limits = Limits { lines, excluded, ..self.part(1).limits.clone() };
        Ok(self.think(position, &limits)?.0)
    }

    fn think(&mut self, position: &Position, limits: &Limits) -> Result<(Report, Vec<Score>)> {
        let quiet = Quiet { outer: self.observer, scores: Mutex::default() };
        let report = self.engine.think(position, limits, &quiet)?;
        self.spent += report.nodes;
        Ok((report, quiet.scores.into_inner().unwrap_or_default()))
    }

    /// For the side to move, after each iteration. A proof comes last.
    pub fn scores_by_depth(&mut self, position: &Position) -> Result<Vec<Score>> {
        let limits = Limits { lines: 1, excluded: Vec::new(), ..self.part(1).limits.clone() };
        let (report, mut scores) = self.think(position, &limits)?;
        scores.extend(report.score().is_proven().then_some(report.score()));
        Ok(scores)
    }

    /// For the side to move.
    pub fn score(&mut self, position: &Position) -> Result<Score> {
        Ok(self.search(position, 1, |_| true)?.score())
    }

    /// The best moves that differ in shape, as fifth moves must. There are so many even if time is short.
    pub fn distinct_moves(&mut self, position: &Position, count: usize) -> Result<Vec<Line>> {
        let symmetries = Symmetries::of_stones(position);
        let mut lines = self.search(position, count, |point| symmetries.is_first(point))?.lines;
        let score = lines[lines.len() - 1].score.min(Score::estimate(i32::MAX));
        let is_new = |point: &Point| {
            symmetries.is_first(*point) && lines.iter().all(|line| line.moves[0] != *point)
        };
        let others: Vec<_> =
            self.engine.likely_moves(position).into_iter().filter(is_new).collect();
        lines.extend(others.into_iter().map(|point| Line { score, moves: vec![point] }));
        lines.truncate(count);
        Ok(lines)
    }

    /// The candidate of the least cost, by successive halving: each round has an equal part of the
    /// purse, and so looks harder at fewer. If the purse runs out, the order given decides.
    pub fn cheapest<T, U>(
        &mut self,
        candidates: Vec<T>,
        mut judge: impl FnMut(&mut Purse, &T) -> Result<(f32, U)>,
    ) -> Result<(T, U)> {
        let mut field: Vec<_> = candidates.into_iter().map(|candidate| (candidate, None)).collect();
        let rounds =
            1 + (field.len().div_ceil(FINALISTS).max(1) * THINNING - 1).ilog(THINNING) as usize;
        let cost =
            |finding: &Option<(f32, U)>| finding.as_ref().map_or(f32::MAX, |finding| finding.0);
        for rounds_left in (1..=rounds).rev() {
            let (mut round, count) = (self.part(rounds_left), field.len());
            for (place, (candidate, finding)) in field.iter_mut().enumerate() {
                if round.is_empty() && (place > 0 || finding.is_some()) {
                    break;
                }
                let (latest, details) = judge(&mut round.part(count - place), candidate)?;
                // What swings from one depth to the next is likely to swing again.
                *finding = Some((
                    finding.as_ref().map_or(latest, |_| (3.0 * latest + cost(finding)) / 4.0),
                    details,
                ));
            }
            field.sort_by(|one, other| cost(&one.1).total_cmp(&cost(&other.1)));
            field.truncate(count.div_ceil(THINNING).max(FINALISTS));
        }
        let (candidate, finding) =
            field.into_iter().next().ok_or_else(|| anyhow::anyhow!("there is no legal move"))?;
        Ok((candidate, finding.expect("the first is always judged").1))
    }
}

/// The purse, narrowed until this is dropped.
pub struct Part<'p, 'a> {
    purse: &'p mut Purse<'a>,
    outer: (Limits, u64),
}

impl<'a> std::ops::Deref for Part<'_, 'a> {
    type Target = Purse<'a>;

    fn deref(&self) -> &Purse<'a> {
        self.purse
    }
}

impl std::ops::DerefMut for Part<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.purse
    }
}

impl Drop for Part<'_, '_> {
    fn drop(&mut self) {
        std::mem::swap(&mut self.purse.limits, &mut self.outer.0);
        self.purse.spent += self.outer.1;
    }
}
