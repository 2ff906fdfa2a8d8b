//! Marks each position of a record in which the mover wins by fours, and prints it as SGF:
//! `cargo run --release --example annotate game.psq`

use std::{env, error::Error, fs, io::Write};

use tengen::{Collection, Engine, Format, Limits, Method, Solution};

fn main() -> Result<(), Box<dyn Error>> {
    let bytes = fs::read(env::args().nth(1).ok_or("name a record")?)?;
    let (mut collection, mut engine) = (Collection::read(&bytes)?, Engine::new()?);
    for record in &mut collection.games {
        for node in record.main_line().collect::<Vec<_>>() {
            let game = record.game_at(node)?;
            let solution = engine.solve(&game, Method::Vcf, &Limits::new().nodes(100_000));
            if let Ok(Solution::Win { line, .. }) = solution {
                let remark = format!("{} wins in {} plies.", game.to_move(), line.len());
                record.set_comment(node, format!("{}\n{remark}", record.comment(node)).trim());
            }
        }
        std::io::stdout().write_all(&record.write(Format::Sgf)?.bytes)?;
    }
    Ok(())
}
