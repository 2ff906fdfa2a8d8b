//! RenLib's binary files: the .lib, a tree, and the .pos, one line. Both are always 15x15.
//!
//! A library's nodes come depth first. Each is a point and its flags, and then any text.

use anyhow::{Context, Result, ensure};
use encoding_rs::{
    BIG5, EUC_KR, Encoding, GB18030, GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252,
};

use super::{Move, NodeId, Note, Record, text};
use crate::game::{Color, Point, Size};

/// The SGF properties that stand for a marked move, and for the position to open at.
pub const MARKED: &str = "HO";
pub const START: &str = "START";

const MAGIC: &[u8] = b"\xFFRenLib\xFF";
const HEADER_BYTES: usize = 20;
const SIZE: Size = Size::STANDARD;
const CENTRE: u8 = 0x78;
const POS_PASS: u8 = 0xF0;
/// Parts a comment's one-line title from its body.
const BODY: char = '\x08';

const HAS_SIBLING: u8 = 0x80;
const IS_LEAF: u8 = 0x40;
const OLD_COMMENT: u8 = 0x20;
const COMMENT: u8 = 0x08;
const ONLY_LABEL: u8 = 0x02;
const MORE_FLAGS: u8 = 0x01;
const PROPERTY_FLAGS: [(u8, &str); 2] = [(0x10, MARKED), (0x04, START)];
/// In the second of the further bytes of flags.
const LABEL: u8 = 0x01;

/// The oldest libraries have no header.
pub fn is_library(bytes: &[u8], is_named_so: bool) -> bool {
    bytes.starts_with(MAGIC) || (bytes.starts_with(&[CENTRE]) && is_named_so)
}

/// Its first byte counts the rest. Without its name, it must also be no text.
pub fn is_pos(bytes: &[u8], is_named_so: bool) -> bool {
    let Some((&count, moves)) = bytes.split_first() else { return false };
    let is_text = bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
        || bytes.starts_with(b"(;");
    usize::from(count) == moves.len()
        && moves.iter().all(|&byte| byte < 225 || byte == POS_PASS)
        && (is_named_so || !is_text)
}

pub fn read_pos(bytes: &[u8]) -> Result<Record> {
    let mut record = Record::new(SIZE);
    let point = |&byte: &u8| {
        (byte != POS_PASS).then(|| Point::new(usize::from(byte % 15), usize::from(byte / 15)))
    };
    record.add_line(record.root(), Color::Black, bytes[1..].iter().map(point))?;
    Ok(record)
}

pub fn write_pos(line: &[Option<Point>]) -> Result<Vec<u8>> {
    let count = u8::try_from(line.len()).ok().context("a .pos holds at most 255 moves")?;
    let byte =
        |point: &Option<Point>| point.map_or(POS_PASS, |point| (15 * point.y() + point.x()) as u8);
    Ok([count].into_iter().chain(line.iter().map(byte)).collect())
}

struct Entry<'a> {
    point: u8,
    flags: u8,
    comment: &'a [u8],
    label: &'a [u8],
}

/// A stray last byte, or text that the file's end cuts short, is no fault to RenLib.
fn entries(mut bytes: &[u8]) -> impl Iterator<Item = Entry<'_>> {
    std::iter::from_fn(move || {
        let &[point, flags] = bytes.split_off(..2)? else { return None };
        let more = if flags & MORE_FLAGS != 0 { bytes.split_off(..2)?[1] } else { 0 };
        let mut text = |is_there: bool, is_last: fn(&u8) -> bool, kept: usize| {
            let end = if is_there {
                bytes.iter().position(is_last).unwrap_or(bytes.len())
            } else {
                return &[][..];
            };
            let text = &bytes[..bytes.len().min(end + kept)];
            bytes = bytes.get((end + 1).next_multiple_of(2)..).unwrap_or_default();
            text
        };
        let comment = match flags & OLD_COMMENT {
            0 => text(flags & COMMENT != 0, |&byte| byte == 0, 0),
            _ => text(true, |&byte| byte >= 0x80, 1),
        };
        Some(Entry { point, flags, comment, label: text(more & LABEL != 0, |&byte| byte == 0, 0) })
    })
}

