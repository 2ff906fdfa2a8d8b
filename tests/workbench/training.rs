//! `tengen selfplay` and `train`.

use std::fs;

use tengen::internals::{
    game::{League, Rule, Square},
    net::{
        Nets, Weights,
        patterns::{PATTERNS, SHAPES},
        simd::POINT_ONE,
        weights::recipes,
    },
};

use crate::Desk;

/// The validation's, at the start and after each pass.
fn policy_losses(output: &str) -> Vec<f32> {
    output
        .lines()
        .filter_map(|line| line.split("policy ").nth(1)?.split(',').next()?.parse().ok())
        .collect()
}

/// The most that play's rounding moves a line with nothing on it, in units of its fixed point.
pub fn empty_lines_error(weights: &Weights, rule: Rule) -> f32 {
    let is_empty = |id: usize| PATTERNS.shapes()[id % SHAPES] == [Square::Empty; 9];
    let mut greatest = 0.0f32;
    for (_, views) in recipes(rule, weights.shape()).enumerate().filter(|&(id, _)| is_empty(id)) {
        for trunk in 0..weights.shape().trunks() {
            for value in views.iter().flat_map(|recipe| weights.view(recipe, trunk)) {
                let units = value * POINT_ONE as f32;
                greatest = greatest.max((units - units.round()).abs());
            }
        }
    }
    greatest
}

#[test]
fn training_leaves_the_empty_line_exact_under_every_rule_and_in_every_trunk() {
    let desk = Desk::new();
    desk.run("selfplay --games 40 --nodes 50 --league renju:11 --out a.games");
    let errors = |passes: u32| {
        let start = "--net STORED/v3.net --shape 64x32x32";
        desk.run(&format!("train a.games {start} --passes {passes} --out a.net"));
        let weights = Weights::load(&desk.path("a.net")).unwrap();
        League::ALL.map(|league| empty_lines_error(&weights, league.rule))
    };
    let [before, after] = [0, 1].map(errors);
    assert!(before.iter().all(|&error| error > 0.4), "{before:?}");
    assert!(after.iter().all(|&error| error < 0.1), "{after:?}");
}

#[test]
fn the_embedded_nets_empty_line_is_exact() {
    for League { rule, .. } in League::ALL {
        let error = empty_lines_error(&Nets::Embedded.weights_for(rule), rule);
        assert!(error < 0.1, "{error} in {rule}");
    }
}

#[test]
fn self_play_resumes_after_an_interruption_and_shards_add_up() {
    let desk = Desk::new();
    let command = "selfplay --games 10 --nodes 200 --threads 1 --bootstrap";
    desk.run(&format!("{command} --out whole.games"));
    let whole = fs::read(desk.path("whole.games")).unwrap();
    desk.write("cut.games", &whole[..whole.len() / 2]);
    desk.run(&format!("{command} --out cut.games"));
    assert_eq!(fs::read(desk.path("cut.games")).unwrap(), whole);

    for shard in 1..=3 {
        desk.run(&format!("{command} --shard {shard}/3 --out shards/{shard}.games"));
    }
    let count = |data| {
        desk.run(&format!("train {data} --passes 0 --out n.net")).lines().next().unwrap().to_owned()
    };
    assert_eq!(count("shards"), count("whole.games"));
    assert_eq!(count("shards whole.games"), count("whole.games"));
}

#[test]
fn training_from_nothing_lowers_the_validation_loss_and_yields_a_net_that_plays() {
    let desk = Desk::new();
    desk.run(
        "selfplay --games 200 --nodes 100 --league renju:11 --bootstrap --threads 1 --out a.games",
    );
    let output = desk.run("train a.games --bootstrap --passes 4 --rate 0.004 --out a.net");
    let policy_losses = policy_losses(&output);
    assert!(policy_losses[4] < policy_losses[0] - 0.2, "{output}");
    assert!(desk.run("bench --net a.net --depth 3").starts_with("signature "));
}

#[test]
fn stored_games_of_version_1_open() {
    let output = Desk::new().run("train STORED/v1.games --passes 1 --out n.net");
    // Six more have a VCF.
    assert!(output.starts_with("202 positions to train on"), "{output}");
}

#[test]
fn a_file_of_another_kind_is_refused_and_left_alone() {
    let desk = Desk::new();
    desk.write("notes.games", "my notes");
    desk.assert_fails(
        "selfplay --games 1 --out notes.games",
        "it is not a file of Tengen's self-play",
    );
    desk.assert_fails("train notes.games --out n.net", "it is not a file of Tengen's self-play");
    desk.assert_fails("bench --net notes.games", "it is not a Tengen net");
    assert_eq!(desk.read("notes.games"), "my notes");
}

