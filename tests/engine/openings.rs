//! The opening rules, and the engine's decisions under them.

use rand::seq::IndexedRandom;
use tengen::{
    Action, Color, Engine, Limits, Opening, OpeningRule, Player, Point, Size, Task,
    internals::game::{notation::Rows, opening::names::Named, symmetry::image},
};

use crate::{cases, rng};

const RULES: [&str; 8] =
    ["rif", "yamaguchi", "soosyrv-8", "taraguchi-10", "swap-first", "swap2", "pro", "long-pro"];

fn begin(name: &str) -> Opening {
    let rule: OpeningRule = name.parse().unwrap();
    Opening::new(rule, rule.usual_rule(), Size::STANDARD).unwrap()
}

/// Points are named as players do.
fn action(word: &str) -> Action {
    match word.parse().unwrap() {
        Action::Place(point) => Action::Place(Rows::Bottom.name(point, Size::STANDARD)),
        other => other,
    }
}

#[test]
fn each_action_falls_to_the_player_that_the_rule_names() {
    // `A` and `B` say who acts from there on, and the last who ends as black.
    for (rule, script) in [
        ("Classic", "A h8 h9 i9 B swap A g7 B g9 j10 A j10 B"),
        ("Yamaguchi", "A h8 h9 i9 3 B stay g7 A g9 j10 f6 B f6 A"),
        ("Soosorv 8", "A h8 i9 j6 B swap A g7 1 B swap A g9 B g9 A"),
        ("Taraguchi", "A h8 B swap A h9 B stay f6 A swap B e5 A swap B d4 A stay B"),
        (
            "Taraguchi-10",
            "A h8 B stay h9 A stay f6 B stay e5 A defer a1 a2 a3 a4 a5 a6 a7 a8 a9 a10 B a4 A",
        ),
        ("swap-first", "A a1 B swap B"),
        ("Gomoku - Swap 2", "A a1 b2 c3 B defer d4 e5 A swap B"),
        ("pro", "A h8 B h9 A h11 A"),
        ("Long Pro", "A h8 B a1 A h12 A"),
    ] {
        let (mut opening, mut player) = (begin(rule), Player::First);
        for word in script.split(' ') {
            match word {
                "A" => player = Player::First,
                "B" => player = Player::Second,
                _ => {
                    assert_eq!(opening.actor(), player, "{rule}: {word}");
                    opening.apply(action(word)).unwrap();
                }
            }
        }
        assert_eq!((opening.task(), opening.color_of(player)), (None, Color::Black), "{rule}");
    }
}

#[test]
fn what_a_rule_forbids_is_refused_with_the_cause() {
    for (rule, script, cause) in [
        ("rif", "h9", "on the centre"),
        ("rif", "h8 h9 k8", "in the central 5x5"),
        ("rif", "h8 h9 i9 defer", "swap or stay"),
        ("rif", "h8 h9 h10 stay g9 i8 i10", "the same fifth move"),
        ("rif", "h8 h9 h10 stay g9 i8 i9 j9", "that were offered"),
        ("soosyrv", "h8 h9 i9 stay g7 9", "from 1 to 8"),
        ("taraguchi", "h8 stay h9 stay f6 stay d4", "in the central 7x7"),
        ("pro", "h8 h9 j10", "outside the central 5x5"),
        ("long-pro", "h8 h9 k11", "outside the central 7x7"),
        ("swap2", "a1 b2 c3 stay d4", "the opening is over"),
    ] {
        let mut opening = begin(rule);
        let refusal =
            script.split(' ').try_for_each(|word| opening.apply(action(word))).unwrap_err();
        assert!(refusal.to_string().contains(cause), "{script}: {refusal}");
        assert_eq!(opening.actions().len() + 1, script.split(' ').count());
    }
}

/// Each colour's stones, moved to the corner, in the least of their eight orientations.
fn shape(stones: &[Point]) -> Vec<(usize, usize, usize)> {
    let turned = |turn| {
        let points: Vec<_> =
            stones.iter().map(|&point| image(point, turn, Size::STANDARD)).collect();
        let [left, top] =
            [Point::x, Point::y].map(|axis| points.iter().copied().map(axis).min().unwrap());
        // The fifth is told apart from the other black stones.
        let kind = |number| if number == 4 { 2 } else { number % 2 };
        let mut shape: Vec<_> = points
            .iter()
            .enumerate()
            .map(|(number, point)| (kind(number), point.x() - left, point.y() - top))
            .collect();
        shape.sort();
        shape
    };
    (0..8).map(turned).min().unwrap()
}

