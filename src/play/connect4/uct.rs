//! Monte Carlo tree search (UCT). The tree and its playouts make only sensible moves, and a
//! result that the tree proves is taken as certain.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use rand::{Rng, RngExt};

use super::Frame;

const EXPLORATION: f32 = 0.7;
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
    let (start, mut tree) = (Instant::now(), Tree(vec![Node::default()]));
    tree.expand(0, frame);
    for playout in 0..allowance.playouts {
        let is_late = playout % 64 == 63 && start.elapsed() >= allowance.time;
        if is_late || tree.0[0].proven.is_some() {
            break;
        }
        tree.descend(0, &mut frame.clone(), rng);
    }
    let mut moves: Vec<&Node> = tree.children(0).iter().collect();
    let certainty = |node: &Node| node.proven.map_or(1, |points| (2.0 * points) as u8);
    // A proven draw stops gathering visits, so it is weighed against the best other move.
    let leader = moves.iter().filter(|node| node.proven.is_none()).max_by_key(|node| node.visits);
    let settles = leader.is_none_or(|leader| leader.win_rate() < 0.5);
    moves.sort_by_key(|node| {
        std::cmp::Reverse((certainty(node), settles == node.proven.is_some(), node.visits))
    });
    moves.into_iter().map(|node| (node.column.into(), node.win_rate())).collect()
}

struct Tree(Vec<Node>);

impl Tree {
    fn children(&self, node: usize) -> &[Node] {
        let Range { start, end } = self.0[node].children;
        &self.0[start as usize..end as usize]
    }

    fn expand(&mut self, node: usize, frame: &Frame) {
        let (first, sensible) = (self.0.len() as u32, frame.sensible_columns());
        let columns = (0..16).filter(|column| sensible >> column & 1 != 0);
        self.0.extend(columns.map(|column| Node { column, ..Node::default() }));
        self.0[node].children = first..self.0.len() as u32;
    }

    /// One playout through the node, whose move has been made. Returns that move's points.
    fn descend(&mut self, node: usize, frame: &mut Frame, rng: &mut impl Rng) -> f32 {
        if frame.is_over() {
            self.0[node].proven = Some(if frame.winner().is_some() { 1.0 } else { 0.5 });
        } else if self.0[node].children.is_empty()
            && self.0[node].visits > 0
            && self.0.len() < MAX_NODES
        {
            self.expand(node, frame);
        }
        let points = match (self.0[node].proven, self.select(node, rng)) {
            (Some(points), _) => points,
            (None, None) => play_out(frame, rng),
            (None, Some(child)) => {
                frame.play(self.0[child].column.into());
                let points = 1.0 - self.descend(child, frame, rng);
                self.0[node].proven = self.proof(node);
                points
            }
        };
        self.0[node].visits += 1;
        self.0[node].points += points;
        points
    }

    fn select(&self, node: usize, rng: &mut impl Rng) -> Option<usize> {
        let doubt = EXPLORATION * (self.0[node].visits.max(1) as f32).ln().sqrt();
        let mut promise = |child: &Node| match (child.proven, child.visits) {
            (Some(points), _) => points - f32::from(points == 0.0),
            (None, 0) => 10.0 + rng.random::<f32>(),
            (None, visits) => child.win_rate() + doubt / (visits as f32).sqrt(),
        };
        let promises = self.children(node).iter().map(&mut promise).enumerate();
        let (place, _) = promises.max_by(|one, other| one.1.total_cmp(&other.1))?;
        Some(self.0[node].children.start as usize + place)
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

/// The points of the player who moved last, when both go on sensibly but at random.
fn play_out(frame: &mut Frame, rng: &mut impl Rng) -> f32 {
    let enemy = frame.mover();
    while !frame.is_over() {
        let mut columns = frame.sensible_columns();
        for _ in 0..rng.random_range(0..columns.count_ones()) {
            columns &= columns - 1;
        }
        frame.play(columns.trailing_zeros() as usize);
    }
    frame.winner().map_or(0.5, |winner| f32::from(winner != enemy))
}
