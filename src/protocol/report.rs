//! A search as the manager sees it: the lines it prints, and the input that stops it.

use super::{input::Signals, output::Output};
use crate::{
    game::{Point, Size, notation::format_pairs},
    search::{Line, Observer, Report},
};

pub struct Reporter<'a> {
    pub output: &'a Output,
    pub signals: &'a Signals,
    pub request: u64,
    /// `INFO show_detail`: 1 reports each iteration, and 2 adds the lines that Yixin-Board draws.
    pub detail: i64,
    /// Set under Yixin-Board, whose screen shows the point `a,b` as letter b, number size - a.
    pub yixin_size: Option<Size>,
}

impl Reporter<'_> {
    /// One message for each line, the best last: a client that keeps only one keeps that.
    pub fn summarise(&self, report: &Report) {
        let milliseconds = report.elapsed.as_millis() as u64;
        let rate = u128::from(report.nodes) * 1000 / report.elapsed.as_micros().max(1);
        for line in report.lines.iter().rev() {
            let moves: Vec<String> = line.moves.iter().map(|&point| self.name(point)).collect();
            self.output.send(&format!(
                "MESSAGE depth {}-{} ev {} n {} n/ms {rate} tm {milliseconds} pv {}",
                report.depth,
                report.reach,
                line.score,
                abbreviate(report.nodes),
                moves.join(" "),
            ));
        }
    }

    fn name(&self, point: Point) -> String {
        self.yixin_size
            .map_or(point, |size| Point::new(point.y(), size.width() - 1 - point.x()))
            .to_string()
    }

    fn draw(&self, report: &Report) {
        for (index, Line { score, moves }) in report.lines.iter().enumerate() {
            for line in [
                format!("PV {index}"),
                format!("NUMPV {}", report.lines.len()),
                format!("DEPTH {}", report.depth),
                format!("EVAL {score}"),
                format!("WINRATE {:.3}", score.win_rate()),
                format!("BESTLINE {}", format_pairs(moves)),
                "PV DONE".to_owned(),
            ] {
                self.output.send(&format!("INFO {line}"));
            }
        }
    }
}

impl Observer for Reporter<'_> {
    fn should_stop(&self) -> bool {
        self.signals.is_interrupted(self.request)
    }

    fn progress(&self, report: &Report) {
        if self.detail >= 2 {
            self.draw(report);
        }
        if self.detail >= 1 {
            self.output
                .send(&format!("MESSAGE REALTIME BEST {}", format_pairs(&[report.best_move()])));
            self.summarise(report);
        }
    }
}

/// Thinks on the opponent's time until any command arrives.
pub struct Ponderer<'a> {
    pub signals: &'a Signals,
    pub request: u64,
}

impl Observer for Ponderer<'_> {
    fn should_stop(&self) -> bool {
        self.signals.is_followed(self.request)
    }
}

fn abbreviate(count: u64) -> String {
    match count {
        ..10_000 => count.to_string(),
        10_000..1_000_000 => format!("{}K", count / 1000),
        _ => format!("{:.1}M", count as f64 / 1e6),
    }
}
