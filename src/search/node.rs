//! One node of the principal variation search.

use smallvec::SmallVec;

use super::{
    Depth, Line, MAX_PLY, PLY, Score, pruning, quick_vcf,
    table::{Bound, Entry},
    tunables,
    worker::Worker,
};
use crate::{
    game::Point,
    net::Hidden,
    pattern::{Choices, Threat, Verdict},
};

/// What a node is asked: its score, if that lies between `alpha` and `beta`.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    /// Whether the parent expects a score of `beta` or more.
    pub expects_cut: bool,
}

impl Query {
    /// The same question, put to the opponent after a move.
    fn reply(self, depth: Depth) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha, depth, expects_cut: !self.expects_cut }
    }

    /// Asks the opponent only whether our move beats `alpha`.
    fn scout(self, depth: Depth, expects_cut: bool) -> Self {
        Self { alpha: -self.alpha - 1, beta: -self.alpha, depth, expects_cut }
    }
}

/// The move that a node searches first, or leaves out.
#[derive(Clone, Copy)]
enum Favourite {
    None,
    First { point: Point, extension: Depth },
    Skipped(Point),
}

struct Best {
    score: Score,
    /// Set only by a move that beat alpha.
    point: Option<Point>,
}

/// A node's moves, produced only as they are wanted: often the favourite is enough.
struct Moves {
    choices: Choices,
    hidden: Option<Hidden>,
    favourite: Favourite,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Favourite,
    Ranking,
    Choices,
    /// The points far from any stone, tried only to complete the proof of a loss.
    Remote,
}

