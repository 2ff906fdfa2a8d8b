//! What a page asks of the engine: hints, analysis, proofs and reviews.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::{ClientId, Hub};
use crate::{
    engine::{Balance, Engine, Level, Purse, book::Keys},
    game::{
        Color, Game, Position,
        notation::Rows,
        opening::{Area, OpeningRule},
        symmetry::Symmetries,
    },
    platform::fresh_rng,
    record::{Record, Step},
    search::{Budget, Limits, Line, Report, Score},
    solver::{Effort, Method, Solution, Solver},
    study::{
        self, PLAYABLE, Review,
        json::{AnalysisView, LineView, ReviewView},
        words::Words,
    },
    table::{
        PlayerId,
        answer::Answer,
        contest::Contest,
        desk::key,
        game::Table,
        job::{Finding, Job, Urgency, Watch},
        request::Question,
        sheet::Sheet,
    },
};

/// Any more are refused. The computer's own moves wait their turn instead.
const MAX_SEARCHES: usize = 6;
const SHEET_LINES: usize = 4;
const MOST_LINES: usize = 20;
const FIFTHS: usize = 12;
const SHEET_TIME: Duration = Duration::from_secs(4);
const BALANCE_TIME: Duration = Duration::from_secs(3);
const SOLVER_TIME: Duration = Duration::from_secs(10);
const REVIEW_TIME: Duration = Duration::from_millis(150);
/// Connect Four's search cannot be stopped, so it is kept this short.
const COLUMNS_TIME: Duration = Duration::from_millis(80);
/// Shallower iterations pass too quickly to be read.
const SHOWN_AFTER: Duration = Duration::from_millis(30);