pub fn read_library(bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<Record> {
    let body = if bytes.starts_with(MAGIC) {
        bytes.get(HEADER_BYTES..).context("it is cut short")?
    } else {
        bytes
    };
    // The file does not say, so its text is judged all together.
    let encoding = encoding.unwrap_or_else(|| {
        let texts = entries(body)
            .filter(|entry| entry.flags & OLD_COMMENT == 0)
            .flat_map(|entry| [entry.comment, entry.label]);
        likely_code_page(texts)
    });
    let decode = |bytes| encoding.decode_without_bom_handling(bytes).0;
    let (mut record, mut forks) = (Record::new(SIZE), Vec::new());
    let mut parent = record.root();
    for (number, entry @ Entry { flags, .. }) in entries(body).enumerate() {
        let point = entry
            .point
            .checked_sub(1)
            .map(|byte| SIZE.point((byte % 16).into(), (byte / 16).into()));
        let point = point.transpose().with_context(|| format!("node {} is damaged", number + 1))?;
        let is_root = number == 0 && point.is_none();
        if let Some(point) = point.filter(|_| !entry.label.is_empty()) {
            record.note(
                parent,
                Note::Label(point, decode(entry.label).replace(char::is_control, " ")),
            );
            record.check_room()?;
        }
        let mut node = parent;
        if !is_root
            && (flags & (ONLY_LABEL | IS_LEAF) != ONLY_LABEL | IS_LEAF || !entry.comment.is_empty())
        {
            node =
                record.add_move(parent, Move::new(Color::of_move(record.depth(parent)), point))?;
        }
        if !entry.comment.is_empty() {
            let text = if flags & OLD_COMMENT == 0 {
                decode(entry.comment).into_owned()
            } else {
                old_comment(entry.comment)
            };
            let parts: Vec<_> = text.splitn(2, BODY).filter(|part| !part.is_empty()).collect();
            record.add_comment(
                node,
                &parts.join("\n").replace("\r\n", "\n").replace('\r', "\n").replace('\t', " "),
            );
        }
        for (_, name) in PROPERTY_FLAGS
            .iter()
            .filter(|(flag, _)| flags & flag != 0 && (is_root || node != parent))
        {
            record.add_property(node, name, "1");
        }
        if flags & HAS_SIBLING != 0 {
            forks.push(parent);
        }
        parent = if flags & IS_LEAF != 0 { forks.pop().unwrap_or(node) } else { node };
    }
    Ok(record)
}

fn likely_code_page<'a>(texts: impl Iterator<Item = &'a [u8]>) -> &'static Encoding {
    let foreign: Vec<&[u8]> = texts.filter(|text| !text.is_ascii()).take(2000).collect();
    // One damaged comment would rule the right code page out, so stretches of the file vote.
    let votes: Vec<_> =
        foreign.chunks(40).map(|texts| text::likely_encoding(&texts.join(&b'\n'))).collect();
    votes
        .iter()
        .copied()
        .max_by_key(|vote| votes.iter().filter(|&other| other == vote).count())
        .unwrap_or(UTF_8)
}

/// Seven bits a letter, with six of them borrowed for Swedish.
fn old_comment(bytes: &[u8]) -> String {
    let letter = |&byte: &u8| {
        let plain = char::from(byte & 0x7F);
        "}{|][\\"
            .chars()
            .zip("åäöÅÄÖ".chars())
            .find(|pair| pair.0 == plain)
            .map_or(plain, |pair| pair.1)
    };
    bytes.iter().map(letter).filter(|&letter| letter != '\0').collect()
}

/// One entry to write: a node, or a label on a point that is no move.
struct Item<'a> {
    node: Option<NodeId>,
    point: Option<Point>,
    label: &'a str,
}

