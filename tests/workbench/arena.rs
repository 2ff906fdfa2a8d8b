//! `tengen match`, `report` and `openings`.

use std::{fs, process::Stdio};

use serde_json::{Value, json};

use crate::{Desk, wait_until};

fn games(desk: &Desk, folder: &str) -> Vec<Value> {
    let text = desk.read(&format!("{folder}/games.jsonl"));
    let mut games: Vec<Value> =
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    games.sort_by_key(|game| game["game"].as_u64());
    games
}

fn desk_with_book(book: &str) -> Desk {
    let desk = Desk::new();
    desk.write("book.txt", book);
    desk
}

#[test]
fn each_opening_is_played_with_both_colours() {
    let desk = desk_with_book("\u{feff}# two notations\r\n\r\n H8, i9 \r\n0,0, -1,2,\r\n");
    let report = desk.json("match --engine 'MOCK good suggest' --engine 'MOCK no-restart' --games 6 --tc 60/10 --out m --openings book.txt --suspend --log");
    assert_eq!(report["pairings"][0]["pairs"], json!([0, 0, 0, 0, 3]));
    assert_eq!([&report["engines"][0]["name"], &report["engines"][1]["name"]], ["Mock", "Mock #2"]);
    // The third round reuses the first opening, mirrored.
    for (game, opening) in
        games(&desk, "m").iter().zip(["h8i9", "h8i9", "h8g10", "h8g10", "h8g9", "h8g9"])
    {
        assert!(game["moves"].as_str().unwrap().starts_with(opening), "{game}");
        assert_eq!(
            (&game["black"], &game["reason"], &game["scores"][2]),
            (&json!(game["game"].as_u64().unwrap() % 2), &json!("five"), &json!("+M9"))
        );
    }
    assert!(desk.read("m/table-1.log").contains(" Mock < INFO timeout_turn 10000\n"));
}

#[test]
fn a_misbehaving_engine_loses_with_the_reason_and_the_match_goes_on() {
    let mut cases = vec![
        ("crash", "60", "crash", "3"),
        ("panic", "60", "crash", "on purpose"),
        ("hang", "0/0.3", "time", "no answer in 0.400 s"),
        ("slow=200", "0.5/10", "time", "no answer"),
        ("flood=MESSAGE_/", "60", "nonsense", "MESSAGE_"),
        ("flood=DEBUG/", "60", "flood", "16 MB"),
        ("flood=x", "60", "flood", "16 MB"),
        ("say=ERROR", "0/0.3", "time", "after saying \"ERROR\""),
        ("say=hello", "60", "nonsense", "\"hello\""),
        ("say=SWAP", "60", "nonsense", "\"SWAP\""),
        ("say=7,7", "60", "illegal", "occupied"),
        ("say=15,0", "60", "illegal", "off the 15x15 board"),
    ];
    cases.extend((!cfg!(target_os = "macos")).then_some(("hog", "60", "memory", "MB of 50")));
    for (habit, tc, reason, detail) in cases {
        let desk = desk_with_book("h8");
        let report = desk.json(&format!(
            "match --engine 'MOCK {habit}' --with tc={tc} --engine 'MOCK good' --games 2 --tc 60 --memory 50 --out m --openings book.txt"
        ));
        assert_eq!(report["engines"][0]["forfeits"], json!({ reason: 2 }), "{habit}");
        assert_eq!(report["engines"][1]["wins"], 2);
        assert!(
            games(&desk, "m").iter().all(|game| game["detail"].as_str().unwrap().contains(detail)),
            "{habit}: {:?}",
            games(&desk, "m")
        );
    }
}

#[test]
fn by_default_an_engine_may_go_a_little_over_the_memory_that_it_is_told() {
    let desk = Desk::new();
    let report =
        desk.json("match --engine 'MOCK good table' --engine MOCK --games 1 --tc 60 --out m");
    assert_eq!(report["engines"][0]["wins"], 1);
}

#[test]
fn a_foul_loses_and_a_long_game_is_drawn() {
    let desk = desk_with_book("h8h9i7i9h10i6i11i12");
    desk.run("match --engine 'MOCK say=6,8' --engine MOCK --games 1 --rule renju --out foul --openings book.txt");
    assert_eq!(games(&desk, "foul")[0]["detail"], "g9 (6,8) is a foul for black: a double three");
    let report = desk.json("match --engine MOCK --engine 'MOCK shy' --games 2 --draw-after 11 --out draw --openings book.txt");
    assert_eq!(
        (&report["engines"][1]["draws"], &report["engines"][1]["elo"]),
        (&json!(2), &json!(0.0))
    );
    assert_eq!(games(&desk, "draw")[0]["ms"].as_array().unwrap().len(), 11);
}

