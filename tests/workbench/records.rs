//! The records that players have, through `analyze`, `solve`, `convert` and `list`. Each file of
//! tests/records stands for a fault that has been reported against some gomoku program.

use std::{fs, process::Stdio};

use serde_json::{Value, json};

use crate::Desk;

const QUICK: &str = "--nodes 300 --threads 1";

fn desk() -> Desk {
    let desk = Desk::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/records")).unwrap() {
        let path = file.unwrap().path();
        desk.write(path.file_name().unwrap().to_str().unwrap(), fs::read(&path).unwrap());
    }
    desk
}

fn analyze(desk: &Desk, arguments: &str) -> Value {
    desk.json(&format!("analyze {arguments} {QUICK}"))
}

fn moves(review: &Value) -> Value {
    review["moves"].as_array().unwrap().iter().map(|step| step["move"].clone()).collect()
}

/// The SGF of the review.
fn annotated(desk: &Desk, file: &str) -> String {
    analyze(desk, &format!("{file} --sgf out.sgf"));
    desk.read("out.sgf")
}

#[test]
fn every_format_gives_the_same_five_moves() {
    let desk = desk();
    desk.write("playok.txt", "[Black \"ann\"]\r\n[GameType \"61,15\"]\r\n\r\n1. h8 h9 2. j9 white 3. -- i7 4. f11 0-1\r\n");
    desk.write("titled.txt", "My best game\n\n1 H8  2 H9\n3 J9 4 I7\n5 F11\n");
    for input in [
        "game.pos",
        "game.sav",
        "games.rif --move 5 --review",
        "link.txt",
        "numbered.txt",
        "playok.txt",
        "titled.txt",
        "'https://board.example/#/h8h9j9i7f11' --review",
        "'https://board.example/p/?g=gm+h8h9j9i7f11#3' --review",
        "'https://board.example/p/?g=gm.W0JsYWNrICJhIl0KMS4gaDggaDkgMi4gajkgaTcgMy4gZjEx' --review",
        "'1. h8 2. h9 3. j9 4. i7 5. f11' --review",
        "'1.h8 h9 2.j9 i7 3.f11' --review",
        "h8+h9+j9+i7+f11 --rows bottom --review",
        "h8 h7 j7 i9 f5 --review",
    ] {
        assert_eq!(
            moves(&analyze(&desk, input)),
            json!([[7, 7], [7, 6], [9, 6], [8, 8], [5, 4]]),
            "{input}"
        );
    }
    desk.assert_fails(
        "analyze https://board.example/tournament/12/game/345/",
        "the link holds no moves",
    );
    desk.assert_fails("analyze https://board.example/p/?g=gm123456", "the link holds no moves");
}

#[test]
fn names_and_results_go_with_their_colours() {
    let desk = desk();
    assert!(annotated(&desk, "names.psq").contains("PB[ENGINE_A]PW[ENGINE_B]"));
    desk.write("second.psq", desk.read("names.psq").replace("11:11, 0", "11:11, 1"));
    assert_eq!(analyze(&desk, "second.psq")["players"], json!(["ENGINE_B", "ENGINE_A"]));
    assert_eq!(desk.json("list result.sgf")["result"], "draw");
    assert_eq!(analyze(&desk, "soft-break.sgf")["players"][0], "Black player");
    assert!(annotated(&desk, "soft-break.sgf").contains("one unbroken word"));
    let rif = desk.run("convert games.rif -");
    assert!(rif.contains("PB[Black player]PW[White player]RE[0]5A[gi]RU[RIF];"), "{rif}");

    // The second seat takes black, and the first keeps one of two fifth moves.
    desk.write("old.txt", "[Black \"ann\"]\n[White \"bo\"]\n[Result \"0-1\"]\n1. h8 -- 2. i9 -- 3. j8 black 4. i8 i7 5. -- g9 6. g9 -- 7. g8 0-1");
    let sgf = desk.run("convert old.txt -");
    assert!(
        sgf.ends_with("RU[4]PB[bo]PW[ann]RE[B+]5A[ii];B[hh];W[ig];B[jh];W[ih];B[gg];W[gh])\n"),
        "{sgf}"
    );
}

