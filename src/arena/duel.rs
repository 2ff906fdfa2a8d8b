//! A match between two nets, or two sets of tunables, in this process and over several leagues.
//!
//! Each league has an ordinary match folder. A fault in a search is an error, never a forfeit.

use std::{path::Path, sync::Mutex, time::Instant};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use super::{
    book,
    folder::{GameRecord, Header},
    journal::Journal,
    plan::{Entrant, Fixture, Plan},
    rating::Tally,
    sheet::Sheet,
    sprt::{Hypothesis, Sprt},
    time_control::TimeControl,
};
use crate::{
    engine::PerRule,
    game::{League, Rule, notation::format_pos},
    jobs::shard::Shard,
    jobs::{self, lock},
    net::Nets,
    search::{Clock, Limits, TranspositionTable, tunables::Tuning},
};

#[derive(Clone)]
pub struct Duellist {
    pub name: String,
    pub nets: Nets,
    pub tuning: Tuning,
    pub allowance: Allowance,
}

#[derive(Clone, Copy)]
pub enum Allowance {
    /// For each move. The games then do not depend on the machine or its load.
    Nodes(u64),
    /// There is no flag to fall: a clock that runs out only leaves no time to think.
    Time(TimeControl),
}

pub struct Duel {
    pub duellists: [Duellist; 2],
    pub leagues: Vec<League>,
    /// The most in each league.
    pub games: u64,
    /// Over all the leagues together.
    pub sprt: Option<Sprt>,
    pub threads: usize,
}

/// From the first duellist's side.
pub struct Results {
    pub leagues: Vec<(League, Tally)>,
    pub accepted: Option<Hypothesis>,
}

impl Results {
    pub fn pooled(&self) -> Tally {
        self.leagues.iter().map(|&(_, tally)| tally).sum()
    }
}

impl Duellist {
    pub fn new(name: &str, nets: Nets, allowance: Allowance) -> Self {
        Self { name: name.to_owned(), nets, tuning: Tuning::DEFAULT, allowance }
    }

    /// The net is named by its contents, so a duel resumes wherever that is kept, and with no other.
    fn entrant(&self, rule: Rule) -> Entrant {
        let (tc, nodes) = match self.allowance {
            Allowance::Nodes(nodes) => (TimeControl::LENIENT, Some(nodes)),
            Allowance::Time(tc) => (tc, None),
        };
        let setting = |(name, value): (_, i32)| (format!("tune_{name}"), value.to_string());
        Entrant {
            command: format!(
                "net {:08x}",
                crc32fast::hash(bytemuck::cast_slice(&self.nets.weights_for(rule).rows[..]))
            ),
            name: Some(self.name.clone()),
            dir: None,
            tc,
            nodes,
            depth: None,
            threads: None,
            memory_mb: None,
            opens_at_random: false,
            info: self.tuning.changes().map(setting).collect(),
        }
    }

    fn engine_set(&self) -> PerRule {
        let bytes = match self.allowance {
            Allowance::Nodes(nodes) => TranspositionTable::useful_bytes(Some(nodes), None, 1),
            Allowance::Time(tc) => {
                TranspositionTable::useful_bytes(None, tc.clock().long_think(), 1)
            }
        };
        PerRule::new(&self.nets, bytes)
    }

    fn clock(&self) -> Clock {
        match self.allowance {
            Allowance::Nodes(_) => Clock::default(),
            Allowance::Time(tc) => tc.clock(),
        }
    }
}

