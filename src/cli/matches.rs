use std::{
    ffi::OsString,
    path::PathBuf,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgMatches, Args as _, FromArgMatches};
use rand::seq::SliceRandom;

use super::{
    common::{parse_threads, progress_bar},
    match_file,
    report::Outputs,
};
use crate::{
    arena::{
        adjudication::{Adjudication, Agreement},
        book,
        plan::{Entrant, Plan},
        process::Program,
        runner::Match,
        sprt::Sprt,
        time_control::{TimeControl, parse_seconds},
    },
    game::{League, Rule, Size, notation::format_pos, opening::OpeningRule},
    jobs::shard::{Shard, item_rng},
    record::openings,
    storage::Guard,
};

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Args {
    /// An engine's command line. Give two or more; the last is the anchor of the ratings.
    #[arg(long = "engine", value_name = "CMD")]
    engines: Vec<String>,
    /// A setting for the --engine just before it: name, dir, tc, nodes, depth, threads, memory, opening=random or info.KEY.
    #[arg(long, value_name = "KEY=VALUE")]
    with: Vec<String>,
    /// Games for each pairing. Every opening is played with both colours. A larger number extends a match.
    #[arg(long, default_value_t = 100)]
    games: u64,
    /// The folder for the games. Running the same command again resumes.
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A TOML file of these same options. Flags overrule it, but --engine adds to its engines.
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// freestyle, standard, renju, caro or caro8. [default: freestyle, or the one that goes with --opening-rule]
    #[arg(long, help_heading = "The games")]
    rule: Option<Rule>,
    #[arg(long, default_value = "15", help_heading = "The games")]
    size: Size,
    /// A book in pos or offset notation. [default: a built-in balanced book]
    #[arg(long, value_name = "FILE", help_heading = "The games")]
    openings: Option<PathBuf>,
    /// Play the openings in an order drawn from this seed.
    #[arg(long, value_name = "SEED", conflicts_with = "swap2", help_heading = "The games")]
    shuffle: Option<u64>,
    /// Let the engines open by rif, yamaguchi, soosyrv-8, taraguchi-10, swap-first, swap2, pro or long-pro.
    #[arg(long, value_name = "NAME", conflicts_with_all = ["openings", "swap2", "shuffle"], help_heading = "The games")]
    opening_rule: Option<OpeningRule>,
    /// The same as --opening-rule swap2, but under freestyle unless --rule is given.
    #[arg(long, conflicts_with = "openings", help_heading = "The games")]
    swap2: bool,
    /// Call a draw at this many stones, or 0 for never. [default: 200 in renju, as in Gomocup]
    #[arg(long, value_name = "N", help_heading = "The games")]
    draw_after: Option<usize>,
    /// End a game once both engines have put one side ahead by SCORE for MOVES (3) moves each.
    #[arg(long, value_name = "SCORE[,MOVES[,STONES]]", help_heading = "The games")]
    adjudicate_win: Option<Agreement>,
    /// The same for a draw, with both scores within SCORE of zero and at least STONES on the board.
    #[arg(long, value_name = "SCORE[,MOVES[,STONES]]", help_heading = "The games")]
    adjudicate_draw: Option<Agreement>,
    /// Pair only the first engine with each of the others.
    #[arg(long, help_heading = "The games")]
    gauntlet: bool,
    /// Stop once the first engine's lead is shown to be ELO1 rather than ELO0, or the reverse.
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", num_args = 0..=1, default_missing_value = "0,10",
        conflicts_with = "shard", help_heading = "The games")]
    sprt: Option<Sprt>,

    /// Seconds, as MATCH/TURN+INCREMENT; 0 is no limit. [default: 10, or 0/60 with a node or depth limit]
    #[arg(long, help_heading = "Every engine")]
    tc: Option<TimeControl>,
    #[arg(long, help_heading = "Every engine")]
    nodes: Option<u64>,
    #[arg(long, help_heading = "Every engine")]
    depth: Option<u32>,
    #[arg(long, value_parser = parse_threads, help_heading = "Every engine")]
    threads: Option<usize>,
    /// Megabytes, or 0 for no limit. [default: engines are told 350, and forfeit at 700]
    #[arg(long, value_name = "MB", value_parser = parse_megabytes, help_heading = "Every engine")]
    memory: Option<u64>,
    /// A further INFO line; may be repeated.
    #[arg(long, value_name = "KEY=VALUE", help_heading = "Every engine")]
    info: Vec<String>,

    /// Games at a time.
    #[arg(long, default_value_t = 1, value_parser = parse_threads, help_heading = "Running")]
    concurrency: usize,
    /// Pause the engine that is waiting, so that it cannot think on its opponent's time.
    #[arg(long, help_heading = "Running")]
    suspend: bool,
    /// Give each game cores of its own.
    #[arg(long, help_heading = "Running")]
    pin: bool,
    /// Start a new process for every game, instead of sending RESTART.
    #[arg(long, help_heading = "Running")]
    fresh: bool,
    /// Seconds by which an engine may overrun a clock.
    #[arg(long, default_value = "0.1", value_parser = parse_seconds, help_heading = "Running")]
    tolerance: Duration,
    /// Seconds that an engine has to answer START, off the clock.
    #[arg(long, default_value = "10", value_parser = parse_seconds, help_heading = "Running")]
    startup: Duration,
    /// Seconds to leave an engine alone after each answer, off the clock.
    #[arg(long, default_value = "0.005", value_parser = parse_seconds, help_heading = "Running")]
    settle: Duration,
    /// Resume even if an engine's files are not those that played the earlier games.
    #[arg(long, help_heading = "Running")]
    allow_changed_engines: bool,
    /// Write every line to and from the engines, and their stderr, into the folder.
    #[arg(long, help_heading = "Running")]
    log: bool,
    /// Play only part I of N of the match.
    #[arg(long, value_name = "I/N", help_heading = "Running")]
    shard: Option<Shard>,

    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(args: Args, matches: &ArgMatches) -> Result<()> {
    let Some(config) = &args.config else { return args.play(matches) };
    let parse = || {
        let flags = match_file::flags(config)?
            .into_iter()
            .map(OsString::from)
            .chain(std::env::args_os().skip(2));
        let command = Args::augment_args(clap::Command::new("match").no_binary_name(true));
        let first_line = |error: clap::Error| {
            anyhow::anyhow!(
                "{}",
                error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ")
            )
        };
        command.try_get_matches_from(flags).map_err(first_line)
    };
    let matches = parse().with_context(|| format!("cannot use {}", config.display()))?;
    let merged = Args::from_arg_matches(&matches)?;
    let (added, all) = (args.engines.len(), merged.engines.len());
    if (1..all).contains(&added) {
        eprintln!(
            "note: {all} engines will play: {} from {}, and {added} from --engine",
            all - added,
            config.display()
        );
    }
    merged.play(&matches)
}

