//! Telling a file's format by its contents, and reading its games.

use anyhow::{Result, bail, ensure};
use encoding_rs::Encoding;
use thiserror::Error;

use super::{Record, moves, playok, psq, renlib, rif, sav, sgf, text, tree::MAX_ITEMS};
use crate::game::{
    Size,
    notation::{Rows, excerpt},
};

/// The bad games that are named. Any more are only counted.
const NAMED_FAULTS: usize = 100;
/// What a game costs before its first move, in nodes.
const GAME_ITEMS: usize = 4;

/// Why a record could not be read or written. The message names the place and the cause.
#[derive(Clone, Debug, Error)]
#[error("{0}")]
pub struct RecordError(pub(super) String);

impl From<anyhow::Error> for RecordError {
    fn from(error: anyhow::Error) -> Self {
        Self(format!("{error:#}"))
    }
}

/// The games of one file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Collection {
    /// Those that could be read.
    pub games: Vec<Record>,
    /// Each game that could not, with its fault.
    pub warnings: Vec<String>,
    /// Each of `games`' place in the file, from 1.
    pub(crate) numbers: Vec<usize>,
    /// The file's games, bad and unwanted ones included.
    pub(crate) count: usize,
}

/// What the user knows, for a file that does not say.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hints<'a> {
    pub size: Option<Size>,
    /// Of a list of moves.
    pub rows: Rows,
    pub encoding: Option<&'static Encoding>,
    pub extension: &'a str,
}

/// Takes a game or its fault. Its own error ends the reading.
pub type Sink<'a> = &'a mut dyn FnMut(Result<Record>) -> Result<()>;

impl Collection {
    /// Reads SGF, .psq, .rec, RenLib's .lib and .pos, Yixin's .sav, renju.net's .rif, PlayOK's
    /// text, a list of moves or a link that holds one. The contents tell which. As players do,
    /// lists and links count rows from the bottom. It fails only if no game can be read.
    ///
    /// ```
    /// let games = tengen::Collection::read(b"(;SZ[15];B[hh](;W[hg]C[Direct])(;W[ig]))")?.games;
    /// let second = games[0].main_line().last().unwrap();
    /// assert_eq!(games[0].comment(second), "Direct");
    /// # Ok::<(), tengen::RecordError>(())
    /// ```
    pub fn read(bytes: &[u8]) -> Result<Self, RecordError> {
        Ok(Self::pick(bytes, Hints::default(), |_, _| true)?)
    }

    /// Shows `is_wanted` each good game with its number, and keeps only those that it wants.
    pub(crate) fn pick(
        bytes: &[u8],
        hints: Hints,
        mut is_wanted: impl FnMut(usize, &Record) -> bool,
    ) -> Result<Self> {
        let (mut found, mut items, mut faults, mut first_fault) = (Self::default(), 0, 0, None);
        read_each(bytes, hints, &mut |game| {
            found.count += 1;
            match game {
                Ok(mut record) if is_wanted(found.count, &record) => {
                    items += GAME_ITEMS + record.items();
                    ensure!(
                        items < MAX_ITEMS + GAME_ITEMS,
                        "it passes the limit of {MAX_ITEMS} moves and notes"
                    );
                    record.shrink();
                    found.games.push(record);
                    found.numbers.push(found.count);
                }
                Ok(_) => {}
                Err(fault) => {
                    faults += 1;
                    if faults <= NAMED_FAULTS {
                        found
                            .warnings
                            .push(format!("game {} cannot be read: {fault:#}", found.count));
                    }
                    first_fault.get_or_insert(fault);
                }
            }
            Ok(())
        })?;
        if faults > NAMED_FAULTS {
            found.warnings.push(format!("nor can {} more games", faults - NAMED_FAULTS));
        }
        match first_fault {
            Some(fault) if faults == found.count => Err(fault),
            _ if found.count == 0 => bail!("it holds no games"),
            _ => Ok(found),
        }
    }
}

fn read_each(bytes: &[u8], hints: Hints, sink: Sink) -> Result<()> {
    text::check_length(bytes.len())?;
    let is_named = |extension| hints.extension.eq_ignore_ascii_case(extension);
    if renlib::is_library(bytes, is_named("lib")) {
        return sink(renlib::read_library(bytes, hints.encoding));
    }
    if renlib::is_pos(bytes, is_named("pos")) {
        return sink(renlib::read_pos(bytes));
    }
    let text = text::decode(bytes, hints.encoding);
    let Some((number, first)) = text::numbered_lines(&text).next() else { bail!("it is empty") };
    if psq::has_header(&text) {
        sink(psq::read(&text))
    } else if first.starts_with('<') && text.contains("<database") {
        rif::read(&text, sink)
    } else if sgf::find_start(text.as_bytes()).is_some() {
        // Each game may declare an encoding of its own, unless the file has been marked as Unicode.
        sgf::read(
            if Encoding::for_bom(bytes).is_some() { text.as_bytes() } else { bytes },
            hints,
            sink,
        )
    } else if playok::has_tags(&text) {
        playok::read(&text, hints.size, sink)
    } else if sav::is_sav(&text) {
        sink(sav::read(&text))
    } else if psq::is_rec(&text) {
        sink(psq::read_rec(&text, hints.size))
    } else if moves::holds_moves(&text) {
        moves::read(&text, hints, sink)
    } else {
        bail!(
            "line {number}: {:?} does not begin a record of any format that Tengen knows",
            excerpt(first)
        )
    }
}
