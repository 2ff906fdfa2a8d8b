//! The program in `gpu/`, against the answers in `gpu/answers/`. `make -C gpu check` runs these.

use std::{env, fs, process::Command};

use tengen::internals::net::{Shape, Weights};

use crate::Desk;

const NET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/v3.net");
const ANSWERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/gpu/answers");

/// What the program prints, or its error.
fn gpu(desk: &Desk, arguments: &str) -> Result<String, String> {
    let mut command =
        Command::new(env::var_os("TENGEN_GPU").expect("TENGEN_GPU names the program"));
    let words = arguments.split(' ').map(|word| word.replace("ANSWERS", ANSWERS));
    command.current_dir(desk.path("")).args(words);
    if !arguments.contains("--net") {
        command.args(["--net", NET]);
    }
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn numbers(text: &str) -> Vec<f32> {
    text.split([' ', ',', '\n']).filter_map(|word| word.parse().ok()).collect()
}

#[test]
#[ignore = "needs gpu/ built"]
fn the_search_gives_the_stored_moves_and_scores_with_a_net_of_either_version() {
    let desk = Desk::new();
    let (v3, version_and_shape) = (fs::read(NET).unwrap(), [4, 32, 32, 32].map(u32::to_le_bytes));
    desk.write("v4.net", [&v3[..8], version_and_shape.as_flattened(), &v3[12..]].concat());
    for net in ["", " --net v4.net"] {
        let counts =
            numbers(&gpu(&desk, &format!("replay ANSWERS/search.games --nodes 400{net}")).unwrap());
        assert!(counts[1] > 100.0 && counts[0] == counts[1], "{counts:?}");
    }
}

#[test]
#[ignore = "needs gpu/ built"]
fn the_trainer_finds_the_stored_loss_and_the_engine_reads_what_the_program_writes() {
    let desk = Desk::new();
    let output = gpu(&desk, "train ANSWERS/loss.games --positions 0 --out a.net").unwrap();
    let losses = numbers(output.lines().next().unwrap());
    let is_close = |(ours, stored): (&f32, f32)| (ours - stored).abs() < 1e-3;
    assert!(
        losses.len() == 3 && losses.iter().zip([0.5823, 1.4466, 0.4274]).all(is_close),
        "{losses:?}"
    );

    gpu(&desk, "selfplay --turns 40 --nodes 40 --out a.games").unwrap();
    assert_eq!(desk.warnings("train a.games --net a.net --out b.net"), "");
}

#[test]
#[ignore = "needs gpu/ built"]
fn the_trainer_takes_the_stored_step() {
    const STRIDE: usize = 16;
    let desk = Desk::new();
    // The stored step was of 163 samples, in the middle of its warm-up and of its cosine.
    let turns = numbers(&gpu(&desk, "replay ANSWERS/step.games --nodes 1").unwrap())[1];
    let settings = format!("--positions {turns} --batch {turns} --rate {}", 163.0 / 5120.0);
    gpu(&desk, &format!("train ANSWERS/step.games {settings} --out a.net")).unwrap();

    let [before, after] =
        [NET.into(), desk.path("a.net")].map(|path| Weights::load(&path).unwrap());
    let (shape, stored) = (Shape::SMALLEST, fs::read(format!("{ANSWERS}/step.bin")).unwrap());
    let rows = (shape.window_rows().start..shape.row_count())
        .filter(|&row| !shape.is_of_focus(row) && !shape.is_of_draw(row));
    let sampled = rows.step_by(STRIDE).zip(stored.chunks(32));
    for rows in [shape.window_rows(), shape.shared_rows(), shape.bucket_rows()] {
        let (mut both, mut ours, mut theirs) = (0.0, 0.0, 0.0);
        for (row, stored) in sampled.clone().filter(|(row, _)| rows.contains(row)) {
            for (lane, &stored) in stored.iter().enumerate() {
                let (step, stored) =
                    (after.rows[row][lane] - before.rows[row][lane], f32::from(stored as i8));
                (both, ours, theirs) =
                    (both + step * stored, ours + step * step, theirs + stored * stored);
            }
        }
        let cosine = both / (ours * theirs).sqrt();
        assert!(cosine > 0.98, "rows {rows:?}: {cosine}");
    }
}

#[test]
#[ignore = "needs gpu/ built"]
fn damaged_games_are_refused_and_no_file_is_overwritten() {
    let desk = Desk::new();
    desk.run("selfplay --games 1 --nodes 10 --out a.games");
    let mut bytes = fs::read(desk.path("a.games")).unwrap();
    bytes[36] = 99;
    desk.write("b.games", bytes);
    desk.write("notes", "my notes");
    desk.write("wide.net", include_bytes!("../stored/v4.net"));
    for (arguments, cause) in [
        ("replay b.games", "a game is damaged"),
        ("replay notes", "another kind"),
        ("replay a.games --net wide.net", "not a net of the SHAPE"),
        ("train a.games --positions 0 --out notes", "already exists"),
    ] {
        assert!(gpu(&desk, arguments).unwrap_err().contains(cause), "{arguments}");
    }
    assert_eq!(desk.read("notes"), "my notes");
}
