//! The program in `gpu/`, against the engine. `make -C gpu check` runs these.

use std::{env, fs, ops::Range, path::PathBuf, process::Command};

use tengen::internals::{
    backprop::Backprop,
    data,
    dataset::Dataset,
    game::{Game, League, Outcome, Rule},
    net::{Evaluator, Net, Weights},
    pattern::{Board, Threat},
    position_of,
};

use crate::{Desk, training::empty_lines_error};

const OLD_NET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/v3.net");
const ANSWERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/gpu/answers");

/// A desk with `a.games` from the engine's self-play, and `a.net` of the program's shape.
fn desk_with(selfplay: &str) -> (Desk, Weights) {
    let desk = Desk::new();
    fs::copy(
        env::var_os("TENGEN_GPU_NET").expect("TENGEN_GPU_NET names a net"),
        desk.path("a.net"),
    )
    .unwrap();
    desk.run(&format!("selfplay {selfplay} --net a.net --out a.games"));
    let weights = Weights::load(&desk.path("a.net")).unwrap();
    (desk, weights)
}

/// What the program prints, or its error.
fn gpu(desk: &Desk, arguments: &str) -> Result<String, String> {
    let mut command =
        Command::new(env::var_os("TENGEN_GPU").expect("TENGEN_GPU names the program"));
    let words = arguments.split(' ').map(|word| word.replace("ANSWERS", ANSWERS));
    command.current_dir(desk.path("")).args(words);
    if !arguments.contains("--net") {
        command.args(["--net", "a.net"]);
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
fn the_search_gives_the_stored_moves_and_scores_with_an_old_net_of_either_version() {
    let desk = Desk::new();
    let (v3, version_and_shape) =
        (fs::read(OLD_NET).unwrap(), [4, 32, 32, 32].map(u32::to_le_bytes));
    for net in [[&v3[..8], version_and_shape.as_flattened(), &v3[12..]].concat(), v3] {
        desk.write("a.net", net);
        let counts = numbers(&gpu(&desk, "replay ANSWERS/search.games --nodes 400").unwrap());
        assert!(counts[1] > 100.0 && counts[0] == counts[1], "{counts:?}");
    }
}

#[test]
#[ignore = "needs gpu/ built"]
fn the_net_gives_the_engines_integers() {
    let ((desk, weights), mut total) = (desk_with("--games 10 --nodes 100"), 0);
    data::read_all(&[desk.path("a.games")], |game| {
        let League { rule, size } = game.league;
        let (net, root) = (Net::new(&weights, rule), Game::from_moves(rule, size, &game.opening)?);
        let (mut evaluator, mut board) =
            (Evaluator::new(&net, position_of(&root)), Board::new(position_of(&root)));
        for turn in &game.turns {
            if !board.has(!board.to_move(), Threat::Five) {
                let hidden = evaluator.hidden(&board);
                let outputs = evaluator.evaluation(&hidden);
                total += outputs.value.abs() + outputs.fall.abs() + outputs.rise.abs();
            }
            evaluator.play(turn.played, board.to_move());
            board.play(turn.played);
        }
        Ok(())
    })
    .unwrap();
    let counts = numbers(&gpu(&desk, "replay a.games --nodes 1").unwrap());
    assert!(counts[1] > 100.0 && counts[2] == total as f32, "{counts:?} against {total}");
}

#[test]
#[ignore = "needs gpu/ built"]
fn the_trainer_finds_the_engines_losses_and_the_engine_reads_what_the_program_writes() {
    let (desk, _) = desk_with("--games 235 --nodes 40");
    let engine = desk.run("train a.games --net a.net --passes 0 --out b.net");
    let program = gpu(&desk, "train a.games --positions 0 --out c.net").unwrap();
    let [engine, program] = [engine, program].map(|text| numbers(&text));
    let is_close = |(ours, theirs): (&f32, &f32)| (ours - theirs).abs() < 3e-4;
    assert!(
        program[4..6] == engine[..2] && program.iter().zip(&engine[2..6]).all(is_close),
        "{program:?} against {engine:?}"
    );
    assert!(fs::read(desk.path("b.net")).unwrap() == fs::read(desk.path("c.net")).unwrap());

    gpu(&desk, "selfplay --turns 1 --nodes 10 --out b.games").unwrap();
    assert_eq!(desk.warnings("train b.games --net c.net --out d.net"), "");
}

/// A lesson for each turn of `a.games`, all of whose policy is on the search's move.
fn lessons(desk: &Desk, is_quick: bool, draw: fn(Outcome) -> bool) -> Vec<u8> {
    let mut bytes = b"TENGENLS\x02\0\0\0".to_vec();
    data::read_all(&[desk.path("a.games")], |game| {
        for turn in &game.turns {
            let mut words = [0; 64];
            words[0] = u16::from_le_bytes([turn.best.x() as u8, turn.best.y() as u8]);
            words[1] = u16::MAX;
            words[62] = u16::from(is_quick) + u16::from(draw(game.outcome)) * (u16::MAX - 1);
            bytes.extend(words.into_iter().flat_map(u16::to_le_bytes));
        }
        Ok(())
    })
    .unwrap();
    bytes
}

#[test]
#[ignore = "needs gpu/ built"]
fn a_lesson_sets_the_draw_and_its_share_of_the_value_and_a_quick_game_teaches_no_swing() {
    let (desk, _) = desk_with("--games 3 --nodes 40 --league caro");
    let losses = |more: &str| -> [f32; 4] {
        let text = gpu(&desk, &format!("train a.games --positions 1 --batch 50 {more}")).unwrap();
        fs::remove_file(desk.path("b.net")).unwrap();
        let line = text.lines().find(|line| line.starts_with("training")).unwrap();
        numbers(line).try_into().unwrap()
    };
    let own = losses("--out b.net");
    let changes = |lessons: Vec<u8>, trust: f32| {
        desk.write("lessons", lessons);
        let taught = losses(&format!("--lessons lessons --trust {trust} --out b.net"));
        (taught, [0, 1, 2, 3].map(|loss| (taught[loss] - own[loss]).abs() > 1e-3))
    };
    let true_draw = |outcome| outcome == Outcome::Draw;
    assert_eq!(changes(lessons(&desk, false, true_draw), 0.0).1, [false; 4]);
    let contrary = lessons(&desk, false, |outcome| outcome != Outcome::Draw);
    assert_eq!(changes(contrary, 1.0).1, [true, false, false, true]);
    let (quick, changed) = changes(lessons(&desk, true, true_draw), 0.0);
    assert_eq!((quick[2], changed), (0.0, [true, false, true, false]));
}

/// The engine's gradient over a file of one league's games, and the count of its samples.
fn gradient_of(weights: &Weights, games: PathBuf) -> (Weights, usize) {
    let dataset = Dataset::load(&[games]).unwrap();
    let (&league, samples) = dataset.training.first_key_value().unwrap();
    let samples: Vec<_> = (0..samples.len()).map(|index| samples.get(index)).collect();
    let mut gradient = Weights::zeroed(weights.shape());
    Backprop::new(weights.shape(), None).run(weights, league, &samples, Some(&mut gradient));
    (gradient, samples.len())
}

/// Between how some rows fell from one net to another, and what `expected` makes of their slopes.
fn cosine(nets: [&Weights; 3], rows: Range<usize>, expected: fn(f32) -> f32) -> f32 {
    let [before, after, slopes] = nets.map(|net| net.rows[rows.clone()].as_flattened());
    let (mut both, mut ours, mut theirs) = (0.0, 0.0, 0.0);
    for ((before, after), &slope) in before.iter().zip(after).zip(slopes) {
        let (step, expected) = (before - after, expected(slope));
        both += step * expected;
        (ours, theirs) = (ours + step * step, theirs + expected * expected);
    }
    both / (ours * theirs).sqrt()
}

#[test]
#[ignore = "needs gpu/ built"]
fn the_first_step_is_adams_along_the_engines_gradient() {
    let (desk, before) = desk_with("--games 5 --nodes 100 --league renju");
    let (gradient, count) = gradient_of(&before, desk.path("a.games"));
    gpu(&desk, &format!("train a.games --positions 1 --batch {count} --rate 0.03 --out b.net"))
        .unwrap();
    let (after, shape) = (Weights::load(&desk.path("b.net")).unwrap(), before.shape());
    let strips = shape.layers().flat_map(|layer| (0..layer.strips).map(move |at| layer.strip(at)));
    let in_block = strips.chain([shape.class_rows(), shape.output_rows()]);
    let shared = shape.shared_rows().start;
    let parts = in_block.map(|rows| shared + rows.start..shared + rows.end);
    for rows in parts.chain([shape.window_rows()]) {
        let adam = |slope: f32| slope / (slope.abs() + 0.01);
        let cosine = cosine([&before, &after, &gradient], rows.clone(), adam);
        assert!(cosine > 0.999, "rows {rows:?}: {cosine}");
    }
}

/// One sample's gradient has a single axis on each side, where Adam alone would go by its signs,
/// at a cosine of about 0.7.
#[test]
#[ignore = "needs gpu/ built"]
fn later_steps_follow_the_gradients_axes() {
    let (desk, start) = desk_with("--games 1 --nodes 100");
    let mut writer = data::Writer::open(&desk.path("b.games"), |_| Ok(())).unwrap();
    data::read_all(&[desk.path("a.games")], |mut game| {
        game.turns.truncate(1);
        writer.append(&game)
    })
    .unwrap();
    let (gradient, _) = gradient_of(&start, desk.path("b.games"));
    let [first, last] = [1, 5].map(|steps| {
        let settings = format!("--positions {steps} --batch 1 --rate 0.005 --out {steps}.net");
        gpu(&desk, &format!("train b.games {settings}")).unwrap();
        Weights::load(&desk.path(&format!("{steps}.net"))).unwrap()
    });
    let (shared, rows) = (start.shape().shared_rows().start, start.shape().first_layer().strip(0));
    let rows = shared + rows.start..shared + rows.end;
    let cosine = cosine([&first, &last, &gradient], rows, |slope| slope);
    assert!(cosine > 0.82, "{cosine}");
}

#[test]
#[ignore = "needs gpu/ built"]
fn training_leaves_the_empty_line_exact() {
    let (desk, before) = desk_with("--games 1 --nodes 10 --league renju");
    gpu(&desk, "train a.games --positions 3 --batch 1 --out b.net").unwrap();
    let nets = [before, Weights::load(&desk.path("b.net")).unwrap()];
    let [before, after] = nets.map(|weights| empty_lines_error(&weights, Rule::Renju));
    assert!(before > 0.4 && after < 0.1, "{before} and {after}");
}

#[test]
#[ignore = "needs gpu/ built"]
fn damaged_games_are_refused_and_no_file_is_overwritten() {
    let (desk, _) = desk_with("--games 1 --nodes 10");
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
