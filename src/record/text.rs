//! Files as text, whatever they were saved in.

use std::{borrow::Cow, fs::File, io::Read, path::Path};

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// A hundred thousand long games in one SGF file stay well under this.
const MAX_FILE_BYTES: usize = 256 << 20;
/// Enough text to tell encodings apart.
const SAMPLE_BYTES: usize = 64 << 10;

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    check_length(file.metadata()?.len())?;
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn check_length(bytes: u64) -> Result<()> {
    ensure!(
        bytes <= MAX_FILE_BYTES as u64,
        "it is larger than the limit of {} MB",
        MAX_FILE_BYTES >> 20
    );
    Ok(())
}

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_bytes(path)?;
    let [likely, _] = readings(&bytes)?;
    Ok(likely.into_owned())
}

/// The likeliest reading, and one that keeps every ASCII byte as it is.
///
/// The encoding has to be settled before parsing, because the second byte of a Chinese character
/// can be an SGF bracket. A label is believed only if the bytes are not UTF-8 and do fit it.
pub(super) fn readings(bytes: &[u8]) -> Result<[Cow<'_, str>; 2]> {
    check_length(bytes.len() as u64)?;
    let fits = |encoding: &&'static Encoding| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some()
    };
    let likely = match bytes {
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        _ => Some(UTF_8)
            .filter(fits)
            .or_else(|| sgf_label(bytes).filter(fits))
            .unwrap_or_else(|| guess(bytes)),
    };
    // A byte order mark overrules either.
    Ok([likely, WINDOWS_1252].map(|encoding| match encoding.decode(bytes).0 {
        text if text.contains('\r') => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        text => text,
    }))
}

fn sgf_label(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).take(SAMPLE_BYTES).position(|three| three == b"CA[")? + 3;
    Encoding::for_label(bytes[start..].split(|&byte| byte == b']').next()?)
        .filter(|encoding| encoding.is_ascii_compatible())
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(8);
    detector.feed(&bytes[start..bytes.len().min(start + SAMPLE_BYTES)], false);
    detector.guess(None, Utf8Detection::Deny)
}

/// The lines that are not blank, trimmed and numbered from 1.
pub(super) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let is_padding = |c: char| c.is_whitespace() || c == '\u{1a}' || c == '\u{feff}';
    (1..)
        .zip(text.lines().map(move |line| line.trim_matches(is_padding)))
        .filter(|(_, line)| !line.is_empty())
}
