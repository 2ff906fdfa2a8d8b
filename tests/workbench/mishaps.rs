//! A match stores only games that were played, whatever befalls it or its engines' files.
#![cfg(unix)]

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    process::{Child, Stdio},
    thread::sleep,
    time::Duration,
};

use serde_json::{Value, json};

use crate::{Desk, mock, signal, wait_until};

const MATCH: &str = "match --engine ./wrapper --engine MOCK --tc 60 --out m";

/// A script that runs the mock as its child.
fn wrap(desk: &Desk, script: &str) {
    desk.write(
        "new",
        format!("#!/bin/sh\n{}\n", script.replace("MOCK", &format!("'{}'", mock().display()))),
    );
    fs::set_permissions(desk.path("new"), fs::Permissions::from_mode(0o755)).unwrap();
    fs::rename(desk.path("new"), desk.path("wrapper")).unwrap();
}

fn stored(desk: &Desk) -> usize {
    fs::read_to_string(desk.path("m/games.jsonl")).map_or(0, |text| text.lines().count())
}

fn begin(desk: &Desk, command: &str) -> Child {
    desk.command(command).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn an_engine_that_goes_missing_or_is_replaced_stops_the_match_and_loses_nothing() {
    for (replacement, cause) in [(None, "cannot read"), (Some("MOCK crash"), "files have changed")]
    {
        let (desk, command) = (Desk::new(), format!("{MATCH} --games 100000 --fresh"));
        wrap(&desk, "MOCK good");
        let arena = begin(&desk, &command);
        wait_until(|| stored(&desk) > 0);
        match replacement {
            Some(script) => wrap(&desk, script),
            None => fs::remove_file(desk.path("wrapper")).unwrap(),
        }
        let output = arena.wait_with_output().unwrap();
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
        assert_eq!(desk.json("report m")["engines"][0]["wins"], stored(&desk));
    }
}

#[test]
fn an_engine_that_cannot_start_again_is_an_error_with_its_stderr() {
    let desk = Desk::new();
    wrap(
        &desk,
        "echo >> runs; [ $(wc -l < runs) -le 3 ] && exec MOCK good\necho no licence >&2; exit 9",
    );
    desk.assert_fails(&format!("{MATCH} --fresh --log"), "its stderr ends:\n  no licence");
    assert_eq!((stored(&desk), &desk.json("report m")["engines"][0]["wins"]), (2, &json!(2)));
    assert!(desk.read("m/table-1.log").contains(" Mock ! no licence\n"));
}

#[test]
fn another_binary_resumes_a_match_only_when_asked() {
    let desk = Desk::new();
    wrap(&desk, "MOCK good");
    desk.run(&format!("{MATCH} --games 2"));
    wrap(&desk, "MOCK good shy");
    desk.assert_fails(&format!("{MATCH} --games 4"), "the files of Mock are not those");
    let report = desk.json(&format!("{MATCH} --games 4 --allow-changed-engines"));
    let hashes = report["engines"][0]["setups"][0]["sha256"].as_array().unwrap();
    assert_eq!((&report["games"], hashes.len()), (&json!(4), 2));
}

#[test]
fn a_game_that_was_paused_is_played_again() {
    let desk = Desk::new();
    // Its first run never answers, so only a game that begins again can be won.
    wrap(&desk, "[ -e pid ] && exec MOCK good\nexec MOCK child=pid hang");
    let arena = begin(&desk, &format!("{MATCH} --games 1 --json"));
    wait_until(|| desk.path("pid").exists());
    signal("STOP", arena.id());
    sleep(Duration::from_millis(100));
    signal("CONT", arena.id());
    let report: Value = serde_json::from_slice(&arena.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!((&report["games"], &report["engines"][0]["wins"]), (&json!(1), &json!(1)));
}

#[cfg(target_os = "linux")]
#[test]
fn an_engine_behind_a_wrapper_dies_with_the_arena() {
    let desk = Desk::new();
    wrap(&desk, "MOCK child=pid hang\nexit");
    let mut arena = begin(&desk, MATCH);
    wait_until(|| fs::read_to_string(desk.path("pid")).is_ok_and(|pid| !pid.is_empty()));
    arena.kill().unwrap();
    arena.wait().unwrap();
    let status = format!("/proc/{}/status", desk.read("pid"));
    wait_until(|| fs::read_to_string(&status).map_or(true, |status| status.contains("zombie")));
}

#[test]
fn a_folder_and_a_program_may_have_spaces_in_their_names() {
    let desk = Desk::new();
    fs::create_dir(desk.path("my engines")).unwrap();
    wrap(&desk, "exec MOCK \"$@\"");
    fs::rename(desk.path("wrapper"), desk.path("my engines/the one")).unwrap();
    for (number, command) in
        ["the one good", "my engines/the one good", "\"the one\" good"].iter().enumerate()
    {
        let engines = format!("--engine '{command}' --with 'dir=my engines' --engine MOCK");
        assert_eq!(
            desk.json(&format!("match {engines} --games 1 --tc 60 --out {number}"))["engines"][0]["wins"],
            1
        );
    }
}
