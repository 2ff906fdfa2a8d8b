use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::records::{Input, ReadArgs, Which, extension, warn};
use crate::{
    game::Rule,
    record::{Format, Record, tree::MAX_ITEMS, write_all},
    storage::Guard,
};

#[derive(clap::Args)]
pub struct Args {
    /// Records, folders of them, links or moves. `-` is standard input.
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<String>,
    /// It ends in .sgf, .psq, .lib, .pos, .sav, or .txt for moves. `-` is standard output.
    #[arg(value_name = "OUT")]
    out: PathBuf,
    /// One of those endings, where OUT has none. [default for `-`: sgf]
    #[arg(long, value_name = "FORMAT")]
    to: Option<String>,
    /// Take only this game of each file.
    #[arg(long, value_name = "N")]
    game: Option<usize>,
    /// Make one tree of all the games, joining equal lines. A .lib is always one tree.
    #[arg(long)]
    merge: bool,
    /// Give the games this rule.
    #[arg(long)]
    rule: Option<Rule>,
    #[command(flatten)]
    reading: ReadArgs,
}

pub fn run(args: Args) -> Result<()> {
    let ending = args.to.as_deref().unwrap_or(if args.out == Path::new("-") {
        "sgf"
    } else {
        extension(&args.out)
    });
    let format = Format::from_extension(ending.trim_start_matches('.'))
        .with_context(|| format!("{ending:?} is no format that Tengen writes: end OUT in, or pass --to, sgf, psq, lib, pos, sav or txt"))?;
    let inputs = Input::list(&args.inputs)?;
    let output =
        Guard::default().reading(inputs.iter().filter_map(Input::path)).output(&args.out)?;

    let (mut records, mut items) = (Vec::new(), 0);
    for input in &inputs {
        let is_wanted = |number, _: &_| args.game.is_none_or(|game| game == number);
        let mut found = args.reading.read(input, args.game.map(Which::Number), is_wanted)?;
        found.warnings.extend(found.games.iter().find_map(Record::size_warning));
        warn(found.warnings.iter().map(|warning| format!("{}: {warning}", input.name())));
        items += found.games.iter().map(Record::items).sum::<usize>();
        ensure!(
            items <= MAX_ITEMS,
            "together the inputs pass the limit of {MAX_ITEMS} moves and notes"
        );
        records.append(&mut found.games);
    }
    records.iter_mut().for_each(|record| record.rule = args.rule.or(record.rule));
    if args.merge || format == Format::RenLib {
        records = vec![Record::merged(records)?];
    }
    let count = records.len();
    ensure!(
        count == 1 || matches!(format, Format::Sgf | Format::Moves),
        "a .{ending} holds one game, and there are {count}: pick one with --game N, which `tengen list` numbers"
    );
    let written = write_all(&records, format, args.reading.hints())?;
    warn(&written.warnings);
    output.write(written.bytes)
}