#[test]
fn random_openings_end_and_a_fifth_is_refused_just_when_its_shape_has_been_offered() {
    let mut twins_refused = 0;
    for (seed, rule) in cases(400).zip(RULES.into_iter().cycle()) {
        let (rng, mut opening) = (&mut rng(seed), begin(rule));
        while let Some(task) = opening.task() {
            let (mut legal, moves) = (opening.legal_actions(), opening.game().moves());
            if let Task::Offer(_) = task {
                let offered: Vec<_> = opening
                    .offers()
                    .iter()
                    .map(|&offer| shape(&[moves, &[offer]].concat()))
                    .collect();
                let is_new =
                    |point: &Point| !offered.contains(&shape(&[moves, &[*point]].concat()));
                assert_eq!(
                    legal,
                    opening
                        .game()
                        .legal_moves()
                        .filter(is_new)
                        .map(Action::Place)
                        .collect::<Vec<_>>()
                );
                twins_refused += 221 - offered.len() - legal.len();
            }
            // Stones that lie close together are the ones with symmetries.
            let is_near = |action: &Action| !matches!(action, Action::Place(point) if point.x().abs_diff(7) + point.y().abs_diff(7) > 2);
            if matches!(task, Task::Stone(_)) && legal.iter().any(is_near) {
                legal.retain(is_near);
            }
            opening.apply(*legal.choose(rng).unwrap()).unwrap();
        }
        assert!(
            opening.legal_actions().is_empty() && (1..=5).contains(&opening.game().moves().len())
        );
        assert_eq!(opening.color_of(opening.actor()), opening.game().to_move());
    }
    assert!(twins_refused > 50, "{twins_refused}");
}

#[test]
fn the_engines_decisions_are_legal_however_little_it_may_think() {
    let mut engine = Engine::new().unwrap();
    for (seed, rule) in cases(16).zip(RULES.into_iter().cycle()) {
        let (rng, mut opening) = (&mut rng(seed), begin(rule));
        let limits = Limits::new().nodes([1, 20_000][seed as usize / 8 % 2]);
        while opening.task().is_some() {
            let actions = match opening.actor() as u64 == seed / 8 % 2 {
                true => vec![*opening.legal_actions().choose(rng).unwrap()],
                false => engine.decide(&opening, &limits, seed).unwrap(),
            };
            actions.into_iter().for_each(|action| opening.apply(action).unwrap());
        }
    }
}

#[test]
fn the_engine_takes_a_won_colour_and_keeps_the_worst_fifth() {
    let mut engine = Engine::new().unwrap();
    for (rule, script, expected) in [
        ("rif", "h8 h9 i9", "swap"),
        ("soosyrv-8", "h8 h9 i9 stay a1 2", "stay"),
        ("taraguchi-10", "h8 stay h9 stay i9 stay e5", "defer"),
        ("rif", "h8 h9 i9 stay g7 g9 a1", "a1"),
    ] {
        let mut opening = begin(rule);
        script.split(' ').for_each(|word| opening.apply(action(word)).unwrap());
        assert_eq!(
            engine.decide(&opening, &Limits::new().nodes(100_000), 1).unwrap(),
            [action(expected)],
            "{script}"
        );
    }
}

#[test]
fn every_legal_opening_has_one_of_26_names_in_any_orientation() {
    let mut named = std::collections::BTreeSet::new();
    for second in Size::STANDARD.points() {
        for third in Size::STANDARD
            .points()
            .filter(|point| point.x().abs_diff(7).max(point.y().abs_diff(7)) < 4)
        {
            let (mut opening, moves) = (begin("rif"), [Size::STANDARD.centre(), second, third]);
            if second.x().abs_diff(7).max(second.y().abs_diff(7)) < 3 {
                let is_legal =
                    moves.into_iter().all(|point| opening.apply(Action::Place(point)).is_ok());
                let name = Named::of(&moves, Size::STANDARD);
                assert_eq!(name.is_some(), is_legal, "{moves:?}");
                named.extend(name.map(Named::number));
            }
        }
    }
    assert_eq!(named.len(), 26);
    assert!(
        ["d4", "4D", "KAGETSU", "花月"]
            .iter()
            .all(|name| Named::parse(name).unwrap().to_string() == "D4 Kagetsu 花月")
    );
}
