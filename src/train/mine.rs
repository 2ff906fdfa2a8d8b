//! Finding positions in which a deep search overturns a shallow one's move.
//!
//! They come from games that are played for the purpose and never stored, so no net trains on them.

use anyhow::Result;
use indicatif::ProgressBar;

use super::{
    selfplay::Games,
    starts::{Starts, TurningPoint},
};
use crate::{
    engine::{Engine, PerRule},
    game::{Game, League, symmetry::canonical},
    jobs,
    net::Nets,
    record::choices::Choice,
    search::{Limits, TranspositionTable},
};

/// The deep search's nodes for each of the shallow one's.
const DEPTH_RATIO: u64 = 100;
/// The win rate by which the deep move must beat every other, so that it is the only answer.
const MARGIN: f32 = 0.1;
/// Games for each position wanted, before there are taken to be no more.
const PATIENCE: u64 = 1000;

pub struct Mine {
    pub leagues: Vec<League>,
    pub count: usize,
    pub nodes: u64,
    pub seed: u64,
    pub threads: usize,
}

impl Mine {
    pub fn run(self, nets: &Nets, progress: &ProgressBar) -> Result<Vec<Choice>> {
        let Self { leagues, count, nodes, seed, threads } = self;
        // No job of self-play is likely to have this seed.
        let games =
            Games { leagues, starts: Starts::default(), nodes: nodes / DEPTH_RATIO, seed: !seed };
        let numbers = (0..).take_while(|&number| number < PATIENCE * (progress.position() + 1));
        let engine_set =
            || PerRule::new(nets, TranspositionTable::useful_bytes(Some(nodes), None, 1));
        let examine = |engine_set: &mut PerRule, number| {
            let league = games.league(number);
            let game = games.play(engine_set.fresh(league.rule), number)?;
            let Some(turn) = TurningPoint::of(&game) else { return Ok(None) };
            let choice = overturn(engine_set.fresh(league.rule), league, turn, nodes)?;
            Ok(choice.map(|choice| (canonical(&choice.moves, league.size), choice)))
        };
        jobs::first_finds(threads, count, numbers, engine_set, examine, progress)
    }
}

fn overturn(
    engine: &mut Engine,
    league: League,
    turn: TurningPoint,
    nodes: u64,
) -> Result<Option<Choice>> {
    let game = Game::from_moves(league.rule, league.size, &turn.moves)?;
    let deep = engine.think(game.position(), &Limits::nodes(nodes), &())?;
    let (best, bar) = (deep.best_move(), deep.score().win_rate() - MARGIN);
    if best == turn.played || bar <= 0.0 {
        return Ok(None);
    }
    let others = Limits { excluded: vec![best], ..Limits::nodes(nodes) };
    let is_alone = engine.think(game.position(), &others, &())?.score().win_rate() < bar;
    Ok(is_alone.then(|| Choice { league, moves: turn.moves, best, source: String::new() }))
}
