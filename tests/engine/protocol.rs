//! The protocol under input that no transcript could spell out.

use std::{
    io::{self, BufRead, BufReader, Cursor, PipeWriter, Read, Write, pipe},
    thread,
};

use rand::{RngExt, seq::IndexedRandom};
use tengen::internals::{
    engine::{FAULT, Level},
    game::{Size, notation::parse_pair},
    net::Nets,
    protocol::{Options, serve},
};

use crate::{cases, rng};

fn options() -> Options {
    Options {
        nets: Nets::Embedded,
        threads: 1,
        level: Level::FULL,
        contempt: None,
        book: None,
        seed: Some(1),
        log: None,
    }
}

/// The report of a panic is none, so that no test passes over it.
pub fn is_chatter(line: &str) -> bool {
    (line.starts_with("MESSAGE ") || line.starts_with("INFO ")) && !line.contains(FAULT)
}

/// The replies to some input, without the messages.
fn replies(input: Vec<u8>) -> Vec<String> {
    let (mut reader, writer) = pipe().unwrap();
    let server = thread::spawn(move || serve(Cursor::new(input), writer, options()));
    let mut output = String::new();
    reader.read_to_string(&mut output).unwrap();
    server.join().unwrap();
    output.lines().filter(|line| !is_chatter(line)).map(str::to_owned).collect()
}

#[test]
fn arbitrary_bytes_get_only_lines_of_the_protocol() {
    let words = "START RECTSTART RESTART BEGIN TURN PLAY TAKEBACK BOARD YXBOARD SWAP2BOARD DONE DONE yxnbest \
        yxblock yxshowforbid yxshowinfo yxother yxbalancetwo yxswap2step2 yxsoosorvstep6 OPENING swap2 5 6,7 1,2 3,3 4,0 2,2,1 1,3,2 0,0,3 -1 99999999999999999999";
    let keys = "rule timeout_turn timeout_match time_left max_memory hash_size max_node max_depth strength";
    let [words, keys] = [words, keys].map(|list| list.split_whitespace().collect::<Vec<_>>());
    for seed in cases(40) {
        let rng = &mut rng(seed);
        let mut input = b"INFO max_depth 2\nSTART 7\n".to_vec();
        // Fewer lines than the queue holds, so the end of the input is seen and cuts searches short.
        for _ in 0..200 {
            match rng.random_range(0..10) {
                0 => input.extend((0..rng.random_range(0..12)).map(|_| rng.random::<u8>())),
                1 => {
                    let value = [i64::MIN, -1, 0, 1, 4, 9, 77, i64::MAX].choose(rng).unwrap();
                    input.extend(format!("INFO {} {value}", keys.choose(rng).unwrap()).bytes());
                }
                2..6 => input.extend(words.choose(rng).unwrap().bytes()),
                _ => input
                    .extend(words.sample(rng, 2).copied().collect::<Vec<_>>().join(" ").bytes()),
            }
            input.push(b'\n');
        }
        input.extend(b"ABOUT\n");
        let replies = replies(input);
        assert!(replies.last().unwrap().starts_with("name="));
        for reply in &replies[..replies.len() - 1] {
            let is_move = reply.chars().all(|c| c.is_ascii_digit() || ", ".contains(c));
            let is_known = ["OK", "ERROR ", "UNKNOWN ", "FORBID ", "SWAP"]
                .iter()
                .any(|start| reply.starts_with(start));
            assert!(
                (is_move || is_known) && !reply.contains("internal fault"),
                "seed {seed}: {reply:?}"
            );
        }
    }
}

#[test]
fn a_huge_line_gets_one_error_unless_it_is_info() {
    let huge = vec![0xE8; 3 << 20];
    let input = [
        b"START 15\nINFO folder ",
        &huge[..],
        b"\n",
        &huge,
        b"\nBOARD\n",
        &huge,
        b"\nDONE\nRESTART",
    ]
    .concat();
    let words: Vec<String> =
        replies(input).iter().map(|reply| reply.split(' ').next().unwrap().to_owned()).collect();
    assert_eq!(words, ["OK", "ERROR", "ERROR", "OK"]);
}

#[test]
fn requests_before_the_end_of_input_are_all_answered() {
    let replies =
        replies(b"INFO timeout_turn 1000000\nSTART 15\nTURN 7,7\nTURN 0,0\nBOARD\n1,1,1".to_vec());
    assert_eq!(replies.len(), 4, "{replies:?}");
    assert_eq!(replies[3], "ERROR the list of stones did not end with DONE");
}

#[test]
fn a_panic_in_the_search_costs_a_message_and_no_move() {
    /// Panics once, on the search's thread, while it reports its third iteration.
    struct Saboteur(PipeWriter, bool);
    impl Write for Saboteur {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let is_due = bytes.starts_with(b"MESSAGE depth 3-") && std::mem::take(&mut self.1);
            assert!(!is_due, "a deliberate\npanic");
            self.0.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let ((input, mut manager), (output, engine)) = (pipe().unwrap(), pipe().unwrap());
    thread::spawn(move || serve(input, Saboteur(engine, true), options()));
    manager.write_all(b"INFO show_detail 1\nINFO max_depth 6\nSTART 15\nTURN 7,7\n").unwrap();
    let mut lines = BufReader::new(output).lines().map(Result::unwrap);
    let mut last_message = String::new();
    let reply = lines.by_ref().skip(1).find(|line| {
        line.strip_prefix("MESSAGE ").map(|text| last_message = text.to_owned()).is_none()
    });
    assert_eq!(last_message, "an internal fault stopped the search: a deliberate panic");
    assert!(parse_pair(&reply.unwrap(), Size::STANDARD).is_ok());
}
