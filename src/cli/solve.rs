use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;
use serde_json::json;

use super::{
    common::{NetArgs, say},
    records::Input,
    subject::{Subject, SubjectArgs},
};
use crate::{
    arena::time_control::parse_seconds,
    engine,
    game::Position,
    record::Format,
    solver::{Attack, Defences, Effort, Method, Solution, Solver},
    storage::Output,
    study::words::Words,
};

#[derive(clap::Args)]
pub struct Args {
    /// Look for a win by continuous fours.
    #[arg(long, conflicts_with = "vct")]
    vcf: bool,
    /// Look for a win by continuous threats, which is the default.
    #[arg(long)]
    vct: bool,
    /// Find the opponent's win instead, and list every move that stops it.
    #[arg(long, alias = "defenses")]
    defences: bool,
    /// Seconds, at most.
    #[arg(long, default_value = "10", value_parser = parse_seconds)]
    time: Duration,
    /// Print JSON.
    #[arg(long)]
    json: bool,
    /// Write the whole proof as an SGF tree.
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    #[command(flatten)]
    net: NetArgs,
    #[command(flatten)]
    subject: SubjectArgs,
}

pub fn run(args: Args) -> Result<()> {
    // A proof can be hundreds of plies deep, which is more than some systems give the main thread.
    engine::thread_pool(1)?.install(|| args.solve())
}

impl Args {
    fn solve(&self) -> Result<()> {
        let (start, effort) = (Instant::now(), Effort::new(Some(self.time), None));
        let inputs = self.subject.inputs()?;
        let (subject, _) = self.subject.only(&inputs)?;
        let sgf =
            self.net.guard().reading(inputs.iter().filter_map(Input::path)).optional(&self.sgf)?;
        let position = subject.open_position()?;
        let mut attacked = position.clone();
        if self.defences {
            attacked.to_move = !position.to_move;
        }
        let net = self.net.load()?.compile(position.rule);
        let mut solver = Solver::new(self.method(), &net, effort);
        let solution = solver.solve(&attacked);
        let proof = solution.proof();
        let defences = proof.filter(|_| self.defences).map(|_| solver.defences(position));

        let saved = sgf.map_or(Ok(()), |sgf| self.save(&sgf, &attacked, proof));
        if self.json {
            let mut answer = subject.describe(json!({
                "result": match solution { Solution::Win(_) => "win", Solution::None => "none", Solution::Unknown => "unknown" },
                "line": proof.map_or(Vec::new(), |proof| proof.main_line(&attacked)),
                "attacker": attacked.to_move, "nodes": solver.moves_made(), "ms": start.elapsed().as_millis() as u64,
            }));
            if let Some(Defences { holds, delays, unknown }) = &defences {
                answer["defences"] =
                    json!({ "holds": holds, "delays": delays, "unknown": unknown });
            }
            say!("{answer}");
        } else {
            self.tell(&subject, &attacked, &solution)?;
            defences.iter().try_for_each(|defences| list(defences, subject.words))?;
        }
        saved
    }

    fn method(&self) -> Method {
        if self.vcf { Method::Vcf } else { Method::Vct }
    }

    fn save(&self, sgf: &Output, position: &Position, proof: Option<&Attack>) -> Result<()> {
        let Some(proof) = proof else {
            eprintln!("warning: there is no proof for --sgf to write");
            return Ok(());
        };
        let mut record = proof.to_record(position, self.subject.comment_rows())?;
        record.add_comment(
            record.root(),
            &format!("A win for {} by {}.", position.to_move, self.method()),
        );
        sgf.write(record.write(Format::Sgf)?.bytes)
    }

    fn tell(&self, subject: &Subject, attacked: &Position, solution: &Solution) -> Result<()> {
        let (attacker, method) = (attacked.to_move, self.method());
        let (wins, win) =
            if self.defences { ("threatens to win", "threat to win") } else { ("wins", "win") };
        say!("{}", subject.diagram());
        match solution {
            Solution::Win(proof) => say!(
                "{attacker} {wins} by {method}: {}",
                subject.words.line(&proof.main_line(attacked))
            ),
            Solution::None => say!("{attacker} has no {win} by {method}"),
            Solution::Unknown => {
                say!("unknown: no {win} by {method} was found or ruled out; try a longer --time")
            }
        }
        Ok(())
    }
}

fn list(Defences { holds, delays, unknown }: &Defences, words: Words) -> Result<()> {
    say!(
        "defences: {}",
        if holds.is_empty() { "none found".to_owned() } else { words.line(holds) }
    );
    for (points, meaning) in [
        (delays, "fours that leave the threat standing"),
        (unknown, "not shown to lose in the time"),
    ] {
        if !points.is_empty() {
            say!("{meaning}: {}", words.line(points));
        }
    }
    say!("every other move loses");
    Ok(())
}
