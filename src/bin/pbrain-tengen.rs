//! The engine that managers run.

use std::{
    ffi::OsString,
    fs::File,
    io::{Write, stdin, stdout},
    path::PathBuf,
    process::ExitCode,
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use tengen::{
    engine::{Level, MAX_THREADS},
    net::Weights,
    protocol::{self, Options},
};

const HELP: &str = "\
Tengen, a gomoku, renju and caro engine. It speaks the Gomocup protocol on stdin and stdout.

Usage: pbrain-tengen [OPTIONS]

Options:
      --threads N  Search on N threads, until INFO thread_num says otherwise [default: 1]
      --level N    Play at level N, from 1 (for beginners) to 6 (full strength) [default: 6]
      --net FILE   Use this net instead of the embedded one
      --log FILE   Add the whole conversation to this file
  -h, --help       Print this help
  -V, --version    Print the version";

fn main() -> ExitCode {
    match parse(std::env::args_os().skip(1)) {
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
fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Option<Options>> {
    let (mut net, mut threads, mut level, mut log) = (None, 1, Level::FULL, None);
    let print = |text: &str| Ok(writeln!(stdout(), "{text}").map(|()| None)?);
    while let Some(argument) = arguments.next() {
        let argument = argument.to_string_lossy();
        let (flag, mut attached) = match argument.split_once('=') {
            Some((flag, value)) => (flag, Some(OsString::from(value))),
            None => (&*argument, None),
        };
        let mut value = || {
            attached
                .take()
                .or_else(|| arguments.next())
                .with_context(|| format!("{flag} needs a value"))
        };
        match flag {
            "-h" | "--help" => return print(HELP),
            "-V" | "--version" => {
                return print(concat!("pbrain-tengen ", env!("CARGO_PKG_VERSION")));
            }
            "--threads" => {
                let count = value()?
                    .to_string_lossy()
                    .parse()
                    .ok()
                    .filter(|count| (1..=MAX_THREADS).contains(count));
                threads = count
                    .with_context(|| format!("--threads takes a number from 1 to {MAX_THREADS}"))?;
            }
            "--level" => level = value()?.to_string_lossy().parse()?,
            "--net" => net = Some(PathBuf::from(value()?)),
            "--log" => log = Some(PathBuf::from(value()?)),
            // Yixin-Board passes this on Windows.
            "--force-utf8" => {}
            _ => bail!("unknown option {flag}; see --help"),
        }
    }
    let weights =
        net.as_deref().map_or(Ok(Weights::embedded()), |net| Weights::load(net).map(Arc::new))?;
    let open_log = |path: PathBuf| {
        let is_net = |net| path.is_file() && same_file::is_same_file(&path, net).unwrap_or(false);
        ensure!(!net.is_some_and(is_net), "the log would damage the net {}", path.display());
        let file = File::options().create(true).append(true).open(&path);
        file.with_context(|| format!("cannot open the log {}", path.display()))
    };
    Ok(Some(Options { weights, threads, level, log: log.map(open_log).transpose()? }))
}