impl Duel {
    /// Plays the games that the folder lacks, a pair in each league in turn.
    pub fn run(&self, folder: &Path, progress: &ProgressBar) -> Result<Results> {
        let open = |&league| self.open(league, folder);
        let opened: Vec<_> = self.leagues.iter().map(open).collect::<Result<_>>()?;
        let (plans, journals): (Vec<_>, Vec<_>) = opened.into_iter().unzip();
        let results = self.judge(&journals, None);
        progress.set_length(self.games * plans.len() as u64);
        progress.set_position(results.pooled().count());
        progress.reset_eta();

        let desk = Mutex::new((journals, results));
        let mut fixtures: Vec<_> = plans.iter().map(Plan::fixtures).collect();
        let turns = (0..self.games.div_ceil(2)).flat_map(|_| 0..plans.len());
        let pairs = turns
            .map(|league| (league, fixtures[league].by_ref().take(2).collect::<Vec<_>>()))
            .take_while(|_| lock(&desk).1.accepted.is_none());
        jobs::share_out(
            self.threads,
            pairs,
            || self.engine_sets(),
            |engine_sets, (league, pair)| {
                for fixture in pair {
                    if lock(&desk).0[league].has(fixture.game) {
                        continue;
                    }
                    let game = self.play(engine_sets, &plans[league], fixture)?;
                    let (journals, results) = &mut *lock(&desk);
                    journals[league].append(&game)?;
                    *results = self.judge(journals, results.accepted);
                    progress.inc(1);
                    progress.set_message(results.pooled().to_string());
                }
                Ok(())
            },
        )?;
        Ok(desk.into_inner().expect("a panic has been passed on").1)
    }

    /// The plan of one league's match.
    pub fn plan(&self, league @ League { rule, size }: League) -> Result<Plan> {
        let plan = Plan {
            engines: self.duellists.iter().map(|duellist| duellist.entrant(rule)).collect(),
            games: self.games,
            gauntlet: false,
            rule,
            size,
            swap2: false,
            opening_rule: None,
            builtin_openings: true,
            openings: book::builtin(league)?.iter().map(|moves| format_pos(moves, "")).collect(),
            draw_after: rule.tournament_draw(),
            tolerance_ms: 0,
            startup_ms: 0,
            suspend: false,
            fresh: false,
            sprt: None,
            shuffle: None,
            adjudication: Default::default(),
        };
        plan.validate()?;
        Ok(plan)
    }

    fn open(&self, league: League, folder: &Path) -> Result<(Plan, Journal)> {
        let names = self.duellists.each_ref().map(|duellist| duellist.name.clone());
        let count = self.leagues.iter().filter(|&&other| other == league).count();
        ensure!(count == 1, "the league {league} is named twice");
        let (plan, folder) = (self.plan(league)?, folder.join(league.file_name()));
        let header = Header::resume(&folder, &plan, Shard::WHOLE)?
            .unwrap_or_else(|| Header::new(plan, names.to_vec(), Shard::WHOLE));
        Ok((header.plan.clone(), Journal::open(&folder, &header)?))
    }

    fn judge(&self, journals: &[Journal], accepted: Option<Hypothesis>) -> Results {
        let tallies = journals.iter().map(|journal| journal.standings.tally(0, 1));
        let results =
            Results { leagues: self.leagues.iter().copied().zip(tallies).collect(), accepted };
        let accepted = accepted.or_else(|| self.sprt?.verdict(&results.pooled().pairs));
        Results { accepted, ..results }
    }

    /// What one thread plays with.
    pub fn engine_sets(&self) -> [PerRule; 2] {
        self.duellists.each_ref().map(Duellist::engine_set)
    }

    pub fn play(
        &self,
        engine_sets: &mut [PerRule; 2],
        plan: &Plan,
        fixture: Fixture,
    ) -> Result<GameRecord> {
        let mut engines = engine_sets.each_mut().map(|engine_set| engine_set.fresh(plan.rule));
        let mut clocks = self.duellists.each_ref().map(Duellist::clock);
        let mut sheet = Sheet::new(plan, fixture)?;
        while !sheet.is_over() {
            let (position, start) = (sheet.game().position(), Instant::now());
            let mover = fixture.engines[position.to_move as usize];
            let Duellist { name, tuning, .. } = &self.duellists[mover];
            let report = tuning.during(|| {
                let time = clocks[mover].budget(start, plan.size.area() - position.stone_count());
                let (nodes, draw_at) = (plan.engines[mover].nodes, plan.draw_after);
                engines[mover].think(
                    position,
                    &Limits { time, nodes, draw_at, ..Limits::default() },
                    &(),
                )
            });
            clocks[mover].spend(start.elapsed());
            let played = report.and_then(|report| {
                Ok(sheet.play(
                    report.best_move(),
                    start.elapsed(),
                    Some(report.score().to_string()),
                )?)
            });
            played.with_context(|| {
                format!(
                    "{name} failed in {} after {}",
                    plan.rule,
                    format_pos(sheet.game().moves(), "")
                )
            })?;
        }
        Ok(sheet.into_record(0, None))
    }
}
