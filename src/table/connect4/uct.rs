//! Monte Carlo tree search (UCT). The tree and its playouts make only sensible moves, and a
//! result that the tree proves is taken as certain.

use std::{cmp::Reverse, ops::Range, time::Duration};

use rand::{Rng, RngExt};

use super::Frame;
use crate::platform::Instant;

const EXPLORATION: f32 = 0.5;
/// Playouts are slow to show the worth of the centre and of threes, so a move starts with a
/// bonus for them, which fades with its visits.
const CENTRE_BONUS: f32 = 0.1;
const THREAT_BONUS: f32 = 0.15;
/// What a draw is worth to the searcher, who would rather give the enemy a chance to go wrong.
const DRAW: f32 = 0.2;
/// About 100 MB.
const MAX_NODES: usize = 3_000_000;

/// The search ends with whichever runs out first.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub playouts: u32,
    pub time: Duration,
}

/// A move. Its results are for the player who made it.
#[derive(Default)]
struct Node {
    column: u8,
    bonus: f32,
    visits: u32,
    points: f32,
    proven: Option<f32>,
    children: Range<u32>,
}

impl Node {
    fn win_rate(&self) -> f32 {
        self.proven.unwrap_or(self.points / self.visits.max(1) as f32)
    }
}

/// The sensible columns of a game that is not over, best first, with the mover's win rates.
pub fn rank_columns(frame: &Frame, allowance: Allowance, rng: &mut impl Rng) -> Vec<(usize, f32)> {
    let (start, mut tree) =
        (Instant::now(), Tree { nodes: vec![Node::default()], searcher: frame.mover() });
    tree.expand(0, frame);
    for playout in 0..allowance.playouts {
        let is_late = playout % 64 == 63 && start.elapsed() >= allowance.time;
        if is_late || tree.nodes[0].proven.is_some() {
            break;
        }
        tree.descend(0, &mut frame.clone(), rng);
    }
    let mut moves: Vec<&Node> = tree.children(0).iter().collect();
    // A proven move stops gathering visits. Among equals, the longest to prove is the best trap.
    let leader = moves.iter().filter(|node| node.proven.is_none()).max_by_key(|node| node.visits);
    let open_rate = leader.map_or(0.0, |leader| leader.win_rate()).clamp(0.01, 0.99);
    moves.sort_by_key(|node| {
        Reverse(((100.0 * node.proven.unwrap_or(open_rate)).round() as u8, node.visits))
    });
    moves.into_iter().map(|node| (node.column.into(), node.win_rate())).collect()
}

struct Tree {
    nodes: Vec<Node>,
    searcher: usize,
}

impl Tree {
    fn children(&self, node: usize) -> &[Node] {
        let Range { start, end } = self.nodes[node].children;
        &self.nodes[start as usize..end as usize]
    }

    fn expand(&mut self, node: usize, frame: &Frame) {
        let (first, sensible) = (self.nodes.len() as u32, frame.sensible_columns());
        let columns = (0..16).filter(|column| sensible >> column & 1 != 0);
        self.nodes.extend(columns.map(|column| {
            let (off_centre, threats) = frame.merits(column.into());
            Node {
                column,
                bonus: THREAT_BONUS * threats as f32 - CENTRE_BONUS * off_centre,
                ..Node::default()
            }
        }));
        self.nodes[node].children = first..self.nodes.len() as u32;
    }

    /// One playout through the node, whose move has been made. Returns that move's points.
    fn descend(&mut self, node: usize, frame: &mut Frame, rng: &mut impl Rng) -> f32 {
        if frame.is_over() {
            self.nodes[node].proven = Some(self.points(frame, frame.mover() ^ 1));
        } else if self.nodes[node].children.is_empty()
            && self.nodes[node].visits > 0
            && self.nodes.len() < MAX_NODES
        {
            self.expand(node, frame);
        }
        let points = match (self.nodes[node].proven, self.select(node, rng)) {
            (Some(points), _) => points,
            (None, None) => {
                let player = frame.mover() ^ 1;
                play_out(frame, rng);
                self.points(frame, player)
            }
            (None, Some(child)) => {
                frame.play(self.nodes[child].column.into());
                let points = 1.0 - self.descend(child, frame, rng);
                self.nodes[node].proven = self.proof(node);
                points
            }
        };
        self.nodes[node].visits += 1;
        self.nodes[node].points += points;
        points
    }

    /// What a finished game is worth to a player.
    fn points(&self, frame: &Frame, player: usize) -> f32 {
        let draw = if player == self.searcher { DRAW } else { 1.0 - DRAW };
        frame.winner().map_or(draw, |winner| f32::from(winner == player))
    }

    fn select(&self, node: usize, rng: &mut impl Rng) -> Option<usize> {
        let doubt = EXPLORATION * (self.nodes[node].visits.max(1) as f32).ln().sqrt();
        let mut promise = |child: &Node| match (child.proven, child.visits) {
            (Some(points), _) => points - f32::from(points == 0.0),
            (None, 0) => 10.0 + child.bonus + rng.random::<f32>() / 2.0,
            (None, visits) => child.win_rate() + (doubt + child.bonus) / (visits as f32).sqrt(),
        };
        let promises = self.children(node).iter().map(&mut promise).enumerate();
        let (place, _) = promises.max_by(|one, other| one.1.total_cmp(&other.1))?;
        Some(self.nodes[node].children.start as usize + place)
    }

    /// A move is settled by a reply that wins, or by all its replies being settled.
    fn proof(&self, node: usize) -> Option<f32> {
        let mut replies = self.children(node).iter().map(|child| child.proven);
        if replies.clone().any(|proven| proven == Some(1.0)) {
            return Some(0.0);
        }
        replies.try_fold(1.0, |points: f32, proven| Some(points.min(1.0 - proven?)))
    }
}

/// Finishes the game with moves that are sensible but random.
fn play_out(frame: &mut Frame, rng: &mut impl Rng) {
    while !frame.is_over() {
        let mut columns = frame.sensible_columns();
        for _ in 0..rng.random_range(0..columns.count_ones()) {
            columns &= columns - 1;
        }
        frame.play(columns.trailing_zeros() as usize);
    }
}
