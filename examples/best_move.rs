//! Prints a position's three best moves: `cargo run --release --example best_move h8 i9 h10`

use std::{env, error::Error, time::Duration};

use tengen::{Engine, Game, Limits, Rule, Size};

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::new(Rule::Renju, Size::STANDARD);
    for name in env::args().skip(1) {
        game.play(name.parse()?)?;
    }
    let limits = Limits::new().time(Duration::from_secs(1)).lines(3);
    for line in Engine::new()?.analyze(&game, &limits)?.lines {
        println!("{:?} {:?}", line.score, line.moves);
    }
    Ok(())
}
