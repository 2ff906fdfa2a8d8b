//! The records that a command is given: files, folders, standard input, links or moves.

use std::{
    fs::{self, File},
    io::stdin,
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use crate::{
    game::{
        Size,
        notation::{Rows, excerpt},
    },
    record::{Collection, Hints, Record, moves, text},
};

/// The files that are taken from a folder.
const EXTENSIONS: [&str; 8] = ["lib", "pos", "psq", "rec", "rif", "sav", "sgf", "txt"];

#[derive(clap::Args)]
pub struct ReadArgs {
    /// For a record that does not say, such as 15 or 20x15. [default: 15, or 20 for a .rec]
    #[arg(long)]
    pub size: Option<Size>,
    /// The edge that row 1 lies on. [default: the bottom, but the top for bare moves given to analyze or solve]
    #[arg(long)]
    pub rows: Option<Rows>,
    /// Of the text in a file that does not say, such as gbk, big5, shift_jis or windows-1251. [default: a guess]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
}

fn parse_encoding(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label(label.as_bytes()).context("that is no encoding's name")
}

/// One game of a file, or all of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Which {
    Number(usize),
    All,
}

impl FromStr for Which {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("all") {
            Ok(Self::All)
        } else {
            Ok(Self::Number(text.parse()?))
        }
    }
}

pub enum Input {
    /// `-` is standard input.
    File(PathBuf),
    Text(String),
}

impl Input {
    /// A folder stands for the records in it. Words that are all moves make one game.
    pub fn list(arguments: &[String]) -> Result<Vec<Self>> {
        // A missing file should be reported as one, not as bad moves.
        let is_path = |word: &String| {
            word == "-"
                || Path::new(word).exists()
                || (word.contains(['.', '/', '\\']) && !moves::is_pasted(word))
        };
        if !arguments.is_empty()
            && arguments.iter().all(|word| !is_path(word) && moves::is_bare(word))
        {
            return Ok(vec![Self::Text(arguments.join(" "))]);
        }
        let mut inputs = Vec::new();
        for word in arguments {
            match is_path(word) {
                true if Path::new(word).is_dir() => {
                    inputs.extend(records_in(word.as_ref())?.into_iter().map(Self::File))
                }
                true => inputs.push(Self::File(word.into())),
                false => inputs.push(Self::Text(word.clone())),
            }
        }
        Ok(inputs)
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Text(_) => None,
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::File(path) if path == Path::new("-") => "standard input".to_owned(),
            Self::File(path) => path.display().to_string(),
            Self::Text(text) => format!("{:?}", excerpt(text)),
        }
    }
}

fn records_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths: Vec<_> = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    paths.retain(|path| {
        path.is_file() && EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension(path)))
    });
    paths.sort();
    ensure!(
        !paths.is_empty(),
        "{} holds no file that ends in {}",
        folder.display(),
        EXTENSIONS.join(", ")
    );
    Ok(paths)
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

impl ReadArgs {
    pub fn hints(&self) -> Hints<'static> {
        Hints {
            size: self.size,
            rows: self.rows.unwrap_or_default(),
            encoding: self.encoding,
            extension: "",
        }
    }

    /// The games that are wanted. A number that the input lacks is an error.
    pub fn read(
        &self,
        input: &Input,
        which: Option<Which>,
        is_wanted: impl FnMut(usize, &Record) -> bool,
    ) -> Result<Collection> {
        let read = || {
            let bytes = match input {
                Input::File(path) if path == Path::new("-") => text::read_bytes(stdin())?,
                Input::File(path) => text::read_file(File::open(path)?)?,
                Input::Text(text) => text.clone().into_bytes(),
            };
            Collection::pick(
                &bytes,
                Hints { extension: input.path().map_or("", extension), ..self.hints() },
                is_wanted,
            )
        };
        let found = read().with_context(|| format!("cannot read {}", input.name()))?;
        if let Some(Which::Number(number)) = which {
            ensure!(
                (1..=found.count).contains(&number),
                "--game {number}: the file's games are numbered 1 to {}",
                found.count
            );
            let fault = found
                .warnings
                .iter()
                .find(|warning| warning.starts_with(&format!("game {number} ")));
            ensure!(
                found.numbers.contains(&number),
                "{}",
                fault.unwrap_or(&format!("game {number} cannot be read"))
            );
        }
        Ok(found)
    }
}

pub fn warn(warnings: impl IntoIterator<Item = impl AsRef<str>>) {
    warnings.into_iter().for_each(|warning| eprintln!("warning: {}", warning.as_ref()));
}
