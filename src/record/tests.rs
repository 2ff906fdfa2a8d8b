//! Random trees through each writer and reader, and damaged files through every reader.

use rand::{Rng, RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::{Collection, Format, Hints, Move, Note, Record};
use crate::game::{Color, Outcome, Point, Rule, Size};

const TEXTS: [&str; 10] = [
    "ends as a game begins (;FF[4",
    "a",
    "two\nlines",
    "\nlate",
    "ends\n",
    "back\\slash] (;FF[4]",
    "黑棋必胜，这是花月开局",
    "a: b",
    "Ход чёрных выигрывает",
    "😀",
];

fn cases(count: u64) -> impl Iterator<Item = Xoshiro256PlusPlus> {
    let factor = std::env::var("TENGEN_SOAK").map_or(1, |factor| factor.parse().unwrap());
    (0..count * factor).map(Xoshiro256PlusPlus::seed_from_u64)
}

/// With only what the format can hold.
fn random_record(format: Format, rng: &mut impl Rng) -> Record {
    let (is_sgf, is_tree) = (format == Format::Sgf, matches!(format, Format::Sgf | Format::RenLib));
    let size = match format {
        Format::Sgf | Format::Psq | Format::Sav => {
            Size::new(rng.random_range(5..=22), rng.random_range(5..=22)).unwrap()
        }
        _ => Size::STANDARD,
    };
    let (mut record, points) = (Record::new(size), size.points().collect::<Vec<Point>>());
    if is_sgf || format == Format::Psq {
        record.players = [(); 2].map(|()| ["", "Ann", "林 [9]"].choose(rng).unwrap().to_string());
    }
    if is_sgf {
        (record.rule, record.outcome) =
            (Rule::ALL.choose(rng).copied(), Outcome::ALL.choose(rng).copied());
    }
    let mut node = record.root();
    for _ in 0..rng.random_range(1..40) {
        if is_tree && rng.random_bool(0.2) {
            node = record.nodes().nth(rng.random_range(0..record.nodes().len())).unwrap();
        }
        let (point, text) = (*points.choose(rng).unwrap(), *TEXTS.choose(rng).unwrap());
        let has_label = |note: &Note| matches!(note, Note::Label(at, _) if *at == point);
        match rng.random_range(0..12) {
            0 | 1 if is_tree => record.add_comment(node, text),
            2 | 3 if is_tree && !record.notes(node).iter().any(has_label) => {
                record.note(node, Note::Label(point, text.replace('\n', "")))
            }
            4 if is_sgf => {
                let notes = [
                    Note::Mark("TR", [point; 2]),
                    Note::Offer(point),
                    Note::Turn(Color::White),
                    Note::Setup(None, [points[0], point]),
                ];
                node = record.add(node, None).unwrap();
                record.note(node, notes.choose(rng).unwrap().clone());
            }
            5 if is_sgf => record.add_property(node, "XY", text.trim_end_matches("[4")),
            _ => {}
        }
        let is_pass = !matches!(format, Format::Psq | Format::Sav) && rng.random_bool(0.05);
        let color =
            Color::of_move(if is_sgf { rng.random_range(0..2) } else { record.depth(node) });
        let point = *points.choose(rng).unwrap();
        node = record.add_move(node, Move::new(color, (!is_pass).then_some(point))).unwrap();
        if format == Format::Psq {
            record.note(node, Note::Milliseconds(rng.random_range(1..9999)));
        }
    }
    record
}

/// All that it holds, whatever the order of its nodes in memory or of a node's notes.
fn contents(record: &Record) -> String {
    let node = |node| {
        let mut notes: Vec<_> = record.notes(node).iter().map(|note| format!("{note:?}")).collect();
        notes.sort();
        format!("\n{} {:?} {notes:?}", record.depth(node), record.move_at(node))
    };
    format!(
        "{:?}{}",
        (record.size(), record.rule, &record.players, record.outcome),
        record.walk().map(node).collect::<String>()
    )
}

const FORMATS: [Format; 6] =
    [Format::Sgf, Format::RenLib, Format::Psq, Format::Pos, Format::Sav, Format::Moves];

#[test]
fn a_record_comes_back_whole_from_a_format_that_holds_it() {
    for (mut rng, format) in cases(600).zip(FORMATS.into_iter().cycle()) {
        let record = random_record(format, &mut rng);
        let written = record.write(format).unwrap();
        let hints = Hints { extension: format.extension(), ..Hints::default() };
        let read = Collection::pick(&written.bytes, hints, |_, _| true).unwrap();
        assert_eq!(contents(&read.games[0]), contents(&record), "{format:?}");
        assert!(
            read.count == 1 && written.warnings.iter().all(|warning| warning.contains("UTF-8")),
            "{:?}",
            written.warnings
        );
    }
}

#[test]
fn merging_a_record_with_itself_adds_no_move() {
    for mut rng in cases(50) {
        let record = random_record(Format::RenLib, &mut rng);
        assert_eq!(contents(&Record::merged(vec![record.clone(); 2]).unwrap()), contents(&record));
    }
}

#[test]
fn no_damage_makes_a_reader_or_a_writer_panic() {
    let samples = [
        &br#"<database><players><player id="1" name="A&amp;"/></players><game id="1" black="1" alt="g7"><move>h8 h9</move></game></database>"#[..],
        b"[Black \"a\"]\n[GameType \"61,15\"]\n1. h8 -- 2. i9 -- 3. j8 white 4. -- i8 5. i7 -- 6. g9 g9 1-0",
        b"Ann\nBo\n1,1,5\n2,2,0\n0",
        b"https://a.example/p/?g=gm+h8i9%20j10#3",
        b"(;CA[gb2312]C[\x81];B[hh])\n(;FF[4]AB[aa:cc]LB[aa:\xe4\xba\x94];W[",
    ];
    let mut read = 0;
    for (mut rng, kind) in cases(4000).zip((0..FORMATS.len() + samples.len()).cycle()) {
        let mut bytes = match FORMATS.get(kind) {
            Some(&format) => random_record(format, &mut rng).write(format).unwrap().bytes,
            None => samples[kind - FORMATS.len()].to_vec(),
        };
        for _ in 0..rng.random_range(1..5) {
            let [at, other] = [(); 2].map(|()| rng.random_range(0..=bytes.len()));
            match rng.random_range(0..4) {
                0 => bytes.insert(at, rng.random()),
                1 => drop(bytes.splice(at..(at + 1).min(bytes.len()), [rng.random()])),
                2 => drop(bytes.drain(at.min(other)..at.max(other))),
                _ => drop(bytes.splice(at..at, bytes[at.min(other)..at.max(other)].to_vec())),
            }
        }
        for record in Collection::read(&bytes).map_or(Vec::new(), |collection| collection.games) {
            read += 1;
            let _ = (
                record.game_at(record.main_line().last().unwrap()),
                FORMATS.map(|format| record.write(format)),
            );
            let sgf = record.write(Format::Sgf).unwrap().bytes;
            let again = Collection::read(&sgf)
                .unwrap_or_else(|error| panic!("{error}: {}", String::from_utf8_lossy(&sgf)));
            let moves = |record: &Record| {
                record.walk().filter_map(|node| record.move_at(node)).collect::<Vec<_>>()
            };
            assert_eq!(moves(&again.games[0]), moves(&record));
        }
    }
    assert!(read > 500, "{read}");
}
