//! The root: iterative deepening on every thread, all sharing one table (Lazy SMP).

use std::{
    cell::LazyCell,
    sync::{PoisonError, atomic::Ordering::Relaxed},
};

use rayon::ThreadPool;

use super::{
    Budget, Depth, Limits, Line, MAX_DEPTH, Memory, Observer, PLY, Report, Score, Start,
    clock::Patience,
    doubt::{Doubt, FirstSight},
    query::Query,
    tunables::{self, Tuning},
    worker::{Root, Shared, Worker},
};
use crate::{game::Point, pattern::PointSet, platform::Instant};

/// Iterations to go on for after a proof, in search of a faster win or a longer defence.
const ITERATIONS_AFTER_PROOF: u32 = 4;

/// Improves on `fallback` until a limit is reached, with one worker on each thread of the pool,
/// or on the calling thread if there is none.
pub fn search(
    start: &Start,
    fallback: Line,
    memory: &mut Memory,
    pool: Option<&ThreadPool>,
    limits: &Limits,
    observer: &dyn Observer,
) -> Report {
    memory.begin_search(pool.map_or(1, ThreadPool::current_num_threads));
    let (memory, (stop, nodes, refuted)) = (&*memory, Default::default());
    let shared = Shared { start, table: &memory.table, limits, observer, stop, nodes, refuted };
    let began = limits.time.map_or_else(Instant::now, |budget| budget.start);
    let work = |thread| {
        Worker::new(&shared, thread, &mut memory.history(thread)).deepen(fallback.clone(), began)
    };
    let reports = match pool {
        Some(pool) => {
            let tuning = Tuning::current();
            pool.broadcast(|context| tuning.during(|| work(context.index())))
        }
        None => vec![work(0)],
    };
    let mut report = most_informed(reports);
    let refuted = shared.refuted.into_inner().unwrap_or_else(PoisonError::into_inner);
    avoid_refuted(&mut report.lines, &refuted, start, limits);
    let mut report = limits.contempt.discount(start, report);
    // An iteration that was cut short has left lines of two depths.
    report.lines.sort_by_key(|line| -line.score);
    Report { nodes: shared.nodes.into_inner(), elapsed: began.elapsed(), ..report }
}

/// The fastest win, or else a proven loss, or else the deepest. The main thread's wins a tie.
fn most_informed(reports: Vec<Report>) -> Report {
    let merit = |report: &Report| {
        let score = report.score();
        (score.is_win().then_some(score), score.is_loss(), report.depth)
    };
    reports.into_iter().rev().max_by_key(merit).expect("there is a thread")
}

/// If the search was stopped after it refuted its best move, but before it found another, any
/// move that may still hold is better. The last whole iteration's score remains the best guess.
fn avoid_refuted(lines: &mut Vec<Line>, refuted: &PointSet, start: &Start, limits: &Limits) {
    let is_stale = |line: &Line| !line.score.is_loss() && refuted.contains(line.moves[0]);
    let best = lines[0].clone();
    if !is_stale(&best) {
        return;
    }
    lines.retain(|line| !is_stale(line));
    if lines.first().is_none_or(|line| line.score.is_loss()) {
        let other = start.likeliest_choice(|point| {
            !refuted.contains(point) && !limits.excluded.contains(&point)
        });
        lines.insert(0, other.map_or(best.clone(), |point| Line { moves: vec![point], ..best }));
    }
}

