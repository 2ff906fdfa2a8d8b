//! SGF, as gomoku and renju programs write it.
//!
//! The crates for SGF are made for Go: they reject these files' `GM` values and habits, recurse
//! without limit, and do not say where an error is.

mod read;
mod write;

pub(super) use read::{find_start, parse};
pub use write::{Node, write_game, write_tree};
