//! What one search leaves for the next.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{TranspositionTable, pattern_history::PatternHistory};

pub struct Memory {
    pub(super) table: TranspositionTable,
    /// One for each thread, which writes to it at most nodes.
    histories: Vec<Mutex<PatternHistory>>,
}

impl Memory {
    pub fn new(table_bytes: usize) -> Self {
        Self { table: TranspositionTable::new(table_bytes), histories: Vec::new() }
    }

    /// Forgets everything, and makes all the table's pages resident.
    pub fn wipe(&mut self) {
        self.table.wipe();
        self.histories.clear();
    }

    pub(super) fn begin_search(&mut self, threads: usize) {
        self.table.age();
        self.histories.resize_with(threads, || Mutex::new(PatternHistory::new()));
    }

    pub(super) fn history(&self, thread: usize) -> MutexGuard<'_, PatternHistory> {
        self.histories[thread].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