#[test]
fn a_tail_of_zeros_costs_no_game_and_is_reported() {
    let (desk, command) = (Desk::new(), "selfplay --nodes 100 --threads 1");
    desk.run(&format!("{command} --games 6 --out whole.games"));
    desk.run(&format!("{command} --games 3 --out cut.games"));
    desk.write("cut.games", [fs::read(desk.path("cut.games")).unwrap(), vec![0; 4096]].concat());
    let warning = "cut.games has 3 whole games; 4096 bytes that hold none were dropped";
    assert!(desk.warnings("train cut.games --passes 0 --out n.net").contains(warning));
    assert!(desk.warnings(&format!("{command} --games 6 --out cut.games")).contains(warning));
    assert_eq!(
        fs::read(desk.path("cut.games")).unwrap(),
        fs::read(desk.path("whole.games")).unwrap()
    );
}

#[cfg(unix)]
#[test]
fn a_full_disk_stops_self_play_and_leaves_only_whole_games() {
    let desk = Desk::new();
    let script = r#"trap '' XFSZ; ulimit -f 4; exec "$0" selfplay --games 500 --nodes 20 --threads 3 --out a.games"#;
    let mut limited = std::process::Command::new("sh");
    let output = limited
        .current_dir(desk.path(""))
        .args(["-c", script, env!("CARGO_BIN_EXE_tengen")])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot store a game"), "{output:?}");
    assert_eq!(desk.warnings("train a.games --passes 0 --out n.net"), "");
}

#[test]
fn self_play_says_why_it_has_nothing_to_play() {
    let (desk, command) = (Desk::new(), "selfplay --games 2 --nodes 20 --out a.games");
    assert_eq!(desk.warnings(command), "");
    let note = desk.warnings(&format!("{command} --bootstrap"));
    assert!(note.contains("0 were played now") && note.contains("another --seed"), "{note}");
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let desk = Desk::new();
    for command in ["train missing.games", "openings --count 100000", "mine --count 100000"] {
        desk.assert_fails(&format!("{command} --out nowhere/out"), "cannot write nowhere/out");
        desk.assert_fails(&format!("{command} --out ."), "it is a folder");
    }
}

#[test]
fn a_wider_net_is_grown_trained_and_taught_to_a_narrow_one() {
    let desk = Desk::new();
    desk.run("selfplay --games 100 --nodes 50 --league renju:11 --out a.games");
    let losses = |options: &str| policy_losses(&desk.run(&format!("train a.games {options}")));
    let narrow = losses("--passes 2 --rate 0.002 --threads 3 --out narrow.net");
    assert_ne!(narrow[2], narrow[0]);
    assert_eq!(losses("--shape 64x64x32 --passes 0 --out wide.net")[0], narrow[0]);
    assert_eq!(Weights::load(&desk.path("wide.net")).unwrap().shape().widths(), [64, 64, 32]);
    let duel = desk.json("duel --net wide.net --games 2 --nodes 100 --league caro --out duel");
    assert_eq!(
        duel["leagues"]["all"]["pairs"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|&count| count == 1)
            .count(),
        1
    );

    let taught = |teacher| {
        losses(&format!("--bootstrap --teacher {teacher} --passes 4 --rate 0.01 --out pupil.net"))
    };
    let (by_a_master, by_a_novice) = (taught("wide.net"), taught("STORED/v4.net"));
    assert!(by_a_master[4] < by_a_novice[4] - 0.1, "{by_a_master:?} {by_a_novice:?}");
    desk.assert_fails("train a.games --shape 48x32x32 --out n.net", "multiples of 32");
}

#[cfg(feature = "tune")]
#[test]
fn tuning_moves_the_values_and_keeps_them() {
    let desk = Desk::new();
    let command = "tune --out values.json --steps 4 --games 10 --nodes 300";
    let output = desk.run(command);
    let state: serde_json::Value = serde_json::from_str(&desk.read("values.json")).unwrap();
    assert!(
        state["values"]
            .as_object()
            .unwrap()
            .values()
            .any(|value| value.as_f64().unwrap().fract() != 0.0)
    );
    assert_eq!(desk.run(command), output);

    desk.write("stored.json", include_str!("../stored/tune-v1.json"));
    assert!(desk.run("tune --out stored.json --steps 4").contains("aspiration = 44 "));
}
