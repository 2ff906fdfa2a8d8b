//! The built-in books of openings.

use std::{collections::HashSet, sync::LazyLock};

use anyhow::Result;
use indicatif::ProgressBar;

use super::balance::Recipe;
use crate::{
    game::{
        League, Point, Rule, Size,
        notation::parse_pos,
        symmetry::{Canonical, canonical},
    },
    net::Nets,
    record::openings,
};

macro_rules! books {
    ($($name:literal),*) => { &[$(include_str!(concat!("../../openings/", $name, ".txt"))),*] };
}

/// Every book in `openings/`, by league in the order of `League::ALL`. The first is the default.
const BOOKS: [&[&str]; 5] = [
    books!("fair/freestyle15", "freestyle15", "peers/balanced_freestyle15"),
    books!("fair/freestyle20", "freestyle20", "peers/balanced_freestyle20"),
    books!("fair/standard15", "standard15", "peers/balanced_standard15"),
    books!("fair/renju15", "renju15", "peers/balanced_renju15"),
    books!("fair/caro15", "caro15"),
];

/// Gomocup's leagues have books made with care. Any other gets a quick one, always the same.
pub fn builtin(league: League) -> Result<Vec<Vec<Point>>> {
    let rule = if league.rule.is_caro() { Rule::Caro } else { league.rule };
    match League::ALL.iter().position(|&known| known == League { rule, ..league }) {
        Some(place) => openings::parse(BOOKS[place][0], league.rule, league.size),
        None => Recipe { league, count: 48, nodes: 4000, games: 0, seed: 1, threads: 1 }
            .generate(&Nets::Embedded, &ProgressBar::hidden()),
    }
}

/// The openings of every book.
pub fn all() -> impl Iterator<Item = (Size, Vec<Point>)> {
    League::ALL.into_iter().zip(BOOKS).flat_map(|(League { size, .. }, books)| {
        let lines = books.iter().flat_map(|book| book.lines());
        lines.map(move |line| (size, parse_pos(line, size).expect("the books are valid")))
    })
}

/// Whether any book has these stones, under any rule and in any orientation.
pub fn contains(moves: &[Point], size: Size) -> bool {
    static FORMS: LazyLock<HashSet<(Size, Canonical)>> =
        LazyLock::new(|| all().map(|(size, moves)| (size, canonical(&moves, size))).collect());
    FORMS.contains(&(size, canonical(moves, size)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::symmetry::image;

    #[test]
    fn every_league_has_500_different_openings_shaped_like_a_tournaments() {
        for league @ League { size, .. } in League::ALL {
            let book = builtin(league).unwrap();
            let forms: HashSet<_> = book.iter().map(|moves| canonical(moves, size)).collect();
            assert!(forms.len() >= 500 && forms.len() == book.len(), "{league}");
            assert!(book.iter().all(|moves| (3..=13).contains(&moves.len())), "{league}");
            let touches_edge = |moves: &&Vec<Point>| {
                let mut coordinates = moves.iter().flat_map(|point| [point.x(), point.y()]);
                coordinates.any(|at| at == 0 || at == size.width() - 1)
            };
            assert!((200..450).contains(&book.iter().filter(touches_edge).count()), "{league}");

            let mut turned: Vec<_> = book[7].iter().map(|&point| image(point, 5, size)).collect();
            assert!(contains(&turned, size));
            turned.push(size.centre());
            assert!(!contains(&turned, size));
        }
    }
}
