//! What the board asks of the engine: hints, analysis, proofs and reviews.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::{
    ClientId, Hub,
    searches::{COLUMNS_TIME, REVIEW_TIME, columns, passes_through, showing, within},
};
use crate::{
    engine::{Balance, Engine, Level, Purse},
    game::{Color, Position, notation::Rows, opening::Area, symmetry::Symmetries},
    platform::fresh_rng,
    search::{Limits, Line, Report, Score},
    solver::{Effort, Method, Solution, Solver},
    study::{
        self,
        json::{AnalysisView, LineView, ReviewView},
    },
    table::{
        PlayerId,
        answer::Answer,
        desk::key,
        job::{Finding, Urgency, Watch},
        request::Question,
    },
};

const MOST_LINES: usize = 20;
const FIFTHS: usize = 12;
const BALANCE_TIME: Duration = Duration::from_secs(3);
const SOLVER_TIME: Duration = Duration::from_secs(10);

impl Hub {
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
                let playable = study::playable_fifths(report);
                let (ms, analysis) =
                    (report.elapsed.as_millis() as u64, AnalysisView::new(report, &symmetries));
                Answer::Lines { key: key.clone(), is_fifths, is_final, ms, playable, analysis }
            };
            let observer = showing(id, watch, |report| answer(report, false));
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
