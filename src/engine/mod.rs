//! A position and limits go in; progress and a move come out. Everything that wants a move asks here.

pub mod bench;
pub mod book;
mod decisions;
mod level;
mod per_rule;
pub mod starts;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Mutex, PoisonError},
};

use anyhow::{Context, Result, ensure};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{
    game::{Point, Position, Rule},
    net::{Evaluator, Net, Nets},
    pattern::Board,
    platform::HAS_THREADS,
    search::{self, Limits, Memory, Observer, Report, STACK_BYTES, Score, Start},
};

pub use decisions::{Balance, Purse};
pub use level::Level;
pub use per_rule::PerRule;

pub const MAX_THREADS: usize = 256;
pub const DEFAULT_TABLE_BYTES: usize = 48 << 20;
/// How the report of a panic begins.
pub const FAULT: &str = "an internal fault stopped the search";

pub struct Engine {
    nets: Nets,
    /// Compiled for the rule last played.
    net: Option<Net>,
    /// Allocated by the first search that needs it.
    memory: Option<Memory>,
    table_bytes: usize,
    /// `None` searches on the caller's thread, which then needs a stack of `STACK_BYTES`.
    pool: Option<ThreadPool>,
    survives_panics: bool,
    /// The last panic survived, until it is taken.
    fault: Option<String>,
}

impl Engine {
    /// An engine that searches on the calling thread.
    pub fn new(nets: Nets, table_bytes: usize) -> Self {
        Self {
            nets,
            net: None,
            memory: None,
            table_bytes,
            pool: None,
            survives_panics: false,
            fault: None,
        }
    }

    /// For a tournament, where any move is better than none: a search that panics gives the move
    /// that it had ready. The caller must report `take_fault`.
    pub fn surviving_panics(self) -> Self {
        Self { survives_panics: true, ..self }
    }

    pub fn take_fault(&mut self) -> Option<String> {
        self.fault.take()
    }

    /// Gives the engine threads of its own.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        let threads = threads.clamp(1, MAX_THREADS);
        if HAS_THREADS
            && self.pool.as_ref().is_none_or(|pool| pool.current_num_threads() != threads)
        {
            self.pool = Some(thread_pool(threads)?);
        }
        Ok(())
    }

    /// The old table is freed before the new one is made, so the two never add up.
    pub fn set_table_bytes(&mut self, bytes: usize) {
        if std::mem::replace(&mut self.table_bytes, bytes) != bytes {
            self.forget();
        }
    }

    /// Forgets what earlier searches found.
    pub fn forget(&mut self) {
        self.memory = None;
    }

    pub fn net(&mut self, rule: Rule) -> &Net {
        net_for(&mut self.net, &self.nets, rule)
    }

    /// The net's opinion for the side to move, with no search.
    pub fn evaluate(&mut self, position: &Position) -> Score {
        let mut evaluator = Evaluator::new(self.net(position.rule), position);
        let hidden = evaluator.hidden(&Board::new(position));
        Score::estimate(evaluator.evaluation(&hidden).value)
    }

    /// The moves, each with its logit in `POLICY_UNIT`s.
    pub fn policy(
        &mut self,
        position: &Position,
        moves: impl Iterator<Item = Point>,
    ) -> Vec<(Point, i32)> {
        let mut evaluator = Evaluator::new(self.net(position.rule), position);
        let hidden = evaluator.hidden(&Board::new(position));
        evaluator.policy(&hidden, moves)
    }

    /// Every legal move, the policy's favourite first.
    pub fn likely_moves(&mut self, position: &Position) -> Vec<Point> {
        let mut moves = self.policy(position, position.legal_moves());
        moves.sort_by_key(|&(point, logit)| (-logit, point));
        moves.into_iter().map(|(point, _)| point).collect()
    }

    /// Searches until a limit is reached. It fails on a full board, and if the search panics.
    pub fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        observer: &dyn Observer,
    ) -> Result<Report> {
        let net = net_for(&mut self.net, &self.nets, position.rule);
        let mut start = Start::new(position, net, limits.draw_at);
        let fallback = start.static_move(&limits.excluded).context("the board is full")?;
        let memory = self.memory.get_or_insert_with(|| Memory::new(self.table_bytes));
        let keeper = Keeper { observer, latest: Mutex::new(Report::unsearched(fallback.clone())) };
        let search =
            || search::search(&start, fallback, memory, self.pool.as_ref(), limits, &keeper);
        catch_unwind(AssertUnwindSafe(search)).or_else(|panic| {
            self.forget();
            let cause = (panic.downcast_ref::<String>().map(String::as_str))
                .or_else(|| panic.downcast_ref::<&str>().copied());
            let fault = format!("{FAULT}: {}", cause.unwrap_or("?"));
            ensure!(self.survives_panics, fault);
            self.fault = Some(fault);
            Ok(keeper.latest.into_inner().unwrap_or_else(PoisonError::into_inner))
        })
    }
}

/// Threads with stack enough to search on.
pub fn thread_pool(threads: usize) -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    builder.build().with_context(|| format!("cannot start {threads} threads"))
}

fn net_for<'a>(net: &'a mut Option<Net>, nets: &Nets, rule: Rule) -> &'a Net {
    net.take_if(|net| net.rule() != rule);
    net.get_or_insert_with(|| nets.compile(rule))
}

/// Keeps the latest report where a panic cannot take it.
struct Keeper<'a> {
    observer: &'a dyn Observer,
    latest: Mutex<Report>,
}

impl Observer for Keeper<'_> {
    fn should_stop(&self) -> bool {
        self.observer.should_stop()
    }

    fn progress(&self, report: &Report) {
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = report.clone();
        self.observer.progress(report);
    }
}
