//! Reading lines from a program that cannot be trusted to end them.

use std::io::{BufRead, Read};

/// Far longer than any line of the protocol, a Windows folder's name included.
pub const MAX_LINE: usize = 16 << 10;

pub struct InputLine {
    /// Trimmed, with any bytes that are not UTF-8 replaced.
    pub text: String,
    /// Whether `text` is only the first `MAX_LINE` bytes.
    pub is_cut: bool,
}

/// The next line that is not empty, in bounded memory. As in Piskvork, CR or LF ends it. A read
/// error counts as the end of the input.
pub fn read_line(input: &mut impl BufRead) -> Option<InputLine> {
    let (mut bytes, mut is_cut) = (Vec::new(), false);
    for byte in input.bytes() {
        match byte.ok()? {
            b'\r' | b'\n' if bytes.is_empty() => {}
            b'\r' | b'\n' => break,
            _ if bytes.len() == MAX_LINE => is_cut = true,
            byte => bytes.push(byte),
        }
    }
    let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
    (!bytes.is_empty()).then_some(InputLine { text, is_cut })
}

/// A line's first word, and the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}
