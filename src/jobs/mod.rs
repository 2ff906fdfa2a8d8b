//! Sharing a job's items among threads, and among machines.

pub mod shard;

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use anyhow::Result;

use crate::engine::thread_pool;

/// A panic is reported where it happens, so a poisoned lock has nothing to add.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Works through the items, each thread with tools of its own. An error stops every thread.
pub fn share_out<Item, Tools>(
    threads: usize,
    items: impl Iterator<Item = Item> + Send,
    tools: impl Fn() -> Tools + Sync,
    work: impl Fn(&mut Tools, Item) -> Result<()> + Sync,
) -> Result<()> {
    let (items, has_failed) = (Mutex::new(items.fuse()), AtomicBool::new(false));
    let results = thread_pool(threads)?.broadcast(|_| {
        let mut tools = tools();
        let next = || (!has_failed.load(Relaxed)).then(|| lock(&items).next()).flatten();
        let result = std::iter::from_fn(next).try_for_each(|item| work(&mut tools, item));
        result.inspect_err(|_| has_failed.store(true, Relaxed))
    });
    results.into_iter().collect()
}

/// The first `count` finds with different keys, or all that there are. They are the same for any
/// number of threads.
pub fn first_finds<Item, Tools, Key: Eq + Hash + Send, Find: Send>(
    threads: usize,
    count: usize,
    items: impl Iterator<Item = Item> + Send,
    tools: impl Fn() -> Tools + Sync,
    examine: impl Fn(&mut Tools, Item) -> Result<Option<(Key, Find)>> + Sync,
    progress: &indicatif::ProgressBar,
) -> Result<Vec<Find>> {
    progress.set_length(count as u64);
    let finds = Mutex::new(HashMap::<Key, (usize, Find)>::new());
    let items = items.enumerate().take_while(|_| lock(&finds).len() < count);
    share_out(threads, items, tools, |tools, (place, item)| {
        if let Some((key, find)) = examine(tools, item)? {
            let mut finds = lock(&finds);
            if finds.get(&key).is_none_or(|&(earlier, _)| place < earlier) {
                finds.insert(key, (place, find));
            }
            progress.set_position(finds.len() as u64);
        }
        Ok(())
    })?;
    let mut finds: Vec<_> = lock(&finds).drain().map(|(_, find)| find).collect();
    finds.sort_by_key(|&(place, _)| place);
    Ok(finds.into_iter().take(count).map(|(_, find)| find).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_finds_do_not_depend_on_the_threads() {
        let examine =
            |(): &mut (), item: u32| Ok((!item.is_multiple_of(3)).then_some((item / 6, item)));
        for threads in [1, 7] {
            let progress = indicatif::ProgressBar::hidden();
            let finds = first_finds(threads, 4, 0.., || (), examine, &progress).unwrap();
            assert_eq!(finds, [1, 7, 13, 19]);
        }
    }

    #[test]
    fn an_error_ends_an_endless_job() {
        let work = |(): &mut (), item: u64| {
            anyhow::ensure!(item != 9, "item 9");
            Ok(())
        };
        assert_eq!(share_out(3, 0.., || (), work).unwrap_err().to_string(), "item 9");
    }
}
