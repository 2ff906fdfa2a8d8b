//! Opening files of the largest sizes that players have. They are made here, and left in target/tmp.

use std::{collections::VecDeque, fmt::Write, fs, path::Path};

use criterion::{Criterion, criterion_group, criterion_main};
use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use tengen::{
    Collection, Color, Format, Game, Move, Point, Record, Rule, Size,
    internals::{
        engine::book::{Book, Keys, file},
        position_of,
        search::Score,
    },
};

const MILLION: usize = 1_000_000;
const GAMES: usize = 150_000;

/// Four new moves after a line.
fn moves_after(line: &[Point], rng: &mut SmallRng) -> Vec<Point> {
    let free: Vec<_> = Size::STANDARD.points().filter(|point| !line.contains(point)).collect();
    free.sample(rng, 4).copied().collect()
}

fn library(rng: &mut SmallRng) -> Vec<u8> {
    let mut record = Record::new(Size::STANDARD);
    let mut waiting = VecDeque::from([(record.root(), Vec::new())]);
    for _ in 0..MILLION / 4 {
        let (node, line) = waiting.pop_front().unwrap();
        for point in moves_after(&line, rng) {
            let child = record
                .add_move(node, Move::Stone([Color::Black, Color::White][line.len() % 2], point))
                .unwrap();
            if rng.random_bool(0.1) {
                record.set_comment(child, "Black wins after the usual defence.");
            }
            waiting.push_back((child, [&line[..], &[point]].concat()));
        }
    }
    record.write(Format::RenLib).unwrap().bytes
}

fn database(rng: &mut SmallRng) -> Vec<u8> {
    let points: Vec<_> = Size::STANDARD.points().map(|point| point.to_string()).collect();
    let mut text = String::from(
        r#"<database><rules><rule id="1" name="Taraguchi-10"/></rules><players><player id="1" name="A" surname="B"/></players><games>"#,
    );
    for id in 0..GAMES {
        let moves = points.sample(rng, 40).cloned().collect::<Vec<_>>().join(" ");
        writeln!(text, r#"<game id="{id}" rule="1" black="1" white="1" bresult="1"><move>{moves}</move></game>"#).unwrap();
    }
    (text + "</games></database>").into_bytes()
}

fn book(rng: &mut SmallRng) -> Vec<u8> {
    let root = Game::new(Rule::Renju, Size::STANDARD);
    let (mut bytes, mut waiting) =
        (file::heading(&root), VecDeque::from([(Keys::of(position_of(&root)), Vec::new())]));
    for _ in 0..MILLION {
        let (keys, line) = waiting.pop_front().unwrap();
        let points = moves_after(&line, rng);
        let moves = points
            .iter()
            .map(|&point| (keys.as_stored(point), Score::estimate(rng.random_range(0..200))))
            .collect();
        bytes.extend(file::Entry { key: keys.key(), moves, rest: Score::EVEN }.to_bytes());
        let room = MILLION - waiting.len();
        waiting.extend(
            points
                .into_iter()
                .take(room)
                .map(|point| (keys.after(point), [&line[..], &[point]].concat())),
        );
    }
    bytes
}

fn open(criterion: &mut Criterion) {
    let (rng, mut group) = (&mut SmallRng::seed_from_u64(1), criterion.benchmark_group("open"));
    group.sample_size(10);
    for (name, bytes) in
        [("million.lib", library(rng)), ("games.rif", database(rng)), ("million.book", book(rng))]
    {
        fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name), &bytes).unwrap();
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                if name.ends_with("book") {
                    Book::from_bytes(&bytes).unwrap().0.back_up(&|_, _| true)
                } else {
                    drop(Collection::read(&bytes).unwrap())
                }
            })
        });
    }
}

criterion_group!(benches, open);
criterion_main!(benches);
