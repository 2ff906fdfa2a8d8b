//! Running a match: checking the engines, then playing the games that the folder lacks.

use std::{
    collections::HashMap,
    fs::File,
    iter::Peekable,
    path::PathBuf,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::ProgressBar;

use super::{
    folder::{GameRecord, Header, Journal, Reason},
    plan::{Entrant, Fixture, Plan},
    player::{Failure, Player, Venue},
    process,
    referee::Referee,
    standings::{Source, Standings},
    tables,
};
use crate::{jobs::lock, shard::Shard};

/// A plan, and how to run it on this machine. Only the plan and the shard must stay the same on resuming.
pub struct Match {
    pub plan: Plan,
    pub shard: Shard,
    pub folder: PathBuf,
    pub concurrency: usize,
    pub pin: bool,
    pub log: bool,
}

/// What the tables, each playing one game at a time, share.
struct Desk {
    fixtures: Peekable<Box<dyn Iterator<Item = Fixture> + Send>>,
    journal: Journal,
    standings: Standings,
    source: Source,
}

impl Match {
    /// Setting `interrupted` abandons the games in progress, which resuming plays again.
    pub fn run(self, progress: &ProgressBar, interrupted: &AtomicBool) -> Result<Standings> {
        self.plan.validate()?;
        let cores = self.share_cores()?;
        let header = self.header(interrupted)?;
        let mut standings = Standings::default();
        let source = standings.register(&header);
        let journal = Journal::open(&self.folder, &header, |game| {
            standings.add(&source, &game);
            Ok(())
        })?;

        let shard = self.shard;
        let ours = || header.plan.fixtures().filter(move |fixture| shard.takes(fixture.game / 2));
        progress.set_length(ours().count() as u64);
        progress.set_position(standings.games());
        progress.reset_eta();
        let fixtures = (Box::new(ours()) as Box<dyn Iterator<Item = Fixture> + Send>).peekable();
        let desk = Mutex::new(Desk { fixtures, journal, standings, source });
        let run_table = |(number, cores)| {
            let venue = Venue { cores, log: self.open_log(number)?, interrupted };
            let result = Table { header: &header, venue: &venue, players: HashMap::new() }
                .run(&desk, progress);
            interrupted.fetch_or(result.is_err(), Relaxed);
            result
        };
        thread::scope(|scope| {
            let tables: Vec<_> =
                (1..).zip(cores).map(|table| scope.spawn(move || run_table(table))).collect();
            tables
                .into_iter()
                .try_for_each(|table| table.join().map_err(|_| anyhow!("a table failed"))?)
        })?;
        Ok(desk.into_inner().unwrap_or_else(PoisonError::into_inner).standings)
    }

    /// Each table's cores. Its two engines share them, since only one thinks at a time.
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
    fn header(&self, interrupted: &AtomicBool) -> Result<Header> {
        let stored = Header::resume(&self.folder, &self.plan, self.shard)?;
        let venue = Venue { cores: Vec::new(), log: None, interrupted };
        let mut names: Vec<String> = Vec::new();
        for entrant in &self.plan.engines {
            let name = probe(entrant, &self.plan, &venue, stored.is_none());
            let name =
                name.with_context(|| format!("the engine {:?} cannot start", entrant.command))?;
            let mut variants = std::iter::once(name.clone())
                .chain((2..).map(|number| format!("{name} #{number}")));
            names.extend(variants.find(|variant| !names.contains(variant)));
        }
        Ok(stored.unwrap_or_else(|| Header::new(self.plan.clone(), names, self.shard)))
    }

    fn open_log(&self, table: usize) -> Result<Option<Arc<File>>> {
        let path = self.folder.join(format!("table-{table}.log"));
        let open = || File::options().create(true).append(true).open(&path).map(Arc::new);
        self.log.then(open).transpose().with_context(|| format!("cannot open {}", path.display()))
    }
}

/// Starts an engine once, and finds it a name.
fn probe(entrant: &Entrant, plan: &Plan, venue: &Venue, wants_name: bool) -> Result<String> {
    let mut player = Player::launch(entrant, "", venue)?;
    match player.new_game(plan) {
        Ok(_) => {}
        Err(Failure::Forfeit(_, detail)) => bail!("it {detail}"),
        Err(Failure::Interrupted) => bail!("interrupted"),
    }
    let name = entrant.name.clone().or_else(|| wants_name.then(|| player.ask_name()).flatten());
    player.dismiss();
    Ok(name.unwrap_or_else(|| {
        entrant.command.rsplit(['/', '\\']).next().unwrap_or_default().to_owned()
    }))
}

struct Table<'a> {
    header: &'a Header,
    venue: &'a Venue<'a>,
    /// The engines of the last game, still running, by their place in the plan.
    players: HashMap<usize, Player<'a>>,
}

impl Table<'_> {
    fn run(mut self, desk: &Mutex<Desk>, progress: &ProgressBar) -> Result<()> {
        while let Some(pair) = { lock(desk).next_pair() } {
            for fixture in pair {
                let Some(game) = self.play(fixture)? else { return Ok(()) };
                lock(desk).store(&game, progress)?;
            }
        }
        self.players.into_values().for_each(Player::dismiss);
        Ok(())
    }

    fn play(&mut self, fixture: Fixture) -> Result<Option<GameRecord>> {
        let plan = &self.header.plan;
        let leaving =
            self.players.extract_if(|engine, _| plan.fresh || !fixture.seats.contains(engine));
        leaving.for_each(|(_, player)| player.dismiss());

        let mut referee = Referee::new(plan, fixture)?;
        let seated = (0..2)
            .try_for_each(|seat| self.seat(fixture.seats[seat]).map_err(|failure| (seat, failure)));
        let ending = seated.and_then(|()| {
            let players = self.players.get_disjoint_mut([&fixture.seats[0], &fixture.seats[1]]);
            referee.play(&mut players.map(|player| player.expect("both are seated")))
        });
        if let Err((seat, _)) = &ending {
            self.players.remove(&fixture.seats[*seat]);
        }
        // An engine that was stopped along with us has not crashed.
        Ok(referee.into_record(ending).filter(|_| !self.venue.interrupted.load(Relaxed)))
    }

    fn seat(&mut self, engine: usize) -> Result<(), Failure> {
        let Header { plan, names, .. } = self.header;
        if let Some(player) = self.players.get_mut(&engine)
            && player.new_game(plan)?
        {
            return Ok(());
        }
        self.players.remove(&engine);
        let player = Player::launch(&plan.engines[engine], &names[engine], self.venue);
        let mut player =
            player.map_err(|error| Failure::Forfeit(Reason::Crash, format!("{error:#}")))?;
        player.new_game(plan)?;
        self.players.insert(engine, player);
        Ok(())
    }
}

impl Desk {
    /// The games of the next pair that are still to be played.
    fn next_pair(&mut self) -> Option<Vec<Fixture>> {
        if self.standings.verdict.is_some() {
            return None;
        }
        let is_due = |fixture: &Fixture| !self.standings.has(&self.source, fixture.game);
        let first = self.fixtures.find(is_due)?;
        let second = self.fixtures.next_if(|next| next.game / 2 == first.game / 2).filter(is_due);
        Some([first].into_iter().chain(second).collect())
    }

    fn store(&mut self, game: &GameRecord, progress: &ProgressBar) -> Result<()> {
        self.journal.append(game)?;
        self.standings.add(&self.source, game);
        progress.inc(1);
        if !progress.is_hidden() {
            progress.set_message(tables::one_line(&self.standings));
        }
        Ok(())
    }
}
