//! `tengen selfplay` and `train`.

use std::fs;

use crate::Desk;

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
    let policy_losses: Vec<f32> = output
        .lines()
        .filter_map(|line| line.split("policy ").nth(1)?.split(',').next()?.parse().ok())
        .collect();
    assert!(policy_losses[4] < policy_losses[0] - 0.2, "{output}");
    assert!(desk.run("bench --net a.net --depth 3").starts_with("signature "));
}

#[test]
fn stored_games_of_version_1_open() {
    let output = Desk::new().run("train STORED/v1.games --passes 1 --out n.net");
    assert!(output.starts_with("208 positions to train on"), "{output}");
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
fn the_loop_promotes_only_a_winner_and_resumes_where_it_stopped() {
    let desk = Desk::new();
    let command = "evolve --out loop --games 10 --nodes 100 --match-games 4 --passes 1 --bootstrap";
    let first = desk.run(command);
    let ledger = desk.read("loop/evolve.json");
    let second = desk.run(&format!("{command} --generations 2"));
    assert_eq!(first.lines().next(), second.lines().next());

    let ledger_now: serde_json::Value =
        serde_json::from_str(&desk.read("loop/evolve.json")).unwrap();
    let mut best = 0;
    for generation in ledger_now["generations"].as_array().unwrap() {
        let [losses, draws, wins] =
            [0, 1, 2].map(|result| generation["losses_draws_wins"][result].as_u64().unwrap());
        assert_eq!((losses + draws + wins, &generation["promoted"]), (20, &(wins > losses).into()));
        best = if wins > losses { generation["number"].as_u64().unwrap() } else { best };
    }
    let net = |name: &str| fs::read(desk.path(&format!("loop/{name}.net"))).unwrap();
    assert!(net("best") == net(&format!("{best:03}")));

    // As if it had been killed during the second generation's match.
    desk.write("loop/evolve.json", ledger);
    fs::remove_dir_all(desk.path("loop/002.gate/renju15")).unwrap();
    assert_eq!(desk.run(&format!("{command} --generations 2")), second);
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
}
