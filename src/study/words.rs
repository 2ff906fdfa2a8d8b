//! Analysis in words: for the terminal, and for the comments of a record.

use anyhow::Result;

use super::{Review, ReviewedMove};
use crate::{
    game::{Point, Position, Size, notation::Rows, symmetry::Symmetries},
    record::{Note, Record},
    search::{Line, Report, Score},
};

/// As much of a line as fits beside the figures.
const SHOWN_MOVES: usize = 14;

/// How one board's points are named.
#[derive(Clone, Copy)]
pub struct Words {
    pub rows: Rows,
    pub size: Size,
}

/// `63%`, `wins in 7` or `loses in 6`.
pub fn chances(score: Score) -> String {
    match score.plies_to_end() {
        Some(plies) => format!("{} in {plies}", if score.is_win() { "wins" } else { "loses" }),
        // Only a proof is certain.
        None => format!("{:.0}%", (100.0 * score.win_rate()).clamp(1.0, 99.0)),
    }
}

/// The same, short enough for a point of the board: `63%`, `W7` or `L6`.
pub fn label(score: Score) -> String {
    chances(score).replace("wins in ", "W").replace("loses in ", "L")
}

impl Words {
    pub fn name(self, point: impl Into<Option<Point>>) -> String {
        point.into().map_or("pass".to_owned(), |point| self.line(&[point]))
    }

    pub fn line(self, points: &[Point]) -> String {
        self.rows.line(points, self.size)
    }

    fn moves_of(self, line: &Line) -> String {
        self.line(&line.moves[..line.moves.len().min(SHOWN_MOVES)])
    }

    pub fn best_moves(self, report: &Report, symmetries: &Symmetries) -> String {
        let row = |(rank, line): (usize, &Line)| {
            let twins = symmetries.twins(line.moves[0]);
            let twins = if twins.is_empty() {
                String::new()
            } else {
                format!("  (the same: {})", self.line(&twins))
            };
            format!(
                "\n{rank:2}. {:3} {:>11}  {}{twins}",
                self.name(line.moves[0]),
                chances(line.score),
                self.moves_of(line)
            )
        };
        let rows: String = (1..).zip(&report.lines).map(row).collect();
        format!(
            "depth {}, {} nodes, {:.1} s{rows}",
            report.depth,
            report.nodes,
            report.elapsed.as_secs_f32()
        )
    }

    fn reproach(self, step: &ReviewedMove) -> Option<String> {
        let Line { score, moves } = &step.best;
        step.is_mistake()
            .then(|| format!("a mistake: {} was better ({})", self.name(moves[0]), chances(*score)))
    }

    pub fn conclusion(self, review: &Review) -> String {
        let Some(collapse) = review.collapse() else {
            return "No forced win was found at the end.".to_owned();
        };
        let when = match collapse.after.checked_sub(1).map(|index| &review.moves[index]) {
            Some(step) => {
                format!("from move {} ({} {})", collapse.after, step.color, self.name(step.point))
            }
            None => "from the start".to_owned(),
        };
        format!("The loss for {} was forced {when}.", collapse.loser)
    }

    pub fn table(self, review: &Review) -> String {
        let row = |(number, step): (usize, &ReviewedMove)| {
            let remark = self.reproach(step).map_or(String::new(), |reproach| {
                format!("  {reproach}: {}", self.moves_of(&step.best))
            });
            format!(
                "{number:4}. {} {:3} {:>11}{remark}\n",
                step.color,
                self.name(step.point),
                chances(step.score)
            )
        };
        let rows: String = (1..).zip(&review.moves).map(row).collect();
        format!("Each move, and the mover's chances after it:\n{rows}\n{}", self.conclusion(review))
    }

    /// Adds each line at the end of the record, with its value as a label.
    pub fn add_lines(
        self,
        record: &mut Record,
        lines: &[Line],
        position: &Position,
        conclusion: &str,
    ) -> Result<()> {
        let end = record.end();
        record.add_comment(end, conclusion);
        for (rank, Line { score, moves }) in (1..).zip(lines) {
            record.note(end, Note::Label(moves[0], label(*score)));
            let first = record.add_line(end, position.to_move, [Some(moves[0])])?;
            record.add_comment(
                first,
                &format!("{rank}. {}: {}", self.name(moves[0]), chances(*score)),
            );
            record.add_line(end, position.to_move, moves.iter().copied().map(Some))?;
        }
        Ok(())
    }

    /// Adds a comment to each move that was reviewed, and the better line beside each mistake.
    pub fn annotate(self, record: &mut Record, review: &Review) -> Result<()> {
        record.add_comment(record.root(), &self.conclusion(review));
        for step in &review.moves {
            let reproach =
                self.reproach(step).map_or(String::new(), |reproach| format!(", {reproach}"));
            record.add_comment(
                step.node,
                &format!("{}: {}{reproach}", step.color, chances(step.score)),
            );
            if let Some(parent) = record.parent(step.node).filter(|_| step.is_mistake()) {
                record.add_line(parent, step.color, step.best.moves.iter().copied().map(Some))?;
            }
        }
        Ok(())
    }
}
