use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::value_parser;
use serde_json::{Value, json};

use super::common::{LeagueArgs, all_cores, parse_threads, progress_bar, say};
use crate::{
    arena::{
        duel::{Allowance, Duel, Duellist},
        rating::Tally,
        sprt::Sprt,
        tables,
        time_control::TimeControl,
    },
    net::Nets,
    search::tunables::Tuning,
};

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the games, with a match folder for each league. Running the same command again resumes.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The most games in each league.
    #[arg(long, default_value_t = 1000)]
    games: u64,
    #[command(flatten)]
    leagues: LeagueArgs,
    /// Stop once the candidate's lead over all leagues is shown to be ELO1 rather than ELO0, or the reverse.
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", num_args = 0..=1, default_missing_value = "0,10")]
    sprt: Option<Sprt>,
    /// Games at a time.
    #[arg(long, default_value_t = all_cores(), value_parser = parse_threads)]
    concurrency: usize,
    /// Print JSON instead of the table.
    #[arg(long)]
    json: bool,

    /// [default: the embedded nets]
    #[arg(long, value_name = "FILE", help_heading = "The candidate")]
    net: Option<PathBuf>,
    /// A tunable, in a build with `--features tune`; may be repeated.
    #[arg(long, value_name = "NAME=VALUE", help_heading = "The candidate")]
    tune: Vec<String>,
    /// Nodes a move.
    #[arg(long, default_value_t = 3000, value_parser = value_parser!(u64).range(1..), help_heading = "The candidate")]
    nodes: u64,
    /// Seconds instead, as in `tengen match`.
    #[arg(long, conflicts_with = "nodes", help_heading = "The candidate")]
    tc: Option<TimeControl>,

    /// [default: the embedded nets]
    #[arg(long, value_name = "FILE", help_heading = "The base")]
    base_net: Option<PathBuf>,
    #[arg(long, value_name = "NAME=VALUE", help_heading = "The base")]
    base_tune: Vec<String>,
    /// [default: the candidate's nodes or seconds]
    #[arg(long, value_name = "NODES", value_parser = value_parser!(u64).range(1..), help_heading = "The base")]
    base_nodes: Option<u64>,
    #[arg(long, value_name = "TC", conflicts_with = "base_nodes", help_heading = "The base")]
    base_tc: Option<TimeControl>,
}

pub fn run(args: Args) -> Result<()> {
    let allowance = args.tc.map_or(Allowance::Nodes(args.nodes), Allowance::Time);
    let base_allowance =
        args.base_tc.map(Allowance::Time).or(args.base_nodes.map(Allowance::Nodes));
    let duellists = [
        duellist("candidate", args.net.as_deref(), &args.tune, allowance)?,
        duellist(
            "base",
            args.base_net.as_deref(),
            &args.base_tune,
            base_allowance.unwrap_or(allowance),
        )?,
    ];
    let Args { games, sprt, concurrency: threads, .. } = args;
    let progress = progress_bar("games");
    let duel = Duel { duellists, leagues: args.leagues.list(), games, sprt, threads };
    let results = duel.run(&args.out, &progress)?;
    progress.finish_and_clear();

    let pooled = results.pooled();
    let leagues = results.leagues.iter().map(|(league, tally)| (league.to_string(), *tally));
    let rows = leagues.chain([("all".to_owned(), pooled)]);
    if args.json {
        let fields = rows.map(|(league, tally)| (league, tables::tally_json(tally)));
        let sprt = sprt.map(|sprt| sprt.json(&pooled.pairs, results.accepted));
        say!("{:#}", json!({ "leagues": Value::from_iter(fields), "sprt": sprt }));
        return Ok(());
    }
    let row = |(league, tally): (String, Tally)| {
        vec![league, tables::record(tally.games), tally.rating().to_string()]
    };
    let heading = ["League", "Candidate's W-L-D", "Elo (95%)"].map(str::to_owned).to_vec();
    say!("{}", tables::align(&[vec![heading], rows.map(row).collect()].concat()).trim_end());
    if let Some(sprt) = sprt {
        say!("{}", sprt.describe(&pooled.pairs, results.accepted));
    }
    Ok(())
}

fn duellist(
    name: &str,
    net: Option<&Path>,
    settings: &[String],
    allowance: Allowance,
) -> Result<Duellist> {
    let tuning = settings.iter().try_fold(Tuning::DEFAULT, |tuning, setting| {
        let parsed =
            setting.split_once('=').and_then(|(name, value)| Some((name, value.parse().ok()?)));
        (parsed.context("expected NAME=NUMBER"))
            .and_then(|(name, value)| tuning.with(name, value))
            .with_context(|| format!("cannot set {setting:?}"))
    })?;
    Ok(Duellist { tuning, ..Duellist::new(name, Nets::load(net)?, allowance) })
}
