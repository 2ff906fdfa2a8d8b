//! What people and programs call the rules.

use crate::game::Rule;

/// Renju, and its opening rules as renju.net and others spell them.
const RENJU: [&str; 17] = [
    "renju",
    "rif",
    "classic",
    "yamaguchi",
    "yamasyrv",
    "soosyrv",
    "soosorv",
    "soosõrv",
    "taraguchi",
    "tarannikov",
    "sakata",
    "jonsson",
    "lianhuan",
    "rejection",
    "连珠",
    "連珠",
    "рэндзю",
];
/// The opening rules of gomoku's tournaments, which want exactly five.
const STANDARD: [&str; 3] = ["swap", "pro", "longpro"];

/// Go editors write `RU[Japanese]` into everything, so an unknown name is no rule at all.
pub fn parse(name: &str) -> Option<Rule> {
    let name = name.trim().to_lowercase();
    let words = || name.split(|c: char| !c.is_alphabetic());
    let has = |known: &[&str]| words().any(|word| known.contains(&word));
    if has(&RENJU) || name == "experimental" || name.starts_with("swap-5") {
        return Some(Rule::Renju);
    }
    let is_standard = has(&STANDARD) || name.starts_with("gomoku -");
    let named = name.parse().ok().or_else(|| words().find_map(|word| word.parse().ok()));
    named.or(is_standard.then_some(Rule::Standard))
}

/// Gomocup's tournaments are called `Renju`, `Standard1` or `Fastgame`.
pub fn of_league(event: &str) -> Option<Rule> {
    let name = event.trim().split(|c: char| !c.is_ascii_alphabetic()).next()?;
    name.parse().ok().or(name.eq_ignore_ascii_case("fastgame").then_some(Rule::Freestyle))
}
