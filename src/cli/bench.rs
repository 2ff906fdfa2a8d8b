use anyhow::Result;

use super::common::{NetArgs, parse_threads, say};
use crate::{
    engine::{DEFAULT_TABLE_BYTES, Engine, bench},
    net::simd::Isa,
    search::MAX_DEPTH,
};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value_t = bench::DEFAULT_DEPTH, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: u32,
    /// With more than one, the node count varies from run to run.
    #[arg(long, default_value_t = 1, value_parser = parse_threads)]
    threads: usize,
    #[command(flatten)]
    net: NetArgs,
}

pub fn run(args: Args) -> Result<()> {
    let mut engine = Engine::new(args.net.load()?, DEFAULT_TABLE_BYTES);
    engine.set_threads(args.threads)?;
    let (nodes, time) = bench::run(&mut engine, args.depth, |position, report| {
        let (rule, size, best, score) =
            (position.rule, position.size(), report.best_move(), report.score());
        eprintln!("{rule:9} {size}  {best:3} {score:>5} {:9} nodes", report.nodes);
    })?;
    say!("signature {nodes}");
    say!("{:.0} nodes/s ({})", nodes as f64 / time.as_secs_f64(), Isa::best().name());
    Ok(())
}