#[test]
fn what_is_assumed_is_said() {
    let desk = desk();
    let renju = analyze(&desk, "rule-name.sgf");
    assert_eq!(
        json!([renju["rule"], renju["fouls"], renju["warnings"]]),
        json!(["renju", [[9, 7]], []])
    );
    for (name, rule) in [
        ("SOOSORV 8", "renju"),
        ("Swap gomoku + Taraguchi-10", "renju"),
        ("Sakata", "renju"),
        ("Gomoku - Swap 2", "standard"),
    ] {
        desk.write("named.sgf", desk.read("rule-name.sgf").replace("Soosyrv-8", name));
        assert_eq!(desk.json("list named.sgf")["rule"], rule, "{name}");
    }
    desk.write("go.sgf", "(;RU[Japanese];B[hh])");
    assert_eq!(
        analyze(&desk, "go.sgf")["warnings"],
        json!([
            "the rule \"Japanese\" is not known, so freestyle is assumed",
            "the record names no size, so 15x15 is assumed"
        ])
    );
    assert_eq!(
        analyze(&desk, "size.rec")["warnings"][1],
        "the record names no size, so 20x20 is assumed"
    );
}

#[test]
fn passes_set_ups_and_offers_are_played_and_kept() {
    let desk = desk();
    assert_eq!(moves(&analyze(&desk, "pass.sgf"))[4], Value::Null);
    assert!(annotated(&desk, "pass.sgf").contains(";B[]"));
    assert_eq!(analyze(&desk, "'h8 h9 pass i7'")["to_move"], "black");
    desk.write("last.sgf", "(;SZ[15];B[hh];W[])");
    assert_eq!(analyze(&desk, "last.sgf")["to_move"], "black");
    assert_eq!(desk.json("solve erase.sgf --vcf")["line"], json!([[7, 7]]));
    assert_eq!(analyze(&desk, "erase.sgf")["moves"].as_array().unwrap().len(), 8);
    assert!(annotated(&desk, "fifth-moves.sgf").contains("5A[gi]"));
}

#[test]
fn a_review_is_added_to_all_that_the_file_held() {
    let desk = desk();
    let sgf = annotated(&desk, "annotated.sgf");
    for kept in [
        "EV[Club evening]",
        "DT[2024-03-02]",
        "C[Opening study\n\n",
        "C[The direct reply\n\nwhite: ",
        "LB[gi:A]",
        "(;B[jf]C[Quieter]",
    ] {
        assert!(sgf.contains(kept), "{kept} in {sgf}");
    }
    assert!(annotated(&desk, "overwrite.sgf").ends_with("PB[Engine B];B[hh];W[hg];B[ii])\n"));
    let library = annotated(&desk, "library.lib");
    assert!(
        ["C[direct", "C[indirect]", "(;B[hf])", ";B[jf])"]
            .iter()
            .all(|kept| library.contains(kept)),
        "{library}"
    );
    assert_eq!(moves(&analyze(&desk, "annotated.sgf --variation 2"))[2], json!([9, 5]));
    desk.assert_fails("analyze annotated.sgf --variation 3", "fork 1 has branches 1 to 2");
}

#[test]
fn one_bad_game_blocks_no_other() {
    let desk = desk();
    let warnings = desk.warnings("convert one-bad-game.sgf good.sgf");
    assert!(
        warnings.contains("game 2 cannot be read: line 2: W[zz]")
            && warnings.contains("game 3 cannot be read: line 3: it is cut short"),
        "{warnings}"
    );
    assert_eq!(desk.run("list good.sgf"), "1. Engine A – , 3 moves\n2. Engine D – , 3 moves\n");
    assert_eq!(analyze(&desk, "one-bad-game.sgf --game 4")["players"][0], "Engine D");
    desk.assert_fails("analyze one-bad-game.sgf --game 2", "W[zz]");
    let whole = desk.read("annotated.sgf");
    for cut in 1..whole.trim_end().len() {
        let bytes = [&whole[..cut], "(;FF[4]PB[Last];B[aa])"].concat().into_bytes();
        let games = tengen::Collection::read(&bytes).unwrap().games;
        assert_eq!((games.len(), &*games[0].players[0]), (1, "Last"), "{}", &whole[..cut]);
    }
}

