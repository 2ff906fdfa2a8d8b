//! `tengen analyze` and `solve`.

use serde_json::{Value, json};

use crate::Desk;

const QUICK: &str = "--nodes 3000 --threads 1";
/// White ignores an open three on move 6, and black makes five.
const PSQ: &str = "Piskvorky 15x15, 11:11, 0\n8,8,0\n8,9,5\n9,8,0\n9,9,0\n10,8,0\n1,1,0\n11,8,0\n12,8,0\n7,8,0\nA\nB\n-1\n";
const SGF: &str =
    "(;GM[4]SZ[15]PB[五子];B[hh];W[hi](;B[ih];W[ii];B[jh];W[aa];B[kh];W[lh];B[gh])(;B[aa]))";

fn review(desk: &Desk, contents: impl AsRef<[u8]>) -> Value {
    desk.write("game.txt", contents);
    desk.json(&format!("analyze game.txt {QUICK}"))
}

#[test]
fn a_position_gets_its_best_moves_and_its_fouls() {
    let command = format!("analyze 'H8 h9 i7 i9 h10 i6 i11 i12' --rule renju --lines 4 {QUICK}");
    let answer = Desk::new().json(&command);
    assert_eq!(
        (&answer["fouls"], answer["lines"].as_array().unwrap().len()),
        (&json!([[6, 8]]), 4)
    );
    assert!(Desk::new().run(&command).contains(" 9 . . . . . . ! O O ."));
    let winning = Desk::new().json(&format!("analyze h8a1i8c1j8e1k8l8 {QUICK}"));
    assert_eq!(
        winning["lines"][0],
        json!({ "move": [6, 7], "line": [[6, 7]], "score": "+M1", "win_rate": 1.0, "twins": [] })
    );
}

#[test]
fn a_review_finds_the_losing_move() {
    let desk = Desk::new();
    desk.write(
        "game.psq",
        "Piskvorky 15x15, 11:11, 0\n2,2\n8,8\n3,2\n9,9\n4,2\n1,15\n5,2\n6,2\n1,2\n",
    );
    let answer = desk.json(&format!("analyze game.psq {QUICK}"));
    assert_eq!(answer["forced"], json!({ "loser": "white", "after": 6 }));
    let step = &answer["moves"][5];
    assert_eq!(
        (&step["mistake"], &step["score"], &step["black_win_rate"]),
        (&json!(true), &json!("-M4"), &json!(1.0))
    );
    assert!(
        [json!([4, 1]), json!([0, 1]), json!([5, 1])].contains(&step["best"]["move"]),
        "{step}"
    );
    assert_eq!(answer["moves"][8]["score"], "+M1");
    assert_eq!(answer["warnings"], json!(["the record names no rule, so freestyle is assumed"]));
}

