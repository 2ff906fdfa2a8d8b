//! The `.net` file, laid out in docs/formats.md.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, bail, ensure};

use super::{
    WIDTH, Weights,
    weights::{PATTERN_ROWS, ROWS},
};

const MAGIC: &[u8; 8] = b"TENGENNN";
const VERSION: u32 = 3;
const HEADER: usize = MAGIC.len() + 4;
const LENGTH: usize = HEADER + ROWS * (4 + WIDTH) + (ROWS - PATTERN_ROWS.end) * WIDTH;

/// The patterns' own rows are the bulk of the file and the least of the net, so they get one
/// byte a value where the others get two.
fn is_coarse(row: usize) -> bool {
    PATTERN_ROWS.contains(&row)
}

impl Weights {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(LENGTH as u64 + 1).read_to_end(&mut bytes)?;
            Self::from_bytes(&bytes)
        };
        read().with_context(|| format!("cannot load the net {}", path.display()))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Some((version, mut rest)) =
            bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk)
        else {
            bail!("it is not a Tengen net");
        };
        let version = u32::from_le_bytes(*version);
        ensure!(
            version == VERSION,
            "its format is version {version}, and this Tengen reads {VERSION}"
        );
        ensure!(bytes.len() == LENGTH, "it is damaged: it should be {LENGTH} bytes long");
        let mut take = |count: usize| rest.split_off(..count).expect("the length was checked");
        let mut weights = Self::zeroed();
        for (index, row) in weights.rows.iter_mut().enumerate() {
            let step = f32::from_le_bytes(take(4).try_into()?);
            ensure!(
                (0.0..=1.0).contains(&step),
                "it is damaged: row {index} has a scale of {step}"
            );
            if is_coarse(index) {
                let bytes = take(WIDTH);
                *row = std::array::from_fn(|lane| f32::from(bytes[lane] as i8) * step);
            } else {
                let (pairs, _) = take(2 * WIDTH).as_chunks();
                *row =
                    std::array::from_fn(|lane| f32::from(i16::from_le_bytes(pairs[lane])) * step);
            }
        }
        Ok(weights)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        for (index, row) in self.rows.iter().enumerate() {
            let largest = row.iter().fold(0.0f32, |largest, value| largest.max(value.abs()));
            let step = largest / if is_coarse(index) { 127.0 } else { 32767.0 };
            bytes.extend(step.to_le_bytes());
            for steps in row.map(|value| (value / step).round()) {
                if is_coarse(index) {
                    bytes.push(steps as i8 as u8);
                } else {
                    bytes.extend((steps as i16).to_le_bytes());
                }
            }
        }
        bytes
    }
}
