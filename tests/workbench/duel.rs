//! `tengen duel`.

use std::fs;

use serde_json::json;

use crate::Desk;

#[test]
fn equal_nets_split_every_pair_and_the_report_says_which_colour_won() {
    let desk = Desk::new();
    let duel = desk.json("duel --games 4 --nodes 100 --out duel");
    assert_eq!(duel["leagues"]["all"]["pairs"], json!([0, 0, 10, 0, 0]));
    assert_eq!(duel["leagues"]["freestyle:20x20"]["pairs"], json!([0, 0, 2, 0, 0]));

    let folders = "duel/freestyle15 duel/freestyle20 duel/standard15 duel/renju15 duel/caro15";
    let decisive = duel["leagues"]["all"]["wins"].as_u64().unwrap();
    assert!(decisive > 0);
    assert_eq!(
        desk.json(&format!("report {folders}"))["one_colour"],
        json!({ "pairs": decisive, "of": 10 })
    );
    let line = format!("One colour won both games in {decisive} of 10 pairs");
    assert!(desk.run(&format!("report {folders}")).contains(&line));
}

#[test]
fn a_duel_resumes_with_its_own_net_wherever_that_is_and_with_no_other() {
    let (desk, command) =
        (Desk::new(), "duel --games 6 --nodes 100 --league renju --concurrency 1 --out duel");
    let whole = desk.run(&format!("{command} --net STORED/v4.net"));
    let games = desk.read("duel/renju15/games.jsonl");
    desk.write("duel/renju15/games.jsonl", &games[..games.len() / 2]);
    fs::write(desk.path("copy.net"), include_bytes!("../stored/v4.net")).unwrap();
    assert_eq!(desk.run(&format!("{command} --net copy.net")), whole);
    desk.assert_fails(command, "it differs in: engines");
    desk.assert_fails(&format!("{command} --net copy.net --league renju"), "named twice");
}

#[test]
fn the_test_stops_a_duel_over_all_leagues() {
    let desk = Desk::new();
    let duel = desk
        .json("duel --nodes 300 --base-net STORED/v4.net --base-nodes 1 --sprt 0,100 --out duel");
    assert_eq!(duel["sprt"]["accepted"], "H1");
    assert!(duel["leagues"]["all"]["wins"].as_u64().unwrap() < 100, "{duel}");
}

#[test]
fn a_duel_on_the_clock_has_no_forfeit() {
    let desk = Desk::new();
    desk.run("duel --tc 0.1 --games 2 --league freestyle --out duel");
    assert!(desk.run("report duel/freestyle15").contains("No forfeits"));
}

#[test]
fn tunables_are_set_for_one_side_or_refused() {
    let (desk, command) =
        (Desk::new(), "duel --games 8 --nodes 300 --tune moves_per_ply=60 --out duel");
    if cfg!(feature = "tune") {
        assert_ne!(desk.json(command)["leagues"]["all"]["pairs"], json!([0, 0, 20, 0, 0]));
    } else {
        desk.assert_fails(command, "--features tune");
    }
}
