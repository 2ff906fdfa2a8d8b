//! The transposition table, shared by all threads without locks.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use super::{Depth, Score};
use crate::{
    game::Point,
    net::{
        Evaluation,
        memory::{prefer_huge_pages, prefetch},
    },
};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Bound {
    /// The entry holds only the static evaluation.
    None,
    Upper,
    Lower,
    Exact,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Entry {
    pub best: Option<Point>,
    pub score: Score,
    pub evaluation: Evaluation,
    pub depth: Depth,
    pub bound: Bound,
}

/// Depths are stored to this precision, in ten bits.
const DEPTH_STEP: Depth = 10;
/// The fall and the rise are stored to this precision, in five bits each.
const SWING_STEP: i32 = 20;
const AGES: u64 = 1 << 4;

impl Entry {
    pub fn leaf(score: Score, evaluation: Evaluation, bound: Bound) -> Self {
        Self { best: None, score, evaluation, depth: 0, bound }
    }

    /// The nearest evaluation that an entry can hold.
    pub fn rounded(Evaluation { value, fall, rise }: Evaluation) -> Evaluation {
        let round = |swing: i32| ((swing + SWING_STEP / 2) / SWING_STEP).clamp(0, 31) * SWING_STEP;
        Evaluation { value: value.clamp(-2047, 2047), fall: round(fall), rise: round(rise) }
    }

    /// Whether the score says which side of `beta` the true score is on.
    pub fn decides(&self, beta: Score) -> bool {
        let needed = if self.score >= beta { Bound::Lower } else { Bound::Upper };
        self.bound == needed || self.bound == Bound::Exact
    }

    /// Whether the entry proves a result, rather than ruling out a faster one.
    pub fn is_proof(&self) -> bool {
        (self.score.is_win() && self.bound != Bound::Upper)
            || (self.score.is_loss() && self.bound != Bound::Lower)
    }

    fn pack(self, age: u64) -> u64 {
        age | u64::from(self.evaluation.value as u16 & 0xFFF) << 4
            | u64::from(self.score.to_bits() as u16) << 16
            | (self.best.map_or(0, Point::index) as u64) << 32
            | ((self.depth / DEPTH_STEP).clamp(0, 1023) as u64) << 42
            | (self.bound as u64) << 52
            | ((self.evaluation.fall / SWING_STEP) as u64) << 54
            | ((self.evaluation.rise / SWING_STEP) as u64) << 59
    }

    fn unpack(bits: u64) -> Self {
        let best = (bits >> 32) as usize % Point::COUNT;
        let swing = |at: u32| (bits >> at & 31) as i32 * SWING_STEP;
        Self {
            evaluation: Evaluation {
                value: (bits as i16 >> 4).into(),
                fall: swing(54),
                rise: swing(59),
            },
            score: Score::from_bits((bits >> 16) as i16),
            best: (best != 0).then(|| Point::from_index(best)),
            depth: (bits >> 42 & 1023) as Depth * DEPTH_STEP,
            bound: [Bound::None, Bound::Upper, Bound::Lower, Bound::Exact]
                [(bits >> 52 & 3) as usize],
        }
    }
}

/// An entry's bits, and its key xor those bits: halves of different writes match no key.
type Slot = [AtomicU64; 2];
const BUCKET_SLOTS: usize = 4;
const BUCKET_BYTES: usize = BUCKET_SLOTS * size_of::<Slot>();

pub struct TranspositionTable {
    slots: Box<[Slot]>,
    /// The first slot that begins a cache line.
    first: usize,
    buckets: usize,
    age: u64,
}

impl TranspositionTable {
    pub const LEAST_USEFUL_BYTES: u64 = 2 << 20;
    const MOST_USEFUL_BYTES: u64 = 1 << 30;

    /// About twice what a search fills. A larger table only costs cache misses and page faults.
    pub fn useful_bytes(nodes: Option<u64>, time: Option<Duration>, threads: usize) -> u64 {
        const PER_NODE: u64 = 32;
        const PER_MILLISECOND: u64 = 16 << 10;
        let by_nodes = nodes.map(|nodes| nodes.saturating_mul(PER_NODE));
        let by_time = time.map(|time| time.as_millis() as u64 * threads as u64 * PER_MILLISECOND);
        by_nodes
            .or(by_time)
            .unwrap_or(u64::MAX)
            .clamp(Self::LEAST_USEFUL_BYTES, Self::MOST_USEFUL_BYTES)
    }

    /// A table of at most `bytes`, or less if that much cannot be had. Its pages become
    /// resident only as they are used.
    pub(super) fn new(bytes: usize) -> Self {
        let mut buckets = (bytes / BUCKET_BYTES).max(2) - 1;
        let mut slots = loop {
            match bytemuck::try_zeroed_slice_box::<Slot>((buckets + 1) * BUCKET_SLOTS) {
                Ok(slots) => break slots,
                Err(()) => buckets = buckets.div_ceil(2),
            }
        };
        prefer_huge_pages(&mut slots);
        let first = slots.as_ptr().addr().wrapping_neg() % BUCKET_BYTES / size_of::<Slot>();
        Self { slots, first, buckets, age: 0 }
    }

    /// Empties the table, which also makes all its pages resident.
    pub(super) fn wipe(&mut self) {
        self.slots.fill_with(Slot::default);
    }

    /// Makes every entry a little easier to replace.
    pub(super) fn age(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline]
    fn bucket(&self, key: u64) -> &[Slot] {
        let bucket = ((u128::from(key) * self.buckets as u128) >> 64) as usize;
        &self.slots[self.first + bucket * BUCKET_SLOTS..][..BUCKET_SLOTS]
    }

    #[inline]
    pub(super) fn prefetch(&self, key: u64) {
        prefetch(&self.bucket(key)[0]);
    }

    /// Wins are stored as distances from the node, and come back as distances from the root.
    #[inline]
    pub(super) fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let (_, bits) = self.bucket(key).iter().map(read).find(|&(owner, _)| owner == key)?;
        let entry = Entry::unpack(bits);
        Some(Entry { score: entry.score.delayed(ply as i32), ..entry })
    }

    #[inline]
    pub(super) fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let staleness = |bits: u64| (self.age.wrapping_sub(bits) % AGES) as Depth;
        let worth = |slot: &&Slot| match read(slot) {
            (owner, _) if owner == key => Depth::MIN,
            (_, 0) => Depth::MIN + 1,
            (_, bits) => Entry::unpack(bits).depth - 400 * staleness(bits),
        };
        let slot = self.bucket(key).iter().min_by_key(worth).expect("buckets are not empty");
        if let (owner, bits) = read(slot)
            && owner == key
        {
            let old = Entry::unpack(bits);
            let is_final = entry.bound == Bound::Exact || entry.score.is_proven();
            let is_much_shallower = staleness(bits) == 0 && entry.depth + 300 < old.depth;
            if (is_much_shallower && !is_final) || (old.is_proof() && !entry.is_proof()) {
                return;
            }
            entry.best = entry.best.or(old.best);
        }
        entry.score = entry.score.delayed(-(ply as i32));
        let bits = entry.pack(self.age);
        slot[0].store(bits, Relaxed);
        slot[1].store(bits ^ key, Relaxed);
    }
}

/// The key that a slot belongs to, and its entry's bits.
#[inline]
fn read(slot: &Slot) -> (u64, u64) {
    let bits = slot[0].load(Relaxed);
    (slot[1].load(Relaxed) ^ bits, bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(score: Score) -> Entry {
        let best = Some(Point::new(21, 21));
        let evaluation = Entry::rounded(Evaluation { value: -9000, fall: 77, rise: 9000 });
        Entry { best, score, evaluation, depth: 1230, bound: Bound::Lower }
    }

    #[test]
    fn a_win_keeps_its_distance_from_the_node() {
        let table = TranspositionTable::new(1 << 12);
        table.store(42, 4, entry(Score::win_in(9)));
        assert_eq!(table.probe(42, 10), Some(entry(Score::win_in(15))));
        assert_eq!(table.probe(43, 10), None);
    }

    #[test]
    fn a_torn_write_matches_no_key() {
        let table = TranspositionTable::new(0);
        table.store(42, 0, entry(Score::EVEN));
        table.bucket(42)[0][0].store(entry(Score::win_in(1)).pack(0), Relaxed);
        assert_eq!(table.probe(42, 0), None);
    }
}
