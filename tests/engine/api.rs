//! The public API, as another crate uses it.

use std::{sync::mpsc, thread};

use tengen::{
    Color, Engine, EngineError, Foul, Game, Illegal, Limits, Point, Rule, Score, Size, Stop,
};

fn game(rule: Rule, moves: &str) -> Game {
    let moves: Vec<Point> = moves.split(' ').map(|name| name.parse().unwrap()).collect();
    Game::from_moves(rule, Size::STANDARD, &moves).unwrap()
}

#[test]
fn each_foul_has_its_reason() {
    for (moves, name, foul) in [
        ("h8 a1 i8 c1 j7 e1 j6 g1", "j8", Foul::DoubleThree),
        ("g8 a1 h8 c1 i8 e1 j7 g1 j6 i1 j5 k1", "j8", Foul::DoubleFour),
        ("e8 a1 f8 c1 g8 e1 i8 g1 j8 i1", "h8", Foul::Overline),
    ] {
        let (game, point) = (game(Rule::Renju, moves), name.parse().unwrap());
        assert_eq!(game.check(point), Err(Illegal::Foul(point, foul)));
        assert!(game.legal_moves().all(|legal| legal != point) && game.stone(point).is_none());
    }
}

#[test]
fn a_thread_with_a_small_stack_can_search_and_another_can_stop_it() {
    let (stop, (sender, depths)) = (Stop::default(), mpsc::channel());
    let limits = Limits::new().stop(&stop).lines(2);
    let search = move || {
        let progress = |analysis: &tengen::Analysis| sender.send(analysis.depth).unwrap();
        Engine::new()?.analyze_with_progress(&game(Rule::Caro, "h8 i9"), &limits, progress)
    };
    let searcher = thread::Builder::new().stack_size(128 << 10).spawn(search).unwrap();
    assert!(depths.iter().any(|depth| depth == 8));
    stop.stop();
    let analysis = searcher.join().unwrap().unwrap();
    assert!(analysis.depth >= 8 && matches!(analysis.lines[1].score, Score::WinRate(_)));
}

#[test]
fn errors_have_their_types() {
    let mut won = game(Rule::Standard, "h8 a1 i8 c1 j8 e1 k8 g1");
    let mut engine = Engine::new().unwrap();
    let analysis = engine.analyze(&won, &Limits::new()).unwrap();
    assert_eq!(analysis.lines[0].score, Score::WinIn(1));
    won.play(analysis.best_move()).unwrap();
    assert_eq!(won.outcome(), Some(tengen::Outcome::Win(Color::Black)));
    assert!(matches!(engine.analyze(&won, &Limits::new()), Err(EngineError::GameOver)));
    assert!(matches!(Engine::with_net(b"no net"), Err(EngineError::Net(_))));
    assert!("h8i9".parse::<Point>().is_err() && Size::square(4).is_err());
}
