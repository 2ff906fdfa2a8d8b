//! The learning loop's folder, laid out in docs/formats.md.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::{generation::Generation, plot};
use crate::{net::Weights, storage};

const VERSION: u32 = 2;
const LEDGER: &str = "evolve.json";
pub const BEST_NET: &str = "best.net";
const LEARNER_NET: &str = "learner.net";
const PLOT: &str = "progress.svg";

#[derive(Serialize, Deserialize)]
struct Ledger {
    version: u32,
    /// Random, so that a loop begun afresh from a net does not replay that net's openings.
    seed: u32,
    generations: Vec<Generation>,
    /// The samples of the generation under way that `LEARNER_NET` has learned from.
    #[serde(default)]
    trained: u64,
}

pub struct Folder {
    folder: PathBuf,
    ledger: Ledger,
    _lock: fs::File,
}

impl Folder {
    /// Reopens a folder, or begins one with `founder` as generation 0.
    pub fn open(folder: &Path, founder: &Weights) -> Result<Self> {
        let lock = storage::open_exclusive(&folder.join("lock"))?;
        let ledger = match storage::read_versioned(&folder.join(LEDGER), VERSION)? {
            Some(ledger) => Ledger { version: VERSION, ..ledger },
            None => {
                begin(folder, &founder.to_bytes())?;
                Ledger {
                    version: VERSION,
                    seed: rand::random(),
                    generations: Vec::new(),
                    trained: 0,
                }
            }
        };
        let folder = Self { folder: folder.to_owned(), ledger, _lock: lock };
        folder.save()?;
        Ok(folder)
    }

    pub fn generations(&self) -> &[Generation] {
        &self.ledger.generations
    }

    pub fn seed(&self, generation: usize) -> u64 {
        u64::from(self.ledger.seed) << 16 | generation as u64
    }

    /// The last generation to be promoted.
    pub fn best(&self) -> usize {
        let champion = self.generations().iter().rfind(|generation| generation.promoted);
        champion.map_or(0, |generation| generation.number)
    }

    pub fn path(&self, generation: usize, extension: &str) -> PathBuf {
        numbered(&self.folder, generation, extension)
    }

    pub fn net(&self, generation: usize) -> Result<Weights> {
        Weights::load(&self.path(generation, "net"))
    }

    /// The net to go on training, and the samples that it has had. It is the latest, promoted or not.
    pub fn learner(&self) -> Result<(Weights, u64)> {
        let path = self.folder.join(LEARNER_NET);
        Ok(match self.ledger.trained {
            trained @ 1.. if path.exists() => (Weights::load(&path)?, trained),
            _ => (self.net(self.generations().len())?, 0),
        })
    }

    /// A kill between the two files only has some samples learned twice.
    pub fn keep_learner(&mut self, weights: &Weights, trained: u64) -> Result<()> {
        storage::write_whole(&self.folder.join(LEARNER_NET), &weights.to_bytes())?;
        self.ledger.trained = trained;
        self.save_ledger()
    }

    pub fn record(&mut self, generation: Generation) -> Result<()> {
        self.ledger.generations.push(generation);
        self.ledger.trained = 0;
        self.save()
    }

    fn save_ledger(&self) -> Result<()> {
        storage::write_whole(&self.folder.join(LEDGER), &serde_json::to_vec_pretty(&self.ledger)?)
    }

    /// The ledger is the truth; the other two follow from it, for the user's convenience.
    fn save(&self) -> Result<()> {
        self.save_ledger()?;
        let best = self.path(self.best(), "net");
        let bytes = fs::read(&best).with_context(|| format!("cannot read {}", best.display()))?;
        storage::write_whole(&self.folder.join(BEST_NET), &bytes)?;
        storage::write_whole(
            &self.folder.join(PLOT),
            plot::progress(self.generations())?.as_bytes(),
        )
    }
}

fn numbered(folder: &Path, generation: usize, extension: &str) -> PathBuf {
    folder.join(format!("{generation:03}.{extension}"))
}

/// Stores the founder, unless the folder has a file that the loop would take for its own.
fn begin(folder: &Path, founder: &[u8]) -> Result<()> {
    let first = numbered(folder, 0, "net");
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        // Some file systems ignore case.
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_numbered = name
            .split_once('.')
            .is_some_and(|(stem, _)| stem.len() >= 3 && stem.parse::<u32>().is_ok());
        // A loop that was killed as it began has left only this.
        let is_founder = path == first && fs::read(&path).is_ok_and(|bytes| bytes == founder);
        if (is_numbered || [BEST_NET, LEARNER_NET, PLOT].contains(&&*name)) && !is_founder {
            bail!(
                "{} has no {LEDGER}, so a loop there would overwrite {name}: use another --out",
                folder.display()
            );
        }
    }
    storage::write_whole(&first, founder)
}
