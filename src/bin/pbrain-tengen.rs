//! The engine that managers run.

use std::{
    fs::File,
    io::{Write, stdin, stdout},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, Result, bail, ensure};
use lexopt::prelude::*;
use tengen::internals::{
    engine::{Level, MAX_THREADS, book::Book},
    net::Nets,
    protocol::{self, Options},
    search::Contempt,
};

const HELP: &str = "\
Tengen, a gomoku, renju and caro engine. It speaks the Gomocup protocol on stdin and stdout.

Usage: pbrain-tengen [OPTIONS]

Options:
      --threads N   Search on N threads, until INFO thread_num says otherwise [default: 1]
      --level N     Play at level N, from 1 (for beginners) to 6 (full strength) [default: 6]
      --contempt N  Avoid dead draws by this much, from -400 (seek them) to 400 [default: 240]
      --net FILE    Use this net under every rule, instead of the embedded nets
      --book FILE   Play from a tree of `tengen explore`
      --seed N      Make the same choices of openings, and at weak levels, in every run
      --log FILE    Add the whole conversation to this file
  -h, --help        Print this help
  -V, --version     Print the version";

fn main() -> ExitCode {
    match parse(lexopt::Parser::from_env()) {
        Ok(Some(options)) => {
            // Managers read stderr as if it were a reply, and a panic is caught and survived.
            std::panic::set_hook(Box::new(|_| {}));
            protocol::serve(stdin(), stdout(), options);
        }
        Ok(None) => {}
        Err(error) => {
            eprintln!("error: {error:#}");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}

/// `None` if the arguments only asked for something to be printed.
fn parse(mut flags: lexopt::Parser) -> Result<Option<Options>> {
    let (mut net, mut threads, mut level, mut log) = (None, 1, Level::FULL, None);
    let (mut contempt, mut book, mut seed) = (None, None, None);
    let print = |text: &str| Ok(writeln!(stdout(), "{text}").map(|()| None)?);
    while let Some(flag) = flags.next()? {
        match flag {
            Short('h') | Long("help") => return print(HELP),
            Short('V') | Long("version") => {
                return print(concat!("pbrain-tengen ", env!("CARGO_PKG_VERSION")));
            }
            Long("threads") => threads = flags.value()?.parse()?,
            Long("level") => level = flags.value()?.string()?.parse()?,
            Long("contempt") => contempt = Some(Contempt::read_weight(&flags.value()?.string()?)?),
            Long("net") => net = Some(PathBuf::from(flags.value()?)),
            Long("book") => book = Some(PathBuf::from(flags.value()?)),
            Long("seed") => seed = Some(flags.value()?.parse()?),
            Long("log") => log = Some(PathBuf::from(flags.value()?)),
            // Yixin-Board passes this on Windows.
            Long("force-utf8") => {}
            _ => bail!("{}; see --help", flag.unexpected()),
        }
    }
    ensure!(
        (1..=MAX_THREADS).contains(&threads),
        "--threads takes a number from 1 to {MAX_THREADS}"
    );
    let nets = Nets::load(net.as_deref())?;
    let open_log = |path: PathBuf| {
        let is_input =
            |input| path.is_file() && same_file::is_same_file(&path, input).unwrap_or(false);
        ensure!(
            !net.iter().chain(&book).any(is_input),
            "the log would damage the input {}",
            path.display()
        );
        let file = File::options().create(true).append(true).open(&path);
        file.with_context(|| format!("cannot open the log {}", path.display()))
    };
    let (log, book) =
        (log.map(open_log).transpose()?, book.as_deref().map(Book::load).transpose()?);
    Ok(Some(Options { nets, threads, level, contempt, book, seed, log }))
}