fn within(time: Duration) -> Limits {
    Limits { time: Some(Budget::exactly(time)), ..Limits::default() }
}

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

    fn start(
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
    fn consult_engine(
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

    pub(super) fn hint(&mut self, id: ClientId, player: PlayerId) -> Result<()> {
        let table = self.own_table(id, player)?;
        self.consult_engine(player, |other| {
            other.id == table.id && table.check_turn(player).is_ok()
        })?;
        table.check_turn(player)?;
        let (contest, table) = (table.contest, table.id);
        self.launch(id, Urgency::Question, move |engine, watch| {
            let (actions, ply) = (contest.choose(Level::FULL, engine, watch)?, contest.log().len());
            Ok(Answer::Hint {
                id: table,
                moves: contest.moves().to_vec(),
                ply,
                point: actions.first().and_then(|action| action.point()),
                actions,
            })
        })
    }

    pub(super) fn think(
        &mut self,
        id: ClientId,
        player: PlayerId,
        question: Question,
    ) -> Result<()> {
        let ((desk, cursor), source) = (self.desk(id)?, self.studied_game(id));
        let contest = desk.contest(cursor.node)?;
        let key = key(desk.saved.setup, &contest);
        self.consult_engine(player, |table| {
            source.map_or_else(|| passes_through(&contest, table), |game| game == table.id)
        })?;
        let Some(game) = contest.game().cloned() else {
            ensure!(matches!(question, Question::Lines { .. }), "Connect Four has only moves");
            return self.launch(id, Urgency::Question, move |_, _| {
                Ok(Answer::Lines {
                    key: key.clone(),
                    is_fifths: false,
                    is_final: true,
                    ms: 0,
                    playable: 0,
                    analysis: columns(&contest, COLUMNS_TIME),
                })
            });
        };
        let position = game.position().clone();
        ensure!(
            game.outcome().is_none() || matches!(question, Question::Review),
            "the game is over"
        );
        match question {
            Question::Lines { count } => {
                self.analyse(id, position, key, count.clamp(1, MOST_LINES), false)
            }
            Question::Fifths => {
                ensure!(
                    (position.stone_count(), position.to_move) == (4, Color::Black),
                    "fifth moves follow four stones"
                );
                self.analyse(id, position, key, FIFTHS, true)
            }
            Question::Vcf | Question::Vct | Question::Defences => {
                self.start(id, Urgency::Question, move |engine, watch| {
                    solve(id, &position, &key, question, engine, watch)
                })
            }
            Question::Balance { moves } => {
                self.launch(id, Urgency::Question, move |engine, watch| {
                    let areas = vec![Area::Anywhere; moves.clamp(1, 2)];
                    let Balance { stones, score } =
                        Purse::new(engine, &within(BALANCE_TIME), watch).balance(
                            &position,
                            &areas,
                            Score::EVEN,
                            &mut fresh_rng(),
                        )?;
                    Ok(Answer::Balanced {
                        key: key.clone(),
                        line: LineView::from(&Line { score, moves: stones }),
                    })
                })
            }
            Question::Try { point: [x, y] } => {
                let point = game.size().point(x, y)?;
                game.check(point)?;
                self.launch(id, Urgency::Question, move |engine, watch| {
                    let excluded =
                        position.size().points().filter(|&other| other != point).collect();
                    let report = engine.think(
                        &position,
                        &Limits { excluded, ..within(3 * REVIEW_TIME) },
                        watch,
                    )?;
                    Ok(Answer::Tried { key: key.clone(), line: LineView::from(&report.lines[0]) })
                })
            }
            Question::Review => self.review_line(id),
        }
    }

    fn review_line(&mut self, id: ClientId) -> Result<()> {
        let (desk, cursor) = self.desk(id)?;
        let (study, opening_rule) = (desk.saved.id, desk.record.opening_rule());
        let steps = desk.replay(&desk.line(cursor)).steps;
        self.review(
            id,
            steps,
            opening_rule,
            move |done, total| Answer::Reviewing { study, done, total },
            move |review| Answer::Reviewed {
                study,
                nodes: review.moves.iter().map(|step| step.node.number()).collect(),
                review: ReviewView::from(review),
            },
        )
    }

    fn analyse(
        &mut self,
        id: ClientId,
        position: Position,
        key: String,
        lines: usize,
        is_fifths: bool,
    ) -> Result<()> {
        let symmetries = if is_fifths {
            Symmetries::of_stones(&position)
        } else {
            Symmetries::of_board(&position)
        };
        self.launch(id, Urgency::Endless, move |engine, watch| {
            let answer = |report: &Report, is_final| {
                let playable =
                    report.lines.iter().filter(|line| line.score.win_rate() >= PLAYABLE).count();
                let (ms, analysis) =
                    (report.elapsed.as_millis() as u64, AnalysisView::new(report, &symmetries));
                Answer::Lines { key: key.clone(), is_fifths, is_final, ms, playable, analysis }
            };
            let observer = watch.reporting(|report| {
                _ = (report.elapsed >= SHOWN_AFTER)
                    .then(|| watch.tell(Finding::Answer(id, answer(report, false))))
            });
            Ok(answer(
                &study::analyze(
                    engine,
                    &position,
                    &symmetries,
                    &Limits { lines, ..Limits::default() },
                    &observer,
                )?,
                true,
            ))
        })
    }

    fn review(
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
            let observer = watch.reporting(|report| {
                _ = (report.elapsed >= SHOWN_AFTER)
                    .then(|| watch.tell(Finding::Answer(id, answer(report))))
            });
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

/// Whether a line comes by a game's present position, in any orientation.
fn passes_through(line: &Contest, table: &Table) -> bool {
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

fn columns(contest: &Contest, time: Duration) -> AnalysisView {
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

fn solve(
    id: ClientId,
    position: &Position,
    key: &str,
    question: Question,
    engine: &mut Engine,
    watch: &Watch,
) -> Result<Finding> {
    let (method, defends) = (
        if matches!(question, Question::Vcf) { Method::Vcf } else { Method::Vct },
        matches!(question, Question::Defences),
    );
    let mut attacked = position.clone();
    attacked.to_move = if defends { !position.to_move } else { position.to_move };
    let effort = Effort::new(Some(SOLVER_TIME), None).unless(watch.stopper());
    let mut solver = Solver::new(method, engine.net(position.rule), effort);
    let solution = solver.solve(&attacked);
    let result = match solution {
        Solution::Win(_) => "win",
        Solution::None => "none",
        Solution::Unknown => "unknown",
    };
    let defences = solution
        .proof()
        .filter(|_| defends)
        .map(|_| solver.defences(position))
        .map(|found| [found.holds, found.delays, found.unknown]);
    let line = solution.proof().map_or(Vec::new(), |proof| proof.main_line(&attacked));
    let answer = Answer::Solved { key: key.to_owned(), result: result.to_owned(), line, defences };
    Ok(match solution.proof() {
        Some(proof) => Finding::Proof(id, answer, proof.to_record(&attacked, Rows::Bottom)?.into()),
        None => Finding::Answer(id, answer),
    })
}
