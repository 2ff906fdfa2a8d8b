//! One tree of moves and notes, and a reader and a writer for each format that people keep it in.
//! docs/records.md is the manual.

mod edit;
mod merge;
mod playok;
mod psq;
mod read;
mod renlib;
mod replay;
mod rif;
mod rule_names;
mod sav;
mod sgf;
mod write;

#[cfg(feature = "workbench")]
pub(crate) mod choices;
pub(crate) mod moves;
#[cfg(feature = "workbench")]
pub(crate) mod openings;
pub(crate) mod text;
pub(crate) mod tree;

pub(crate) use read::Hints;
pub use read::{Collection, RecordError};
pub(crate) use replay::{Replay, Step};
pub(crate) use tree::Note;
pub use tree::{Move, NodeId, Record};
#[cfg(feature = "workbench")]
pub(crate) use write::write_all;
pub use write::{Format, Written};

#[cfg(test)]
mod tests;