/// The record must be alternating.
pub fn write_library(
    record: &Record,
    encoding: Option<&'static Encoding>,
    warn: &mut impl FnMut(&str),
) -> Result<Vec<u8>> {
    let encoding = encoding.unwrap_or_else(|| code_page_for(record));
    if encoding == UTF_8 {
        warn("the text fits no code page, so it is in UTF-8, which RenLib does not expect");
    }
    let root = Item { node: Some(record.root()), point: None, label: "" };
    let is_old_style = record.comment(record.root()).is_empty()
        && flags_of(record, record.root()) == 0
        && items_under(record, record.root()).iter().all(|item| item.point == Some(SIZE.centre()))
        && record.nodes().all(|node| !matches!(record.move_at(node), Some(Move::Pass(_))));
    let mut bytes = [MAGIC, &[3, if is_old_style { 0 } else { 4 }], &[0xFF; 10]].concat();
    let first = if is_old_style { items_under(record, record.root()) } else { vec![root] };
    let mut levels = vec![first.into_iter().peekable()];
    while let Some(level) = levels.last_mut() {
        let Some(Item { node, point, label }) = level.next() else {
            levels.pop();
            continue;
        };
        let below = node.map_or(Vec::new(), |node| items_under(record, node));
        let comment = node.map_or("", |node| record.comment(node));
        let flags = [
            (level.peek().is_some(), HAS_SIBLING),
            (below.is_empty(), IS_LEAF),
            (!comment.is_empty(), COMMENT),
            (node.is_none(), ONLY_LABEL),
            (!label.is_empty(), MORE_FLAGS),
        ];
        let flags = flags
            .iter()
            .filter(|flag| flag.0)
            .fold(node.map_or(0, |node| flags_of(record, node)), |all, flag| all | flag.1);
        bytes.extend([point.map_or(0, |point| (16 * point.y() + point.x() + 1) as u8), flags]);
        bytes.extend(&[0, LABEL][..2 * usize::from(!label.is_empty())]);
        for text in [titled(comment), label.to_owned()].iter().filter(|text| !text.is_empty()) {
            let (encoded, _, is_lossy) = encoding.encode(text);
            ensure!(
                !is_lossy,
                "{} cannot hold {:?}",
                encoding.name(),
                crate::game::notation::excerpt(text)
            );
            bytes.extend(encoded.iter().filter(|&&byte| byte != 0));
            bytes.resize((bytes.len() + 1).next_multiple_of(2), 0);
        }
        levels.push(below.into_iter().peekable());
    }
    Ok(bytes)
}

fn flags_of(record: &Record, node: NodeId) -> u8 {
    let has = |name| {
        record
            .notes(node)
            .iter()
            .any(|note| matches!(note, Note::Property(property) if property.0 == name))
    };
    PROPERTY_FLAGS.iter().filter(|(_, name)| has(*name)).map(|(flag, _)| flag).sum()
}

/// A label belongs to the entry for its point, one level down.
fn items_under(record: &Record, node: NodeId) -> Vec<Item<'_>> {
    let item = |child| Item {
        node: Some(child),
        point: record.move_at(child).and_then(Move::point),
        label: "",
    };
    let mut items: Vec<_> = record.children(node).map(item).collect();
    for note in record.notes(node) {
        let Note::Label(point, label) = note else { continue };
        match items.iter_mut().find(|item| item.point == Some(*point)) {
            Some(item) => item.label = label,
            None if label.is_empty() => {}
            None => items.push(Item { node: None, point: Some(*point), label }),
        }
    }
    items
}

/// The first line is the title, where reading it back gives the same comment.
fn titled(comment: &str) -> String {
    match comment.split_once('\n') {
        Some((title, body)) if !title.is_empty() && !body.is_empty() && !title.contains(BODY) => {
            format!("{title}{BODY}{body}")
        }
        None if !comment.contains(BODY) => comment.to_owned(),
        _ => format!("{BODY}{comment}"),
    }
    .replace('\n', "\r\n")
}

/// RenLib shows text in its machine's code page. This is the first that holds all of the record's,
/// and that reading the file back would arrive at.
fn code_page_for(record: &Record) -> &'static Encoding {
    let texts = || {
        let notes = record.walk().flat_map(|node| record.notes(node));
        let texts = notes.filter_map(|note| match note {
            Note::Comment(text) | Note::Label(_, text) => Some(text),
            _ => None,
        });
        texts.filter(|text| !text.is_ascii())
    };
    let suits = |encoding: &&'static Encoding| {
        let encoded: Option<Vec<_>> = texts()
            .map(|text| Some(encoding.encode(text)).filter(|it| !it.2).map(|it| it.0))
            .collect();
        encoded.is_some_and(|encoded| {
            let guess = likely_code_page(encoded.iter().map(|bytes| &**bytes));
            texts()
                .zip(&encoded)
                .all(|(text, bytes)| guess.decode_without_bom_handling(bytes).0 == **text)
        })
    };
    [WINDOWS_1252, WINDOWS_1251, GBK, SHIFT_JIS, BIG5, EUC_KR, GB18030]
        .into_iter()
        .find(suits)
        .unwrap_or(UTF_8)
}
