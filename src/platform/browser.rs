use std::time::Duration;

use rand::SeedableRng;

pub const HAS_THREADS: bool = false;

// SAFETY: web/site/worker.js gives each of these, and none takes a pointer.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn steady_ms() -> f64;
    safe fn unix_ms() -> f64;
    safe fn random() -> f64;
    safe fn has_mail() -> bool;
}

/// As much of `std::time::Instant` as the engine uses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        Self(Duration::from_micros((1000.0 * steady_ms()) as u64))
    }

    pub fn elapsed(&self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }

    pub fn checked_add(&self, time: Duration) -> Option<Self> {
        self.0.checked_add(time).map(Self)
    }
}

pub fn fresh_rng() -> super::Rng {
    SeedableRng::seed_from_u64(random().to_bits())
}

pub fn unix_seconds() -> i64 {
    (unix_ms() / 1000.0) as i64
}

/// Whether the page has sent something that should not wait for the search.
pub fn is_interrupted() -> bool {
    has_mail()
}
