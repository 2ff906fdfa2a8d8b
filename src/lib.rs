//! Tengen plays gomoku, renju and caro.
//!
//! ```
//! use tengen::{Engine, Game, Limits, Rule, Size};
//!
//! let mut game = Game::new(Rule::Renju, Size::STANDARD);
//! game.play("h8".parse()?)?;
//! let analysis = Engine::new()?.analyze(&game, &Limits::new().nodes(10_000))?;
//! game.play(analysis.best_move())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Job | Start from | Feature |
//! |---|---|---|
//! | Referee a game | [`Game`] | None |
//! | Find moves | [`Engine::analyze`] | None |
//! | Referee or play an opening rule | [`Opening`], [`Engine::decide`] | None |
//! | Prove a win | `Engine::solve` | `study` |
//! | Read and write records | `Collection`, `Record` | `study` |
//!
//! The default feature, `workbench`, adds the `tengen` program and needs a C compiler. A library
//! should depend on this crate with `default-features = false`.

#![deny(missing_docs)]

// The rooms, as ARCHITECTURE.md orders them. Only those with a public item document every one.
mod platform;

mod game;

#[expect(missing_docs)]
mod pattern;

#[expect(missing_docs)]
mod net;

#[expect(missing_docs)]
mod search;

#[expect(missing_docs)]
mod engine;

#[expect(missing_docs)]
mod protocol;

// Only the commands use some of its parts.
#[cfg(feature = "study")]
#[cfg_attr(not(feature = "workbench"), allow(dead_code, unused_imports))]
mod record;
#[cfg(feature = "study")]
#[expect(missing_docs)]
mod solver;
#[cfg(feature = "study")]
#[expect(missing_docs)]
#[cfg_attr(not(feature = "workbench"), allow(dead_code))]
mod study;
#[cfg(feature = "study")]
#[expect(missing_docs)]
mod table;

mod api;

#[cfg(all(target_family = "wasm", feature = "site"))]
mod site;

#[cfg(feature = "workbench")]
mod arena;
#[cfg(feature = "workbench")]
#[expect(missing_docs)]
mod cli;
#[cfg(feature = "workbench")]
mod jobs;
#[cfg(feature = "workbench")]
mod server;
#[cfg(feature = "workbench")]
mod storage;
#[cfg(feature = "workbench")]
#[expect(missing_docs)]
mod train;

#[doc(hidden)]
pub mod internals;

pub use api::{Analysis, Engine, EngineError, Limits, Line, Score, Stop};
pub use game::opening::{Action, Area, Opening, OpeningRule, Player, Task};
pub use game::{Color, Foul, Game, Illegal, InvalidInput, Outcome, Point, Rule, Size};
#[cfg(feature = "study")]
pub use {
    api::solver::Solution,
    record::{Collection, Format, Move, NodeId, Record, RecordError, Written},
    solver::Method,
};