#[test]
fn files_as_people_save_them_give_the_same_review() {
    let desk = Desk::new();
    let clean = review(&desk, PSQ)["moves"].clone();
    assert_eq!(clean.as_array().unwrap().len(), 9);
    let utf16: Vec<u8> =
        format!("\u{feff}{PSQ}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    // In GB2312's successor, this character ends in the byte for `]`.
    let bracket = encoding_rs::GBK
        .encode("(;CA[gb2312]C[乚];B[hh];W[hi];B[ih];W[ii];B[jh];W[aa];B[kh];W[lh];B[gh])")
        .0;
    for variant in [
        format!("\u{feff}{}", PSQ.replace('\n', " \r\n\r\n").to_uppercase()).as_bytes(),
        PSQ.replace(',', " , ").as_bytes(),
        &utf16,
        SGF.as_bytes(),
        SGF.to_uppercase().as_bytes(),
        SGF.replace("GM[4]", "CA[gb2312]").as_bytes(),
        &encoding_rs::GBK.encode(&SGF.replace("GM[4]", "CA[UTF-8]")).0,
        PSQ.replace(',', ";").replace('\n', "\r").as_bytes(),
        &bracket,
    ] {
        assert_eq!(review(&desk, variant)["moves"], clean, "{}", String::from_utf8_lossy(variant));
    }
    let rec = review(&desk, "Ann\nBo\n0,0,5\n19,19,7\n");
    assert_eq!(
        (&rec["size"], &rec["moves"][1]["move"], &rec["players"]),
        (&json!([20, 20]), &json!([19, 19]), &json!(["Ann", "Bo"]))
    );
}

#[test]
fn a_record_is_analysed_up_to_its_illegal_move_under_its_tournaments_rule() {
    let answer =
        review(&Desk::new(), "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,0\n8,8,0\nA\nB\n-1\n2,Renju\n");
    assert_eq!((&answer["rule"], answer["moves"].as_array().unwrap().len()), (&json!("renju"), 2));
    assert_eq!(
        answer["warnings"][1],
        "move 3 of 3 is illegal, so the game stops before it: h8 (7,7) is occupied"
    );
}

#[test]
fn the_user_picks_among_several_games() {
    let desk = Desk::new();
    let first = review(&desk, format!("{SGF}\n(;SZ[9]RU[renju];B[ee])"));
    assert!(first["warnings"][0].as_str().unwrap().contains("first of 2 games"));
    assert_eq!(desk.json(&format!("analyze game.txt --game 2 {QUICK}"))["size"], json!([9, 9]));
    assert_eq!(
        desk.json(&format!("analyze game.txt --move 8 {QUICK}"))["lines"][0]["move"],
        json!([6, 7])
    );
    desk.assert_fails("analyze game.txt --game 3", "numbered 1 to 2");
}

#[test]
fn broken_input_is_refused_with_the_place_and_the_cause() {
    let desk = Desk::new();
    for (contents, cause) in [
        (PSQ.replace("9,9,0", "9,16,0"), "line 5: 9,16 is off the 15x15 board"),
        (PSQ.replace("9,9,0", "9,nine,0"), "line 5: expected a move"),
        ("(;B[hh]\n;W[i])".to_owned(), "line 2: W[i]: a point is two letters"),
        ("(;B[hh];W[hi".to_owned(), "W[ is never closed"),
        ("(;".repeat(100_000), "nest deeper than the limit of 2000"),
        (String::new(), "it is empty"),
    ] {
        desk.write("bad.sgf", contents);
        desk.assert_fails("analyze bad.sgf", cause);
    }
    for (arguments, cause) in [
        ("analyze missing.psq", "cannot read missing.psq"),
        ("analyze h8h8", "move 2: h8 (7,7) is occupied"),
        ("solve h8a1i8c1j8e1k8g1l8", "the game is over: black has won"),
        ("solve --black '1,1 2,2' --white ''", "say who moves with --to-move"),
        ("solve --black 1,1 --white 1,1", "two stones are set on one point"),
        ("solve --black 1,15", "--black: 1,15 is off the 15x15 board"),
    ] {
        desk.assert_fails(arguments, cause);
    }
}

#[test]
fn a_review_is_written_as_sgf_and_svg_with_names_as_text() {
    let desk = Desk::new();
    let original = review(&desk, SGF.replace("五子", "<b>&\\]"));
    desk.run(&format!("analyze game.txt {QUICK} --sgf out.sgf --svg out.svg"));
    assert!(desk.read("out.svg").contains("&lt;b&gt;&amp;] (black)"));
    assert!(desk.read("out.sgf").contains("B[gh]C[black: wins in 1]"));
    let again = desk.json(&format!("analyze out.sgf {QUICK}"));
    assert_eq!((&again["moves"], &again["players"]), (&original["moves"], &original["players"]));
}

#[test]
fn solve_says_win_none_or_unknown() {
    let desk = Desk::new();
    let two_twos = "solve --black '7,7 8,7 9,8 9,9' --white 0,0 --to-move black";
    assert_eq!(desk.json(&format!("{two_twos} --vcf"))["result"], "none");
    assert_eq!(desk.json(&format!("{two_twos} --time 0"))["result"], "unknown");
    let answer = desk.json(&format!("{two_twos} --sgf proof.sgf"));
    assert_eq!(
        (&answer["result"], &answer["line"][0], answer["line"].as_array().unwrap().len()),
        (&json!("win"), &json!([9, 7]), 5)
    );
    // The proof's main line is itself a record that black wins.
    assert_eq!(desk.json(&format!("analyze proof.sgf {QUICK}"))["moves"][4]["score"], "+M1");
}

#[test]
fn solve_lists_the_defences_and_sets_delaying_fours_apart() {
    let answer = Desk::new().json(
        "solve --vcf --defences --black '6,7 7,7 8,7 0,0' --white '1,0 2,0 3,0' --to-move white",
    );
    assert_eq!(
        answer["defences"],
        json!({ "holds": [[5, 7], [9, 7]], "delays": [[4, 0], [5, 0]], "unknown": [] })
    );
}
