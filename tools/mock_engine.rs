//! An instant engine for testing the arena. Its arguments name the ways in which it misbehaves.

use std::{
    collections::HashSet,
    io::{BufRead, Write, stdin, stdout},
    process::{Command, exit},
    thread::sleep,
    time::{Duration, Instant},
};

struct Mock {
    habits: Vec<String>,
    size: usize,
    taken: HashSet<String>,
    is_listing: bool,
    is_swap2: bool,
    hoard: Vec<u8>,
    deaf_until: Instant,
}

fn main() {
    let habits = std::env::args().skip(1).collect();
    let mut mock = Mock {
        habits,
        size: 0,
        taken: HashSet::new(),
        is_listing: false,
        is_swap2: false,
        hoard: Vec::new(),
        deaf_until: Instant::now(),
    };
    if mock.has("orphan") {
        hang();
    }
    for line in stdin().lock().split(b'\n').map_while(Result::ok) {
        if Instant::now() >= mock.deaf_until && (line.ends_with(b"\r") || !mock.has("crlf")) {
            mock.obey(String::from_utf8_lossy(&line).trim());
        }
    }
}

fn hang() {
    sleep(Duration::from_secs(120));
}

impl Mock {
    fn has(&self, habit: &str) -> bool {
        self.habits.iter().any(|own| own == habit)
    }

    fn value(&self, habit: &str) -> Option<&str> {
        self.habits.iter().find_map(|own| own.strip_prefix(habit)?.strip_prefix('='))
    }

    fn obey(&mut self, line: &str) {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        match word {
            "START" if self.has("refuse") => println!("ERROR unsupported size"),
            "RESTART" if self.has("no-restart") => println!("UNKNOWN command"),
            "START" | "RESTART" => {
                self.size = rest.parse().unwrap_or(self.size);
                self.taken.clear();
                println!("a banner\nOK");
            }
            "ABOUT" if !self.has("shy") => println!("name=\"Mock\", version=\"1\""),
            "INFO" if self.has("table") && rest.starts_with("max_memory ") => {
                self.hoard =
                    vec![1; rest["max_memory ".len()..].parse::<usize>().unwrap() + (5 << 20)];
            }
            "INFO" => self.habits.extend(rest.strip_prefix("habit ").map(str::to_owned)),
            "BOARD" | "SWAP2BOARD" => {
                self.taken.clear();
                (self.is_listing, self.is_swap2) = (true, word == "SWAP2BOARD");
            }
            "DONE" if std::mem::take(&mut self.is_swap2) => self.swap2(),
            "OPENING" if self.has("strict") => println!("UNKNOWN command"),
            "DONE" | "BEGIN" | "OPENING" => self.answer(),
            "TURN" => {
                self.taken.insert(rest.to_owned());
                self.answer();
            }
            "PLAY" => println!("{rest}"),
            "END" => exit(0),
            _ if self.is_listing => {
                self.taken.insert(line.split(',').take(2).collect::<Vec<_>>().join(","));
            }
            _ => {}
        }
    }

    /// A `good` mock fills a column, and so beats the others, which scatter along the rows.
    fn choose(&mut self) -> String {
        let (size, is_good) = (self.size, self.has("good"));
        let column = (0..size * size).rev().map(|index| (index / size, index % size));
        let rows = (0..size * size).map(|index| (index % size, index / size));
        let mut order: Vec<_> = if is_good { column.collect() } else { rows.collect() };
        order.sort_by_key(|(x, _)| !is_good && x % 4 == 3);
        let mut points = order.iter().map(|(x, y)| format!("{x},{y}"));
        let point = points.find(|point| !self.taken.contains(point)).unwrap();
        self.taken.insert(point.clone());
        point
    }

    fn swap2(&mut self) {
        let stones = match self.taken.len() {
            0 => 3,
            3 => self.value("second").map_or(0, |count| count.parse().unwrap()),
            _ => self.value("third").map_or(0, |count| count.parse().unwrap()),
        };
        let points: Vec<String> = (0..stones).map(|_| self.choose()).collect();
        println!("{}", if stones == 0 { "SWAP".to_owned() } else { points.join(" ") });
    }

    #[expect(clippy::zombie_processes, reason = "the arena is to clean up after it")]
    fn answer(&mut self) {
        if let Some(file) = self.value("child") {
            let child =
                Command::new(std::env::current_exe().unwrap()).arg("orphan").spawn().unwrap();
            std::fs::write(file, child.id().to_string()).unwrap();
        }
        if let Some(milliseconds) = self.value("slow") {
            sleep(Duration::from_millis(milliseconds.parse().unwrap()));
        }
        if self.has("hog") {
            self.hoard = vec![1; 80 << 20];
            hang();
        }
        while let Some(text) = self.value("flood") {
            let text = text.replace('/', "\n");
            if stdout().write_all(text.repeat(10_000).as_bytes()).is_err() {
                hang();
            }
        }
        if self.has("panic") {
            println!("MESSAGE {}: on purpose", tengen::internals::engine::FAULT);
        }
        if self.has("crash") {
            exit(3);
        } else if self.has("hang") {
            hang();
        } else if let Some(text) = self.value("say") {
            println!("{text}");
        } else {
            let prefix = if self.has("suggest") { "SUGGEST " } else { "" };
            let (score, point) = (self.value("score").unwrap_or("+M9").to_owned(), self.choose());
            let deafness =
                self.value("deaf").map_or(0, |milliseconds| milliseconds.parse().unwrap());
            self.deaf_until = Instant::now() + Duration::from_millis(deafness);
            let lines = format!("MESSAGE Depth \n-\n | Eval {score}\n{prefix}{point}\n");
            print!("{}", if self.has("cr") { lines.replace('\n', "\r") } else { lines });
            stdout().flush().unwrap();
        }
    }
}
