//! A game in the terminal, with you as black: `cargo run --release --example play`

use std::{error::Error, io::stdin, time::Duration};

use tengen::{Engine, Game, Limits, Rule, Size};

fn main() -> Result<(), Box<dyn Error>> {
    let (mut game, mut engine) = (Game::new(Rule::Renju, Size::STANDARD), Engine::new()?);
    println!("{game}\nYour move, such as h8:");
    for line in stdin().lines() {
        if let Err(error) = take_turns(&mut game, &mut engine, &line?) {
            println!("{error}");
        }
        if let Some(outcome) = game.outcome() {
            println!("The result: {outcome}");
            break;
        }
    }
    Ok(())
}

fn take_turns(game: &mut Game, engine: &mut Engine, typed: &str) -> Result<(), Box<dyn Error>> {
    game.play(typed.parse()?)?;
    if game.outcome().is_none() {
        let limits = Limits::new().time(Duration::from_millis(500));
        game.play(engine.analyze(game, &limits)?.best_move())?;
    }
    println!("{game}");
    Ok(())
}
