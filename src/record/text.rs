//! Files as text.

use std::{borrow::Cow, fs::File, io::Read, path::Path};

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// A hundred thousand long games in one SGF file stay well under this.
pub const MAX_FILE_BYTES: usize = 256 << 20;
/// Enough text for the detector, which is slow.
const SAMPLE_BYTES: usize = 64 << 10;

pub fn check_length(length: usize) -> Result<()> {
    ensure!(length <= MAX_FILE_BYTES, "it is larger than the limit of {} MB", MAX_FILE_BYTES >> 20);
    Ok(())
}

pub fn read_bytes(input: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    check_length(bytes.len()).map(|()| bytes)
}

pub fn read_file(file: File) -> Result<Vec<u8>> {
    check_length(file.metadata()?.len().try_into()?)?;
    read_bytes(file)
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read_file(File::open(path)?)?, None).into_owned())
}

/// For text that declares none.
pub fn likely_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

pub fn decode<'a>(bytes: &'a [u8], encoding: Option<&'static Encoding>) -> Cow<'a, str> {
    encoding.unwrap_or_else(|| likely_encoding(bytes)).decode(bytes).0
}

/// The lines that are not blank, trimmed and numbered from 1.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let is_padding = |c: char| c.is_whitespace() || c == '\u{1a}' || c == '\u{feff}';
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..)
        .zip(lines.map(move |line| line.trim_matches(is_padding)))
        .filter(|(_, line)| !line.is_empty())
}

/// A row's cells, however a spreadsheet or a person has parted, quoted or padded them.
pub fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '\t', ' ', '"']).filter(|cell| !cell.is_empty())
}

pub fn numbers(line: &str) -> Option<Vec<i64>> {
    cells(line).take(4).map(|cell| cell.parse().ok()).collect()
}
