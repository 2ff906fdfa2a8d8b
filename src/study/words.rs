//! Analysis in words: for the terminal, and for the comments of an SGF.

use super::{Review, ReviewedMove};
use crate::{
    game::notation::format_pos,
    record::{
        Record,
        sgf::{self, Node},
    },
    search::{Line, Report, Score},
};

/// As much of a line as fits beside the figures.
const SHOWN_MOVES: usize = 14;

/// `63%`, `wins in 7` or `loses in 6`.
fn chances(score: Score) -> String {
    match score.plies_to_end() {
        Some(plies) => format!("{} in {plies}", if score.is_win() { "wins" } else { "loses" }),
        // Only a proof is certain.
        None => format!("{:.0}%", (100.0 * score.win_rate()).clamp(1.0, 99.0)),
    }
}

fn moves_of(line: &Line) -> String {
    format_pos(&line.moves[..line.moves.len().min(SHOWN_MOVES)], " ")
}

pub fn best_moves(report: &Report) -> String {
    let row = |(rank, line): (usize, &Line)| {
        format!("\n{rank:2}. {:3} {:>11}  {}", line.moves[0], chances(line.score), moves_of(line))
    };
    let rows: String = (1..).zip(&report.lines).map(row).collect();
    format!(
        "depth {}, {} nodes, {:.1} s{rows}",
        report.depth,
        report.nodes,
        report.elapsed.as_secs_f32()
    )
}

fn reproach(step: &ReviewedMove) -> Option<String> {
    let Line { score, moves } = &step.best;
    step.is_mistake().then(|| format!("a mistake: {} was better ({})", moves[0], chances(*score)))
}

pub fn conclusion(review: &Review) -> String {
    let Some(collapse) = review.collapse() else {
        return "No forced win was found at the end.".to_owned();
    };
    let when = match collapse.after.checked_sub(1).map(|index| &review.moves[index]) {
        Some(step) => format!("from move {} ({} {})", collapse.after, step.color, step.point),
        None => "from the start".to_owned(),
    };
    format!("The loss for {} was forced {when}.", collapse.loser)
}

pub fn table(review: &Review) -> String {
    let row = |(number, step): (usize, &ReviewedMove)| {
        let ReviewedMove { color, point, score, .. } = step;
        let remark = reproach(step)
            .map_or(String::new(), |reproach| format!("  {reproach}: {}", moves_of(&step.best)));
        format!("{number:4}. {color} {point:3} {:>11}{remark}\n", chances(*score))
    };
    let rows: String = (1..).zip(&review.moves).map(row).collect();
    format!("Each move, and the mover's chances after it:\n{rows}\n{}", conclusion(review))
}

/// The game with a comment on each move, and the better line beside each mistake.
pub fn annotated_sgf(record: &Record, review: &Review) -> String {
    let tree = review.moves.iter().rev().fold(Vec::new(), |children, step| {
        let comment = [Some(format!("{}: {}", step.color, chances(step.score))), reproach(step)];
        let comment = comment.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let mut choices = vec![Node { point: step.point, comment, children }];
        if step.is_mistake() {
            choices
                .extend(Node::chain(step.best.moves.iter().map(|&point| (point, String::new()))));
        }
        choices
    });
    sgf::write_tree(record, &conclusion(review), &tree)
}
