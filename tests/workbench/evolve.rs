//! `tengen evolve`.

use std::{fs, process::Stdio};

use serde_json::{Value, json};
use tengen::internals::net::{Nets, Weights};

use crate::{Desk, wait_until};

const SMALL: &str = "evolve --games 10 --nodes 100 --match-games 4";

fn ledger(desk: &Desk) -> Value {
    serde_json::from_str(&desk.read("loop/evolve.json")).unwrap()
}

/// Whether two of the loop's nets are the same, but for the rounding of their files.
fn are_alike(desk: &Desk, names: [&str; 2]) -> bool {
    let [one, other] =
        names.map(|name| Weights::load(&desk.path(&format!("loop/{name}.net"))).unwrap());
    let mut pairs = one.rows.as_flattened().iter().zip(other.rows.as_flattened());
    one.shape() == other.shape() && pairs.all(|(one, other)| (one - other).abs() < 1e-5)
}

#[test]
fn the_loop_goes_on_after_a_kill_however_its_folder_is_spelled() {
    let desk = Desk::new();
    let mut child = desk
        .command(&format!("{SMALL} --out loop --forever"))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_until(|| desk.path("loop/002.gate/caro15/match.json").exists());
    child.kill().unwrap();
    child.wait().unwrap();
    let before = ledger(&desk)["generations"].as_array().unwrap().clone();

    let count = before.len() + 1;
    let output = desk.run(&format!("{SMALL} --out ./loop/../loop/ --generations {count}"));
    assert!(output.contains(&format!("generation {count}: ")), "{output}");
    let after = ledger(&desk)["generations"].as_array().unwrap().clone();
    assert_eq!((&after[..before.len()], after.len()), (&before[..], count));
    assert!(desk.read("loop/progress.svg").contains("Against the first net"));
}

#[test]
fn a_net_that_is_not_shown_better_is_not_promoted_but_keeps_learning() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --out loop --rate 0.01"));
    desk.run(&format!("{SMALL} --out loop --generations 2 --passes 0"));
    assert!(are_alike(&desk, ["best", "000"]) && !are_alike(&desk, ["001", "000"]));
    assert!(are_alike(&desk, ["002", "001"]));
}

#[test]
fn a_much_better_net_is_promoted_and_later_ones_meet_the_first() {
    let desk = Desk::new();
    let command = "evolve --out loop --games 5 --nodes 50 --match-games 40 --sprt 0,100 --passes 0";
    desk.run(&format!("{command} --bootstrap --generations 0"));
    desk.write("loop/001.net", Nets::Embedded.general().to_bytes());
    desk.run(&format!("{command} --generations 2"));
    let generations = &ledger(&desk)["generations"];
    assert_eq!([&generations[0]["promoted"], &generations[1]["promoted"]], [true, false]);
    assert!(are_alike(&desk, ["best", "001"]));
    assert!(generations[1]["against_first"]["elo"].as_f64().unwrap() > 100.0, "{generations}");
}

#[test]
fn training_goes_on_from_its_checkpoint() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --out loop --bootstrap --generations 0"));
    let mut stopped = ledger(&desk);
    stopped["trained"] = json!(1_000_000);
    desk.write("loop/evolve.json", stopped.to_string());
    desk.write("loop/learner.net", Nets::Embedded.general().to_bytes());
    desk.run(&format!("{SMALL} --out loop --rate 0.1"));
    assert!(are_alike(&desk, ["001", "learner"]));
    assert_eq!(ledger(&desk)["trained"], 0);
}

#[test]
fn a_folder_of_other_nets_is_refused_and_left_alone() {
    for name in ["000.net", "best.net", "007.games"] {
        let desk = Desk::new();
        desk.write(name, "mine");
        desk.assert_fails(&format!("{SMALL} --out ."), &format!("would overwrite {name}"));
        assert_eq!(desk.read(name), "mine");
    }
    Desk::new().assert_fails("evolve --out loop --data missing.games", "cannot read missing.games");
}

#[test]
fn stored_folders_go_on() {
    for stored in
        [include_str!("../stored/evolve-v1.json"), include_str!("../stored/evolve-v2.json")]
    {
        let desk = Desk::new();
        fs::create_dir(desk.path("loop")).unwrap();
        desk.write("loop/evolve.json", stored);
        for number in 0..=2 {
            desk.write(&format!("loop/00{number}.net"), include_bytes!("../stored/v3.net"));
        }
        let before = ledger(&desk);
        desk.run(&format!("{SMALL} --out loop --generations 3"));
        let after = ledger(&desk);
        assert_eq!(
            (&after["seed"], &after["generations"][2]["number"]),
            (&before["seed"], &json!(3))
        );
        for (field, value) in before["generations"][1].as_object().unwrap() {
            assert_eq!(&after["generations"][1][field], value);
        }
    }
}
