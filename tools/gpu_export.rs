//! Writes what the GPU program takes from the engine rather than derive again: each rule's tables,
//! in the layout of `RuleTables` in `gpu/shared.h`, and the books' openings.

use std::{env, fs, path::PathBuf};

use anyhow::{Context, Result};
use tengen::internals::{
    book,
    game::{Color, Point, Rule, Square, symmetry::image},
    net::{Shape, patterns::PATTERNS, weights::recipes},
    pattern::{Classes, Strip},
};

fn main() -> Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).context("usage: gpu-export FOLDER")?);
    let rules = [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro];
    fs::write(folder.join("books.txt"), books())?;
    Ok(fs::write(folder.join("tables.bin"), rules.map(tables).concat())?)
}

fn books() -> String {
    let mut text = String::new();
    for (size, moves) in book::all() {
        for symmetry in 0..8 {
            let word = |point: Point| format!(" {}", point.x() + 256 * point.y());
            text += &size.width().to_string();
            text.extend(moves.iter().map(|&point| word(image(point, symmetry, size))));
            text.push('\n');
        }
    }
    text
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
    for recipe in recipes(rule, Shape::SMALLEST).flatten() {
        let rows = recipe.rows.map(|row| row as u16);
        words.extend(&rows[..6]);
        words.extend([rows[6] - Shape::SMALLEST.shared_rows().start as u16, recipe.is_bare.into()]);
    }
    words.into_iter().flat_map(u16::to_le_bytes).collect()
}