impl Args {
    fn play(self, matches: &ArgMatches) -> Result<()> {
        static INTERRUPTED: AtomicBool = AtomicBool::new(false);
        let folder =
            self.out.clone().context("--out DIR is required: it is where the games are kept")?;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let plan = self.plan(self.entrants(matches)?)?;
        plan.validate()?;
        let find = |Entrant { command, dir, .. }: &Entrant| {
            Program::find(command, dir.as_deref())
                .with_context(|| format!("the engine {command:?} cannot start"))
        };
        let programs: Vec<_> = plan.engines.iter().map(find).collect::<Result<_>>()?;
        let guard = Guard::default().reading(self.config.iter().chain(&self.openings));
        let guard =
            self.outputs.check(&folder, guard.reading(programs.iter().flat_map(Program::files)))?;
        ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed))?;
        let progress = progress_bar("games");
        let job = Match {
            plan,
            programs,
            settle: self.settle,
            allows_changed_engines: self.allow_changed_engines,
            shard,
            folder: folder.clone(),
            concurrency: self.concurrency,
            pin: self.pin,
            log: self.log,
        };
        let result = job.run(&progress, &INTERRUPTED);
        progress.finish_and_clear();
        result?;
        self.outputs.report(&[folder], guard)?;
        ensure!(!INTERRUPTED.load(Relaxed), "interrupted; the same command resumes the match");
        Ok(())
    }

    fn plan(&self, engines: Vec<Entrant>) -> Result<Plan> {
        let rule = self.rule.or(self.opening_rule.map(OpeningRule::usual_rule)).unwrap_or_default();
        let opening_rule = self.opening_rule.or(self.swap2.then_some(OpeningRule::Swap2));
        let mut book = match &self.openings {
            _ if opening_rule.is_some() => Vec::new(),
            Some(path) => openings::read(path, rule, self.size)?,
            None => book::builtin(League { rule, size: self.size })?,
        };
        self.shuffle.inspect(|&seed| book.shuffle(&mut item_rng(seed, 0)));
        Ok(Plan {
            engines,
            games: self.games,
            gauntlet: self.gauntlet,
            rule,
            size: self.size,
            swap2: opening_rule == Some(OpeningRule::Swap2),
            opening_rule: opening_rule.filter(|&rule| rule != OpeningRule::Swap2),
            builtin_openings: self.openings.is_none() && opening_rule.is_none(),
            openings: book.iter().map(|moves| format_pos(moves, "")).collect(),
            draw_after: self.draw_after.or(rule.tournament_draw()).filter(|&stones| stones > 0),
            tolerance_ms: self.tolerance.as_millis() as u64,
            startup_ms: self.startup.as_millis() as u64,
            suspend: self.suspend,
            fresh: self.fresh,
            sprt: self.sprt,
            shuffle: self.shuffle,
            adjudication: Adjudication { win: self.adjudicate_win, draw: self.adjudicate_draw },
        })
    }

    /// A `--with` belongs to the `--engine` before it, which only their places on the command line show.
    fn entrants(&self, matches: &ArgMatches) -> Result<Vec<Entrant>> {
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let mut settings = vec![Vec::new(); self.engines.len()];
        for (place, setting) in places("with").zip(&self.with) {
            let owner = places("engines").filter(|&engine| engine < place).count().checked_sub(1);
            settings[owner.with_context(|| format!("--with {setting} must follow an --engine"))?]
                .push(setting.clone());
        }
        self.engines
            .iter()
            .zip(settings)
            .map(|(command, settings)| self.entrant(command, settings))
            .collect()
    }

    fn entrant(&self, command: &str, settings: Vec<String>) -> Result<Entrant> {
        let (mut name, mut dir, mut info) = (None, None, std::collections::BTreeMap::new());
        let mut opens_at_random = false;
        let Self { mut tc, mut nodes, mut depth, mut threads, mut memory, .. } = *self;
        for setting in self.info.iter().map(|setting| format!("info.{setting}")).chain(settings) {
            let mut apply = || {
                let (key, value) = setting.split_once('=').context("expected KEY=VALUE")?;
                ensure!(
                    !setting.contains(char::is_control) && !value.is_empty(),
                    "the value must be one line of text"
                );
                match (key, key.strip_prefix("info.")) {
                    ("name", _) => name = Some(value.to_owned()),
                    ("dir", _) => dir = Some(value.into()),
                    ("tc", _) => tc = Some(value.parse()?),
                    ("nodes", _) => nodes = Some(value.parse()?),
                    ("depth", _) => depth = Some(value.parse()?),
                    ("threads", _) => threads = Some(parse_threads(value)?),
                    ("opening", _) if value == "random" => opens_at_random = true,
                    ("memory", _) => memory = Some(parse_megabytes(value)?),
                    (_, Some(key)) => drop(info.insert(key.to_owned(), value.to_owned())),
                    _ => bail!(
                        "the settings are name, dir, tc, nodes, depth, threads, memory, opening=random and info.KEY"
                    ),
                }
                Ok(())
            };
            apply().with_context(|| format!("bad engine setting {setting:?}"))?;
        }
        let is_limited = nodes.is_some() || depth.is_some();
        let tc = tc.unwrap_or(if is_limited { TimeControl::LENIENT } else { TimeControl::BLITZ });
        Ok(Entrant {
            command: command.to_owned(),
            name,
            dir,
            tc,
            nodes,
            depth,
            threads,
            memory_mb: memory,
            info,
            opens_at_random,
        })
    }
}

fn parse_megabytes(text: &str) -> Result<u64> {
    text.parse()
        .ok()
        .filter(|&megabytes| megabytes < 1 << 22)
        .context("expected a number of megabytes, below 4194304")
}
