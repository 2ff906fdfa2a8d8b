//! Wins by continuous threats, by depth-first proof-number search. The policy says which moves
//! look cheap to prove.

use std::{collections::HashMap, rc::Rc};

use super::{Attack, Finding, Spent, threats::GLANCE_MOVES, vcf::Vcf};
use crate::{
    game::{Color, Point, Position},
    net::{Evaluator, Net, POLICY_UNIT},
    pattern::{Board, Threat},
    search::quick_vcf,
};

/// With their edges, this many nodes take about 250 MB.
const MAX_NODES: usize = 900_000;
/// The work, in proof numbers, that an unexplored position is taken to need.
const LEAF: u32 = 8;
/// What each move costs, and as much again for each logit by which the policy prefers another.
const MOVE_COST: u32 = 2 * LEAF;
/// What looking for subtle threats costs. It is slow, and seldom finds the win.
const SUBTLE_COST: u32 = 100 * LEAF;
/// The moves that confirming a quickly found VCF may make.
const CONFIRMING_MOVES: u64 = 5000;
const INFINITE: u32 = u32::MAX / 2;

/// The work left to show that the side to move gets its way, and that it does not.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Numbers {
    success: u32,
    failure: u32,
}

impl Numbers {
    const SUCCEEDED: Self = Self { success: 0, failure: INFINITE };
    const FAILED: Self = Self { success: INFINITE, failure: 0 };
    const UNBOUNDED: Self = Self { success: INFINITE, failure: INFINITE };
}

struct Edge {
    /// `None` stands for the subtle threats, until they have been looked for.
    point: Option<Point>,
    /// Of the position after the move, when it was last visited.
    numbers: Numbers,
    /// Added to the work of succeeding by this move, for as long as that is in doubt.
    cost: u32,
}

impl Edge {
    fn work(&self) -> u32 {
        match self.numbers.failure {
            settled @ (0 | INFINITE) => settled,
            open => (open + self.cost).min(INFINITE - 1),
        }
    }
}

enum Node {
    /// The mover gets its way: by this move, or if there is none by a VCF or for lack of a threat.
    Succeeded(Option<Point>),
    /// With no edges, the mover has failed.
    Open(Vec<Edge>),
}

pub(super) struct Vct<'a> {
    board: Board,
    evaluator: Evaluator<'a>,
    vcf: &'a mut Vcf,
    attacker: Color,
    /// Once no more points than this are empty, only a win by fours counts.
    last_vacancies: usize,
    nodes: HashMap<u64, Node>,
    /// The positions that the attacker wins, with the winning threat. They outlast a full table.
    wins: HashMap<u64, Option<Point>>,
}

impl<'a> Vct<'a> {
    pub fn new(position: &Position, net: &'a Net, vcf: &'a mut Vcf, horizon: usize) -> Self {
        let board = Board::new(position);
        Self {
            last_vacancies: board.vacancies().saturating_sub(horizon),
            board,
            evaluator: Evaluator::new(net, position),
            vcf,
            attacker: position.to_move,
            nodes: HashMap::new(),
            wins: HashMap::new(),
        }
    }

    pub fn find(mut self) -> Finding {
        // Proof numbers would be slow to follow a long run of fours.
        let outer = self.vcf.effort.ration(200 * CONFIRMING_MOVES);
        let by_fours = self.vcf.find_short(&mut self.board);
        self.vcf.effort.restore(outer);
        if let Ok(Some(proof)) = by_fours {
            return Ok(Some(proof));
        }
        if self.explore(Numbers::UNBOUNDED)? != Numbers::SUCCEEDED {
            return Ok(None);
        }
        // Writing a proof out only retraces it, and a win that is proven is not given up for that.
        let limits = self.vcf.effort.lift();
        let proof = self.write_proof(&mut HashMap::new());
        self.vcf.effort.reimpose(limits);
        proof.map(Some)
    }

