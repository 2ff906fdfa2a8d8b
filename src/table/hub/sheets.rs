//! Analysis and review of a line that the client sends whole, and the hub does not keep.

use std::time::Duration;

use anyhow::{Context, Result};

use super::{
    ClientId, Hub,
    searches::{COLUMNS_TIME, SHEET_LINES, columns, passes_through, showing, within},
};
use crate::{
    game::{notation::Rows, symmetry::Symmetries},
    record::Record,
    search::{Limits, Report},
    study::{self, Review, json::AnalysisView, words::Words},
    table::{PlayerId, answer::Answer, job::Urgency, sheet::Sheet},
};

const SHEET_TIME: Duration = Duration::from_secs(4);

impl Hub {
    pub(super) fn study_sheet(
        &mut self,
        id: ClientId,
        player: PlayerId,
        sheet: &Sheet,
        tag: u32,
        analyse: bool,
    ) -> Result<()> {
        let contest = sheet.contest()?;
        let (result, fouls) = (
            contest.outcome().map(|outcome| outcome.to_string()),
            contest.fouls().iter().map(|foul| foul.point).collect(),
        );
        self.send(
            id,
            &Answer::Position {
                tag,
                moves: contest.moves().to_vec(),
                fouls,
                line: contest.winning_line(),
                result,
            },
        );
        if !analyse || contest.outcome().is_some() {
            self.client(id)?.question = None;
            return Ok(());
        }
        self.consult_engine(player, |table| passes_through(&contest, table))?;
        self.launch(id, Urgency::Question, move |engine, watch| {
            let Some(game) = contest.game() else {
                return Ok(Answer::Analysis { tag, analysis: columns(&contest, 6 * COLUMNS_TIME) });
            };
            let (symmetries, limits) = (
                Symmetries::of_board(game.position()),
                Limits { lines: SHEET_LINES, ..within(SHEET_TIME) },
            );
            let answer = |report: &Report| Answer::Analysis {
                tag,
                analysis: AnalysisView::new(report, &symmetries),
            };
            let observer = showing(id, watch, answer);
            Ok(answer(&study::analyze(engine, game.position(), &symmetries, &limits, &observer)?))
        })
    }

    pub(super) fn review_sheet(
        &mut self,
        id: ClientId,
        player: PlayerId,
        sheet: &Sheet,
        tag: u32,
    ) -> Result<()> {
        let contest = sheet.contest()?;
        self.consult_engine(player, |table| passes_through(&contest, table))?;
        let game = contest.game().context("Connect Four has no review")?;
        let (record, words) = (Record::from(game), Words { rows: Rows::Top, size: game.size() });
        let steps = record.replay(&record.line_to(record.end()), game.rule()).steps;
        let answer = move |review: &Review| Answer::Review {
            tag,
            conclusion: words.conclusion(review),
            review: review.into(),
        };
        self.review(
            id,
            steps,
            None,
            move |done, total| Answer::Progress { tag, done, total },
            answer,
        )
    }
}
