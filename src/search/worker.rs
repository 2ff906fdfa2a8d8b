//! One thread's state, and the bookkeeping around its moves.

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use super::{
    Budget, Limits, Line, MAX_PLY, Observer, Score, Start, TranspositionTable,
    clock::Patience,
    history::{Corrections, History},
    pattern_history::PatternHistory,
    picker::Picker,
};
use crate::{
    game::Point,
    net::Evaluator,
    pattern::{Board, PointSet},
};

/// What all the threads of one search share.
pub(super) struct Shared<'a> {
    pub start: &'a Start<'a>,
    pub table: &'a TranspositionTable,
    pub limits: &'a Limits,
    pub observer: &'a dyn Observer,
    pub stop: AtomicBool,
    pub nodes: AtomicU64,
    /// The root's moves that any thread has proved to lose.
    pub refuted: Mutex<PointSet>,
}

/// What the search keeps for each ply of the current line.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub answers_four: bool,
    /// The net's value, corrected. The root and a node that answers a four have none.
    pub eval: Option<Score>,
    /// Whether the move being searched is the table's, or the first in order.
    pub plays_first_choice: bool,
    /// Whether that move makes an open three or a four, and is not the block of a four.
    pub attacks: bool,
    pub variation: Vec<Point>,
    pub picker: Picker,
}

/// The root's share of the state.
#[derive(Default)]
pub(super) struct Root {
    pub excluded: PointSet,
    pub try_first: Option<Point>,
    /// The last move to raise alpha, which stands even if the iteration is cut short.
    pub best: Option<Line>,
}

pub(super) struct Worker<'a> {
    pub shared: &'a Shared<'a>,
    /// The main thread is 0.
    pub thread: usize,
    /// Only the main thread has it, once an iteration is complete.
    pub patience: Option<Patience>,
    pub budget: Option<Budget>,
    pub board: Board,
    pub evaluator: Evaluator<'a>,
    pub history: History,
    pub corrections: Corrections,
    pub pattern_history: &'a mut PatternHistory,
    pub frames: Vec<Frame>,
    pub root: Root,
    /// The moves that have led at the root, in any iteration.
    pub once_best: PointSet,
    /// The moves from the root to the node.
    pub line: Vec<Point>,
    pub reach: usize,
    pub nodes: u64,
    /// Once set, every score returned is meaningless.
    pub stopped: bool,
    nodes_published: u64,
    /// The points still empty when the game is called a draw.
    unplayed: usize,
    /// Is added to the board's key: scores under another draw rule or contempt are not ours.
    draw_key: u64,
}

/// Short, because each of the first nodes can cost a fault on one of the table's huge pages.
const POLL_INTERVAL: u64 = 32;

impl<'a> Worker<'a> {
    pub fn new(
        shared: &'a Shared<'a>,
        thread: usize,
        pattern_history: &'a mut PatternHistory,
    ) -> Self {
        let Start { board, evaluator, unplayed, .. } = shared.start;
        Self {
            shared,
            thread,
            patience: None,
            budget: shared.limits.time,
            board: board.clone(),
            evaluator: evaluator.clone(),
            history: History::new(),
            corrections: Corrections::new(),
            pattern_history,
            frames: vec![Frame::default(); MAX_PLY + 1],
            root: Root::default(),
            once_best: PointSet::default(),
            line: Vec::with_capacity(MAX_PLY),
            reach: 0,
            nodes: 0,
            stopped: false,
            nodes_published: 0,
            unplayed: *unplayed,
            draw_key: *unplayed as u64 ^ shared.limits.contempt.key(),
        }
    }

    /// The table's key.
    pub fn key(&self) -> u64 {
        self.board.key() ^ self.draw_key
    }

    pub fn ply(&self) -> usize {
        self.line.len()
    }

    pub fn frame(&mut self) -> &mut Frame {
        &mut self.frames[self.line.len()]
    }

    pub fn plies_left(&self) -> usize {
        self.board.vacancies() - self.unplayed
    }

    /// The score of a five that the mover makes `plies` from here, if the game lasts that long.
    pub fn win_in(&self, plies: usize) -> Score {
        if plies <= self.plies_left() { Score::win_in(self.ply() + plies) } else { Score::EVEN }
    }

    #[inline]
    pub fn play(&mut self, point: Point) {
        // A four is answered without a look at the table.
        if !self.board.threat(point, self.board.to_move()).is_four() {
            self.shared.table.prefetch(self.board.key_after(point) ^ self.draw_key);
        }
        self.evaluator.play(point, self.board.to_move());
        self.board.play(point);
        self.line.push(point);
        self.reach = self.reach.max(self.ply());
        self.nodes += 1;
        if self.nodes - self.nodes_published >= POLL_INTERVAL {
            self.poll();
        }
    }

    #[inline]
    pub fn undo(&mut self) {
        self.line.pop();
        self.board.undo();
        self.evaluator.undo();
    }

    /// Makes this ply's variation the move, followed by the next ply's.
    pub fn extend_variation(&mut self, point: Point) {
        let [here, next, ..] = &mut self.frames[self.line.len()..] else { return };
        here.variation.clear();
        here.variation.push(point);
        here.variation.extend(&next.variation);
    }

    #[cold]
    pub fn refute(&self, point: Point) {
        self.shared.refuted.lock().unwrap_or_else(PoisonError::into_inner).insert(point);
    }

    /// Publishes our node count and checks the limits.
    #[cold]
    pub fn poll(&mut self) {
        let Shared { limits, observer, stop, nodes, .. } = self.shared;
        let fresh = self.nodes - std::mem::replace(&mut self.nodes_published, self.nodes);
        let total = nodes.fetch_add(fresh, Relaxed) + fresh;
        if limits.nodes.is_some_and(|limit| total >= limit)
            || self.budget.is_some_and(|budget| budget.is_spent(self.patience))
            || observer.should_stop()
        {
            stop.store(true, Relaxed);
        }
        self.stopped = stop.load(Relaxed);
    }
}

/// The search ends with its main thread, or with a panic on any.
impl Drop for Worker<'_> {
    fn drop(&mut self) {
        if self.thread == 0 || std::thread::panicking() {
            self.shared.stop.store(true, Relaxed);
        }
    }
}
