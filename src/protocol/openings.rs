//! The three ways to ask for an opening's decision: Gomocup's `SWAP2BOARD`, Yixin-Board's steps, and
//! Tengen's own `OPENING`. Each is read into the one model, and answered in its own words.

use anyhow::{Result, bail, ensure};

use crate::game::{
    Color, Point, Position,
    notation::format_pairs,
    opening::{Action, Opening, OpeningRule},
};

fn replay(
    rule: OpeningRule,
    board: &Position,
    actions: impl IntoIterator<Item = Action>,
) -> Result<Opening> {
    let mut opening = Opening::new(rule, board.rule, board.size())?;
    actions.into_iter().try_for_each(|action| opening.apply(action))?;
    Ok(opening)
}

pub fn stones_of(actions: &[Action]) -> Vec<Point> {
    actions.iter().filter_map(|action| action.point()).collect()
}

fn placed(stones: &[Point]) -> impl Iterator<Item = Action> {
    stones.iter().copied().map(Action::Place)
}

/// From the rule's name, and the actions so far.
pub fn read(text: &str, board: &Position) -> Result<Opening> {
    let mut words = text.split_whitespace();
    let rule = words.next().unwrap_or_default().parse()?;
    replay(rule, board, words.map(str::parse).collect::<Result<Vec<_>, _>>()?)
}

pub fn write(actions: &[Action]) -> String {
    let word = |action: &Action| match action {
        Action::Place(point) => format_pairs(&[*point]),
        other => other.to_string().to_uppercase(),
    };
    actions.iter().map(word).collect::<Vec<_>>().join(" ")
}

pub fn swap2(stones: &[Point], board: &Position) -> Result<Opening> {
    ensure!([0, 3, 5].contains(&stones.len()), "swap2 has 0, 3 or 5 stones, not {}", stones.len());
    let (first, added) = stones.split_at(stones.len().min(3));
    replay(
        OpeningRule::Swap2,
        board,
        placed(first).chain((!added.is_empty()).then_some(Action::Defer)).chain(placed(added)),
    )
}

/// A board's stones, in an order that they could have been played in.
pub fn in_turn(board: &Position) -> Vec<Point> {
    let [black, mut white] = Color::BOTH.map(|color| board.points_with(color.into()));
    black.flat_map(|point| [Some(point), white.next()]).flatten().collect()
}

/// Soosyrv-8 before one of Yixin-Board's first five steps. Who has swapped makes no difference.
pub fn soosyrv(step: u8, count: usize, stones: &[Point], board: &Position) -> Result<Opening> {
    let wanted = [0, 3, 3, 4, 4][usize::from(step) - 1];
    if stones.len() != wanted {
        bail!("step {step} takes {wanted} stones, not {}", stones.len());
    }
    let (first, fourth) = stones.split_at(wanted.min(3));
    let later =
        [Action::Stay].into_iter().chain(placed(fourth)).chain([Action::Name(count), Action::Stay]);
    replay(
        OpeningRule::Soosyrv8,
        board,
        placed(first).chain(later.take([0, 0, 1, 3, 4][usize::from(step) - 1])),
    )
}

/// Yixin-Board reads these at fixed offsets.
pub fn yixin_lines(opening: &Opening, actions: &[Action]) -> Vec<String> {
    let (stones, is_swap2) = (opening.game().moves().len(), opening.rule() == OpeningRule::Swap2);
    let points = stones_of(actions).into_iter().map(|point| format!("{} {}", point.x(), point.y()));
    let lines: Vec<String> = match *actions {
        [choice @ (Action::Swap | Action::Stay)] => {
            // Under swap2, YES is always for black, which at five stones the chooser already has.
            let is_yes = (choice == Action::Swap) != (is_swap2 && stones == 5);
            vec![format!(
                "SWAP{} {}",
                if stones == 3 { 1 } else { 2 },
                if is_yes { "YES" } else { "NO" }
            )]
        }
        [Action::Place(_), Action::Name(count)] => {
            points.map(|point| format!("MOVE4 {point} {count}")).collect()
        }
        _ if stones == 4 => {
            let words = ["REFRESH".to_owned()].into_iter().chain(points).chain(["DONE".to_owned()]);
            words.map(|word| format!("MOVE5 {word}")).collect()
        }
        _ => (stones + 1..)
            .zip(points)
            .map(|(number, point)| format!("MOVE{number} {point}"))
            .collect(),
    };
    lines
        .iter()
        .map(|line| format!("MESSAGE {} {line}", if is_swap2 { "SWAP2" } else { "SOOSORV" }))
        .collect()
}
