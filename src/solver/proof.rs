//! A proof: the attacker's move, and what answers each reply.

use std::{cmp::Reverse, collections::HashSet, rc::Rc};

use anyhow::Result;

use crate::{
    game::{Game, Point, Position, Square, notation::Rows},
    record::{Move, Record},
};

/// Move orders that meet share their `Attack`, so a proof is a graph without cycles.
#[derive(Debug)]
pub struct Attack {
    pub point: Point,
    pub replies: Vec<(Point, Rc<Attack>)>,
    /// The win by fours that follows any other reply. `None` if the move is a four or a five.
    pub threat: Option<Rc<Attack>>,
    /// To the five, against the longest defence.
    plies: usize,
    threat_plies: usize,
}

impl Attack {
    pub(super) fn five(point: Point) -> Rc<Self> {
        Rc::new(Self { point, replies: Vec::new(), threat: None, plies: 1, threat_plies: 0 })
    }

    pub(super) fn new(
        point: Point,
        replies: Vec<(Point, Rc<Self>)>,
        threat: Option<Rc<Self>>,
    ) -> Rc<Self> {
        let sequels = || replies.iter().map(|(_, next)| next).chain(&threat);
        let plies = 2 + sequels().map(|next| next.plies).max().unwrap_or(1);
        let threat_plies = match sequels().map(|next| next.threat_plies).max() {
            Some(later @ 1..) => later + 2,
            _ => usize::from(threat.is_some()),
        };
        Rc::new(Self { point, replies, threat, plies, threat_plies })
    }

    pub fn plies(&self) -> usize {
        self.plies
    }

    /// The plies up to and including the last move that is a threat but no four.
    pub(super) fn threat_plies(&self) -> usize {
        self.threat_plies
    }

    pub fn answer_to(&self, reply: Point) -> Option<&Rc<Self>> {
        self.replies.iter().find(|(point, _)| *point == reply).map(|(_, next)| next)
    }

    /// Both sides' moves up to the five, against the most stubborn defence.
    pub fn main_line(&self, position: &Position) -> Vec<Point> {
        let mut game = Game::from_position(position.clone());
        let mut attack = Some(self);
        while let Some(point) = five_point(game.position()).or(attack.map(|attack| attack.point))
            && game.play(point).is_ok()
            && game.outcome().is_none()
            && let Some(this) = attack
        {
            let best = this.ranked_replies(game.position()).into_iter().next();
            attack = best.map(|(_, next)| &**next).or(this.threat.as_deref());
            let reply = best.map(|(reply, _)| *reply).or_else(|| token_reply(&game, point));
            if reply.is_none_or(|reply| game.play(reply).is_err()) {
                break;
            }
        }
        game.moves().to_vec()
    }

    /// The longest defence first, but fours, which mostly just put off the end, last.
    fn ranked_replies(&self, position: &Position) -> Vec<&(Point, Rc<Self>)> {
        let mut replies: Vec<_> = self.replies.iter().collect();
        replies.sort_by_cached_key(|(reply, next)| {
            let mut after = position.clone();
            after.set(*reply, position.to_move.into());
            (five_point(&after).is_some(), Reverse(next.plies))
        });
        replies
    }

    /// The whole proof as a tree of moves. A position that was shown before is not shown again.
    pub fn to_record(&self, position: &Position, rows: Rows) -> Result<Record> {
        let (mut record, mut shown) = (Record::of_position(position), HashSet::new());
        let (us, size) = (position.to_move, position.size());
        let mut waiting = vec![(self, position.clone(), record.root())];
        while let Some((attack, position, parent)) = waiting.pop() {
            let node = record.add_move(parent, Move::Stone(us, attack.point))?;
            if attack.threat_plies > 0 && !shown.insert(std::ptr::from_ref(attack)) {
                record.add_comment(node, "This position also arises in an earlier variation.");
                continue;
            }
            let mut after = position.clone();
            after.set(attack.point, us.into());
            if let Some(threat) = &attack.threat {
                let line = rows.line(&threat.main_line(&after), size);
                record.add_comment(node, &format!("Any reply that is not shown loses to {line}."));
            }
            if attack.replies.is_empty() {
                record.add_line(
                    node,
                    !us,
                    attack.main_line(&position).into_iter().skip(1).map(Some),
                )?;
            }
            after.to_move = !us;
            let place = waiting.len();
            for (reply, next) in attack.ranked_replies(&after) {
                let mut replied = after.clone();
                replied.place(*reply)?;
                waiting.insert(
                    place,
                    (next, replied, record.add_move(node, Move::Stone(!us, *reply))?),
                );
            }
        }
        Ok(record)
    }
}

fn five_point(position: &Position) -> Option<Point> {
    position.points_with(Square::Empty).find(|&point| position.would_win(point, position.to_move))
}

/// What a defender with no defence plays: on a five point if that is legal, or else close by.
fn token_reply(game: &Game, attack: Point) -> Option<Point> {
    let (position, attacker) = (game.position(), !game.to_move());
    position
        .legal_moves()
        .min_by_key(|&point| (!position.would_win(point, attacker), point.distance(attack)))
}
