//! SGF, as gomoku and renju programs write it.
//!
//! The crates for SGF are made for Go: they reject these files' `GM` values and habits, recurse
//! without limit, and do not say where an error is.

mod read;
mod tokens;
mod values;
mod write;

pub(super) use read::read;
pub(super) use tokens::find_start;
pub(super) use write::write;
