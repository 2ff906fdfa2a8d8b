//! No output of any command destroys anything.

use std::fs;

use crate::Desk;

const GAME: &str = "(;RU[0]C[my only copy];B[hh];W[ig])";

#[test]
fn an_output_that_is_an_input_or_a_store_is_refused_however_it_is_spelled() {
    let desk = Desk::new();
    desk.copy_stored_match("m");
    desk.write("g.sgf", GAME);
    desk.write("book.txt", "h8");
    desk.write("own.games", include_bytes!("../stored/v1.games"));
    desk.write("other.games", include_bytes!("../stored/v1.games"));
    desk.write("a.net", include_bytes!("../stored/v3.net"));
    fs::hard_link(desk.path("g.sgf"), desk.path("hard.sgf")).unwrap();
    let mut commands = vec![
        "report m --sgf m/games.jsonl",
        "report m --html ./m/../m/match.json",
        "report STORED/match-v1 --pgn m/games.jsonl",
        "train own.games --out own.games",
        "train . --out own.games",
        "train own.games --out other.games",
        "train own.games --net a.net --out a.net",
        "train own.games --teacher a.net --out a.net",
        "average STORED/v6.net a.net --out a.net",
        "average a.net STORED/v6.net --out other.games",
        "analyze g.sgf --sgf g.sgf",
        "analyze g.sgf --svg hard.sgf",
        "solve g.sgf --sgf ./g.sgf",
        "openings --net a.net --out a.net",
        "mine --net a.net --out a.net",
        "match --engine MOCK --engine MOCK --openings book.txt --out new --sgf book.txt",
        "match --engine MOCK --engine MOCK --out new --sgf new/../new/games.jsonl",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("g.sgf", desk.path("link.sgf")).unwrap();
        std::os::unix::fs::symlink("m", desk.path("alias")).unwrap();
        commands.extend([
            "analyze g.sgf --sgf link.sgf",
            "analyze link.sgf --sgf g.sgf",
            "report m --sgf alias/games.jsonl",
        ]);
    }
    let files =
        ["g.sgf", "book.txt", "own.games", "other.games", "a.net", "m/games.jsonl", "m/match.json"];
    let contents = || files.map(|name| fs::read(desk.path(name)).unwrap());
    let before = contents();
    commands.iter().for_each(|command| desk.assert_fails(command, "would destroy"));
    desk.assert_fails("report m --sgf both --html ./both", "named for two outputs");

    let mut engine = std::process::Command::new(env!("CARGO_BIN_EXE_pbrain-tengen"));
    let engine = engine.current_dir(desk.path("")).args(["--log", "./a.net", "--net", "a.net"]);
    assert!(String::from_utf8_lossy(&engine.output().unwrap().stderr).contains("would damage"));
    assert!(contents() == before && !desk.path("new").exists());
}

#[test]
fn a_report_that_fails_leaves_the_older_exports() {
    let desk = Desk::new();
    desk.copy_stored_match("m");
    desk.write("m/games.jsonl", desk.read("m/games.jsonl") + "damage\n");
    fs::create_dir(desk.path("psq")).unwrap();
    let exports = ["r.sgf", "r.html", "r.pgn", "psq/000001.psq"];
    exports.iter().for_each(|name| desk.write(name, "older"));
    desk.assert_fails("report m --sgf r.sgf --html r.html --pgn r.pgn", "line 5");
    desk.assert_fails("report m --psq psq", "line 5");
    assert_eq!(exports.map(|name| desk.read(name)), ["older"; 4]);
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 5);
}

#[cfg(unix)]
#[test]
fn links_pipes_and_standard_output_are_written_through() {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    let desk = Desk::new();
    let report = |output: &str| format!("report STORED/match-v1 --sgf {output}");
    desk.write("private.sgf", "older");
    fs::set_permissions(desk.path("private.sgf"), fs::Permissions::from_mode(0o600)).unwrap();
    for (link, target) in [("link", "private.sgf"), ("dangling", "new.sgf")] {
        symlink(target, desk.path(link)).unwrap();
        desk.run(&report(link));
        assert!(desk.path(link).is_symlink() && desk.read(target).starts_with("(;"));
    }
    let (sgf, tables) = (desk.read("new.sgf"), desk.run("report STORED/match-v1"));
    assert_eq!(fs::metadata(desk.path("private.sgf")).unwrap().permissions().mode() & 0o777, 0o600);

    let pipe = desk.path("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn(move || fs::read_to_string(pipe).unwrap());
    desk.run(&report("pipe"));
    assert_eq!(reader.join().unwrap(), sgf);
    assert!(fs::metadata(desk.path("pipe")).unwrap().file_type().is_fifo());

    assert_eq!(desk.run(&report("/dev/stdout")), sgf.clone() + &tables);
    let redirected = fs::File::create(desk.path("out")).unwrap();
    assert!(desk.command(&report("/dev/stdout")).stdout(redirected).status().unwrap().success());
    assert_eq!(desk.read("out"), sgf + &tables);
}
