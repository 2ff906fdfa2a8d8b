//! Writes what the GPU program takes from the engine rather than derive again: the search's
//! tunables as a header, and each rule's tables in the layout of `RuleTables` in `shared.h`.

use std::{env, fs, path::PathBuf};

use anyhow::{Context, Result};
use tengen::{
    game::{Color, Rule, Square},
    net::{
        patterns::PATTERNS,
        weights::{SHARED_ROWS, recipes},
    },
    pattern::{Classes, Strip},
    search::tunables,
};

fn main() -> Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).context("usage: gpu-export FOLDER")?);
    let constants: String = (tunables::ALL.iter())
        .map(|tunable| format!("constexpr int {} = {};\n", tunable.name, tunable.default))
        .collect();
    let header = format!("#pragma once\nnamespace tunables {{\n{constants}}}\n");
    fs::write(folder.join("tunables.h"), header)?;
    let rules = [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro];
    Ok(fs::write(folder.join("tables.bin"), rules.map(tables).concat())?)
}

fn tables(rule: Rule) -> Vec<u8> {
    let mut words = Vec::new();
    for key in 0..1 << 20 {
        let window = key & 0x3FF | key >> 10 << 12;
        let squares: [_; 11] = std::array::from_fn(|at| Square::from_bits(window >> (2 * at)));
        let strip = Strip::from_squares(&squares);
        let [black, white] = Color::BOTH.map(|color| Classes::of(rule).class(strip, color) as u16);
        words.extend([PATTERNS.code(strip).shape(), black | white << 4]);
    }
    for recipe in recipes(rule).flatten() {
        words.extend(&recipe.rows[..6]);
        words.extend([recipe.rows[6] - SHARED_ROWS.start as u16, recipe.is_bare.into()]);
    }
    words.into_iter().flat_map(u16::to_le_bytes).collect()
}
