//! The program in `gpu/`, against the engine that it copies. `make -C gpu check` runs these.

use std::{env, process::Command};

use tengen::net::{
    Weights,
    weights::{SEAT_ROWS, SHARED_ROWS, WINDOW_ROWS},
};

use crate::Desk;

const NET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/nets/tengen.net");

/// What the program prints, or its error.
fn gpu(desk: &Desk, arguments: &str) -> Result<String, String> {
    let mut command =
        Command::new(env::var_os("TENGEN_GPU").expect("TENGEN_GPU names the program"));
    command.current_dir(desk.path("")).args(arguments.split(' ')).args(["--net", NET]);
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn numbers(text: &str) -> Vec<f32> {
    text.split([' ', ',', '\n']).filter_map(|word| word.parse().ok()).collect()
}

#[test]
#[ignore = "needs gpu/ built"]
fn the_search_gives_the_engines_moves_and_scores() {
    let desk = Desk::new();
    desk.run("selfplay --games 10 --nodes 400 --threads 1 --out a.games");
    let counts = numbers(&gpu(&desk, "replay a.games --nodes 400").unwrap());

    assert!(counts[1] > 100.0 && counts[0] == counts[1], "{counts:?}");
}

#[test]
#[ignore = "needs gpu/ built"]
fn both_trainers_read_both_programs_games_and_find_the_same_loss() {
    let desk = Desk::new();
    gpu(&desk, "selfplay --turns 40 --nodes 40 --out a.games").unwrap();
    // Enough to hold out a game of each league.
    desk.run("selfplay --games 235 --nodes 40 --out b.games");
    let ours = gpu(&desk, "train a.games b.games --positions 0 --out a.net").unwrap();
    let engines = desk.run("train a.games b.games --passes 0 --out b.net");
    let losses = |text: &str, line| numbers(text.lines().nth(line).unwrap());
    let (ours, engines) = (losses(&ours, 0), losses(&engines, 1));
    assert!(ours.len() == 3 && ours[0] > 0.0, "{ours:?}");
    assert!(ours.iter().zip(&engines).all(|(a, b)| (a - b).abs() < 1e-3), "{ours:?} {engines:?}");
}

#[test]
#[ignore = "needs gpu/ built"]
fn both_trainers_take_the_same_step() {
    let desk = Desk::new();
    // As many positions as make one batch, and a step that stands clear of the files' rounding.
    let positions = |games| {
        desk.run(&format!("selfplay --games {games} --nodes 100 --league renju --out a.games"));
        numbers(&desk.run("train a.games --passes 2 --rate 0.1 --out b.net"))[0]
    };
    let count = (1..).map(positions).find(|&count| count > 130.0).unwrap();
    assert!(count <= 256.0);
    // The second of the engine's two steps had no length, and the first was half way down its cosine.
    let (turns, rate) =
        (numbers(&gpu(&desk, "replay a.games --nodes 1").unwrap())[1], count / 5120.0);
    gpu(
        &desk,
        &format!("train a.games --positions {turns} --batch {turns} --rate {rate} --out a.net"),
    )
    .unwrap();
    let start = Weights::embedded();
    for rows in [WINDOW_ROWS, SHARED_ROWS, SEAT_ROWS] {
        let [ours, engines] = ["a.net", "b.net"].map(|name| {
            let net = Weights::load(&desk.path(name)).unwrap();
            let [after, before] = [&net, &start].map(|net| net.rows[rows.clone()].as_flattened());
            after.iter().zip(before).map(|(a, b)| f64::from(a - b)).collect::<Vec<_>>()
        });
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let cosine = dot(&ours, &engines) / (dot(&ours, &ours) * dot(&engines, &engines)).sqrt();
        assert!(cosine > 0.98, "rows {rows:?}: {cosine}");
    }
}

#[test]
#[ignore = "needs gpu/ built"]
fn damaged_games_are_refused_and_no_file_is_overwritten() {
    let desk = Desk::new();
    desk.run("selfplay --games 1 --nodes 10 --out a.games");
    let mut bytes = std::fs::read(desk.path("a.games")).unwrap();
    bytes[36] = 99;
    desk.write("b.games", bytes);
    desk.write("notes", "my notes");
    for (arguments, cause) in [
        ("replay b.games", "a game is damaged"),
        ("replay notes", "another kind"),
        ("train a.games --positions 0 --out notes", "already exists"),
    ] {
        assert!(gpu(&desk, arguments).unwrap_err().contains(cause), "{arguments}");
    }
    assert_eq!(desk.read("notes"), "my notes");
}
