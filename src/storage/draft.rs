//! A file that takes its name only once it is whole.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    iter::successors,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use tempfile::TempPath;

use super::folder_of;

/// More links than any system follows.
const MAX_LINKS: usize = 64;

/// It is written beside its target. Dropped before `commit`, it leaves the target as it was.
pub struct Draft {
    path: PathBuf,
    writer: BufWriter<Sink>,
    /// Its own name for now, and the one to take. A stream has neither.
    names: Option<(TempPath, PathBuf)>,
}

enum Sink {
    File(File),
    /// Opened a second time, it would have its own place in a file, and overwrite what is printed.
    Stdout,
}

impl Draft {
    pub fn new(path: &Path) -> Result<Self> {
        let open = || {
            ensure!(!path.is_dir(), "it is a folder");
            if is_stdout(path) {
                return Ok((Sink::Stdout, None));
            }
            if is_stream(path) {
                return Ok((Sink::File(File::options().append(true).open(path)?), None));
            }
            let target = resolved(path);
            let beside =
                tempfile::Builder::new().make_in(folder_of(&target), |at| File::create_new(at));
            let (file, name) = beside.map_err(|error| io::Error::from(error.kind()))?.into_parts();
            if let Ok(old) = fs::metadata(&target) {
                ensure!(!old.permissions().readonly(), "it is read-only");
                file.set_permissions(old.permissions())?;
            }
            Ok((Sink::File(file), Some((name, target))))
        };
        let (sink, names) = open().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path: path.to_owned(), writer: BufWriter::new(sink), names })
    }

    pub fn commit(mut self) -> Result<()> {
        let mut commit = || {
            self.writer.flush()?;
            let Some((name, target)) = self.names.take() else { return Ok(()) };
            // Otherwise a power cut could leave neither the old contents nor the new.
            if let (Sink::File(file), true) = (self.writer.get_ref(), target.exists()) {
                file.sync_all()?;
            }
            name.persist(target).map_err(io::Error::from)
        };
        commit().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let name = self.path.display();
        let named = |error: io::Error| io::Error::new(error.kind(), format!("{name}: {error}"));
        self.writer.write(bytes).map_err(named)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.write(bytes),
            Self::Stdout => io::stdout().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

fn is_stdout(path: &Path) -> bool {
    let is_ours = |file| Handle::stdout().is_ok_and(|stdout| stdout == file);
    // Only a plain file is opened to compare, since opening a pipe would wait for its other end.
    path == Path::new("-") || (path.is_file() && Handle::from_path(path).is_ok_and(is_ours))
}

/// Whether the path is written through, rather than replaced: a pipe, a device or a descriptor.
pub(super) fn is_stream(path: &Path) -> bool {
    let is_descriptor = |link: PathBuf| link.starts_with("/proc") || link.starts_with("/dev/fd");
    path == Path::new("-")
        || (path.exists() && !path.is_dir() && (!path.is_file() || links(path).any(is_descriptor)))
}

/// The path, and each that it links to.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    successors(Some(path.to_owned()), follow).take(MAX_LINKS)
}

/// The one spelling of a path, even of a file or folders that are still to be made.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let path = links(path).last().unwrap_or_default();
    let made = path.ancestors().find_map(|ancestor| {
        let base = if ancestor.as_os_str().is_empty() { Path::new(".") } else { ancestor };
        Some((base.canonicalize().ok()?, path.strip_prefix(ancestor).ok()?))
    });
    let Some((mut whole, rest)) = made else { return path };
    for part in rest {
        if part == ".." {
            whole.pop();
        } else {
            whole.push(part);
        }
    }
    whole
}
