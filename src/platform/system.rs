pub use std::time::Instant;

pub const HAS_THREADS: bool = true;

pub fn fresh_rng() -> super::Rng {
    rand::make_rng()
}

#[cfg(feature = "study")]
pub fn unix_seconds() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as i64)
}

/// Only a host with one thread has to be asked: here another thread tells the search.
#[inline]
pub fn is_interrupted() -> bool {
    false
}
