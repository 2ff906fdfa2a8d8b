//! An engine's command line, and the files that make it the engine that it is.

use std::{
    fs,
    path::{self, Path, PathBuf},
    process::Command,
    time::SystemTime,
};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

/// An argument that names a file of one of these kinds is part of the engine. Any other file may be
/// one that it writes.
const PARTS: [&str; 6] = ["exe", "jar", "js", "net", "py", "sh"];

pub struct Program {
    file: PathBuf,
    pub arguments: Vec<String>,
    dir: Option<PathBuf>,
    /// The SHA-256 of the program and its parts, end to end.
    pub hash: String,
    stamps: Vec<(u64, SystemTime)>,
}

impl Program {
    pub fn find(line: &str, dir: Option<&Path>) -> Result<Self> {
        if let Some(dir) = dir {
            ensure!(dir.is_dir(), "its working folder {} does not exist", dir.display());
        }
        let (file, arguments) = split(line.trim(), dir)?;
        let (dir, hash, stamps) = (dir.map(Path::to_owned), String::new(), Vec::new());
        let program = Self { file, arguments, dir, hash, stamps };
        Ok(Self { stamps: program.stamps()?, hash: program.hash()?, ..program })
    }

    /// No shell runs it.
    pub(super) fn command(&self) -> Command {
        let needs_wine = cfg!(unix) && has_extension(&self.file, "exe");
        let mut command = Command::new(if needs_wine { Path::new("wine") } else { &self.file });
        command.args(needs_wine.then_some(&self.file)).args(&self.arguments);
        self.dir.iter().for_each(|dir| _ = command.current_dir(dir));
        command
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let home = self.dir.clone().unwrap_or_default();
        let named = self.arguments.iter().filter_map(|word| word.rsplit('=').next());
        let is_part = |file: &PathBuf| {
            let is_executable = file.is_file() && which::which(Path::new(".").join(file)).is_ok();
            is_executable || (file.is_file() && PARTS.iter().any(|kind| has_extension(file, kind)))
        };
        [self.file.clone()]
            .into_iter()
            .chain(named.map(move |word| home.join(word)).filter(is_part))
    }

    /// Fails if the files have gone, or are no longer those that were found.
    pub fn check(&self) -> Result<()> {
        let is_same = self.stamps()? == self.stamps || self.hash()? == self.hash;
        ensure!(is_same, "its files have changed since the match began");
        Ok(())
    }

    fn stamps(&self) -> Result<Vec<(u64, SystemTime)>> {
        let stamp = |file: PathBuf| {
            let facts = fs::metadata(&file).and_then(|facts| Ok((facts.len(), facts.modified()?)));
            facts.with_context(|| format!("cannot read {}", file.display()))
        };
        self.files().map(stamp).collect()
    }

    fn hash(&self) -> Result<String> {
        let mut hasher = Sha256::new();
        for file in self.files() {
            hasher.update(
                fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?,
            );
        }
        Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

fn has_extension(file: &Path, kind: &str) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(kind))
}

/// The program is found from our working folder, or else from the engine's, or on the PATH. Its
/// path may hold spaces without quotes.
fn split(line: &str, dir: Option<&Path>) -> Result<(PathBuf, Vec<String>)> {
    let words = |text: &str| match cfg!(windows) {
        true => shell_words::split(&text.replace('\\', "\\\\")),
        false => shell_words::split(text),
    };
    let locate = |name: &str| {
        let places = [Some(Path::new(".")), dir].into_iter().flatten();
        places.map(|place| place.join(name)).find(|file| file.is_file())
    };
    let mut ends = [line.len()].into_iter().chain(line.rmatch_indices(' ').map(|(end, _)| end));
    if let Some((file, end)) = ends.find_map(|end| Some((locate(&line[..end])?, end))) {
        return Ok((path::absolute(file)?, words(&line[end..])?));
    }
    let mut words = words(line)?;
    ensure!(!words.is_empty(), "the command is empty");
    let name = words.remove(0);
    let file = locate(&name).or_else(|| which::which(&name).ok());
    Ok((path::absolute(file.with_context(|| format!("there is no program {name}"))?)?, words))
}
