//! One game's syntax. It is read as bytes, because each game can have an encoding of its own.

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{BIG5, Encoding, GB18030, GBK, SHIFT_JIS};

use crate::{game::notation::excerpt, record::tree::MAX_DEPTH};

pub enum Token<'a> {
    Open,
    Close,
    Node,
    /// One value of a property.
    Value(&'a str, &'a [u8]),
}

/// After an error, `at` is where it is.
#[derive(Clone)]
pub struct Tokens<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
    pub encoding: &'static Encoding,
    name: &'a str,
    depth: usize,
    is_done: bool,
}

/// Where the first game begins. Mail headers and the like may come before it.
pub fn find_start(bytes: &[u8]) -> Option<usize> {
    (0..bytes.len()).filter(|&at| bytes[at] == b'(').find(|&at| {
        let rest = bytes[at + 1..].trim_ascii_start();
        let name = rest.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
        rest.starts_with(b";") || (name > 0 && rest[name..].starts_with(b"["))
    })
}

/// Where a game begins for certain, and no mere variation: with a property that only a root has.
pub fn find_root(bytes: &[u8]) -> Option<usize> {
    (0..bytes.len()).find(|&at| is_root(&bytes[at..]))
}

fn is_root(bytes: &[u8]) -> bool {
    let node = bytes.strip_prefix(b"(").and_then(|rest| rest.trim_ascii_start().strip_prefix(b";"));
    node.is_some_and(|node| {
        [b"FF[", b"GM[", b"SZ[", b"CA["]
            .iter()
            .any(|name| node.trim_ascii_start().starts_with(*name))
    })
}

impl<'a> Tokens<'a> {
    pub fn new(bytes: &'a [u8], at: usize, encoding: &'static Encoding) -> Self {
        Self { bytes, at, encoding, name: "", depth: 0, is_done: false }
    }

    /// `None` after the game's last parenthesis.
    pub fn next(&mut self) -> Result<Option<Token<'a>>> {
        while !self.is_done {
            let rest = self.bytes[self.at..].trim_ascii_start();
            self.at = self.bytes.len() - rest.len();
            let token = match *rest.first().context("it is cut short")? {
                b'(' => {
                    ensure!(self.depth == 0 || !is_root(rest), "it is cut short");
                    ensure!(
                        self.depth < MAX_DEPTH,
                        "variations nest deeper than the limit of {MAX_DEPTH}"
                    );
                    self.depth += 1;
                    Token::Open
                }
                b')' => {
                    self.depth -= 1;
                    self.is_done = self.depth == 0;
                    Token::Close
                }
                b';' => {
                    self.name = "";
                    Token::Node
                }
                b'[' => {
                    return self
                        .value(&rest[1..])
                        .map(|value| Some(Token::Value(self.name, value)));
                }
                // RenLib's `5A` begins with a digit.
                letter if letter.is_ascii_alphanumeric() => {
                    let (name, after) = rest.split_at(
                        rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count(),
                    );
                    self.name = excerpt(str::from_utf8(name)?);
                    self.at += name.len();
                    ensure!(!is_root(after), "it is cut short");
                    ensure!(
                        after.trim_ascii_start().starts_with(b"["),
                        "{:?} has no value in brackets",
                        self.name
                    );
                    continue;
                }
                other => bail!("unexpected {:?}", char::from(other)),
            };
            self.at += 1;
            return Ok(Some(token));
        }
        Ok(None)
    }

    fn value(&mut self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        ensure!(!self.name.is_empty(), "a value has no property before it");
        let (mut end, mut unescaped_from) = (0, 0);
        while bytes.get(end).is_some_and(|&byte| byte != b']') {
            if bytes[end] == b'\\' {
                (end, unescaped_from) = (end + 1, end);
            }
            end += if bytes.get(end).is_some_and(|&byte| self.leads_pair(byte)) { 2 } else { 1 };
        }
        ensure!(end < bytes.len(), "{}[ is never closed", self.name);
        // A comment that quotes a game has its brackets escaped.
        if let Some(next_game) = find_root(&bytes[unescaped_from..end]) {
            self.at += 1 + unescaped_from + next_game;
            bail!("it is cut short");
        }
        self.at += end + 2;
        Ok(&bytes[..end])
    }

    /// In these encodings, a character's second byte can be a bracket or a backslash.
    fn leads_pair(&self, byte: u8) -> bool {
        byte > 0x80
            && ([GBK, GB18030, BIG5].contains(&self.encoding)
                || (self.encoding == SHIFT_JIS && !(0xA0..0xE0).contains(&byte)))
    }
}
