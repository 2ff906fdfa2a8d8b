//! One node of the principal variation search.

use super::{
    Depth, MAX_PLY, PLY, Score,
    moves::{Best, TtMove},
    pattern_history::{Outlook, Patterns},
    pruning,
    query::Query,
    quick_vcf,
    tt::{Bound, Entry},
    tunables,
    worker::{Frame, Worker},
};
use crate::{
    game::Point,
    net::{Evaluation, VALUE_UNIT},
    pattern::{Threat, Verdict},
};

/// What is known of a node before its moves are searched.
#[derive(Clone, Copy)]
struct Node {
    entry: Option<Entry>,
    evaluation: Evaluation,
    /// The net's value, corrected and blended with its parent's.
    eval: Score,
    faces_three: bool,
}

impl Worker<'_> {
    pub fn search_root(&mut self, query: Query) -> Score {
        let first = self.root.try_first.map(|point| TtMove::First { point, extension: 0 });
        self.search_moves::<true>(query, &mut None, first.unwrap_or(TtMove::None)).score
    }

    pub fn search<const PV: bool>(&mut self, query: Query) -> Score {
        if PV {
            self.frame().variation.clear();
        }

        // 1. Positions that are already decided, or cannot beat a win found nearer the root.
        if let Some(score) = self.decided() {
            return score;
        }
        let fastest_win = Score::win_in(self.ply() + 3);
        if query.alpha >= fastest_win {
            return fastest_win;
        }

        // 2. A four leaves no choice.
        let us = self.board.to_move();
        self.frame().eval = None;
        self.frame().attacks = false;
        self.frame().answers_four = self.board.has(!us, Threat::Five);
        if self.frame().answers_four {
            return self.answer_four::<PV>(query);
        }

        // 3. The table may know the answer. A proof holds at any depth.
        let entry = self.shared.table.probe(self.key(), self.ply());
        if let Some(entry) = entry
            && !PV
            && (is_deep_enough(&entry, query.depth) || entry.is_proof())
            && entry.decides(query.beta)
        {
            return entry.score;
        }

        let score = self.examine::<PV>(query, entry);
        // A search for the line, or for a faster win, may be too shallow to find the proof again.
        entry
            .filter(|entry| entry.is_proof() && !score.is_proven())
            .map_or(score, |entry| entry.score)
    }

    /// The rest of a node that the table has not settled.
    #[inline(always)]
    fn examine<const PV: bool>(&mut self, mut query: Query, entry: Option<Entry>) -> Score {
        // 4. The static evaluation, which says how much depth the node deserves.
        let us = self.board.to_move();
        let recent = self.recent_patterns();
        self.pattern_history.prefetch(&recent);
        let mut hidden = None;
        let evaluation = entry.map(|entry| entry.evaluation).unwrap_or_else(|| {
            let hidden = hidden.insert(self.evaluator.hidden(&self.board));
            Entry::rounded(self.shared.limits.contempt.apply(us, self.evaluator.outputs(hidden)))
        });
        let outlook = self.pattern_history.outlook(recent);
        let eval = self.blend_with_parent(Score::estimate(
            evaluation.value + self.corrections.after(&self.line) + outlook.correction(evaluation),
        ));
        let node =
            Node { entry, evaluation, eval, faces_three: self.board.has(!us, Threat::OpenFour) };
        query.depth += pruning::uncertainty_extension(evaluation, (!PV).then(|| eval - query.beta));
        if query.is_reduced
            && let Some(parent) = self.frames[self.ply() - 1].eval
        {
            query.depth += pruning::reduction_refund(-eval - parent);
        }

        // 5. Leaves, nodes so far outside the window that they are treated as leaves, and wins by fours.
        if query.depth <= 0 && query.depth + self.past_horizon(node, query.beta) <= 0 {
            return self.leaf(node, query.beta);
        }
        if !PV && let Some(score) = self.prune(query, node) {
            return score;
        }
        if entry.is_none()
            && let Some(win) = self.win_by_fours(tunables::vcf_node_moves())
            && win >= query.beta
        {
            self.remember(Entry::leaf(win, evaluation, Bound::Lower));
            self.record_result::<PV>(query, node, &outlook, win);
            return win;
        }

        // 6. A node well above beta needs less depth. The table's move goes first, and deeper if it
        // is the only good one.
        if !PV && query.depth > 2 * PLY && !query.beta.is_proven() {
            query.depth -= pruning::surplus_reduction(eval - query.beta, evaluation);
        }
        let tt_move = match entry {
            Some(entry @ Entry { best: Some(point), .. }) if self.board.is_legal(point) => {
                match self.test_singularity(query, entry, point) {
                    Ok(extension) => TtMove::First { point, extension },
                    Err(cut) => return cut,
                }
            }
            _ => {
                if (PV || query.expects_cut) && query.depth >= 3 * PLY {
                    query.depth -= tunables::reduction_unknown();
                }
                TtMove::None
            }
        };

        // 7. The moves.
        let Best { score, point } = self.search_moves::<PV>(query, &mut hidden, tt_move);
        let score = pruning::tempered(score, query);
        if !self.stopped {
            let bound = match point {
                _ if score >= query.beta => Bound::Lower,
                Some(_) => Bound::Exact,
                None => Bound::Upper,
            };
            let entry = Entry { best: point, score, evaluation, depth: query.depth, bound };
            self.remember(entry);
            self.record_result::<PV>(query, node, &outlook, score);
            if entry.decides(eval) {
                self.corrections.record(&self.line, eval, score, query.depth);
            }
        }
        score
    }

    fn decided(&self) -> Option<Score> {
        if self.plies_left() == 0 || self.ply() >= MAX_PLY {
            return Some(Score::EVEN);
        }
        self.board.verdict().map(|verdict| match verdict {
            Verdict::Win { plies, .. } => self.win_in(plies),
            Verdict::Loss => -self.win_in(2),
        })
    }

    /// How far past the horizon the search goes on, under a threat or for a close call.
    fn past_horizon(&self, Node { evaluation, eval, faces_three, .. }: Node, beta: Score) -> Depth {
        let is_close = 4 * (eval - beta).abs() < evaluation.swing();
        let for_threat = if faces_three {
            tunables::three_horizon()
        } else if self.board.has(!self.board.to_move(), Threat::FourThree) {
            tunables::four_three_horizon()
        } else {
            0
        };
        for_threat + tunables::close_horizon() * i32::from(is_close)
    }

    /// Of the last move and the one before. At the first ply, the one point serves for both.
    #[inline(always)]
    fn recent_patterns(&self) -> [Patterns; 2] {
        let (us, point) = (self.board.to_move(), |ago| self.line[self.ply().saturating_sub(ago)]);
        [Patterns::of(&self.board, point(1), !us), Patterns::of(&self.board, point(2), us)]
    }

    /// Only a null window around an estimate asks the question that the pattern history answers.
    fn record_result<const PV: bool>(
        &mut self,
        query: Query,
        node: Node,
        outlook: &Outlook,
        score: Score,
    ) {
        if !PV && !query.beta.is_proven() {
            let surplus = node.eval - query.beta - outlook.correction(node.evaluation);
            let expected = pruning::fail_high_logit(surplus, node.evaluation, query.expects_cut);
            self.pattern_history.record_result(outlook, expected, score >= query.beta);
        }
    }

    /// A node's first move should keep its value, so the two evaluations are estimates of one
    /// thing, and part of their errors cancel. After any other move the tie is looser.
    fn blend_with_parent(&mut self, eval: Score) -> Score {
        const GREATEST_DOUBT: i32 = 2 * VALUE_UNIT;
        self.frame().eval = Some(eval);
        let Frame { eval: Some(parent), plays_first_choice, .. } = self.frames[self.ply() - 1]
        else {
            return eval;
        };
        let weight = match plays_first_choice {
            true => tunables::parent_weight(),
            false => tunables::late_parent_weight(),
        };
        eval + (-parent - eval).clamp(-GREATEST_DOUBT, GREATEST_DOUBT) * weight / 100
    }

    fn answer_four<const PV: bool>(&mut self, mut query: Query) -> Score {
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

    fn win_by_fours(&mut self, allowance: i32) -> Option<Score> {
        let (plies, moves) = quick_vcf(&mut self.board, allowance as u64);
        self.nodes += moves;
        plies.map(|plies| self.win_in(plies))
    }

    /// The evaluation stands, unless the mover has a win by fours. An earlier search would have found that.
    fn leaf(&mut self, Node { entry, evaluation, eval, .. }: Node, beta: Score) -> Score {
        let was_searched =
            entry.is_some_and(|entry| entry.bound == Bound::Exact || entry.depth > 0);
        let (score, bound) = if eval >= beta {
            (eval, Bound::Lower)
        } else if !was_searched && let Some(win) = self.win_by_fours(tunables::vcf_leaf_moves()) {
            (win.max(eval), Bound::Lower)
        } else {
            (eval, Bound::Exact)
        };
        if entry.is_none() || score.is_win() {
            self.remember(Entry::leaf(score, evaluation, bound));
        }
        score
    }

    /// Razoring and reverse futility. Neither says anything about proven results.
    fn prune(&mut self, query: Query, node: Node) -> Option<Score> {
        if query.beta.is_proven() {
            return None;
        }
        let Node { entry, evaluation, eval, faces_three } = node;
        let refined = entry.filter(|entry| entry.decides(eval) && !entry.score.is_proven());
        let guess = refined.map_or(eval, |entry| entry.score);
        if pruning::razor_margin(query.depth, evaluation)
            .is_some_and(|margin| guess + margin <= query.alpha)
        {
            let score = self.leaf(node, Score::INFINITE);
            return Some(if score.is_win() { score } else { guess });
        }
        let after_four = self.frames[self.ply() - 1].answers_four;
        if guess - pruning::futility_margin(query.depth, evaluation, faces_three, after_four)
            < query.beta
        {
            return None;
        }
        if entry.is_none() {
            self.remember(Entry::leaf(eval, evaluation, Bound::None));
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
        let others = Query::new(bar - 1, bar, query.depth / 2, query.expects_cut);
        match self.search_moves::<false>(others, &mut None, TtMove::Skipped(point)).score {
            score if score < bar => Ok(tunables::singular_extension()),
            _ if bar >= query.beta && !query.beta.is_proven() => Err(bar),
            _ if entry.score >= query.beta => Ok(-tunables::singular_denial()),
            _ => Ok(0),
        }
    }

    fn remember(&self, entry: Entry) {
        self.shared.table.store(self.key(), self.ply(), entry);
    }
}

/// Past the horizon any entry will do. Before it, the slack does not stretch to a leaf's entry.
fn is_deep_enough(entry: &Entry, depth: Depth) -> bool {
    depth <= 0 || (entry.depth > 0 && entry.depth + tunables::table_slack() >= depth)
}