impl Worker<'_> {
    /// Thread 0 reports progress and watches the soft limit; the others only fill the table.
    fn deepen(mut self, fallback: Line, began: Instant) -> Report {
        let (&Shared { start, limits, .. }, thread) = (self.shared, self.thread);
        let mut report = Report::unsearched(fallback);
        let hurry = limits.time.filter(|time| time.hurry_forced_moves);
        let is_first_move = self.board.vacancies() == self.board.size().area();
        let last_depth = match report.score().is_proven() || (hurry.is_some() && is_first_move) {
            true => 0,
            false => limits.depth.unwrap_or(MAX_DEPTH).min(MAX_DEPTH),
        };
        let glance = hurry.filter(|_| self.has_no_choice()).map(Budget::glance);
        if last_depth > 0
            && let Some(point) = self.remembered_move()
        {
            report.lines[0].moves = vec![point];
        }
        let (mut doubt, mut proven_for) = (Doubt::new(&report), 0);
        let policy = LazyCell::new(|| start.policy());
        self.poll();
        for depth in 1..=last_depth {
            // Helpers spread over the next depths rather than repeat the main thread's work.
            if thread > 0 && depth < last_depth && (depth as usize + thread).is_multiple_of(3) {
                continue;
            }
            self.iterate(depth, &mut report.lines);
            if self.stopped {
                break;
            }
            report.depth = depth;
            if thread > 0 {
                continue;
            }
            self.poll();
            let (nodes, reach) = (self.shared.nodes.load(Relaxed), self.reach);
            report = Report { nodes, reach, elapsed: began.elapsed(), ..report };
            let told = limits.contempt.discount(start, report.clone());
            self.shared.observer.progress(&told);

            let all_proven = report.lines.iter().all(|line| line.score.is_proven());
            proven_for = if all_proven { proven_for + 1 } else { 0 };
            if proven_for > ITERATIONS_AFTER_PROOF {
                break;
            }
            let Some(time) = limits.time else { continue };
            let doubt = doubt.update(&told, FirstSight::of(told.best_move(), start, &policy));
            if time.is_enough(doubt) {
                break;
            }
            self.patience = Some(Patience::new(doubt));
            self.budget = glance.filter(|_| depth >= 2).or(self.budget);
        }
        self.poll();
        Report { reach: self.reach, ..report }
    }

    /// The best move of an earlier search that came through the root, if it can still be played.
    fn remembered_move(&self) -> Option<Point> {
        let point = self.shared.table.probe(self.key(), 0)?.best?;
        let is_allowed =
            self.board.is_legal(point) && !self.shared.limits.excluded.contains(&point);
        (is_allowed && self.board.choices().points.contains(point)).then_some(point)
    }

    fn has_no_choice(&self) -> bool {
        let choices = self.board.choices();
        let legal_choices = choices.points.iter().filter(|&point| self.board.is_legal(point));
        choices.others_lose_in.is_some() && legal_choices.count() <= 1
    }

    /// Searches for the best move, then the best of the rest, and so on.
    fn iterate(&mut self, depth: u32, lines: &mut Vec<Line>) {
        let limits = self.shared.limits;
        let mut found: Vec<Line> = Vec::new();
        while found.len() < limits.lines.max(1) && !self.stopped {
            let taken = found.iter().map(|line| line.moves[0]);
            let excluded: PointSet = limits.excluded.iter().copied().chain(taken).collect();
            let previous = lines.iter().find(|line| !excluded.contains(line.moves[0]));
            let try_first =
                previous.map(|line| line.moves[0]).filter(|&point| self.board.is_legal(point));
            self.root = Root { excluded, try_first, ..Root::default() };
            self.aspire(depth, previous.map(|line| line.score));
            // That the moves tried so far lose says nothing of those that were still to come.
            let stands = |line: &Line| !self.stopped || line.score > Score::HOPELESS;
            let Some(line) = self.root.best.take().filter(stands) else { break };
            found.push(line);
        }
        found.sort_by_key(|line| -line.score);
        // An iteration that was cut short leaves the last one's lines in the places it did not reach.
        lines.retain(|old| found.iter().all(|new| new.moves[0] != old.moves[0]));
        found.append(lines);
        found.truncate(limits.lines.max(1));
        *lines = found;
    }

    /// Searches the root in a window around the expected score, widening it until the score fits.
    fn aspire(&mut self, depth: u32, expected: Option<Score>) {
        let mut width = tunables::aspiration();
        let (mut alpha, mut beta) = match expected {
            Some(score) if depth >= 4 && !score.is_proven() => (score - width, score + width),
            _ => (-Score::INFINITE, Score::INFINITE),
        };
        let mut shortening = 0;
        loop {
            let depth = (depth as Depth * PLY - shortening).max(PLY);
            let score = self.search_root(Query::new(alpha, beta, depth, false));
            width *= 2;
            match score {
                _ if self.stopped || score == -Score::INFINITE => return,
                _ if score <= alpha => {
                    alpha = if score.is_proven() { -Score::INFINITE } else { score - width };
                    shortening = 0;
                    self.patience.iter_mut().for_each(Patience::extend);
                }
                _ if score >= beta => {
                    beta = if score.is_proven() { Score::INFINITE } else { score + width };
                    shortening += tunables::aspiration_shortening();
                }
                _ => return,
            }
            self.root.try_first =
                self.root.best.as_ref().map(|line| line.moves[0]).or(self.root.try_first);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proof_overrules_depth_and_depth_overrules_hope() {
        let chosen = |threads: &[(u32, Score)]| {
            let report = |(thread, &(depth, score))| Report {
                depth,
                ..Report::unsearched(Line { score, moves: vec![Point::new(thread, 0)] })
            };
            most_informed(threads.iter().enumerate().map(report).collect()).best_move().x()
        };
        let [good, bad] = [300, -300].map(Score::estimate);
        assert_eq!(chosen(&[(10, good), (11, bad)]), 1);
        assert_eq!(chosen(&[(10, bad), (10, good), (9, good)]), 0);
        assert_eq!(chosen(&[(12, good), (9, Score::loss_in(12))]), 1);
        assert_eq!(chosen(&[(12, good), (11, Score::win_in(9)), (9, Score::win_in(7))]), 2);
    }
}
