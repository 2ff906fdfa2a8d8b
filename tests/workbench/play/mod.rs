//! `tengen play`, from its socket. tests/browser covers the page.

mod server;

use std::{fs, sync::Barrier, thread, time::Duration};

use serde_json::{Value, json};
use server::Server;
use tungstenite::Message;

use crate::Desk;

const NETWORK: &str = "--listen 127.0.0.1";

fn gomoku(rule: &str) -> Value {
    json!({ "game": "gomoku", "rule": rule, "size": "15x15" })
}

fn request(kind: &str) -> Value {
    json!({ "type": kind })
}

fn study(kind: &str) -> Value {
    let sheet = json!({ "setup": gomoku("freestyle"), "players": ["", ""], "moves": [[7, 7]] });
    json!({ "type": kind, "sheet": sheet, "tag": 1, "analyse": true })
}

#[test]
fn a_game_survives_a_kill_and_the_computer_carries_on() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    desk.assert_fails("play --port 0 --no-open --data-dir data", "another run is writing to it");
    let mut page = server.visit(&Value::Null);
    page.ask(
        json!({ "type": "new", "setup": gomoku("renju"), "color": "black", "level": 6 }),
        "table",
    );
    page.play(0, [3, 4]);
    drop(server);

    let server = Server::start(&desk, "");
    let mut page = server.visit(&Value::Null);
    page.send(json!({ "type": "open", "id": page.welcome["game"] }));
    assert_eq!(page.table_at(2)["moves"][0], json!([3, 4]));
    assert_eq!(
        page.ask(json!({ "type": "propose", "proposal": "undo" }), "table")["moves"],
        json!([])
    );
    page.play(0, [7, 7]);
    page.send(request("resign"));
    let board = &page.ask(request("history"), "history")["leaderboard"];
    assert_eq!(
        board,
        &json!([{ "name": "Player", "game": "gomoku", "level": 6, "wins": 0, "losses": 1, "draws": 0, "helped": 0 }])
    );
}

#[test]
fn a_foul_is_shown_and_refused() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let mut page = server.visit(&Value::Null);
    page.send(json!({ "type": "new", "setup": gomoku("renju"), "color": "black" }));
    let moves = [[7, 7], [7, 8], [8, 6], [8, 8], [7, 9], [8, 5], [8, 10], [8, 11]];
    let table =
        moves.into_iter().enumerate().map(|(ply, point)| page.play(ply, point)).collect::<Vec<_>>();
    assert_eq!(table[7]["fouls"], json!([[6, 8]]));
    page.assert_refused(
        json!({ "type": "move", "ply": 8, "point": [6, 8] }),
        "is a foul for black",
    );
    page.assert_refused(
        json!({ "type": "move", "ply": 8, "point": [15, 0] }),
        "off the 15x15 board",
    );
    page.assert_refused(
        json!({ "type": "move", "ply": 7, "point": [0, 0] }),
        "the position has changed",
    );
}

#[test]
fn nobody_moves_for_another_or_gets_help_in_a_network_game() {
    let desk = Desk::new();
    let server = Server::start(&desk, NETWORK);
    let [mut black, mut white] = server.pair(["Ann", "Bo"], gomoku("freestyle"));
    let (mut stranger, _) = server.join("Cy");
    let first_move = json!({ "type": "move", "ply": 0, "point": [7, 7] });
    white.assert_refused(first_move.clone(), "not your turn");
    stranger.assert_refused(json!({ "type": "open", "id": 1 }), "still being played");
    stranger.assert_refused(first_move, "no game is open");
    stranger.assert_refused(json!({ "type": "name", "name": " ann " }), "already has that name");
    stranger
        .assert_refused(json!({ "type": "reply", "to": 2, "accept": true }), "no longer stands");
    for help in [request("hint"), study("study"), study("review")] {
        black.assert_refused(help, "no help until your network game is over");
    }

    black.play(0, [7, 7]);
    let undo = json!({ "type": "propose", "proposal": "undo" });
    let answer = |accept: bool| json!({ "type": "answer", "accept": accept });
    assert_eq!(black.ask(undo.clone(), "table")["moves"], json!([[7, 7]]));
    black.assert_refused(answer(true), "no request for you");
    white.send(answer(false));
    assert_eq!(black.next("notice")["text"], "Bo said no");
    black.next("table");
    black.ask(undo, "table");
    white.send(answer(true));
    black.table_at(0);

    assert_eq!(black.ask(request("resign"), "table")["result"], "white");
    assert_eq!(
        stranger.ask(json!({ "type": "open", "id": 1 }), "table")["yours"],
        json!([false, false])
    );
    stranger.assert_refused(json!({ "type": "propose", "proposal": "restart" }), "not your game");
    assert_eq!(black.ask(study("study"), "analysis")["lines"].as_array().unwrap().len(), 4);
}