#[cfg(target_os = "linux")]
#[test]
fn a_forfeiting_engine_is_killed_with_its_children() {
    let desk = Desk::new();
    desk.run("match --engine 'MOCK child=pid crash' --engine MOCK --games 1 --tc 60 --pin --out m");
    assert_eq!(games(&desk, "m")[0]["reason"], "crash");
    let status = format!("/proc/{}/status", desk.read("pid"));
    wait_until(|| fs::read_to_string(&status).map_or(true, |status| status.contains("zombie")));
}

#[test]
fn a_match_that_cannot_be_played_is_one_error_before_any_game() {
    let desk = desk_with_book("h8i9\nh8z9");
    for (arguments, cause) in [
        ("--engine ./nowhere", "the engine \"./nowhere\" cannot start"),
        ("--engine 'MOCK refuse'", "ERROR unsupported size"),
        ("--engine 'MOCK orphan' --startup 0.2", "gave no answer"),
        ("", "needs 2 to 100 engines"),
        ("--engine MOCK --with speed=9", "bad engine setting \"speed=9\""),
        ("--engine MOCK --openings book.txt", "line 2: move 2: z9 is off the 15x15 board"),
        ("--engine MOCK --tc 0/0", "needs a limit"),
    ] {
        desk.assert_fails(&format!("match --out m {arguments} --engine MOCK"), cause);
        assert!(!desk.path("m").exists());
    }
}

#[test]
fn swap2_gives_each_choice_its_colours() {
    for (choices, black, opening) in
        [("", 1, 3), ("second=1", 0, 3), ("second=2", 0, 5), ("second=2 third=1", 1, 5)]
    {
        let desk = Desk::new();
        desk.run(&format!(
            "match --engine 'MOCK {choices}' --engine 'MOCK {choices}' --games 1 --swap2 --out m"
        ));
        let game = &games(&desk, "m")[0];
        assert_eq!(
            (&game["black"], &game["opening"], &game["reason"]),
            (&json!(black), &json!(opening), &json!("five")),
            "{choices}"
        );
    }
    let desk = Desk::new();
    let report =
        desk.json("match --engine MOCK --engine 'MOCK second=3' --games 1 --swap2 --out m");
    assert_eq!(report["engines"][1]["forfeits"], json!({ "nonsense": 1 }));
}

#[test]
fn a_killed_match_resumes_with_no_game_lost_or_counted_twice() {
    let desk = Desk::new();
    let command = "match --engine 'MOCK good slow=3' --engine MOCK --games 80 --settle 0 --tc 60 --concurrency 2 --out m";
    let mut first = desk.command(command).stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| {
        fs::read_to_string(desk.path("m/games.jsonl")).is_ok_and(|text| text.lines().count() > 5)
    });
    first.kill().unwrap();
    first.wait().unwrap();
    let kept = desk.read("m/games.jsonl");
    desk.write("m/games.jsonl", kept.clone() + "{\"game\":79,\"bla");

    desk.assert_fails(
        &command.replace("--tc 60", "--tc 61 --rule standard"),
        "it differs in: engines, rule",
    );
    assert_eq!(desk.json(command)["games"], 80);
    assert!(desk.read("m/games.jsonl").starts_with(&kept));
    assert!(games(&desk, "m").iter().map(|game| game["game"].as_u64().unwrap()).eq(0..80));
}

#[test]
fn shards_add_up_to_the_whole_match() {
    let desk = Desk::new();
    let command = "match --engine PBRAIN --engine 'PBRAIN --threads 1' --with nodes=100 --engine MOCK --nodes 500 --games 4 --rule caro";
    let whole = desk.json(&format!("{command} --out whole"));
    for shard in 1..=2 {
        assert_eq!(desk.json(&format!("{command} --shard {shard}/2 --out {shard}"))["games"], 6);
    }
    assert_eq!(desk.json("report 2 1 2"), whole);
    assert_eq!(whole["engines"][2]["losses"], 8);
}

