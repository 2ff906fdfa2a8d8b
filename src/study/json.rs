//! Analysis as JSON. docs/study.md lists these fields. Programs rely on them: add, but never
//! change or remove.

use serde::Serialize;

use super::{Review, ReviewedMove, review::Collapse};
use crate::{
    game::{Color, Point, opening::names::Named, symmetry::Symmetries},
    search::{Line, Report},
};

/// Items that are written as JSON, and whose types the page is checked against.
macro_rules! messages {
    ($($item:item)*) => {$(
        #[derive(Clone, Serialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        $item
    )*};
}

pub(crate) use messages;

messages! {
    pub struct LineView {
        #[serde(rename = "move")]
        pub point: Point,
        pub win_rate: f64,
        pub score: String,
        pub line: Vec<Point>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub twins: Option<Vec<Point>>,
    }

    pub struct AnalysisView {
        pub depth: u32,
        pub nodes: u64,
        pub lines: Vec<LineView>,
    }

    pub struct NameView {
        number: String,
        name: String,
        characters: String,
    }

    pub struct ReviewView {
        moves: Vec<MoveView>,
        forced: Option<Forced>,
    }

    struct MoveView {
        number: usize,
        color: Color,
        #[serde(rename = "move")]
        point: Option<Point>,
        win_rate: f64,
        black_win_rate: f64,
        score: String,
        mistake: bool,
        by_rule: bool,
        best: LineView,
    }

    struct Forced {
        loser: Color,
        after: usize,
    }
}

pub fn rounded(rate: f32) -> f64 {
    (f64::from(rate) * 1000.0).round() / 1000.0
}

impl From<&Line> for LineView {
    fn from(Line { score, moves }: &Line) -> Self {
        Self {
            point: moves[0],
            win_rate: rounded(score.win_rate()),
            score: score.to_string(),
            line: moves.clone(),
            twins: None,
        }
    }
}

impl AnalysisView {
    pub fn new(report: &Report, symmetries: &Symmetries) -> Self {
        let with_twins =
            |line: &Line| LineView { twins: Some(symmetries.twins(line.moves[0])), ..line.into() };
        Self {
            depth: report.depth,
            nodes: report.nodes,
            lines: report.lines.iter().map(with_twins).collect(),
        }
    }
}

impl From<Named> for NameView {
    fn from(named: Named) -> Self {
        Self {
            number: named.number().to_string(),
            name: named.name().to_string(),
            characters: named.characters().to_string(),
        }
    }
}

impl From<&Review> for ReviewView {
    fn from(review: &Review) -> Self {
        let step = |(number, step): (usize, &ReviewedMove)| MoveView {
            number,
            color: step.color,
            point: step.point,
            win_rate: rounded(step.score.win_rate()),
            black_win_rate: rounded(step.black_win_rate()),
            score: step.score.to_string(),
            mistake: step.is_mistake(),
            by_rule: step.is_by_rule,
            best: (&step.best).into(),
        };
        let forced = review.collapse().map(|Collapse { loser, after }| Forced { loser, after });
        Self { moves: (1..).zip(&review.moves).map(step).collect(), forced }
    }
}
