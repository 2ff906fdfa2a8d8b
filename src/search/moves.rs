//! A node's loop over its moves.

use smallvec::SmallVec;

use super::{
    Depth, Line, PLY, Score,
    picker::Candidate,
    pruning,
    query::Query,
    shares_a_five, tunables,
    worker::{Frame, Worker},
};
use crate::{game::Point, net::Hidden, pattern::Choices};

/// The move that a node searches first, or leaves out.
#[derive(Clone, Copy)]
pub(super) enum TtMove {
    None,
    First { point: Point, extension: Depth },
    Skipped(Point),
}

pub(super) struct Best {
    pub score: Score,
    /// Set only by a move that beat alpha.
    pub point: Option<Point>,
}

/// A node's moves, produced only as they are wanted: often the table's move is enough.
struct Moves<'a> {
    choices: Choices,
    hidden: &'a mut Option<Hidden>,
    tt_move: TtMove,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    Ranking,
    Choices,
    /// The points far from any stone, tried only to complete the proof of a loss.
    Remote,
}

impl Worker<'_> {
    pub fn search_moves<const PV: bool>(
        &mut self,
        mut query: Query,
        hidden: &mut Option<Hidden>,
        tt_move: TtMove,
    ) -> Best {
        let (us, choices) = (self.board.to_move(), self.board.choices());
        let is_forced = choices.others_lose_in.is_some();
        let is_root = PV && self.ply() == 0;
        // With no legal move, black has to foul.
        let floor = -self.win_in(choices.others_lose_in.unwrap_or(1));
        let mut best = Best { score: if is_root { -Score::INFINITE } else { floor }, point: None };
        self.frame().picker.clear();
        let mut moves = Moves { choices, hidden, tt_move, stage: Stage::TtMove };
        let mut tried = SmallVec::<[Point; 32]>::new();
        let improvement = self.improvement();
        let last_attack = self.last_attack().filter(|_| !is_forced);

        while let Some(candidate) = self.next_move(&mut moves, best.score.is_loss()) {
            let point = candidate.point;
            // Pruning begins only once a move is known not to lose, so a loss is always a proof.
            if !best.score.is_loss() {
                let slack = if is_root { 3 * PLY } else { 0 };
                if !tried.is_empty()
                    && pruning::is_too_late(query.depth + slack, tried.len(), candidate, PV)
                {
                    break;
                }
            } else if !PV
                && query.depth < tunables::proof_depth()
                && tried.len() >= tunables::hopeless_moves() as usize
                && query.alpha >= Score::HOPELESS
            {
                best.score = Score::HOPELESS;
                break;
            }

            let mut depth = query.depth - PLY;
            if tried.is_empty() && !is_root {
                depth += match tt_move {
                    TtMove::First { extension, .. } => extension,
                    _ => pruning::first_move_extension(candidate),
                };
            }
            if is_forced && !self.board.threat(point, us).is_four() {
                depth += tunables::three_refund();
            }
            self.frame().plays_first_choice = candidate.gap == 0;
            self.frame().attacks = self.board.is_forcing(point, us);
            self.play(point);
            let score = match tried.len() {
                0 => -self.search::<PV>(Query {
                    expects_cut: !PV && !query.expects_cut,
                    ..query.reply(depth)
                }),
                late => {
                    let strays = last_attack.is_some_and(|attack| !shares_a_five(attack, point));
                    let mut reduction = pruning::reduction(query, late, candidate, PV, improvement)
                        + tunables::reduction_stray() * i32::from(strays);
                    if is_root && self.once_best.contains(point) {
                        reduction -= reduction * tunables::once_best_relief() / 100;
                    }
                    self.search_late_move::<PV>(query, depth, reduction)
                }
            };
            self.undo();
            if self.stopped {
                return best;
            }

            tried.push(point);
            if is_root && score.is_loss() {
                self.refute(point);
            }
            best.score = best.score.max(score);
            if score > query.alpha {
                best.point = Some(point);
                if PV {
                    self.extend_variation(point);
                }
                if is_root {
                    self.root.best = Some(Line {
                        score: score.max(floor),
                        moves: self.frames[0].variation.clone(),
                    });
                    self.once_best.insert(point);
                }
                if score >= query.beta {
                    self.history.record(&self.line, point, &tried, query.depth);
                    // A move that was left out is still a contender, and would lose untried.
                    let is_partial = matches!(tt_move, TtMove::Skipped(_))
                        || (is_root && !self.root.excluded.is_empty());
                    if !is_partial {
                        let contenders = self.frames[self.line.len()].picker.contenders();
                        self.pattern_history.record_cut_off(contenders, point);
                    }
                    break;
                }
                query.alpha = score;
                if !is_root && query.depth > 2 * PLY && !score.is_proven() {
                    query.depth -= tunables::reduction_raised();
                }
            }
        }
        best
    }

    /// How far the evaluation has risen since the mover's last turn, if both turns have one.
    fn improvement(&self) -> i32 {
        match self.frames[..=self.ply()] {
            [.., Frame { eval: Some(before), .. }, _, Frame { eval: Some(now), .. }] => {
                now - before
            }
            _ => 0,
        }
    }

    /// The mover's last move, if it was an attack.
    fn last_attack(&self) -> Option<Point> {
        let ply = self.ply().checked_sub(2)?;
        self.frames[ply].attacks.then(|| self.line[ply])
    }

    /// Scouts the move just made at reduced depth, and looks harder each time it beats alpha.
    fn search_late_move<const PV: bool>(
        &mut self,
        query: Query,
        depth: Depth,
        reduction: Depth,
    ) -> Score {
        let reduced = (depth - reduction).max(depth.min(tunables::least_reduced_depth()));
        let is_reduced = reduced + PLY < depth;
        let mut score = -self.search::<false>(Query { is_reduced, ..query.scout(reduced, true) });
        if score > query.alpha && reduced + tunables::research_gap() < depth && !score.is_win() {
            score = -self.search::<false>(query.scout(depth, !query.expects_cut));
        }
        if PV && score > query.alpha {
            score = -self.search::<true>(Query { expects_cut: false, ..query.reply(depth) });
        }
        score
    }

    /// The next legal move. `all_lost` says that every move so far loses.
    fn next_move(&mut self, moves: &mut Moves, all_lost: bool) -> Option<Candidate> {
        let (us, choices) = (self.board.to_move(), &moves.choices);
        let tt_move = match moves.tt_move {
            TtMove::First { point, .. } | TtMove::Skipped(point) => Some(point),
            TtMove::None => None,
        };
        loop {
            if let Some(candidate @ Candidate { point, .. }) = self.frame().picker.next() {
                let is_excluded = self.ply() == 0 && self.root.excluded.contains(point);
                if Some(point) == tt_move || is_excluded || self.board.is_foul(point, us) {
                    continue;
                }
                return Some(candidate);
            }
            let remote;
            let points = match moves.stage {
                Stage::TtMove => {
                    moves.stage = Stage::Ranking;
                    match moves.tt_move {
                        TtMove::First { point, .. } => {
                            return Some(Candidate { point, gap: 0, spread: 0 });
                        }
                        _ => continue,
                    }
                }
                Stage::Ranking => {
                    moves.stage = Stage::Choices;
                    &choices.points
                }
                Stage::Choices if all_lost && choices.others_lose_in.is_none() => {
                    moves.stage = Stage::Remote;
                    remote = self.board.empty_points().without(&choices.points);
                    &remote
                }
                Stage::Choices | Stage::Remote => return None,
            };
            let hidden = moves.hidden.get_or_insert_with(|| self.evaluator.hidden(&self.board));
            let bonuses = self.history.bonuses(&self.line);
            let Self { frames, evaluator, board, pattern_history, line, .. } = self;
            frames[line.len()].picker.fill(
                points,
                evaluator,
                hidden,
                bonuses,
                board,
                pattern_history,
            );
        }
    }
}