#[test]
fn fifty_games_at_once_lose_no_move() {
    let desk = Desk::new();
    let server = Server::start(&desk, NETWORK);
    // Each game has its own 60 points, in runs of two.
    let moves = |game: usize| {
        (0..60)
            .map(|ply| {
                [ply % 4 / 2 + ply % 2 * 2 + ply / 4 % 3 * 4 + game % 3, ply / 12 * 2 + game % 6]
            })
            .collect::<Vec<_>>()
    };
    let all_seated = Barrier::new(50);
    let play = |game: usize| {
        let mut pages =
            server.pair([&format!("b{game}"), &format!("w{game}")], gomoku("freestyle"));
        all_seated.wait();
        for (ply, point) in moves(game).into_iter().enumerate() {
            pages[ply % 2].play(ply, point);
            assert_eq!(pages[1 - ply % 2].table_at(ply + 1)["moves"][ply], json!(point));
        }
        pages[0].welcome["token"].clone()
    };
    let tokens: Vec<Value> = thread::scope(|scope| {
        let games: Vec<_> = (0..50).map(|game| scope.spawn(move || play(game))).collect();
        games.into_iter().map(|game| game.join().unwrap()).collect()
    });
    let root = server.root.clone();
    drop(server);

    let server = Server::start(&desk, NETWORK);
    assert_eq!(server.root, root);
    for (game, token) in tokens.iter().enumerate() {
        let mut page = server.visit(token);
        let table = page.ask(json!({ "type": "open", "id": page.welcome["game"] }), "table");
        assert_eq!(
            (&table["moves"], &table["rival"]["here"]),
            (&json!(moves(game)), &json!(false))
        );
    }
}

#[test]
fn only_the_link_our_own_names_and_our_own_origin_get_in() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let own = format!("Host: {0}\r\nOrigin: http://{0}", server.address);
    for (headers, status) in [
        (own.as_str(), "200"),
        ("Host: LOCALHOST:1", "200"),
        ("Host: [::1]:1", "200"),
        ("Host: elsewhere.test", "403"),
        ("Host: localhost.elsewhere.test", "403"),
        ("Host: localhost:1\r\nOrigin: http://localhost:2", "403"),
        ("Host: localhost\r\nOrigin: null", "403"),
    ] {
        assert_eq!(server.status("/", headers), status, "{headers}");
    }
    assert_eq!(server.status("/socket", "Host: localhost\r\nOrigin: http://elsewhere.test"), "403");
    drop(server);

    let server = Server::start(&desk, &format!("{NETWORK} --host den.test"));
    let old_root = server.root.clone();
    let statuses = ["/", "/socket", "/play.js", &old_root]
        .map(|path| server.status(path, "Host: den.test:80"));
    assert_eq!((statuses, old_root.len()), (["404", "404", "404", "200"].map(str::to_owned), 34));
    drop(server);
    assert_eq!(
        Server::start(&desk, &format!("{NETWORK} --new-link")).status(&old_root, "Host: localhost"),
        "404"
    );
}

#[test]
fn each_limit_has_its_refusal() {
    let desk = Desk::new();
    let server = Server::start(&desk, NETWORK);
    let mut page = server.visit(&Value::Null);
    page.assert_refused(json!({ "type": "name", "name": "x".repeat(25) }), "1 to 24 characters");
    page.assert_refused(
        json!({ "type": "name", "name": "x".repeat(20_000) }),
        "at most 16384 bytes",
    );
    page.assert_refused(request("cheat"), "malformed");
    page.assert_refused(
        json!({ "type": "new", "setup": { "game": "connect4", "size": "8x8" }, "color": "black" }),
        "9 to 12",
    );
    page.socket.send(Message::binary(&b"(;B[zz])"[..])).unwrap();
    assert!(page.next("refused")["text"].as_str().unwrap().contains("B[zz]: 25,25 is off"));
    // The server may hang up before all of it is written.
    let _ = page.socket.send(Message::binary(vec![0; 3 << 20]));
    assert!(page.next("refused")["text"].as_str().unwrap().contains("at most 2 MB"));

    let mut page = server.visit(&Value::Null);
    (0..300).for_each(|_| drop(page.socket.write(Message::Pong(Default::default()))));
    page.socket.flush().unwrap();
    assert!(page.next("refused")["text"].as_str().unwrap().contains("too many messages"));
    drop(server);

    let server = Server::start(&desk, "");
    let mut pages: Vec<_> = (0..200).map(|_| server.visit(&Value::Null)).collect();
    assert!(
        server.connect().next("refused")["text"].as_str().unwrap().contains("the server is full")
    );
    pages[..6].iter_mut().for_each(|page| drop(page.ask(study("study"), "position")));
    pages[6].assert_refused(study("study"), "already running 6 searches");
}

