//! Running a match: checking the engines, then playing the games that the folder lacks.

use std::{
    collections::HashMap,
    fs::File,
    path::PathBuf,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::ProgressBar;

use super::{
    folder::{Binary, GameRecord, Header},
    journal::Journal,
    pauses::Pauses,
    plan::{Fixture, Plan},
    player::{Failure, Player, Venue},
    process::{self, Program},
    referee::Referee,
    roster::unused_name,
    tables,
};
use crate::{jobs::lock, jobs::shard::Shard};

/// Long enough for the signal that ends a pause to have been handled.
const SIGNAL_DELAY: Duration = Duration::from_millis(50);

/// A plan, and how to run it on this machine. Only the plan and the shard must stay the same on resuming.
pub struct Match {
    pub plan: Plan,
    /// For each engine.
    pub programs: Vec<Program>,
    pub shard: Shard,
    pub folder: PathBuf,
    pub concurrency: usize,
    pub pin: bool,
    pub log: bool,
    pub settle: Duration,
    pub allows_changed_engines: bool,
}

impl Match {
    /// Setting `interrupted` abandons the games in progress, which resuming plays again.
    pub fn run(&self, progress: &ProgressBar, interrupted: &AtomicBool) -> Result<()> {
        let (cores, pauses) = (self.share_cores()?, Pauses::watch()?);
        let venue = |cores, log| Venue::new(cores, log, self.settle, interrupted, &pauses);
        let header = self.header(&venue(Vec::new(), None))?;
        let journal = Mutex::new(Journal::open(&self.folder, &header)?);

        let pairs = || header.plan.pairs().filter(|pair| self.shard.takes(pair[0].game / 2));
        progress.set_length(pairs().flatten().count() as u64);
        progress.set_position(lock(&journal).standings.games());
        progress.reset_eta();
        let pairs = Mutex::new(pairs().take_while(|_| lock(&journal).standings.verdict.is_none()));
        let work = |(number, cores)| {
            let venue = venue(cores, self.open_log(number)?);
            let mut worker =
                Worker { job: self, header: &header, venue: &venue, players: HashMap::new() };
            let pairs = std::iter::from_fn(|| lock(&pairs).next());
            for fixture in pairs.flatten().filter(|fixture| !lock(&journal).has(fixture.game)) {
                let Some(game) = worker.play(fixture)? else { return Ok(()) };
                let mut journal = lock(&journal);
                journal.append(&game)?;
                progress.inc(1);
                if !progress.is_hidden() {
                    progress.set_message(tables::one_line(&journal.standings));
                }
            }
            worker.players.into_values().for_each(Player::dismiss);
            anyhow::Ok(())
        };
        let work = |share| work(share).inspect_err(|_| interrupted.store(true, Relaxed));
        thread::scope(|scope| {
            let workers: Vec<_> =
                (1..).zip(cores).map(|share| scope.spawn(move || work(share))).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().map_err(|_| anyhow!("a worker failed"))?)
        })
    }

    /// Each worker's cores. Its two engines share them, since only one thinks at a time.
    fn share_cores(&self) -> Result<Vec<Vec<usize>>> {
        if !self.pin {
            return Ok(vec![Vec::new(); self.concurrency]);
        }
        let cores = process::usable_cores();
        let each = self.plan.engines.iter().filter_map(|engine| engine.threads).max().unwrap_or(1);
        ensure!(!cores.is_empty(), "--pin works only on Linux and Windows");
        ensure!(
            each * self.concurrency <= cores.len(),
            "--pin needs {} cores, and there are {}",
            each * self.concurrency,
            cores.len()
        );
        Ok(cores.chunks(each).take(self.concurrency).map(<[usize]>::to_vec).collect())
    }

    /// The folder's header, if it is of this match, or a new one. Either way every engine must start.
    fn header(&self, venue: &Venue) -> Result<Header> {
        let stored = Header::resume(&self.folder, &self.plan, self.shard)?;
        let mut names: Vec<String> = Vec::new();
        for (engine, entrant) in self.plan.engines.iter().enumerate() {
            let mut player = loop {
                venue.begin();
                match self.start(engine, "", venue)? {
                    Some(player) => break player,
                    None => ensure!(!venue.is_interrupted(), "interrupted"),
                }
            };
            let name =
                entrant.name.clone().or_else(|| stored.is_none().then(|| player.ask_name())?);
            player.dismiss();
            let file_name = entrant.command.rsplit(['/', '\\']).next().unwrap_or_default();
            names.push(unused_name(name.as_deref().unwrap_or(file_name), &names));
        }
        let mut header =
            stored.unwrap_or_else(|| Header::new(self.plan.clone(), names, self.shard));
        header.binaries.resize_with(self.programs.len(), Binary::default);
        for ((binary, program), name) in
            header.binaries.iter_mut().zip(&self.programs).zip(&header.names)
        {
            ensure!(
                self.allows_changed_engines
                    || binary.hashes.last().is_none_or(|hash| *hash == program.hash),
                "the files of {name} are not those that played the games in {}; restore them, or use another --out, or pass --allow-changed-engines",
                self.folder.display()
            );
            binary.arguments.clone_from(&program.arguments);
            binary.hashes.push(program.hash.clone());
            binary.hashes.dedup();
        }
        Ok(header)
    }

    /// A process that is ready for a game, or `None` if the match was disturbed meanwhile. An engine
    /// that cannot start has lost no game, so that is an error.
    fn start<'a>(
        &'a self,
        engine: usize,
        name: &str,
        venue: &'a Venue,
    ) -> Result<Option<Player<'a>>> {
        let (entrant, program) = (&self.plan.engines[engine], &self.programs[engine]);
        let start = || {
            program.check()?;
            let mut player = Player::launch(entrant, program, name, venue)?;
            match player.start(&self.plan) {
                Ok(()) => program.check().map(|()| Some(player)),
                Err(Failure::Forfeit(_, detail)) if !was_disturbed(venue) => {
                    let errors: String =
                        player.last_errors().iter().map(|line| format!("\n  {line}")).collect();
                    bail!(
                        "it {detail}{}{errors}",
                        if errors.is_empty() { "" } else { "; its stderr ends:" }
                    )
                }
                Err(_) => Ok(None),
            }
        };
        start().with_context(|| format!("the engine {:?} cannot start", entrant.command))
    }

    fn open_log(&self, worker: usize) -> Result<Option<Arc<File>>> {
        let path = self.folder.join(format!("table-{worker}.log"));
        let open = || File::options().create(true).append(true).open(&path).map(Arc::new);
        self.log.then(open).transpose().with_context(|| format!("cannot open {}", path.display()))
    }
}

