//! How any question reaches the engine: who may ask, how many at once, and what is shown meanwhile.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::{ClientId, Hub};
use crate::{
    engine::{Engine, Level, book::Keys},
    game::{Game, opening::OpeningRule},
    record::Step,
    search::{Budget, Limits, Observer, Report},
    study::{
        Review,
        json::{AnalysisView, LineView},
    },
    table::{
        PlayerId,
        answer::Answer,
        contest::Contest,
        game::Table,
        job::{Finding, Job, Urgency, Watch},
    },
};

/// Any more are refused. The computer's own moves wait their turn instead.
const MAX_SEARCHES: usize = 6;
pub(super) const SHEET_LINES: usize = 4;
pub(super) const REVIEW_TIME: Duration = Duration::from_millis(150);
/// Connect Four's search cannot be stopped, so it is kept this short.
pub(super) const COLUMNS_TIME: Duration = Duration::from_millis(80);
/// Shallower iterations pass too quickly to be read.
const SHOWN_AFTER: Duration = Duration::from_millis(30);

impl Hub {
    pub(super) fn launch(
        &mut self,
        id: ClientId,
        urgency: Urgency,
        mut work: impl FnMut(&mut Engine, &Watch) -> Result<Answer> + Send + 'static,
    ) -> Result<()> {
        self.start(id, urgency, move |engine, watch| {
            work(engine, watch).map(|answer| Finding::Answer(id, answer))
        })
    }

    pub(super) fn start(
        &mut self,
        id: ClientId,
        urgency: Urgency,
        mut work: impl FnMut(&mut Engine, &Watch) -> Result<Finding> + Send + 'static,
    ) -> Result<()> {
        let (mut job, ticket) = Job::new(urgency, move |engine, watch| {
            work(engine, watch).unwrap_or_else(|error| Finding::Answer(id, Answer::refusal(&error)))
        });
        let slot = |client: &mut super::Client, ticket| {
            std::mem::replace(
                if urgency == Urgency::Review { &mut client.review } else { &mut client.question },
                ticket,
            )
        };
        job.after = slot(self.client(id)?, None).map(|old| old.0.clone());
        let tickets =
            self.clients.values().flat_map(|client| [&client.question, &client.review]).flatten();
        ensure!(
            tickets.filter(|ticket| !ticket.0.is_done()).count() < MAX_SEARCHES,
            "the server is already running {MAX_SEARCHES} searches: try again in a moment"
        );
        slot(self.client(id)?, Some(ticket));
        self.host.run(job);
        Ok(())
    }

    /// Study would be a hint by another name, so both are refused during a network game. A game
    /// against the computer is marked as helped if `is_about` it.
    pub(super) fn consult_engine(
        &mut self,
        player: PlayerId,
        is_about: impl Fn(&Table) -> bool,
    ) -> Result<()> {
        ensure!(
            self.network_game(player)?.is_none(),
            "the engine gives no help until your network game is over"
        );
        for saved in self.store.unfinished_games(player)?.into_iter().filter(|game| !game.helped) {
            if let Some(table) = Table::try_from(saved).ok().filter(&is_about) {
                self.store.put_game(&Table { helped: true, ..table }.saved())?;
            }
        }
        Ok(())
    }

    pub(super) fn review(
        &mut self,
        id: ClientId,
        steps: Vec<Step>,
        opening_rule: Option<OpeningRule>,
        progress: impl Fn(usize, usize) -> Answer + Send + 'static,
        answer: impl Fn(&Review) -> Answer + Send + 'static,
    ) -> Result<()> {
        let mut review = Review::default();
        self.launch(id, Urgency::Review, move |engine, watch| {
            let mut done = review.moves.len()..;
            let limits = || {
                // A long run of proofs takes no time, and would flood the page.
                done.next()
                    .filter(|done| done.is_multiple_of(1 + steps.len() / 100))
                    .inspect(|&done| watch.tell(Finding::Answer(id, progress(done, steps.len()))));
                within(REVIEW_TIME)
            };
            review.complete(&steps, opening_rule, engine, limits, watch).map(|()| answer(&review))
        })
    }
}

pub(super) fn within(time: Duration) -> Limits {
    Limits { time: Some(Budget::exactly(time)), ..Limits::default() }
}

/// An observer that sends the client each iteration.
pub(super) fn showing<'a>(
    id: ClientId,
    watch: &'a Watch,
    answer: impl Fn(&Report) -> Answer + Sync + 'a,
) -> impl Observer + 'a {
    watch.reporting(move |report| {
        if report.elapsed >= SHOWN_AFTER {
            watch.tell(Finding::Answer(id, answer(report)));
        }
    })
}

/// Whether a line comes by a game's present position, in any orientation.
pub(super) fn passes_through(line: &Contest, table: &Table) -> bool {
    let (Some(line), Some(game)) = (line.game(), table.contest.game()) else {
        return !table.contest.moves().is_empty()
            && line.moves().starts_with(table.contest.moves());
    };
    let mut line: Game = line.clone();
    while line.position().stone_count() > game.moves().len() && line.undo().is_some() {}
    !game.moves().is_empty()
        && line.size() == game.size()
        && Keys::of(line.position()).key() == Keys::of(game.position()).key()
}

pub(super) fn columns(contest: &Contest, time: Duration) -> AnalysisView {
    let line = |(point, rate): (_, f32)| LineView {
        point,
        win_rate: rate.into(),
        score: String::new(),
        line: vec![point],
        twins: None,
    };
    AnalysisView {
        depth: 0,
        nodes: 0,
        lines: contest
            .rank_columns(Level::FULL, time)
            .into_iter()
            .take(SHEET_LINES)
            .map(line)
            .collect(),
    }
}
