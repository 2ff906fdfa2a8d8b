//! Analysis as JSON. docs/study.md lists these fields. Programs rely on them: add, but never
//! change or remove.

use serde_json::{Value, json};

use super::{Review, ReviewedMove};
use crate::{
    game::{opening::names::Named, symmetry::Symmetries},
    search::{Line, Report},
};

pub fn rounded(rate: f32) -> f64 {
    (f64::from(rate) * 1000.0).round() / 1000.0
}

pub fn line(Line { score, moves }: &Line) -> Value {
    json!({ "move": moves[0], "win_rate": rounded(score.win_rate()), "score": score.to_string(), "line": moves })
}

pub fn analysis(report: &Report, symmetries: &Symmetries) -> Value {
    let with_twins = |own: &Line| {
        let mut fields = line(own);
        fields["twins"] = json!(symmetries.twins(own.moves[0]));
        fields
    };
    json!({ "depth": report.depth, "nodes": report.nodes, "lines": Value::from_iter(report.lines.iter().map(with_twins)) })
}

pub fn opening(named: Option<Named>) -> Value {
    json!(named.map(|named| json!({ "number": named.number(), "name": named.name(), "characters": named.characters() })))
}

pub fn review(review: &Review) -> Value {
    let step = |(number, step): (usize, &ReviewedMove)| {
        json!({
            "number": number, "color": step.color, "move": step.point, "win_rate": rounded(step.score.win_rate()),
            "black_win_rate": rounded(step.black_win_rate()), "score": step.score.to_string(),
            "mistake": step.is_mistake(), "by_rule": step.is_by_rule, "best": line(&step.best),
        })
    };
    json!({
        "moves": (1..).zip(&review.moves).map(step).collect::<Vec<_>>(),
        "forced": review.collapse().map(|collapse| json!({ "loser": collapse.loser, "after": collapse.after })),
    })
}
