//! How often a net, and its search, choose a move that is known to be good.

use std::{collections::BTreeMap, sync::Mutex};

use anyhow::Result;
use indicatif::ProgressBar;

use crate::{
    arena::rating::Share,
    engine::PerRule,
    game::League,
    jobs::{self, lock},
    net::Nets,
    record::choices::Choice,
    search::{Limits, TranspositionTable},
};

/// What `tengen mine` found with the nineteenth net.
pub const OVERTURNED: &str = include_str!("../../benches/overturned.txt");

/// By league and source: the policy's share, and then the search's at each number of nodes.
pub type Agreement<'a> = BTreeMap<(League, &'a str), Vec<Share>>;

pub fn measure<'a>(
    nets: &Nets,
    choices: &'a [Choice],
    nodes: &[u64],
    threads: usize,
    progress: &ProgressBar,
) -> Result<Agreement<'a>> {
    let policy = Limits { depth: Some(0), ..Limits::default() };
    let tries: Vec<_> =
        [policy].into_iter().chain(nodes.iter().copied().map(Limits::nodes)).collect();
    let agreement = Mutex::new(Agreement::new());
    progress.set_length(choices.len() as u64);
    jobs::share_out(
        threads,
        choices.iter(),
        || PerRule::new(nets, 0),
        |engine_set, choice| {
            let game = choice.game()?;
            for (place, limits) in tries.iter().enumerate() {
                let engine = engine_set.fresh(choice.league.rule);
                engine.set_table_bytes(TranspositionTable::useful_bytes(
                    limits.nodes.or(Some(0)),
                    None,
                    1,
                ) as usize);
                let agrees = engine.think(game.position(), limits, &())?.best_move() == choice.best;
                let mut agreement = lock(&agreement);
                let shares = agreement.entry((choice.league, &choice.source));
                shares.or_insert_with(|| vec![Share::default(); tries.len()])[place].add(agrees);
            }
            progress.inc(1);
            Ok(())
        },
    )?;
    Ok(std::mem::take(&mut lock(&agreement)))
}
