use std::io::{BufWriter, Write, stdout};

use anyhow::Result;
use serde_json::json;

use super::records::{Input, ReadArgs, warn};
use crate::record::{Note, Record};

#[derive(clap::Args)]
pub struct Args {
    /// A record of any format. `-` is standard input.
    file: String,
    /// Print a line of JSON for each game.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadArgs,
}

pub fn run(args: Args) -> Result<()> {
    let (mut out, mut printed) = (BufWriter::new(stdout()), Ok(()));
    let found = args.reading.read(&Input::File(args.file.into()), None, |number, record| {
        if printed.is_ok() {
            printed = writeln!(
                out,
                "{}",
                if args.json { fields(number, record) } else { line(number, record) }
            );
        }
        false
    })?;
    printed.and_then(|()| out.flush())?;
    warn(found.warnings);
    Ok(())
}

fn line(number: usize, record: &Record) -> String {
    let (nodes, depth) = (record.nodes().len() - 1, record.main_line().count() - 1);
    let details = [
        (nodes > depth).then(|| format!("{nodes} in all its variations")),
        record.outcome.map(|outcome| format!("result: {outcome}")),
        record.property("EV"),
        record.property("DT"),
    ];
    let details: String = details.iter().flatten().flat_map(|detail| [", ", detail]).collect();
    format!("{number}. {}{details}", record.title())
}

fn fields(number: usize, record: &Record) -> String {
    let count = |is_it: fn(&Note) -> bool| {
        record.nodes().flat_map(|node| record.notes(node)).filter(|note| is_it(note)).count()
    };
    json!({
        "game": number, "players": record.players, "rule": record.rule,
        "size": [record.size().width(), record.size().height()],
        "result": record.outcome.map(|outcome| outcome.to_string()),
        "event": record.property("EV"), "date": record.property("DT"),
        "moves": record.main_line().filter_map(|node| record.move_at(node)).count(),
        "nodes": record.nodes().len() - 1, "depth": record.nodes().map(|node| record.depth(node)).max(),
        "leaves": record.nodes().filter(|&node| record.children(node).next().is_none()).count(),
        "comments": count(|note| matches!(note, Note::Comment(_))),
        "labels": count(|note| matches!(note, Note::Label(..))),
    })
    .to_string()
}
