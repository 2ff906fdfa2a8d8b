//! Growing a book where it is most use, and showing it as a record.
//!
//! The most useful search is the one at the end of the line whose moves give up the least, with a
//! small price on each ply: Lincke's drop-out expansion.

use std::collections::HashSet;

use anyhow::Result;

use super::words::{chances, label};
use crate::{
    engine::{
        Engine,
        book::{Book, Keys, Share, file::Entry},
    },
    game::{Game, Square, symmetry::Symmetries},
    record::{Move, Note, Record},
    search::{Limits, Observer, Score},
};

/// Searches one position, adds it to the book and returns the entry to store. `None` if nothing is
/// left to find, or if the observer has stopped the search.
pub fn grow(
    book: &mut Book,
    engine: &mut Engine,
    limits: &Limits,
    share: Share,
    observer: &dyn Observer,
) -> Result<Option<Entry>> {
    loop {
        let (mut game, mut path) = (book.root.clone(), vec![Keys::of(book.root.position())]);
        let listed = loop {
            let keys = path[path.len() - 1];
            let branches = book.branches(keys, path.len() - 1, share);
            match branches.iter().min_by(|one, other| one.cost.total_cmp(&other.cost)) {
                Some(branch) if branch.cost.is_infinite() => break None,
                Some(branch) if let Some(point) = branch.point => {
                    game.play(point)?;
                    path.push(keys.after(point));
                }
                _ => break Some(branches.iter().filter_map(|branch| branch.point).collect()),
            }
        };
        let entry =
            listed.map(|listed| search(&game, listed, engine, limits, observer)).transpose()?;
        if observer.should_stop() || (entry.is_none() && path.len() == 1) {
            return Ok(None);
        }
        entry.iter().for_each(|entry| _ = book.add(entry));
        // With no entry, a transposition had left this line's costs out of date.
        path.into_iter().enumerate().rev().for_each(|(ply, keys)| book.settle(keys, ply, share));
        if entry.is_some() {
            return Ok(entry);
        }
    }
}

fn search(
    game: &Game,
    listed: Vec<crate::game::Point>,
    engine: &mut Engine,
    limits: &Limits,
    observer: &dyn Observer,
) -> Result<Entry> {
    let (position, keys) = (game.position(), Keys::of(game.position()));
    let symmetries = Symmetries::of_board(position);
    let is_new = |point| {
        game.check(point).is_ok()
            && symmetries.is_first(point)
            && !listed.contains(&point)
            && !symmetries.twins(point).iter().any(|twin| listed.contains(twin))
    };
    let (new, excluded): (Vec<_>, Vec<_>) =
        position.points_with(Square::Empty).partition(|&point| is_new(point));
    if new.is_empty() || listed.len() + limits.lines > u8::MAX.into() {
        // Either every move is listed, or the game is over.
        let rest = if game.outcome() == Some(crate::game::Outcome::Draw) {
            Score::EVEN
        } else {
            Score::loss_in(0)
        };
        return Ok(Entry { key: keys.key(), moves: Default::default(), rest });
    }
    let limits = Limits { excluded, time: limits.time.map(|time| time.again()), ..limits.clone() };
    let lines = engine.think(position, &limits, observer)?.lines;
    let last = lines[lines.len() - 1].score;
    let moves = lines.iter().map(|line| (keys.as_stored(line.moves[0]), line.score)).collect();
    // That one move wins says nothing of those that come after it.
    Ok(Entry { key: keys.key(), moves, rest: last.min(Score::estimate(i32::MAX)) })
}

/// Each move has its value as a label on the position before it. A position that several lines
/// reach is shown once.
pub fn to_record(book: &mut Book) -> Result<Record> {
    let (mut record, mut shown) = (Record::from(&book.root), HashSet::new());
    let start = record.end();
    let mut waiting = vec![(start, Keys::of(book.root.position()))];
    while let Some((node, keys)) = waiting.pop() {
        let branches = book.branches(keys, 0, &|_, _| true);
        let Some(best) = branches.first() else { continue };
        if !shown.insert(keys.key()) {
            record.add_comment(node, "This position also arises in an earlier variation.");
            continue;
        }
        if node == start || best.score.is_proven() {
            record.add_comment(node, &format!("{}: {}", keys.to_move, chances(best.score)));
        }
        let place = waiting.len();
        for (point, branch) in branches.iter().filter_map(|branch| Some((branch.point?, branch))) {
            record.note(node, Note::Label(point, label(branch.score)));
            waiting.insert(
                place,
                (record.add_move(node, Move::Stone(keys.to_move, point))?, keys.after(point)),
            );
        }
    }
    Ok(record)
}
