//! Opening rules in matches and reviews, and `tengen fifths`, `balance`, `names` and `explore`.

use std::{
    fs,
    io::Write,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use crate::{Desk, wait_until};

const QUICK: &str = "--nodes 300 --threads 1";

#[test]
fn the_arena_referees_every_rule() {
    let desk = Desk::new();
    for rule in
        ["rif", "yamaguchi", "soosyrv-8", "taraguchi-10", "swap-first", "swap2", "pro", "long-pro"]
    {
        let engines =
            "--engine PBRAIN --engine PBRAIN --with opening=random --nodes 500 --settle 0";
        let report = desk.json(&format!("match {engines} --opening-rule {rule} --games 2 --draw-after 12 --out {rule} --sgf {rule}.sgf"));
        assert_eq!(
            json!([
                report["games"],
                report["engines"][0]["forfeits"],
                report["engines"][1]["forfeits"]
            ]),
            json!([2, {}, {}]),
            "{rule}"
        );
    }
    assert!(desk.read("rif.sgf").contains("5A[") && desk.read("rif.sgf").contains("OPENING[rif]"));
    desk.assert_fails(
        "match --engine 'MOCK strict' --engine MOCK --opening-rule pro --out m",
        "does not know the commands of pro",
    );
    let report = desk
        .json("match --engine 'MOCK say=0,0' --engine MOCK --opening-rule pro --games 1 --out m2");
    assert_eq!(report["engines"][0]["forfeits"], json!({ "illegal": 1 }));
}

#[test]
fn an_opening_is_named_and_its_name_is_a_position() {
    let desk = Desk::new();
    for input in ["kagetsu", "花月", "4D", "--opening d4", "h8g8g9 --rule renju"] {
        let answer = desk.json(&format!("analyze {input} {QUICK}"));
        assert_eq!(
            json!([answer["opening"]["number"], answer["rule"], answer["to_move"]]),
            json!(["D4", "renju", "white"]),
            "{input}"
        );
    }
    assert!(desk.run(&format!("analyze Hogetsu {QUICK}")).contains("I7 Hogetsu 浦月"));
    assert!(desk.warnings(&format!("analyze D4 {QUICK}")).contains("--opening D4"));
    assert_eq!(
        desk.json("names --sgf all.sgf")["openings"][12]["moves"],
        json!([[7, 7], [7, 6], [9, 9]])
    );
    assert_eq!(desk.json("list all.sgf")["leaves"], 26);
}

#[test]
fn fifth_moves_are_distinct_by_the_shape_of_the_stones() {
    let desk = Desk::new();
    let answer = desk.json("fifths Kansei g9 --nodes 30000 --threads 1 --sgf fifths.sgf");
    let lines = answer["lines"].as_array().unwrap();
    for line in lines {
        // Row 9 is the mirror.
        let [x, y] = [0, 1].map(|axis| line["move"][axis].as_u64().unwrap());
        assert_eq!(line["twins"], if y == 6 { json!([]) } else { json!([[x, 12 - y]]) });
        assert!(lines.iter().all(|other| other["move"] != line["twins"][0]));
    }
    assert_eq!(
        answer["playable"],
        lines.iter().filter(|line| line["win_rate"].as_f64() >= Some(0.35)).count()
    );
    assert_eq!(desk.json("list fifths.sgf")["labels"], 12);
    desk.assert_fails("fifths Kansei", "follow four stones");
}

#[test]
fn balance_mostly_comes_near_its_score() {
    let desk = Desk::new();
    for (flags, count, target) in [("", 1, 0.5), ("--moves 2 --score -200", 2, 0.269)] {
        let win_rate = |seed| {
            let answer = desk.json(&format!(
                "balance h8h9i10j7 --rule renju --nodes 400000 --threads 1 --seed {seed} {flags}"
            ));
            assert_eq!(answer["moves"].as_array().unwrap().len(), count);
            answer["win_rate"].as_f64().unwrap()
        };
        // So short a search misses about one time in five.
        let rates = [0, 1, 2, 3, 4].map(win_rate);
        assert!(rates.iter().filter(|&rate| (rate - target).abs() < 0.1).count() >= 3, "{rates:?}");
    }
}

#[test]
fn a_review_excuses_what_the_opening_rule_called_for() {
    let desk = Desk::new();
    desk.write("game.sgf", "(;SZ[15]RU[Soosyrv-8];B[hh];W[hg];B[ig];W[gg];B[aa];W[ih])");
    let fifth = |flags| {
        desk.json(&format!("analyze game.sgf --nodes 3000 --threads 1 {flags}"))["moves"][4].clone()
    };
    assert_eq!(json!([fifth("")["mistake"], fifth("")["by_rule"]]), json!([false, true]));
    assert_eq!(fifth("--opening-rule swap-first")["mistake"], true);
}

#[test]
fn a_tree_survives_a_kill_is_shared_out_and_is_played_from() {
    let desk = Desk::new();
    let mut first = desk
        .command(&format!("explore Zuisei --out a.book --shard 1/2 {QUICK}"))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_until(|| fs::metadata(desk.path("a.book")).is_ok_and(|file| file.len() > 5000));
    first.kill().unwrap();
    first.wait().unwrap();
    let positions = |arguments: &str| {
        desk.json(&format!("explore {arguments} {QUICK}"))["positions"].as_u64().unwrap()
    };
    let kept = positions("--out a.book --positions 0");
    desk.write("a.book", [&fs::read(desk.path("a.book")).unwrap()[..], b"torn"].concat());
    assert_eq!(positions(&format!("--out a.book --shard 1/2 --positions {}", kept + 9)), kept + 9);
    assert_eq!(positions("--out a.book --positions 0"), kept + 9);
    desk.assert_fails("explore Kagetsu --out a.book", "another position");

    // The same opening, turned.
    positions("h8g8j8 --rule renju --out b.book --shard 2/2 --positions 150");
    let merged =
        desk.json("explore --out all.book --merge a.book b.book --sgf all.sgf --lib all.lib");
    assert!(
        (kept + 59..kept + 159).contains(&merged["positions"].as_u64().unwrap()),
        "{kept} {merged}"
    );
    assert_eq!(desk.json("list all.lib")["labels"], desk.json("list all.sgf")["labels"]);

    let mut engine = Command::new(env!("CARGO_BIN_EXE_pbrain-tengen"));
    let engine = engine
        .arg("--book")
        .arg(desk.path("all.book"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let engine = engine.spawn().unwrap();
    engine
        .stdin
        .as_ref()
        .unwrap()
        .write_all(b"START 15\nINFO rule 4\nBOARD\n7,7,2\n6,7,1\n9,7,2\nDONE\n")
        .unwrap();
    let output = String::from_utf8(engine.wait_with_output().unwrap().stdout).unwrap();
    assert!(output.contains("MESSAGE from the book"), "{output}");
}

#[test]
fn a_tree_backs_a_proof_up_and_then_stops() {
    // One node is too few to see the win, so it is the tree that proves it.
    let answer = Desk::new().json(
        "explore h8a1i8c1j9e1j10o15 --size 15 --out a.book --nodes 1 --threads 1 --positions 3000",
    );
    assert!(
        answer["lines"][0]["score"].as_str().unwrap().starts_with("+M")
            && answer["positions"].as_u64() < Some(3000),
        "{answer}"
    );
}

#[test]
fn a_stored_book_of_version_1_opens() {
    let answer: Value = Desk::new().json("explore --out copy.book --merge STORED/v1.book");
    assert_eq!(json!([answer["positions"], answer["to_move"]]), json!([40, "white"]));
}
