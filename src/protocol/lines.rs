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

/// The next line, in bounded memory. A read error counts as the end of the input.
pub fn read_line(input: &mut impl BufRead) -> Option<InputLine> {
    let mut bytes = Vec::new();
    if input.take(MAX_LINE as u64).read_until(b'\n', &mut bytes).ok()? == 0 {
        return None;
    }
    let is_cut = bytes.len() == MAX_LINE && !bytes.ends_with(b"\n");
    if is_cut {
        input.skip_until(b'\n').ok()?;
    }
    let text = String::from_utf8_lossy(&bytes);
    Some(InputLine { text: text.trim_start_matches('\u{feff}').trim().to_owned(), is_cut })
}

/// A line's first word, and the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}
