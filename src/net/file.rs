//! The `.net` file, laid out in docs/formats.md.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, bail, ensure};

use super::{Shape, WIDTH, Weights};

const MAGIC: &[u8; 8] = b"TENGENNN";
const VERSION: u32 = 6;
const FIRST_WITH_DRAWS: u32 = 6;
const FIRST_WITH_FOCI: u32 = 5;
/// It records no shape.
const OLDEST_VERSION: u32 = 3;
/// More than the largest shape takes.
const MAX_BYTES: u64 = 20 << 20;

/// The patterns' own rows are the bulk of the file and the least of the net, so they get one
/// byte a value where the others get two.
fn is_coarse(shape: Shape, row: usize) -> bool {
    shape.pattern_rows().contains(&row)
}

fn take_number(bytes: &mut &[u8]) -> Result<u32> {
    Ok(u32::from_le_bytes(
        bytes.split_off(..4).context("it is damaged: it ends early")?.try_into()?,
    ))
}

impl Weights {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
            Self::from_bytes(&bytes)
        };
        read().with_context(|| format!("cannot load the net {}", path.display()))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut rest = bytes.strip_prefix(MAGIC).context("it is not a Tengen net")?;
        let version = take_number(&mut rest)?;
        let shape = match version {
            OLDEST_VERSION => Shape::SMALLEST,
            4..=VERSION => {
                let mut width = || take_number(&mut rest).map(|width| width as usize);
                Shape::new([width()?, width()?, width()?]).context("its shape is not supported")?
            }
            _ => bail!(
                "its format is version {version}, and this Tengen reads {OLDEST_VERSION} to {VERSION}"
            ),
        };
        let is_stored = |row: usize| {
            (version >= FIRST_WITH_FOCI || !shape.is_of_focus(row))
                && (version >= FIRST_WITH_DRAWS || !shape.is_of_draw(row))
        };
        let count = (0..shape.row_count()).filter(|&row| is_stored(row)).count();
        let rows = count * (4 + 2 * WIDTH) - shape.pattern_rows().len() * WIDTH;
        let length = bytes.len() - rest.len() + rows;
        ensure!(bytes.len() == length, "it is damaged: it should be {length} bytes long");
        let mut take = |count: usize| rest.split_off(..count).expect("the length was checked");
        let mut weights = Self::zeroed(shape);
        for (index, row) in weights.rows.iter_mut().enumerate().filter(|(row, _)| is_stored(*row)) {
            let step = f32::from_le_bytes(take(4).try_into()?);
            ensure!(
                (0.0..=1.0).contains(&step),
                "it is damaged: row {index} has a scale of {step}"
            );
            if is_coarse(shape, index) {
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
        let shape = self.shape();
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        bytes.extend(shape.widths().into_iter().flat_map(|width| (width as u32).to_le_bytes()));
        for (index, row) in self.rows.iter().enumerate() {
            let largest = row.iter().fold(0.0f32, |largest, value| largest.max(value.abs()));
            let step = largest / if is_coarse(shape, index) { 127.0 } else { 32767.0 };
            bytes.extend(step.to_le_bytes());
            for steps in row.map(|value| (value / step).round()) {
                if is_coarse(shape, index) {
                    bytes.push(steps as i8 as u8);
                } else {
                    bytes.extend((steps as i16).to_le_bytes());
                }
            }
        }
        bytes
    }
}
