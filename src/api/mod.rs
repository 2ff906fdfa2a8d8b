//! The engine as other crates see it. These types promise jobs, so that the rooms stay free to change.

mod analysis;
#[cfg(feature = "study")]
pub mod solver;

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use rayon::ThreadPool;
use thiserror::Error;

use crate::{
    engine::{self, DEFAULT_TABLE_BYTES, Purse},
    game::{
        Game,
        opening::{Action, Opening},
    },
    net::{Nets, Weights},
    search::{Observer, Report},
};
pub use analysis::{Analysis, Limits, Line, Score};

/// Finds moves. It searches on threads of its own, so it can be called from any thread, and it
/// remembers what it has found from one position to the next.
pub struct Engine {
    inner: engine::Engine,
    /// One thread with a large stack, for all that is not the search itself.
    host: ThreadPool,
}

/// Why an engine gave no answer.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum EngineError {
    /// There is no move to find, or no decision left in the opening.
    #[error("the game is over")]
    GameOver,
    /// The bytes are not a net that this version reads.
    #[error("cannot load the net: {0}")]
    Net(String),
    /// The system refused a thread, or the search has a bug.
    #[error("{0}")]
    Fault(String),
}

/// Ends a search from another thread. Its clones are one and the same, and it stays set.
#[derive(Clone, Default, Debug)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Makes every search that was given this answer at once, with what it has.
    pub fn stop(&self) {
        self.0.store(true, Relaxed);
    }

    pub(crate) fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }
}

fn fault(error: anyhow::Error) -> EngineError {
    EngineError::Fault(format!("{error:#}"))
}

impl Engine {
    /// With the embedded nets, one thread and a table of 48 MB.
    pub fn new() -> Result<Self, EngineError> {
        Self::with_nets(Nets::Embedded)
    }

    /// The same, with the contents of a `.net` file, which then plays every rule.
    pub fn with_net(bytes: &[u8]) -> Result<Self, EngineError> {
        let weights =
            Weights::from_bytes(bytes).map_err(|error| EngineError::Net(format!("{error:#}")));
        Self::with_nets(weights?.into())
    }

    fn with_nets(nets: Nets) -> Result<Self, EngineError> {
        let host = engine::thread_pool(1).map_err(fault)?;
        Ok(Self { inner: engine::Engine::new(nets, DEFAULT_TABLE_BYTES), host })
    }

    /// From 1 to 256. With one thread and no time limit, answers are the same on every machine.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), EngineError> {
        self.inner.set_threads(threads).map_err(fault)
    }

    /// The most memory for the transposition table. A change empties it.
    pub fn set_table_bytes(&mut self, bytes: usize) {
        self.inner.set_table_bytes(bytes);
    }

    /// Forgets what earlier searches found.
    pub fn clear(&mut self) {
        self.inner.forget();
    }

    /// Searches the game's position until a limit is reached, or its result is proven.
    pub fn analyze(&mut self, game: &Game, limits: &Limits) -> Result<Analysis, EngineError> {
        self.analyze_with_progress(game, limits, |_| {})
    }

    /// The same, calling `progress` on a search thread as each depth is finished.
    ///
    /// ```
    /// use tengen::{Engine, Game, Limits, Rule, Size, Stop};
    ///
    /// let (game, stop) = (Game::new(Rule::Standard, Size::STANDARD), Stop::default());
    /// let analysis = Engine::new()?.analyze_with_progress(&game, &Limits::new().stop(&stop), |so_far| {
    ///     if so_far.depth == 5 {
    ///         stop.stop();
    ///     }
    /// })?;
    /// assert!(analysis.depth >= 5);
    /// # Ok::<(), tengen::EngineError>(())
    /// ```
    pub fn analyze_with_progress(
        &mut self,
        game: &Game,
        limits: &Limits,
        progress: impl Fn(&Analysis) + Sync,
    ) -> Result<Analysis, EngineError> {
        game.outcome().map_or(Ok(()), |_| Err(EngineError::GameOver))?;
        let watcher = Watcher { stop: &limits.stop, progress: &progress };
        let report =
            self.host.install(|| self.inner.think(game.position(), &limits.for_search(), &watcher));
        Ok(Analysis::of(&report.map_err(fault)?))
    }

    /// The actor's next decision, to [`apply`](Opening::apply) in order. It may be several actions,
    /// such as three stones. The seed varies the play. With no limit, it takes two million nodes.
    pub fn decide(
        &mut self,
        opening: &Opening,
        limits: &Limits,
        seed: u64,
    ) -> Result<Vec<Action>, EngineError> {
        opening.task().ok_or(EngineError::GameOver)?;
        let (watcher, mut rng) = (
            Watcher { stop: &limits.stop, progress: &|_| {} },
            Xoshiro256PlusPlus::seed_from_u64(seed),
        );
        self.host
            .install(|| {
                Purse::new(&mut self.inner, &limits.for_search(), &watcher)
                    .decide(opening, &mut rng)
            })
            .map_err(fault)
    }
}

struct Watcher<'a> {
    stop: &'a Stop,
    progress: &'a (dyn Fn(&Analysis) + Sync),
}

impl Observer for Watcher<'_> {
    fn should_stop(&self) -> bool {
        self.stop.is_set()
    }

    fn progress(&self, report: &Report) {
        (self.progress)(&Analysis::of(report));
    }
}
