//! Contempt changes which game the engine steers for, and not what its scores mean.

use tengen::internals::{
    engine::Engine,
    game::{Position, Rule, Size},
    net::{Evaluator, Nets},
    pattern::Board,
    position_of,
    search::{Contempt, Limits, Line, Score},
};

use crate::{cases, oracle, rng};

/// The means of some measures over `count` even caro openings of this many stones.
fn means<const N: usize>(
    count: u64,
    stones: usize,
    mut measure: impl FnMut(&mut Engine, &Position) -> [i32; N],
) -> [i32; N] {
    let mut engine = Engine::new(Nets::Embedded, 1 << 20);
    engine.set_threads(1).unwrap();
    let of_opening = |seed| {
        let game = engine.plausible_opening(Rule::Caro, Size::STANDARD, stones, 60, &mut rng(seed));
        engine.forget();
        measure(&mut engine, position_of(&game))
    };
    let values: Vec<_> = cases(count).map(of_opening).collect();
    std::array::from_fn(|which| {
        values.iter().map(|all| all[which]).sum::<i32>() / values.len() as i32
    })
}

fn line(engine: &mut Engine, position: &Position, weight: i32, nodes: u64) -> Line {
    let limits =
        Limits { contempt: Contempt::new(position.to_move, weight), ..Limits::nodes(nodes) };
    engine.think(position, &limits, &()).unwrap().lines.remove(0)
}

#[test]
fn either_colour_steers_away_from_a_draw_or_towards_it() {
    for stones in [8, 9] {
        // One opening's gap strays by over twice the mean.
        let [gap] = means(192, stones, |engine, position| {
            let [timid, bold] = [-400, 400].map(|weight| {
                let after = (0..24).fold(position.clone(), |before, ply| {
                    let weight = if ply % 2 == 0 { weight } else { 0 };
                    oracle::after(&before, line(engine, &before, weight, 300).moves[0])
                });
                let mut evaluator = Evaluator::new(engine.net(position.rule), &after);
                let hidden = evaluator.hidden(&Board::new(&after));
                evaluator.outputs(&hidden).1
            });
            [timid - bold]
        });
        assert!(gap > 100, "{gap} after {stones} stones");
    }
}

/// The bonus itself is over 100 in these positions.
#[test]
fn the_bonus_reaches_neither_a_score_nor_a_later_search_without_it() {
    for (stones, weight) in [(8, 400), (9, 400), (8, -400)] {
        let [reported, later] = means(24, stones, |engine, position| {
            let plain = line(engine, position, 0, 500).score;
            engine.forget();
            // One proof would outweigh all the other openings.
            [(weight, 3000), (0, 100)].map(|(weight, nodes)| {
                (line(engine, position, weight, nodes).score - plain).clamp(-400, 400)
            })
        });
        assert!(reported.abs() < 40 && later.abs() < 40, "{reported} and {later} with {weight}");
    }
}

#[test]
fn a_proof_is_the_same_with_any_contempt() {
    let position = crate::position(Rule::Standard, "h8a1i8c1j9e1j10o15");
    for weight in [-400, 400] {
        let mut engine = Engine::new(Nets::Embedded, 1 << 20);
        assert_eq!(line(&mut engine, &position, weight, 5000).score, Score::win_in(9));
    }
}