impl Worker<'_> {
    pub fn search_root(&mut self, query: Query) -> Score {
        let hidden = self.evaluator.hidden(self.board.to_move());
        self.frames[0].eval = Some(Score::estimate(self.evaluator.value(&hidden)));
        let first = self.root.try_first.map(|point| Favourite::First { point, extension: 0 });
        self.search_moves::<true>(query, Some(hidden), first.unwrap_or(Favourite::None)).score
    }

    fn search<const PV: bool>(&mut self, mut query: Query) -> Score {
        if PV {
            self.frames[self.ply].variation.clear();
        }

        // 1. Positions that are already decided, or cannot beat a win found nearer the root.
        if let Some(score) = self.decided() {
            return score;
        }
        let fastest_win = Score::win_in(self.ply + 3);
        if query.alpha >= fastest_win {
            return fastest_win;
        }

        // 2. A four leaves no choice, and costs no depth.
        if self.board.has(!self.board.to_move(), Threat::Five) {
            return self.answer_four::<PV>(query);
        }

        // 3. The table may know the answer. A proof holds at any depth.
        let entry = self.shared.table.probe(self.key(), self.ply);
        if let Some(entry) = entry
            && !PV
            && (entry.depth >= query.depth || is_proof(&entry))
            && entry.decides(query.beta)
        {
            return entry.score;
        }

        // 4. The static evaluation.
        let mut hidden = None;
        let eval = entry.map(|entry| entry.eval).unwrap_or_else(|| {
            let hidden = hidden.insert(self.evaluator.hidden(self.board.to_move()));
            Score::estimate(self.evaluator.value(hidden))
        });
        self.frames[self.ply].eval = Some(eval);

        // 5. Leaves, and nodes so far outside the window that they are treated as leaves.
        if query.depth <= 0 {
            return self.leaf(eval, query.beta, entry.is_none());
        }
        if !PV && let Some(score) = self.prune(query, eval, entry) {
            return score;
        }

        // 6. The table's move goes first, and deeper if it is the only good one.
        let favourite = match entry {
            Some(entry @ Entry { best: Some(point), .. }) if self.board.is_legal(point) => {
                match self.test_singularity(query, entry, point) {
                    Ok(extension) => Favourite::First { point, extension },
                    Err(cut) => return cut,
                }
            }
            _ => {
                if (PV || query.expects_cut) && query.depth >= 3 * PLY {
                    query.depth -= tunables::reduction_unknown();
                }
                Favourite::None
            }
        };

        // 7. The moves.
        let Best { score, point } = self.search_moves::<PV>(query, hidden, favourite);
        if !self.stopped {
            let bound = match point {
                _ if score >= query.beta => Bound::Lower,
                Some(_) => Bound::Exact,
                None => Bound::Upper,
            };
            self.remember(Entry { best: point, score, eval, depth: query.depth, bound });
        }
        score
    }

    fn decided(&self) -> Option<Score> {
        if self.plies_left() == 0 || self.ply >= MAX_PLY {
            return Some(Score::EVEN);
        }
        self.board.verdict().map(|verdict| match verdict {
            Verdict::Win { plies, .. } => self.win_in(plies),
            Verdict::Loss => -self.win_in(2),
        })
    }

    fn answer_four<const PV: bool>(&mut self, mut query: Query) -> Score {
        self.frames[self.ply].eval = None;
        let mut best = -Score::INFINITE;
        for block in self.board.blocks() {
            self.play(block);
            let score = -self.search::<PV>(query.reply(query.depth + tunables::four_refund()));
            self.undo();
            best = best.max(score);
            if PV && score > query.alpha {
                self.extend_variation(block);
            }
            if score >= query.beta {
                break;
            }
            query.alpha = query.alpha.max(score);
        }
        best
    }

    /// The evaluation stands, unless the mover has a win by fours.
    fn leaf(&mut self, eval: Score, beta: Score, is_new: bool) -> Score {
        let mut entry = Entry { best: None, score: eval, eval, depth: 0, bound: Bound::Lower };
        if eval < beta {
            let (plies, moves) = quick_vcf(&mut self.board, tunables::vcf_moves() as u64);
            self.nodes += moves;
            match plies {
                Some(plies) => entry.score = self.win_in(plies).max(eval),
                None => entry.bound = Bound::Exact,
            }
        }
        if is_new || entry.score.is_win() {
            self.remember(entry);
        }
        entry.score
    }

    /// Reverse futility and razoring. Neither says anything about proven results.
    fn prune(&mut self, query: Query, eval: Score, entry: Option<Entry>) -> Option<Score> {
        if query.beta.is_proven() {
            return None;
        }
        let refined = entry.filter(|entry| entry.decides(eval) && !entry.score.is_proven());
        let guess = refined.map_or(eval, |entry| entry.score);
        if pruning::razor_margin(query.depth).is_some_and(|margin| guess + margin <= query.alpha) {
            let score = self.leaf(eval, Score::INFINITE, entry.is_none());
            return Some(if score.is_win() { score } else { guess });
        }
        let earlier = self.ply.checked_sub(2).and_then(|ply| self.frames[ply].eval);
        let improving = earlier.is_some_and(|earlier| eval > earlier);
        if guess - pruning::futility_margin(query.depth, improving) < query.beta {
            return None;
        }
        if entry.is_none() {
            self.remember(Entry { best: None, score: eval, eval, depth: 0, bound: Bound::None });
        }
        Some(guess)
    }

    /// Searches the other moves shallowly. If all fall well short of the table's move, that move
    /// gets an extension. If one of them also reaches beta, the node is cut with `Err`.
    fn test_singularity(
        &mut self,
        query: Query,
        entry: Entry,
        point: Point,
    ) -> Result<Depth, Score> {
        if query.depth < tunables::singular_depth()
            || entry.depth + 3 * PLY < query.depth
            || entry.bound == Bound::Upper
            || entry.score.is_proven()
        {
            return Ok(0);
        }
        let bar = entry.score - tunables::singular_per_ply() * query.depth / PLY;
        let others = Query { alpha: bar - 1, beta: bar, depth: query.depth / 2, ..query };
        match self.search_moves::<false>(others, None, Favourite::Skipped(point)).score {
            score if score < bar => Ok(tunables::singular_extension()),
            _ if bar >= query.beta && !query.beta.is_proven() => Err(bar),
            _ => Ok(0),
        }
    }

    fn search_moves<const PV: bool>(
        &mut self,
        mut query: Query,
        hidden: Option<Hidden>,
        favourite: Favourite,
    ) -> Best {
        let choices = self.board.choices();
        let is_forced = choices.others_lose_in.is_some();
        let is_root = PV && self.ply == 0;
        // With no legal move, black has to foul.
        let floor = -self.win_in(choices.others_lose_in.unwrap_or(1));
        let mut best = Best { score: if is_root { -Score::INFINITE } else { floor }, point: None };
        self.frames[self.ply].picker.clear();
        let mut moves = Moves { choices, hidden, favourite, stage: Stage::Favourite };
        let mut tried = SmallVec::<[Point; 32]>::new();

        while let Some((point, gap)) = self.next_move(&mut moves, best.score.is_loss()) {
            // Pruning begins only once a move is known not to lose, so a loss is always a proof.
            if !best.score.is_loss() {
                let slack = if is_root { 3 * PLY } else { 0 };
                if !tried.is_empty() && pruning::is_too_late(query.depth + slack, tried.len(), gap)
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
            if let (Favourite::First { extension, .. }, true) = (favourite, tried.is_empty()) {
                depth += extension;
            }
            if is_forced && !self.board.threat(point, self.board.to_move()).is_four() {
                depth += tunables::three_refund();
            }
            let nodes_before = self.nodes;
            self.play(point);
            let score = match tried.len() {
                0 => -self.search::<PV>(Query {
                    expects_cut: !PV && !query.expects_cut,
                    ..query.reply(depth)
                }),
                late => {
                    let reduction =
                        pruning::reduction(query.depth, late, gap, PV, query.expects_cut);
                    self.search_late_move::<PV>(query, depth, reduction)
                }
            };
            self.undo();
            if self.stopped {
                return best;
            }

            tried.push(point);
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
                    self.root.best_nodes = self.nodes - nodes_before;
                }
                if score >= query.beta {
                    self.history.record(self.board.to_move(), point, &tried, query.depth);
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

    /// Scouts the move just made at reduced depth, and looks harder each time it beats alpha.
    fn search_late_move<const PV: bool>(
        &mut self,
        query: Query,
        depth: Depth,
        reduction: Depth,
    ) -> Score {
        let reduced = (depth - reduction).max(depth.min(PLY / 2));
        let mut score = -self.search::<false>(query.scout(reduced, true));
        if score > query.alpha && reduced + PLY / 2 < depth && !score.is_win() {
            score = -self.search::<false>(query.scout(depth, !query.expects_cut));
        }
        if PV && score > query.alpha {
            score = -self.search::<true>(Query { expects_cut: false, ..query.reply(depth) });
        }
        score
    }

    /// The next legal move and its policy gap. `all_lost` says that every move so far loses.
    fn next_move(&mut self, moves: &mut Moves, all_lost: bool) -> Option<(Point, i32)> {
        let (us, choices) = (self.board.to_move(), &moves.choices);
        let favourite = match moves.favourite {
            Favourite::First { point, .. } | Favourite::Skipped(point) => Some(point),
            Favourite::None => None,
        };
        loop {
            if let Some((point, gap)) = self.frames[self.ply].picker.next() {
                let is_excluded = self.ply == 0 && self.root.excluded.contains(point);
                if Some(point) == favourite || is_excluded || self.board.is_foul(point, us) {
                    continue;
                }
                return Some((point, gap));
            }
            let remote;
            let points = match moves.stage {
                Stage::Favourite => {
                    moves.stage = Stage::Ranking;
                    match moves.favourite {
                        Favourite::First { point, .. } => return Some((point, 0)),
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
            let hidden = moves.hidden.get_or_insert_with(|| self.evaluator.hidden(us));
            self.frames[self.ply].picker.fill(points, &self.evaluator, hidden, &self.history, us);
        }
    }

    fn remember(&self, entry: Entry) {
        self.shared.table.store(self.key(), self.ply, entry);
    }
}

/// Whether the entry proves a result, rather than ruling out a faster one.
fn is_proof(entry: &Entry) -> bool {
    (entry.score.is_win() && entry.bound != Bound::Upper)
        || (entry.score.is_loss() && entry.bound != Bound::Lower)
}