#[test]
fn a_file_can_hold_the_options_and_sprt_stops_early() {
    let desk = Desk::new();
    let file = "games = 1000\ntc = 60\nsprt = '0,50'\nsuspend = true\nout = 'unused'\n\
        [[engine]]\ncmd = 'MOCK'\nname = 'Good'\ninfo = { habit = 'good' }\n[[engine]]\ncmd = 'MOCK'\n";
    desk.write(
        "match.toml",
        desk.command(&shell_words::quote(file)).get_args().next().unwrap().to_str().unwrap(),
    );
    let report = desk.json("match --config match.toml --out m");
    assert_eq!(
        (&report["sprt"]["accepted"], &report["engines"][0]["name"]),
        (&json!("H1"), &json!("Good"))
    );
    assert!(report["games"].as_u64().unwrap() < 60);
    desk.write("match.toml", "[[engine]]\ncmd = 'nowhere'");
    desk.assert_fails(
        "match --config match.toml --engine MOCK --out two",
        "2 engines will play: 1 from match.toml, and 1 from --engine",
    );
    desk.write("match.toml", "gaems = 4");
    desk.assert_fails(
        "match --config match.toml",
        "cannot use match.toml: unexpected argument '--gaems'",
    );
}

#[test]
fn a_match_of_version_1_resumes_and_is_extended() {
    let desk = Desk::new();
    let command = "match --engine 'MOCK good' --engine MOCK --tc 60 --settle 0 --out m";
    desk.run(&format!("{command} --games 3"));
    let mut header: Value = serde_json::from_str(&desk.read("m/match.json")).unwrap();
    let old: Value = serde_json::from_str(include_str!("../stored/match-v1/match.json")).unwrap();
    for place in ["", "/plan"] {
        let fields = header.pointer_mut(place).unwrap().as_object_mut().unwrap();
        fields.retain(|name, _| old.pointer(place).unwrap().get(name).is_some());
    }
    header["version"] = json!(1);
    desk.write("m/match.json", header.to_string());
    desk.copy_match(&desk.path("m"), "copy");

    assert_eq!(
        desk.json(&format!("{command} --games 6"))["pairings"][0]["pairs"],
        json!([0, 0, 0, 0, 3])
    );
    assert!(desk.read("m/games.jsonl").starts_with(&desk.read("copy/games.jsonl")));
    assert_eq!(desk.json("report copy m")["games"], 6);
    desk.assert_fails(&format!("{command} --games 4"), "games, which can only grow");
}

#[test]
fn a_seed_shuffles_the_openings() {
    let book: String = (1..=12).map(|row| format!("h{row}\n")).collect();
    let desk = desk_with_book(&book);
    let [plain, one, again, other] = ["a", "b --shuffle 1", "c --shuffle 1", "d --shuffle 2"].map(|flags| {
        desk.run(&format!("match --engine MOCK --engine MOCK --games 24 --draw-after 1 --openings book.txt --out {flags}"));
        games(&desk, &flags[..1]).iter().map(|game| game["moves"].to_string()).collect::<Vec<_>>()
    });
    assert!(one == again && one != plain && one != other);
    assert!(plain.iter().all(|opening| one.contains(opening)));
}

#[test]
fn agreed_scores_end_a_game() {
    for (scores, flag, winner, stones) in
        [(["900", "-M8"], "win 900,2", "black", 5), (["5", "-4"], "draw 5,1,7", "draw", 7)]
    {
        let (desk, [first, second]) = (desk_with_book("h8"), scores);
        let engines = format!("--engine 'MOCK score={first}' --engine 'MOCK score={second}'");
        let report = desk.json(&format!(
            "match {engines} --games 1 --tc 60 --openings book.txt --adjudicate-{flag} --out m"
        ));
        let game = &games(&desk, "m")[0];
        assert_eq!((&game["winner"], &game["reason"]), (&json!(winner), &json!("adjudicated")));
        assert_eq!(
            (game["ms"].as_array().unwrap().len(), &report["engines"][1]["forfeits"]),
            (stones, &json!({}))
        );
    }
}

#[test]
fn an_engine_may_need_crlf_end_its_lines_with_cr_or_be_deaf_just_after_it_answers() {
    let desk = desk_with_book("h8");
    let command = "match --engine 'MOCK crlf cr' --engine 'MOCK deaf=200' --games 1 --draw-after 4 --suspend --openings book.txt";
    assert_eq!(
        desk.json(&format!("{command} --tc 60 --settle 0.2 --out patient"))["engines"][1]["draws"],
        1
    );
}

#[test]
fn a_generated_book_is_the_same_on_any_number_of_threads() {
    let desk = Desk::new();
    let [one, two] = [1, 2].map(|threads| {
        desk.run(&format!(
            "openings --rule renju --size 13 --count 12 --nodes 1000 --threads {threads}"
        ))
    });
    assert_eq!((&one, one.lines().count()), (&two, 12));
}
