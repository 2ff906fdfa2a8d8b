use std::time::Duration;

use anyhow::Result;

use super::common::{BoardArgs, NetArgs, say};
use crate::{
    arena::time_control::parse_seconds,
    engine::{DEFAULT_TABLE_BYTES, Engine},
    game::Outcome,
    net::VALUE_UNIT,
    search::{Budget, Limits},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    board: BoardArgs,
    /// Seconds a move.
    #[arg(long, default_value = "0.3", value_parser = parse_seconds)]
    time: Duration,
    #[command(flatten)]
    net: NetArgs,
}

pub fn run(args: Args) -> Result<()> {
    let mut engine = Engine::new(args.net.load()?, DEFAULT_TABLE_BYTES);
    engine.set_threads(1)?;
    let mut game = engine.plausible_opening(
        args.board.rule,
        args.board.size,
        4,
        VALUE_UNIT / 4,
        &mut rand::rng(),
    );
    while game.outcome().is_none() {
        let limits = Limits { time: Some(Budget::exactly(args.time)), ..Limits::default() };
        let (mover, report) = (game.to_move(), engine.think(game.position(), &limits, &())?);
        game.play(report.best_move())?;
        let (number, chance) = (game.moves().len(), 100.0 * report.score().win_rate());
        say!("\n{}", game.position());
        say!(
            "{number}. {mover} plays {} (depth {}, {chance:.0}% to win)",
            report.best_move(),
            report.depth
        );
    }
    match game.outcome() {
        Some(Outcome::Win(winner)) => say!("{winner} wins"),
        _ => say!("a draw"),
    }
    Ok(())
}
