//! Changing a tree as a study does. A node that is removed keeps its number, and is never written.

use std::iter::successors;

use anyhow::Result;

use super::{NodeId, Note, Record};

impl NodeId {
    pub(crate) fn number(self) -> u32 {
        self.0
    }
}

impl Record {
    /// The root first.
    pub(crate) fn line_to(&self, node: NodeId) -> Vec<NodeId> {
        let mut line: Vec<_> = successors(Some(node), |&node| self.parent(node)).collect();
        line.reverse();
        line
    }

    /// Whether the node is still in the tree.
    pub(crate) fn holds(&self, node: NodeId) -> bool {
        self.line_to(node).windows(2).all(|two| self.children(two[0]).any(|child| child == two[1]))
    }

    pub(crate) fn node(&self, number: u32) -> Option<NodeId> {
        Some(NodeId(number))
            .filter(|&node| (number as usize) < self.nodes().len() && self.holds(node))
    }

    /// Makes the node its parent's first child.
    pub(crate) fn promote(&mut self, node: NodeId) {
        if let Some(parent) = self.parent(node) {
            let others = self.children(parent).filter(|&child| child != node);
            self.set_children(parent, &[node].into_iter().chain(others).collect::<Vec<_>>());
        }
    }

    /// With all that follows it. Returns its parent.
    pub(crate) fn remove(&mut self, node: NodeId) -> Option<NodeId> {
        let parent = self.parent(node)?;
        self.set_children(
            parent,
            &self.children(parent).filter(|&child| child != node).collect::<Vec<_>>(),
        );
        Some(parent)
    }

    /// Adds another record's moves and comments, whose root is the node's position. Returns the node
    /// that they start from, which gives the turn to their first mover.
    pub(crate) fn graft(
        &mut self,
        mut node: NodeId,
        to_move: crate::game::Color,
        other: &Self,
    ) -> Result<NodeId> {
        let first = other.children(other.root()).find_map(|child| other.move_at(child));
        if first.is_some_and(|first| first.color() != to_move) {
            node = self.add_move(node, super::Move::Pass(to_move))?;
        }
        let mut places = vec![node];
        for theirs in other.nodes().skip(1) {
            let parent = places[other.parent(theirs).map_or(0, |parent| parent.0 as usize)];
            let place =
                other.move_at(theirs).map_or(Ok(parent), |played| self.add_move(parent, played))?;
            self.add_comment(place, other.comment(theirs));
            places.push(place);
        }
        Ok(node)
    }

    pub(crate) fn retain_notes(&mut self, node: NodeId, is_kept: impl Fn(&Note) -> bool) {
        self.notes_mut(node).retain(is_kept);
    }
}
