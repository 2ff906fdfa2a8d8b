//! Tengen plays gomoku, renju and caro.
//!
//! The supported interfaces are the two programs, `pbrain-tengen` and `tengen`. This library has
//! no public API: its modules are exposed only for those programs, the tests and the benchmarks,
//! and may change in any release.

#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod game;
#[doc(hidden)]
pub mod net;
#[doc(hidden)]
pub mod pattern;
#[doc(hidden)]
pub mod protocol;
#[doc(hidden)]
pub mod search;

#[cfg(feature = "workbench")]
mod arena;
#[cfg(feature = "workbench")]
mod as_text;
#[cfg(feature = "workbench")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "workbench")]
mod jobs;
#[cfg(feature = "workbench")]
mod play;
#[cfg(feature = "workbench")]
mod record;
#[cfg(feature = "workbench")]
mod shard;
#[cfg(feature = "workbench")]
#[doc(hidden)]
pub mod solver;
#[cfg(feature = "workbench")]
mod storage;
#[cfg(feature = "workbench")]
mod study;
#[cfg(feature = "workbench")]
mod train;