    /// Works on the position until one of its numbers reaches its bound.
    fn explore(&mut self, bound: Numbers) -> Result<Numbers, Spent> {
        let key = self.board.key();
        let node = match self.nodes.remove(&key) {
            _ if self.wins.contains_key(&key) => return Ok(Numbers::SUCCEEDED),
            Some(node) => node,
            None => self.expand()?,
        };
        let (node, numbers) = match node {
            Node::Open(edges) => self.explore_edges(edges, bound)?,
            succeeded => (succeeded, Numbers::SUCCEEDED),
        };
        match node {
            Node::Succeeded(point) if self.is_attacking() => drop(self.wins.insert(key, point)),
            node => drop(self.nodes.insert(key, node)),
        }
        if self.nodes.len() >= MAX_NODES {
            // The nodes of the current line are on the stack, with the numbers of all their moves.
            self.nodes.clear();
        }
        if self.wins.len() >= MAX_NODES { Err(Spent) } else { Ok(numbers) }
    }

    fn explore_edges(
        &mut self,
        mut edges: Vec<Edge>,
        bound: Numbers,
    ) -> Result<(Node, Numbers), Spent> {
        loop {
            edges.retain(|edge| edge.numbers != Numbers::SUCCEEDED);
            edges.sort_by_key(Edge::work);
            let Some((best, others)) = edges.split_first_mut() else {
                return Ok((Node::Open(Vec::new()), Numbers::FAILED));
            };
            if best.work() == 0 {
                return Ok((Node::Succeeded(best.point), Numbers::SUCCEEDED));
            }
            let plus = |total: u32, work: u32| (total + work).min(INFINITE - 1);
            let other_failures = others.iter().map(|edge| edge.numbers.success).fold(0, plus);
            let numbers = Numbers {
                success: best.work(),
                failure: plus(other_failures, best.numbers.success),
            };
            if numbers.success >= bound.success || numbers.failure >= bound.failure {
                return Ok((Node::Open(edges), numbers));
            }
            let Some(point) = best.point else {
                edges.swap_remove(0);
                let known: Vec<Point> = self.vcf.plain_threats(&mut self.board)?;
                let subtle = self.vcf.subtle_threats(&mut self.board, &known)?;
                edges.extend(self.edges_for(&subtle));
                continue;
            };
            // Staying a little past the runner-up saves going back and forth between the two.
            let rival = others.first().map_or(INFINITE, |edge| edge.work() + edge.work() / 4 + 1);
            let failure = match bound.success.min(rival) {
                INFINITE => INFINITE,
                work => work - best.cost,
            };
            let success =
                if bound.failure == INFINITE { INFINITE } else { bound.failure - other_failures };
            best.numbers = self.after(point, |vct| vct.explore(Numbers { success, failure }))?;
        }
    }

    fn expand(&mut self) -> Result<Node, Spent> {
        self.vcf.effort.spend()?;
        if self.is_attacking() { self.expand_attack() } else { self.expand_defence() }
    }

    fn expand_attack(&mut self) -> Result<Node, Spent> {
        if self.board.vacancies() <= self.last_vacancies {
            let found = self.vcf.find(&mut self.board)?;
            return Ok(found.map_or(Node::Open(Vec::new()), |_| Node::Succeeded(None)));
        }
        if quick_vcf(&mut self.board, GLANCE_MOVES).0.is_some() {
            let outer = self.vcf.effort.ration(CONFIRMING_MOVES);
            let found = self.vcf.find(&mut self.board);
            self.vcf.effort.restore(outer);
            if let Ok(Some(_)) = found {
                return Ok(Node::Succeeded(None));
            }
        }
        let threats = self.vcf.plain_threats(&mut self.board)?;
        let mut edges = self.edges_for(&threats);
        edges.push(Edge {
            point: None,
            numbers: Numbers { success: 1, failure: LEAF },
            cost: SUBTLE_COST,
        });
        Ok(Node::Open(edges))
    }