/// Asked after a failure, which the end of a pause may have outrun.
fn was_disturbed(venue: &Venue) -> bool {
    thread::sleep(SIGNAL_DELAY);
    venue.is_disturbed()
}

/// Plays one game at a time.
struct Worker<'a> {
    job: &'a Match,
    header: &'a Header,
    venue: &'a Venue<'a>,
    /// The engines of the last game, still running, by their place in the plan.
    players: HashMap<usize, Player<'a>>,
}

impl Worker<'_> {
    /// Begins the game again after each pause. `None` if the match is interrupted.
    fn play(&mut self, fixture: Fixture) -> Result<Option<GameRecord>> {
        while !self.venue.is_interrupted() {
            self.venue.begin();
            match self.attempt(fixture)? {
                Some(game) if !self.venue.is_disturbed() => return Ok(Some(game)),
                _ => self.players.clear(),
            }
        }
        Ok(None)
    }

    fn attempt(&mut self, fixture: Fixture) -> Result<Option<GameRecord>> {
        let Header { plan, names, .. } = self.header;
        let leaving =
            self.players.extract_if(|engine, _| plan.fresh || !fixture.engines.contains(engine));
        leaving.for_each(|(_, player)| player.dismiss());
        for engine in fixture.engines {
            if !self.players.get_mut(&engine).is_some_and(|player| player.restart(plan)) {
                self.players.remove(&engine);
                let Some(player) = self.job.start(engine, &names[engine], self.venue)? else {
                    return Ok(None);
                };
                self.players.insert(engine, player);
            }
        }

        let mut referee = Referee::new(plan, fixture)?;
        let players = self.players.get_disjoint_mut([&fixture.engines[0], &fixture.engines[1]]);
        let ending = referee.play(&mut players.map(|player| player.expect("both have started")));
        if let Err((side, failure)) = &ending {
            let engine = fixture.engines[*side];
            if let (Failure::Unable, Some(rule)) = (failure, plan.opening_rule()) {
                bail!(
                    "{} does not know the commands of {rule}; `--with opening=random` decides for it",
                    names[engine]
                );
            }
            self.players.remove(&engine);
            if was_disturbed(self.venue) {
                return Ok(None);
            }
            // Replacing an engine's files under it can be what made it fail.
            self.job.programs[engine]
                .check()
                .with_context(|| format!("{} cannot go on", names[engine]))?;
        }
        Ok(referee.into_record(ending))
    }
}
