//! The one way to a file that the user has named as an output.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};

use super::{
    Draft,
    draft::{is_stream, resolved},
};

/// Files that no export should take the place of: how they begin, or what they are called.
const STORE_HEADERS: [&[u8]; 3] = [b"TENGENSP", b"TENGENBK", b"SQLite format 3\0"];
const STORE_NAMES: [&str; 3] = ["match.json", "games.jsonl", "evolve.json"];

/// Knows what a command reads and writes, and refuses an output that would destroy any of it.
#[derive(Default)]
pub struct Guard {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

/// A path that is safe to write.
pub struct Output(PathBuf);

impl Guard {
    /// `-` is standard input.
    pub fn reading<P: AsRef<Path>>(mut self, inputs: impl IntoIterator<Item = P>) -> Self {
        let file = |path: P| match path.as_ref() {
            path if path == Path::new("-") => PathBuf::from("/dev/stdin"),
            path => path.to_owned(),
        };
        self.inputs.extend(inputs.into_iter().map(file));
        self
    }

    /// Fails now, rather than after the work, if the file could not be written.
    pub fn output(&mut self, path: &Path) -> Result<Output> {
        let output = self.allow(path)?;
        if !is_stream(path) {
            Draft::new(path)?;
            self.outputs.push(path.to_owned());
        }
        Ok(output)
    }

    pub fn optional(&mut self, path: &Option<PathBuf>) -> Result<Option<Output>> {
        path.as_deref().map(|path| self.output(path)).transpose()
    }

    /// For a file whose folder may be still to come, or one of a numbered many.
    pub fn allow(&self, path: &Path) -> Result<Output> {
        let shown = path.display();
        if path != Path::new("-") && (path.is_file() || !path.exists()) {
            let target = resolved(path);
            // Hard links have different spellings.
            let is_same = |other: &&PathBuf| match path.is_file() && other.is_file() {
                true => same_file::is_same_file(path, other).unwrap_or(false),
                false => resolved(other) == target,
            };
            if let Some(input) = self.inputs.iter().find(is_same) {
                bail!("writing {shown} would destroy the input {}", input.display());
            }
            ensure!(
                !self.outputs.iter().any(|other| is_same(&other)),
                "{shown} is named for two outputs"
            );
            ensure!(!is_store(&target), "writing {shown} would destroy stored games");
        }
        Ok(Output(path.to_owned()))
    }
}

fn is_store(path: &Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let mut start = Vec::new();
    let name = path.file_name().unwrap_or_default();
    STORE_NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
        || file.take(16).read_to_end(&mut start).is_ok()
            && STORE_HEADERS.iter().any(|header| start.starts_with(header))
}

impl Output {
    pub fn draft(&self) -> Result<Draft> {
        Draft::new(&self.0)
    }

    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        super::write_whole(&self.0, bytes.as_ref())
    }
}