    fn expand_defence(&mut self) -> Result<Node, Spent> {
        if quick_vcf(&mut self.board, GLANCE_MOVES).0.is_some() {
            return Ok(Node::Succeeded(None));
        }
        let Some(threat) = self.board.after_pass(|board| self.vcf.find(board))? else {
            return Ok(Node::Succeeded(None));
        };
        let defences = self.vcf.likely_defences(&mut self.board, &threat)?;
        Ok(Node::Open(self.edges_for(&defences)))
    }

    fn edges_for(&mut self, points: &[Point]) -> Vec<Edge> {
        let hidden = self.evaluator.hidden(&self.board);
        let policy = self.evaluator.policy(&hidden, points.iter().copied());
        let top = policy.iter().map(|&(_, logit)| logit).max().unwrap_or(0);
        let edge = |(point, logit): (Point, i32)| Edge {
            point: Some(point),
            numbers: Numbers { success: LEAF, failure: LEAF },
            cost: MOVE_COST + MOVE_COST * (top - logit) as u32 / POLICY_UNIT as u32,
        };
        policy.into_iter().map(edge).collect()
    }

    /// The proof of a position that the attacker, to move, is known to win.
    fn write_proof(&mut self, written: &mut HashMap<u64, Rc<Attack>>) -> Result<Rc<Attack>, Spent> {
        let key = self.board.key();
        if let Some(proof) = written.get(&key) {
            return Ok(proof.clone());
        }
        let proof = match self.wins.get(&key) {
            Some(&Some(point)) => self.after(point, |vct| vct.write_replies(point, written))?,
            _ => self.vcf.find(&mut self.board)?.ok_or(Spent)?,
        };
        written.insert(key, proof.clone());
        Ok(proof)
    }

    fn write_replies(
        &mut self,
        point: Point,
        written: &mut HashMap<u64, Rc<Attack>>,
    ) -> Result<Rc<Attack>, Spent> {
        let threat = self.board.after_pass(|board| self.vcf.find(board))?.ok_or(Spent)?;
        let mut replies = Vec::new();
        for reply in self.vcf.all_defences(&mut self.board, &threat)? {
            replies.push((reply, self.after(reply, |vct| vct.write_proof(written))?));
        }
        let is_four = self.board.has(self.attacker, Threat::Five);
        Ok(Attack::new(point, replies, (!is_four).then_some(threat)))
    }

    fn is_attacking(&self) -> bool {
        self.board.to_move() == self.attacker
    }

    fn after<T>(&mut self, point: Point, then: impl FnOnce(&mut Self) -> T) -> T {
        self.evaluator.play(point, self.board.to_move());
        self.board.play(point);
        let result = then(self);
        self.board.undo();
        self.evaluator.undo();
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{Game, Rule, Size, notation::parse_pos},
        net::Nets,
        solver::{Effort, Method, Solver},
    };

    #[test]
    fn a_win_proven_with_the_last_of_the_effort_is_kept() {
        let moves = parse_pos("h8a1i8o1j9a15j10o15", Size::STANDARD).unwrap();
        let game = Game::from_moves(Rule::Freestyle, Size::STANDARD, &moves).unwrap();
        let net = Nets::Embedded.compile(Rule::Freestyle);
        let mut vcf = Vcf::new(Effort::new(None, None));
        let mut vct = Vct::new(game.position(), &net, &mut vcf, usize::MAX);
        assert!(matches!(vct.vcf.find_short(&mut vct.board), Ok(None)));
        assert!(matches!(vct.explore(Numbers::UNBOUNDED), Ok(Numbers::SUCCEEDED)));

        let mut solver =
            Solver::new(Method::Vct, &net, Effort::new(None, Some(vcf.effort.moves())));
        assert!(solver.solve(game.position()).proof().is_some());
    }
}
