use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::common::say;
use crate::{storage::Guard, train::average::average};

#[derive(clap::Args)]
pub struct Args {
    /// Nets of one shape, trained from the same net or from one another.
    #[arg(required = true, num_args = 2..)]
    nets: Vec<PathBuf>,
    /// The net to write.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How much each net counts. [default: all alike]
    #[arg(long, value_name = "30,70", value_delimiter = ',', value_parser = parse_share)]
    shares: Option<Vec<f64>>,
}

fn parse_share(text: &str) -> Result<f64> {
    let share = text.trim().parse().ok().filter(|&share| share > 0.0 && share <= 1e9);
    share.context("expected a number above 0 and at most 1,000,000,000")
}

pub fn run(Args { nets, out, shares }: Args) -> Result<()> {
    let count = nets.len();
    let shares = shares.unwrap_or(vec![1.0; count]);
    ensure!(shares.len() == count, "{count} nets need {count} --shares, not {}", shares.len());
    let output = Guard::default().reading(&nets).output(&out)?;
    let nets: Vec<_> = nets.into_iter().zip(shares).collect();
    output.write(average(&nets)?.to_bytes())?;
    say!("the mean of {count} nets is in {}", out.display());
    Ok(())
}
