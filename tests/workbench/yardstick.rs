//! `tengen yardstick` and `mine`.

use serde_json::json;

use crate::Desk;

/// Black makes a five, and then passes one up for a corner.
const POSITIONS: &str =
    "freestyle;15;h8g8i8c1j8e1k8g1;l8;1;Sharp\nfreestyle;15;h8g8i8c1j8e1k8g1;o15;0;Blind\n";

#[test]
fn agreement_is_counted_by_source_however_the_file_is_saved() {
    let desk = Desk::new();
    let titled = format!("My positions\n\nRule;Size;Moves;Move\n{POSITIONS}");
    let quoted = POSITIONS.replace(';', "\",\"").replace("free", "\"FREE").replace('\n', "\"\r\n");
    for text in [POSITIONS, &titled, &quoted, &POSITIONS.replace(';', "\t")] {
        desk.write("moves.txt", text);
        let expected = json!({
            "all": { "positions": 2, "policy": 1, "search": [1] },
            "freestyle:15x15 Blind": { "positions": 1, "policy": 0, "search": [0] },
            "freestyle:15x15 Sharp": { "positions": 1, "policy": 1, "search": [1] },
        });
        assert_eq!(desk.json("yardstick moves.txt --nodes 100")["groups"], expected, "{text}");
    }
    for (text, cause) in [
        ("renju;15;h8;h8", "line 1: h8 (7,7) is occupied"),
        ("rneju;15;h8;h9", "unknown rule"),
        ("", "there are none"),
    ] {
        desk.write("moves.txt", text);
        desk.assert_fails("yardstick moves.txt", cause);
    }
}

#[test]
fn a_mined_move_is_the_deep_searchs() {
    let desk = Desk::new();
    desk.run("mine --count 5 --nodes 4000 --out suite.txt");
    let all = &desk.json("yardstick suite.txt --nodes 40,4000")["groups"]["all"];
    assert_eq!(all["search"][1], 5);
    assert!(all["search"][0].as_u64().unwrap() < 4, "{all}");
    assert!(
        desk.json("yardstick --nodes 1")["groups"]["all"]["positions"].as_u64().unwrap() >= 200
    );
}
