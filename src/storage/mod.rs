//! Files that outlive a run: written so that an interruption loses nothing, and read by version.

mod draft;
mod guard;

use std::{
    fs::{self, File, TryLockError},
    io::Write,
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, de::DeserializeOwned};

pub use draft::Draft;
pub use guard::{Guard, Output};

/// Replaces one of Tengen's own files all at once. A path that the user chose is an `Output`.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut draft = Draft::new(path)?;
    draft.write_all(bytes).with_context(|| format!("cannot write {}", path.display()))?;
    draft.commit()
}

/// Opens or creates a file, and its folder, for this process alone to add to.
pub fn open_exclusive(path: &Path) -> Result<File> {
    let open = || {
        fs::create_dir_all(folder_of(path))?;
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another run is writing to it"),
            // Some cluster file systems have no locks, and that is no reason to refuse the job.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
        }
    };
    open().with_context(|| format!("cannot open {}", path.display()))
}

/// Reads a JSON file whose `version` is from 1 to the one given. `None` if there is no such file.
pub fn read_versioned<T: DeserializeOwned>(path: &Path, latest: u32) -> Result<Option<T>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let read = || {
        let bytes = fs::read(path)?;
        let Versioned { version } = serde_json::from_slice(&bytes)?;
        ensure!(
            (1..=latest).contains(&version),
            "its format is version {version}, and this Tengen reads {latest}"
        );
        Ok(serde_json::from_slice(&bytes)?)
    };
    path.exists().then(read).transpose().with_context(|| format!("cannot read {}", path.display()))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
