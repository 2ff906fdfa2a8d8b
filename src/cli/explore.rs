use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom, Write},
    path::PathBuf,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::{
    records::warn,
    subject::SubjectArgs,
    thinking::{REVIEW_TIME, ThinkArgs},
};
use crate::{
    engine::book::{Book, Keys, file::heading},
    game::{Game, Point},
    jobs::shard::Shard,
    record::{Format, Record},
    search::{Limits, Line, Observer},
    storage,
    study::{
        explore,
        json::LineView,
        words::{Words, chances},
    },
};

/// Shards all search the first plies, and share out the lines by the position at this one.
const SHARD_PLY: usize = 3;

#[derive(clap::Args)]
#[command(mut_arg("inputs", |inputs| inputs.required_unless_present("out")))]
pub struct Args {
    /// The .book file. Running the command again goes on with it, and needs no position.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Stop once the tree has this many positions. [default: go on until Ctrl-C]
    #[arg(long, value_name = "N")]
    positions: Option<usize>,
    /// The moves that each search adds.
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=50))]
    lines: u8,
    /// Grow only part I of N of the tree, each part in a file of its own.
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Add these books of the same position first. With no --positions, do only that.
    #[arg(long, value_name = "FILE", num_args = 1..)]
    merge: Vec<PathBuf>,
    /// Write the tree for RenLib, with its values as labels.
    #[arg(long, value_name = "FILE")]
    lib: Option<PathBuf>,
    #[command(flatten)]
    think: ThinkArgs,
    #[command(flatten)]
    subject: SubjectArgs,
}

struct Interrupted(AtomicBool);

impl Observer for Interrupted {
    fn should_stop(&self) -> bool {
        self.0.load(Relaxed)
    }
}

pub fn run(args: Args) -> Result<()> {
    let inputs =
        args.subject.is_given().then(|| args.subject.inputs()).transpose()?.unwrap_or_default();
    let mut guard = args.think.guard(&inputs).reading(args.merge.iter().chain([&args.out]));
    let (sgf, lib) = (guard.optional(&args.think.sgf)?, guard.optional(&args.lib)?);
    let subject = args
        .subject
        .is_given()
        .then(|| args.subject.only(&inputs))
        .transpose()?
        .map(|(subject, _)| subject);
    subject.as_ref().map(|subject| subject.open_position()).transpose()?;
    let others: Vec<_> = args.merge.iter().map(|path| Book::load(path)).collect::<Result<_>>()?;
    let root = subject
        .as_ref()
        .map(|subject| &subject.replay.game)
        .or(others.first().map(|book| &book.root));
    let (mut book, mut file) =
        args.open(root).with_context(|| format!("cannot use {}", args.out.display()))?;

    for (other, path) in others.iter().zip(&args.merge) {
        ensure!(
            is_same(&other.root, &book.root),
            "{} is a tree of another position",
            path.display()
        );
        let news: Vec<u8> = other
            .entries()
            .filter(|entry| book.add(entry))
            .flat_map(|entry| entry.to_bytes())
            .collect();
        file.write_all(&news).context("cannot store the tree")?;
    }
    let rows = subject.map_or(args.subject.comment_rows(), |subject| subject.words.rows);
    let words = Words { rows, size: book.root.size() };
    args.grow(&mut book, &mut file, words)?;

    let mut record = Record::new(words.size);
    if sgf.is_some() || lib.is_some() {
        record = explore::to_record(&mut book)?;
    }
    if let Some(lib) = lib {
        let written = record.write(Format::RenLib)?;
        warn(&written.warnings);
        lib.write(written.bytes)?;
    }
    let lines = best_lines(&mut book);
    let rows = lines.iter().map(|line| {
        format!(
            "\n{:3} {:>11}  {}",
            words.name(line.moves[0]),
            chances(line.score),
            words.line(&line.moves)
        )
    });
    let text = format!(
        "{} positions, {} to move{}",
        book.positions(),
        book.root.to_move(),
        rows.collect::<String>()
    );
    let fields = json!({ "positions": book.positions(), "to_move": book.root.to_move(), "lines": Vec::from_iter(lines.iter().map(LineView::from)) });
    args.think.answer(sgf, &record, fields, &text)
}

fn is_same(one: &Game, other: &Game) -> bool {
    (one.rule(), one.size(), Keys::of(one.position()).key())
        == (other.rule(), other.size(), Keys::of(other.position()).key())
}

impl Args {
    /// The book so far, and its file, ready for more entries.
    fn open(&self, root: Option<&Game>) -> Result<(Book, File)> {
        if fs::metadata(&self.out).map_or(true, |file| file.len() == 0) {
            storage::write_whole(
                &self.out,
                &heading(
                    root.context("there is no such tree yet: give the position to grow it from")?,
                ),
            )?;
        }
        let (mut file, mut bytes) = (storage::open_exclusive(&self.out)?, Vec::new());
        file.read_to_end(&mut bytes)?;
        let (book, length) = Book::from_bytes(&bytes)?;
        ensure!(
            root.is_none_or(|root| is_same(root, &book.root)),
            "it is a tree of another position, rule or size"
        );
        file.set_len(length as u64)?;
        file.seek(SeekFrom::End(0))?;
        Ok((book, file))
    }

    fn grow(&self, book: &mut Book, file: &mut File, words: Words) -> Result<()> {
        static INTERRUPTED: Interrupted = Interrupted(AtomicBool::new(false));
        let share = |keys: &Keys, ply| ply != SHARD_PLY || self.shard.takes(keys.key() >> 8);
        book.back_up(&share);
        let wanted = self.positions.unwrap_or(if self.merge.is_empty() { usize::MAX } else { 0 });
        if book.positions() >= wanted {
            return Ok(());
        }
        ctrlc::set_handler(|| INTERRUPTED.0.store(true, Relaxed))?;
        let (mut engine, limits) = (
            self.think.engine()?,
            Limits { lines: self.lines.into(), ..self.think.limits(REVIEW_TIME) },
        );
        let progress = ProgressBar::no_length().with_style(ProgressStyle::with_template(
            "{human_pos} positions, {elapsed}  {wide_msg}",
        )?);
        while book.positions() < wanted
            && let Some(entry) = explore::grow(book, &mut engine, &limits, &share, &INTERRUPTED)?
        {
            file.write_all(&entry.to_bytes()).context("cannot store the tree")?;
            progress.set_position(book.positions() as u64);
            if let Some(best) =
                (!progress.is_hidden()).then(|| best_lines(book).into_iter().next()).flatten()
            {
                progress.set_message(format!(
                    "{}: {}",
                    chances(best.score),
                    words.line(&best.moves)
                ));
            }
        }
        progress.finish_and_clear();
        Ok(())
    }
}

/// Each of the root's moves, with the best play that the tree has after it.
fn best_lines(book: &mut Book) -> Vec<Line> {
    let (root, longest) = (Keys::of(book.root.position()), book.root.size().area());
    let branches = book.branches(root, 0, &|_, _| true);
    let mut line = |score, first: Point| {
        let next = |&(point, keys): &(Point, Keys)| {
            let keys = keys.after(point);
            Some((
                book.branches(keys, 0, &|_, _| true).iter().find_map(|branch| branch.point)?,
                keys,
            ))
        };
        Line {
            score,
            moves: std::iter::successors(Some((first, root)), next)
                .map(|(point, _)| point)
                .take(longest)
                .collect(),
        }
    };
    branches.iter().filter_map(|branch| Some(line(branch.score, branch.point?))).collect()
}
