//! A line of a record, played out under a rule.

use std::iter::successors;

use anyhow::{Context, Result, ensure};

use super::{Move, NodeId, Note, Record, rule_names, tree::rectangle};
use crate::game::{
    Color, Game, Illegal, Point, Position, Rule, Square,
    notation::{Rows, excerpt},
    opening::{OpeningRule, names::Named},
};

pub(crate) struct Replay {
    pub steps: Vec<Step>,
    /// Its own moves are those since the last pass or set-up.
    pub game: Game,
    /// The move that ended the line early.
    pub illegal: Option<Illegal>,
}

/// A move, or a pass.
pub(crate) struct Step {
    pub node: NodeId,
    pub before: Position,
    pub point: Option<Point>,
}

impl Record {
    /// The game at a node, under the record's rule or else freestyle. After a pass or a set-up,
    /// the game's own moves begin anew.
    pub fn game_at(&self, node: NodeId) -> Result<Game, Illegal> {
        let mut line: Vec<_> = successors(Some(node), |&node| self.parent(node)).collect();
        line.reverse();
        let Replay { game, illegal, .. } = self.replay(&line, self.rule.unwrap_or_default());
        illegal.map_or(Ok(game), Err)
    }

    /// The rule to play by. `chosen` overrules the record, and `warnings` is told what was assumed.
    pub(crate) fn settle(&self, chosen: Option<Rule>, warnings: &mut Vec<String>) -> Rule {
        let rule = chosen.or(self.rule).unwrap_or_else(|| {
            let league = self.property("EV").and_then(|event| rule_names::of_league(&event));
            let ground = league.map_or("", |_| ", from its tournament's name");
            let lack = self
                .property("RU")
                .filter(|name| !name.is_empty())
                .map_or("the record names no rule".to_owned(), |name| {
                    format!("the rule {:?} is not known", excerpt(&name))
                });
            warnings.push(format!("{lack}, so {} is assumed{ground}", league.unwrap_or_default()));
            league.unwrap_or_default()
        });
        warnings.extend(self.size_warning());
        rule
    }

    pub(crate) fn opening_rule(&self) -> Option<OpeningRule> {
        let name = self.property("OPENING").or_else(|| self.property("RU"))?;
        // Soosyrv-5, Taraguchi-7 and their like differ only in the number of fifth moves.
        name.parse()
            .ok()
            .or_else(|| name.split(|c: char| !c.is_alphabetic()).find_map(|word| word.parse().ok()))
    }

    pub(crate) fn size_warning(&self) -> Option<String> {
        self.is_size_assumed
            .then(|| format!("the record names no size, so {} is assumed", self.size()))
    }

    /// The line that takes these branches, numbered from 1, at its forks, and then the first.
    pub(crate) fn variation(&self, branches: &[usize]) -> Result<Vec<NodeId>> {
        let (mut line, mut branches) = (vec![self.root()], (1..).zip(branches));
        loop {
            let children: Vec<_> = self.children(line[line.len() - 1]).collect();
            let count = children.len();
            line.push(match (count > 1).then(|| branches.next()).flatten() {
                Some((fork, &branch)) => {
                    *children.get(branch.wrapping_sub(1)).with_context(|| {
                        format!("fork {fork} has branches 1 to {count}, and no {branch}")
                    })?
                }
                None if count > 0 => children[0],
                None => break,
            });
        }
        ensure!(branches.next().is_none(), "the line ends before it has forked so often");
        Ok(line)
    }

    /// Plays up to the first illegal move. A side that moves twice is taken to have been let.
    pub(crate) fn replay(&self, line: &[NodeId], rule: Rule) -> Replay {
        let (mut game, mut steps) = (Game::new(rule, self.size()), Vec::new());
        for &node in line {
            let (mut position, played) = (game.position().clone(), self.move_at(node));
            for note in self.notes(node) {
                match *note {
                    Note::Setup(color, corners) => rectangle(corners).for_each(|point| {
                        position.set(point, color.map_or(Square::Empty, Square::from))
                    }),
                    Note::Turn(color) => position.to_move = color,
                    _ => {}
                }
            }
            position.to_move = played.map_or(position.to_move, Move::color);
            if position != *game.position() {
                game = Game::from_position(position.clone());
            }
            match played {
                Some(Move::Stone(_, point)) => match game.play(point) {
                    Ok(()) => steps.push(Step { node, before: position, point: Some(point) }),
                    Err(illegal) => return Replay { steps, game, illegal: Some(illegal) },
                },
                Some(Move::Pass(color)) if game.outcome().is_none() => {
                    steps.push(Step { node, before: position.clone(), point: None });
                    position.to_move = !color;
                    game = Game::from_position(position);
                }
                _ => {}
            }
        }
        Replay { steps, game, illegal: None }
    }
}

impl Step {
    pub fn color(&self) -> Color {
        self.before.to_move
    }

    pub fn after(&self) -> Position {
        let mut after = self.before.clone();
        self.point.inspect(|&point| after.set(point, self.color().into()));
        after.to_move = !self.color();
        after
    }
}

impl Replay {
    pub fn opening(&self) -> Option<Named> {
        let is_plain = |(number, step): &(usize, &Step)| {
            step.before.stone_count() == *number && step.color() == Color::of_move(*number)
        };
        let moves: Vec<_> = self
            .steps
            .iter()
            .enumerate()
            .take(3)
            .take_while(is_plain)
            .filter_map(|(_, step)| step.point)
            .collect();
        Named::of(&moves, self.game.size())
    }

    /// What is amiss in a line of this many moves.
    pub fn warnings(&self, moves: usize, rows: Rows) -> Vec<String> {
        let repeats = |two: &[Step]| {
            two[0].color() == two[1].color()
                && two[0].after().stone_count() == two[1].before.stone_count()
        };
        let twice = self.steps.windows(2).position(repeats).map(|index| {
            format!("{} makes both move {} and the next", self.steps[index].color(), index + 1)
        });
        let illegal = self.illegal.map(|illegal| {
            let (number, cause) = (self.steps.len() + 1, rows.illegal(illegal, self.game.size()));
            format!("move {number} of {moves} is illegal, so the game stops before it: {cause}")
        });
        twice.into_iter().chain(illegal).collect()
    }
}