#[test]
fn people_read_rows_from_the_bottom_and_programs_from_the_top() {
    let desk = desk();
    let solved = desk.run("solve rows.sgf --vcf --sgf proof.sgf");
    assert!(solved.contains("fours: h13") && solved.contains("\n13 . . O X X X X"), "{solved}");
    assert!(desk.run("solve rows.sgf --vcf --rows top").contains("fours: h3"));
    assert_eq!(desk.json("solve rows.sgf --vcf")["line"], json!([[7, 2]]));
    assert!(desk.run("solve d3c3e3a15f3c15g3e15 --vcf").contains("fours: h3"));
    assert_eq!(desk.run("convert rows.sgf - --to txt"), "d13c13e13a1f13c1g13e1\n");
    analyze(&desk, "rows.sgf --sgf out.sgf --svg out.svg");
    assert!(desk.read("out.sgf").contains("from move 8 (white e1)"));
    assert!(desk.read("out.svg").contains(r#"<text x="16" y="48">15</text>"#));
}

#[test]
fn convert_merges_and_says_what_a_format_cannot_hold() {
    let desk = desk();
    let warnings = desk.warnings("convert annotated.sgf a.psq");
    assert!(warnings.contains("no place for: the rule, variations, comments"), "{warnings}");
    assert!(desk.warnings("convert pass.sgf a.sav").contains("has no pass"));
    assert!(
        desk.warnings("convert erase.sgf a.lib").contains("cut where stones are added or removed")
    );
    desk.assert_fails("convert overwrite.sgf a.pos", "pick one with --game");
    desk.assert_fails("convert size.rec a.lib", "always 15x15");
    desk.assert_fails("convert game.pos a.rif", "no format that Tengen writes");
    desk.assert_fails("convert game.pos ./game.pos", "would destroy");

    desk.run("convert library.lib again.lib");
    assert_eq!(
        fs::read(desk.path("again.lib")).unwrap(),
        fs::read(desk.path("library.lib")).unwrap()
    );
    desk.run("convert library.lib game.pos overwrite.sgf all.sgf --merge");
    let merged = desk.json("list all.sgf");
    assert_eq!(json!([merged["nodes"], merged["leaves"]]), json!([10, 5]));
    assert!(desk.read("all.sgf").contains("B[ii]C[Engine B"));
}

#[test]
fn standard_input_and_folders_are_read() {
    let desk = desk();
    let mut command = desk.command(&format!("analyze - --json {QUICK}"));
    let output = command
        .stdin(fs::File::open(desk.path("game.pos")).unwrap())
        .stderr(Stdio::null())
        .output()
        .unwrap();
    assert_eq!(moves(&serde_json::from_slice(&output.stdout).unwrap())[4], json!([5, 4]));

    fs::create_dir(desk.path("club")).unwrap();
    for name in ["overwrite.sgf", "game.sav"] {
        fs::copy(desk.path(name), desk.path("club").join(name)).unwrap();
    }
    desk.write("club/notes.txt", "Bring a clock");
    let answers = desk.run(&format!("analyze club --json --sgf all.sgf {QUICK}"));
    let games: Value = answers
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["game"].clone())
        .collect();
    assert_eq!((games, desk.run("list all.sgf").lines().count()), (json!([1, 1, 2]), 3));
}

#[test]
fn lines_are_sorted_and_twins_are_searched_once() {
    let answer =
        Desk::new().json("analyze h8h9h7h6 --rule renju --nodes 30000 --lines 8 --threads 1");
    let lines = answer["lines"].as_array().unwrap();
    assert!(
        lines.is_sorted_by(|one, other| one["win_rate"].as_f64() >= other["win_rate"].as_f64())
    );
    for line in lines {
        let [x, y] = [0, 1].map(|axis| line["move"][axis].as_u64().unwrap());
        assert!(
            x <= 7 && line["twins"] == if x == 7 { json!([]) } else { json!([[14 - x, y]]) },
            "{line}"
        );
    }
}

#[test]
fn rectangles_of_stones_take_no_more_room_than_their_text() {
    let desk = Desk::new();
    desk.write("big.sgf", format!("(;SZ[22]AB{})", "[aa:vv]".repeat(20_000)));
    assert!(desk.run("convert big.sgf -").len() < 150_000);
}
