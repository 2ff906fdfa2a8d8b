use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::common::{NetArgs, all_cores, parse_threads, progress_bar, say};
use crate::{
    arena::{rating::Share, tables},
    record::choices,
    train::yardstick,
};

#[derive(clap::Args)]
pub struct Args {
    /// Positions, one a line, as rule;size;moves;move. [default: a built-in suite from `tengen mine`]
    file: Option<PathBuf>,
    /// The nodes of each search to try, beside the policy alone.
    #[arg(long, default_value = "1000,10000", value_delimiter = ',', value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Vec<u64>,
    #[arg(long, default_value_t = all_cores(), value_parser = parse_threads)]
    threads: usize,
    /// Print JSON instead of the table.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    net: NetArgs,
}

pub fn run(Args { file, nodes, threads, json, net }: Args) -> Result<()> {
    let choices =
        file.map_or_else(|| choices::parse(yardstick::OVERTURNED), |file| choices::read(&file))?;
    let progress = progress_bar("positions");
    let agreement = yardstick::measure(&net.load()?, &choices, &nodes, threads, &progress)?;
    progress.finish_and_clear();

    let all = (0..=nodes.len()).map(|place| Share {
        count: agreement.values().map(|shares| shares[place].count).sum(),
        total: choices.len() as u64,
    });
    let groups = agreement.iter().map(|((league, source), shares)| {
        (format!("{league} {source}").trim_end().to_owned(), shares.clone())
    });
    let groups = groups.chain([("all".to_owned(), all.collect())]);
    if json {
        let group = |(name, shares): (String, Vec<Share>)| {
            let search: Vec<_> = shares[1..].iter().map(|share| share.count).collect();
            (
                name,
                json!({ "positions": shares[0].total, "policy": shares[0].count, "search": search }),
            )
        };
        say!("{:#}", json!({ "nodes": nodes, "groups": Value::from_iter(groups.map(group)) }));
        return Ok(());
    }
    let mut rows = vec![["Group", "Positions", "Policy"].map(str::to_owned).to_vec()];
    rows[0].extend(nodes.iter().map(|nodes| format!("{nodes} nodes")));
    for (name, shares) in groups {
        let start = [name, shares[0].total.to_string()];
        rows.push(start.into_iter().chain(shares.iter().map(Share::to_string)).collect());
    }
    say!("{}", tables::align(&rows).trim_end());
    Ok(())
}
