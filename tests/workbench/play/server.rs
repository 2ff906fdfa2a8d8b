//! A running `tengen play`, and pages that talk to it.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
    time::Duration,
};

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use crate::Desk;

pub struct Server {
    child: Child,
    pub address: String,
    pub root: String,
}

impl Server {
    pub fn start(desk: &Desk, flags: &str) -> Self {
        let mut command = desk.command(&format!("play --port 0 --no-open --data-dir data {flags}"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let link = line.trim().split_once("http://").unwrap().1;
        let (address, root) = link.split_at(link.find('/').unwrap());
        Self { child, address: address.to_owned(), root: root.to_owned() }
    }

    /// As Ctrl-C does.
    #[cfg(unix)]
    pub fn stop(mut self) {
        crate::signal("INT", self.child.id());
        assert!(self.child.wait().unwrap().success());
    }

    fn stream(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    /// The status of a GET with these headers.
    pub fn status(&self, path: &str, headers: &str) -> String {
        let (mut stream, mut response) = (self.stream(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response[9..12].to_owned()
    }

    pub fn connect(&self) -> Page {
        let url = format!("ws://{}{}socket", self.address, self.root);
        Page { socket: tungstenite::client(url, self.stream()).unwrap().0, welcome: Value::Null }
    }

    pub fn visit(&self, token: &Value) -> Page {
        let mut page = self.connect();
        page.welcome = page.ask(json!({ "type": "hello", "token": token }), "welcome");
        page
    }

    /// A new player, and their id.
    pub fn join(&self, name: &str) -> (Page, Value) {
        let mut page = self.visit(&Value::Null);
        page.ask(json!({ "type": "name", "name": name }), "named");
        let id = page.welcome["you"].clone();
        (page, id)
    }

    /// Two new players at a game, black first.
    pub fn pair(&self, names: [&str; 2], setup: Value) -> [Page; 2] {
        let [(mut black, from), (mut white, to)] = names.map(|name| self.join(name));
        black.send(json!({ "type": "invite", "to": to, "setup": setup, "color": "black" }));
        let invites_white = |person: &Value| person["invitation"]["to"] == to;
        while !white.next("lobby")["people"].as_array().unwrap().iter().any(invites_white) {}
        white.ask(json!({ "type": "reply", "to": from, "accept": true }), "table");
        black.next("table");
        [black, white]
    }
}

/// Killed outright, so every test is also one of `kill -9`.
impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

pub struct Page {
    pub socket: WebSocket<TcpStream>,
    pub welcome: Value,
}

impl Page {
    pub fn send(&mut self, request: Value) {
        self.socket.send(Message::text(request.to_string())).unwrap();
    }

    /// The next message of a type. A refusal on the way is a failure.
    #[track_caller]
    pub fn next(&mut self, kind: &str) -> Value {
        loop {
            let Message::Text(text) = self.socket.read().unwrap() else { continue };
            // A crowd's lobby is slow to parse, and mostly unwanted.
            if kind != "lobby" && text.ends_with(r#""type":"lobby"}"#) {
                continue;
            }
            let message: Value = serde_json::from_str(&text).unwrap();
            if message["type"] == kind {
                return message;
            }
            assert_ne!(message["type"], "refused", "{message}");
        }
    }

    #[track_caller]
    pub fn ask(&mut self, request: Value, kind: &str) -> Value {
        self.send(request);
        self.next(kind)
    }

    /// The table, once it has this many moves.
    #[track_caller]
    pub fn table_at(&mut self, ply: usize) -> Value {
        loop {
            let table = self.next("table");
            if table["moves"].as_array().unwrap().len() == ply {
                return table;
            }
        }
    }

    #[track_caller]
    pub fn play(&mut self, ply: usize, point: [usize; 2]) -> Value {
        self.send(json!({ "type": "move", "ply": ply, "point": point }));
        self.table_at(ply + 1)
    }

    #[track_caller]
    pub fn assert_refused(&mut self, request: Value, cause: &str) {
        let refusal = self.ask(request, "refused");
        assert!(refusal["text"].as_str().unwrap().contains(cause), "{refusal}");
    }
}
