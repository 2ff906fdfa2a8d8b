//! The engine's hot paths, on the positions of `tengen bench`.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use tengen::internals::{
    engine::{Engine, bench},
    game::{Point, Position},
    net::{Evaluator, Net, Nets, simd::Isa},
    pattern::Board,
    search::{Limits, quick_vcf},
};

fn engine() -> Engine {
    Engine::new(Nets::Embedded, 4 << 20)
}

/// The first bench position, played on into a middle game.
fn middle_game() -> Position {
    let (mut engine, mut position) = (engine(), bench::positions().next().unwrap());
    for _ in 0..20 {
        let report = engine.think(&position, &Limits::nodes(20_000), &()).unwrap();
        position.place(report.best_move()).unwrap();
    }
    position
}

fn moves(criterion: &mut Criterion) {
    let position = middle_game();
    let mut board = Board::new(&position);
    let points: Vec<Point> = board.near_points().iter().collect();
    let mut group = criterion.benchmark_group("each move");
    group.throughput(Throughput::Elements(points.len() as u64));
    let mut each_move = |name: &str, work: &mut dyn FnMut(Point)| {
        group.bench_function(name, |bencher| {
            bencher.iter(|| points.iter().for_each(|&point| work(point)))
        });
    };
    each_move("make and undo", &mut |point| {
        board.play(point);
        board.undo();
    });
    each_move("VCF", &mut |point| {
        board.play(point);
        black_box(quick_vcf(&mut board, 40));
        board.undo();
    });
    for isa in Isa::available() {
        let net = Net::with_isa(&Nets::Embedded.weights_for(position.rule), position.rule, isa);
        let mut evaluator = Evaluator::new(&net, &position);
        each_move(&format!("move and evaluate, {}", isa.name()), &mut |point| {
            evaluator.play(point, position.to_move);
            let hidden = board.after(point, |board| evaluator.hidden(board));
            black_box(evaluator.evaluation(&hidden).value);
            evaluator.undo();
        });
    }
}

fn search(criterion: &mut Criterion) {
    const NODES: u64 = 50_000;
    let (mut engine, position) = (engine(), bench::positions().next().unwrap());
    let mut group = criterion.benchmark_group("search");
    group.throughput(Throughput::Elements(NODES)).bench_function("nodes", |bencher| {
        bencher.iter(|| {
            engine.forget();
            engine.think(&position, &Limits::nodes(NODES), &()).unwrap()
        })
    });
}

criterion_group!(benches, moves, search);
criterion_main!(benches);
