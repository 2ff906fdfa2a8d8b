//! `tengen report`: what it pools, and what it exports.

use serde_json::{Value, json};

use crate::Desk;

fn play(desk: &Desk, folder: &str, engines: &str) {
    desk.run(&format!("match {engines} --games 2 --tc 60 --settle 0 --out {folder}"));
}

fn column(report: &Value, field: &str) -> Value {
    report["engines"].as_array().unwrap().iter().map(|engine| engine[field].clone()).collect()
}

#[test]
fn two_runs_of_one_command_both_count_and_a_copy_does_not() {
    let desk = Desk::new();
    for folder in ["one", "two"] {
        play(&desk, folder, "--engine 'MOCK good' --engine MOCK");
    }
    let report = desk.json("report one two");
    assert_eq!((column(&report, "wins"), &report["repeats"]), (json!([4, 0]), &json!(2)));

    desk.copy_match(&desk.path("one"), "longer");
    desk.run("match --engine 'MOCK good' --engine MOCK --games 6 --tc 60 --out longer");
    assert_eq!(desk.json("report one longer one")["pairings"][0]["pairs"], json!([0, 0, 0, 0, 3]));
}

#[test]
fn engines_are_pooled_by_what_they_are_unless_the_user_named_them() {
    let desk = Desk::new();
    play(&desk, "a", "--engine 'MOCK good' --engine MOCK");
    play(&desk, "b", "--engine 'MOCK good' --engine 'MOCK suggest' --rule standard");
    play(&desk, "c", "--engine MOCK --with nodes=9 --engine 'MOCK good'");
    let report = desk.json("report a b c --pgn r.pgn");
    assert_eq!(column(&report, "name"), json!(["Mock", "Mock #2", "Mock #3", "Mock #4"]));
    assert_eq!(column(&report, "losses"), json!([0, 2, 2, 2]));
    assert!(desk.read("r.pgn").contains("[White \"Mock\"]\n[Black \"Mock #4\"]\n[Result \"1-0\"]"));

    play(&desk, "d", "--engine 'MOCK good shy' --with name=Mock --engine MOCK");
    assert_eq!(column(&desk.json("report a d"), "wins"), json!([4, 0]));
}

#[test]
fn engines_that_no_games_connect_are_rated_apart() {
    let desk = Desk::new();
    play(&desk, "a", "--engine 'MOCK good' --with name=A --engine MOCK --with name=B");
    play(&desk, "b", "--engine MOCK --with name=C --engine 'MOCK good' --with name=D");
    let report = desk.json("report a b");
    assert_eq!(column(&report, "anchor"), json!(["B", "B", "D", "D"]));
    assert_eq!(column(&report, "elo"), json!([190.8, 0.0, -190.8, 0.0]));
    assert!(desk.run("report a b").contains("No chain of games connects"));
}

#[test]
fn exports_keep_names_as_text_and_give_each_moves_time_and_score() {
    let desk = Desk::new();
    desk.write("book.txt", "h8");
    play(
        &desk,
        "m",
        "--engine 'MOCK good' --with 'name=</script>]\"' --engine MOCK --openings book.txt",
    );
    desk.run("report m --html r.html --sgf r.sgf --psq psq --pgn r.pgn");
    assert_eq!(desk.read("r.html").matches("</script>").count(), 2);
    let sgf = desk.read("r.sgf");
    assert!(sgf.contains("PB[</script>\\]\"]PW[Mock]RE[B+]C[Game 0: five];B[hh];W[aa]"), "{sgf}");
    assert!(sgf.contains("ms, score +M9];B[oo]"), "{sgf}");
    assert!(desk.read("psq/000001.psq").starts_with("Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n1,1,"));
    assert!(desk.read("r.pgn").contains("[Black \"</script>]'\"]\n[Result \"0-1\"]"));
}

#[test]
fn a_stored_match_of_each_version_opens() {
    let desk = Desk::new();
    let report = desk.json("report STORED/match-v1 STORED/match-v1 --sgf r.sgf");
    assert_eq!((column(&report, "wins"), desk.read("r.sgf").lines().count()), (json!([4, 0]), 4));
    let report = desk.json("report STORED/match-v2 STORED/match-v1");
    assert_eq!(report["games"], 8);
}