/// A server on a stored file, and some fields of each of its games, newest first.
fn stored_games(file: &[u8], fields: &[&str]) -> (Desk, Server, Value) {
    let desk = Desk::new();
    fs::create_dir(desk.path("data")).unwrap();
    desk.write("data/tengen.sqlite", file);
    let server = Server::start(&desk, "");
    let mut page = server.visit(&Value::Null);
    let history = page.ask(request("history"), "history");
    let summary = history["games"].as_array().unwrap().iter().map(|game| {
        let table = page.ask(json!({ "type": "open", "id": game["id"] }), "table");
        Value::from_iter(fields.iter().map(|field| table.pointer(field).cloned()))
    });
    let summary = summary.collect();
    (desk, server, summary)
}

#[test]
fn stored_games_of_version_1_open() {
    let file = include_bytes!("../../stored/play-v1.sqlite");
    let (.., games) = stored_games(file, &["/ply", "/result", "/resigned"]);
    assert_eq!(games, json!([[2, null, false], [7, "black", false], [2, "white", true]]));
}

#[test]
fn stored_games_and_studies_of_version_2_open() {
    let file = include_bytes!("../../stored/play-v2.sqlite");
    let (_desk, server, games) = stored_games(file, &["/ply", "/ending", "/players/0"]);
    assert_eq!(games, json!([[4, null, "Player 2"], [2, "resigned", "Player"]]));
    let begin = json!({ "type": "begin", "from": { "kind": "study" } });
    let study = server.visit(&Value::Null).ask(begin, "desk");
    assert_eq!(json!([study["moves"], study["comment"]]), json!(["h8i9j6", "花月"]));
}

#[test]
fn a_move_after_the_flag_has_fallen_loses_on_time() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let (mut page, clock) = (server.visit(&Value::Null), json!({ "seconds": 1, "increment": 0 }));
    page.send(json!({ "type": "new", "setup": gomoku("renju"), "color": "black", "clock": clock }));
    page.play(0, [7, 7]);
    thread::sleep(Duration::from_millis(1100));
    let table = page.ask(json!({ "type": "move", "ply": 1, "point": [0, 0] }), "table");
    assert_eq!(
        json!([table["ply"], table["result"], table["ending"]]),
        json!([1, "black", "time"])
    );
}

#[cfg(unix)]
#[test]
fn after_a_clean_stop_the_one_file_holds_the_games_and_a_damaged_row_blocks_no_other() {
    let (desk, other_desk) = (Desk::new(), Desk::new());
    let server = Server::start(&desk, "");
    let mut page = server.visit(&Value::Null);
    for game in 0..4 {
        page.ask(
            json!({ "type": "new", "setup": gomoku("renju"), "color": "black", "level": 1 }),
            "table",
        );
        page.play(0, [7, 7]);
        page.table_at(2);
        if game < 2 {
            page.ask(request("resign"), "table");
        }
    }
    server.stop();

    let copy = other_desk.path("data/tengen.sqlite");
    fs::create_dir(other_desk.path("data")).unwrap();
    fs::copy(desk.path("data/tengen.sqlite"), &copy).unwrap();
    let damage = "UPDATE games SET setup = '{' WHERE id IN (2, 4)";
    assert_eq!(rusqlite::Connection::open(copy).unwrap().execute(damage, []).unwrap(), 2);
    let server = Server::start(&other_desk, "");
    let mut page = server.visit(&Value::Null);
    let history = page.ask(request("history"), "history");
    let ids: Vec<_> = history["games"].as_array().unwrap().iter().map(|game| &game["id"]).collect();
    assert_eq!(
        json!([ids, page.welcome["game"], history["leaderboard"][0]["losses"]]),
        json!([[3, 1], 3, 1])
    );
}
