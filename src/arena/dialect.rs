//! Asking an engine for an opening's decision: swap2 in Gomocup's words, Soosyrv-8 in
//! Yixin-Board's, and every other rule by `OPENING`.

use crate::{
    game::{
        Point, Size,
        notation::{format_pairs, parse_numbers},
        opening::{Action, Opening, OpeningRule, Task},
    },
    protocol::openings,
};

pub const SOOSYRV: &str = "MESSAGE SOOSORV ";

pub fn request(opening: &Opening) -> String {
    let moves = opening.game().moves();
    let list = |points: &[Point]| {
        points.iter().map(|&point| format_pairs(&[point]) + "\n").collect::<String>() + "DONE\n"
    };
    let count = opening.offer_count().unwrap_or(0);
    match (opening.rule(), opening.task(), moves.len()) {
        (OpeningRule::Swap2, ..) => format!("SWAP2BOARD\n{}", list(moves)),
        (OpeningRule::Soosyrv8, _, 0) => "yxsoosorvstep1\n".to_owned(),
        (OpeningRule::Soosyrv8, Some(Task::Swap(_)), 3) => {
            format!("yxsoosorvstep2\n{}", list(moves))
        }
        (OpeningRule::Soosyrv8, _, 3) => format!("yxsoosorvstep3\n{}", list(moves)),
        (OpeningRule::Soosyrv8, Some(Task::Swap(_)), _) => {
            format!("yxsoosorvstep4 {count}\n{}", list(moves))
        }
        (OpeningRule::Soosyrv8, Some(Task::Offer(_)), _) => {
            format!("yxsoosorvstep5 {count}\n{}", list(moves))
        }
        (OpeningRule::Soosyrv8, ..) => {
            format!("yxsoosorvstep6\n{}", list(&[moves, opening.offers()].concat()))
        }
        (rule, ..) => format!("OPENING {rule} {}\n", openings::write(opening.actions())),
    }
}

/// Whether more lines of the same answer are to come.
pub fn goes_on(line: &str) -> bool {
    let Some(rest) = line.strip_prefix(SOOSYRV) else { return false };
    ["MOVE1", "MOVE2", "MOVE5 "].iter().any(|start| rest.starts_with(start)) && rest != "MOVE5 DONE"
}

/// The actions of an answer's lines. Under swap2, the last may be the first move after the opening.
pub fn actions(opening: &Opening, answer: &str) -> Option<Vec<Action>> {
    let place =
        |[x, y]: [i64; 2]| Some(Action::Place(Size::square(Size::MAX).ok()?.point(x, y).ok()?));
    match (opening.rule(), opening.game().moves().len()) {
        (OpeningRule::Swap2, stones) => {
            // `SWAP` takes black, which at five stones the chooser already has.
            let [black, white] = if stones == 5 {
                [Action::Stay, Action::Swap]
            } else {
                [Action::Swap, Action::Stay]
            };
            if answer.eq_ignore_ascii_case("SWAP") {
                return (stones > 0).then_some(vec![black]);
            }
            let pairs = parse_numbers(answer)
                .map(|pair| vec![pair])
                .or_else(|| answer.split_whitespace().map(parse_numbers).collect())?;
            let choice = match (stones, pairs.len()) {
                (0, 3) => None,
                (3 | 5, 1) => Some(white),
                (3, 2) => Some(Action::Defer),
                _ => return None,
            };
            choice.map(Some).into_iter().chain(pairs.into_iter().map(place)).collect()
        }
        (OpeningRule::Soosyrv8, _) => {
            let mut actions = Vec::new();
            for line in answer.lines() {
                match line.strip_prefix(SOOSYRV)?.split_whitespace().skip(1).collect::<Vec<_>>()[..]
                {
                    ["YES"] => actions.push(Action::Swap),
                    ["NO"] => actions.push(Action::Stay),
                    ["REFRESH" | "DONE"] => {}
                    [x, y, ref count @ ..] => {
                        actions.push(place([x.parse().ok()?, y.parse().ok()?])?);
                        actions
                            .extend(count.iter().flat_map(|count| count.parse()).map(Action::Name));
                    }
                    _ => return None,
                }
            }
            Some(actions)
        }
        _ => answer.split_whitespace().map(|word| word.parse().ok()).collect(),
    }
}
