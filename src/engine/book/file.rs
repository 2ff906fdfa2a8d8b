//! The `.book` file, laid out in docs/formats.md: a heading, then an entry for each search.

use anyhow::{Context, Result, ensure};
use smallvec::SmallVec;

use super::keys::scramble;
use crate::{
    game::{Color, Game, Point, Position, Rule, Size},
    search::Score,
};

pub const MAGIC: &[u8; 8] = b"TENGENBK";
const VERSION: u32 = 1;
/// With four moves.
pub(super) const USUAL_ENTRY_BYTES: usize = 31;

/// One search: a position's best moves, other than those of its earlier entries.
pub struct Entry {
    pub key: u64,
    /// In the stored orientation.
    pub moves: SmallVec<[(Point, Score); 4]>,
    /// No move that is still unlisted scored better.
    pub rest: Score,
}

pub fn heading(root: &Game) -> Vec<u8> {
    let start = root.start();
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    bytes.extend([
        root.rule().code(),
        root.size().width() as u8,
        root.size().height() as u8,
        start.to_move as u8,
    ]);
    let [black, white] =
        Color::BOTH.map(|color| start.points_with(color.into()).collect::<Vec<_>>());
    for points in [&black, &white, root.moves()] {
        bytes.extend((points.len() as u16).to_le_bytes());
        bytes.extend(points.iter().flat_map(|point| [point.x() as u8, point.y() as u8]));
    }
    bytes
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// The root. It leaves `bytes` at the first entry.
pub fn read_heading(bytes: &mut &[u8]) -> Result<Game> {
    ensure!(take(bytes) == Some(*MAGIC), "it is not a Tengen book");
    let version = take(bytes).map_or(0, u32::from_le_bytes);
    ensure!(version == VERSION, "its format is version {version}, and this Tengen reads {VERSION}");
    let mut read = || {
        let [rule, width, height, first] = take(bytes)?;
        let size = Size::new(width.into(), height.into()).ok()?;
        let mut start = Position::new(Rule::from_code(rule.into()).ok()?, size);
        start.to_move = Color::of_move(first.into());
        let mut points = || -> Option<Vec<Point>> {
            let count = u16::from_le_bytes(take(bytes)?);
            (0..count)
                .map(|_| take(bytes).and_then(|[x, y]| size.point(x.into(), y.into()).ok()))
                .collect()
        };
        for color in Color::BOTH {
            points()?.into_iter().try_for_each(|point| start.put(point, color.into())).ok()?;
        }
        let mut game = Game::from_position(start);
        points()?.into_iter().try_for_each(|point| game.play(point)).ok().map(|()| game)
    };
    read().context("its heading is damaged")
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    (bytes.chunks(8).fold(0, |sum, chunk| scramble(sum ^ word(chunk))) as u32).to_le_bytes()
}

impl Entry {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [
            &self.key.to_le_bytes()[..],
            &self.rest.to_bits().to_le_bytes(),
            &[self.moves.len() as u8],
        ]
        .concat();
        for (point, score) in &self.moves {
            bytes.extend(
                [[point.x() as u8, point.y() as u8], score.to_bits().to_le_bytes()].as_flattened(),
            );
        }
        bytes.extend(checksum(&bytes));
        bytes
    }

    /// Moves `bytes` on only if a whole and sound entry begins them.
    pub fn read(bytes: &mut &[u8], size: Size) -> Option<Self> {
        let (mut body, mut rest) = bytes.split_at_checked(11 + 4 * usize::from(*bytes.get(10)?))?;
        (take(&mut rest)? == checksum(body)).then_some(())?;
        let score = |bits| {
            Some(Score::from_bits(i16::from_le_bytes(bits)))
                .filter(|&score| score.max(-score) < Score::INFINITE)
        };
        let (key, unlisted) = (u64::from_le_bytes(take(&mut body)?), score(take(&mut body)?)?);
        let one = |&[x, y, low, high]: &[u8; 4]| {
            Some((size.point(x.into(), y.into()).ok()?, score([low, high])?))
        };
        let moves = body[1..].as_chunks().0.iter().map(one).collect::<Option<_>>()?;
        *bytes = rest;
        Some(Self { key, moves, rest: unlisted })
    }
}
