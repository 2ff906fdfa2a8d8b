//! Where self-play games start: from openings like a tournament's, or where an earlier game turned.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Result, bail};
use rand::{Rng, RngExt, seq::IndexedRandom};

use super::data::{self, PlayedGame, Turn};
use crate::{
    arena::book,
    engine::{Engine, starts::tournament_length},
    game::{Game, League, Point, Position},
    net::VALUE_UNIT,
    pattern::{Board, Threat},
    search::Limits,
};

/// The share of games that branch, if there are turning points enough.
const BRANCH_SHARE: f64 = 0.25;
/// With fewer than this in a league, the share falls, or the same few games would be played again and again.
const AMPLE_TURNS: usize = 1000;
/// A game turns where a mover with this win rate or more loses this much by its next turn.
const FAIR_CHANCE: f32 = 0.35;
const LEAST_FALL: f32 = 0.15;
/// A branch whose other move leaves less than this teaches nothing new.
const SLIM_CHANCE: f32 = 0.1;

/// A move that the search liked, and soon regretted.
pub struct TurningPoint {
    pub moves: Vec<Point>,
    pub played: Point,
}

impl TurningPoint {
    /// The greatest fall in a game, among the moves that were the search's own choice.
    pub fn of(game: &PlayedGame) -> Option<Self> {
        let mut board = Board::new(&Position::new(game.league.rule, game.league.size));
        game.opening.iter().for_each(|&point| board.play(point));
        let mut greatest = (LEAST_FALL, None);
        for (index, &[Turn { played, best, score }, _, next]) in
            game.turns.array_windows().enumerate()
        {
            let was_free = played == best && !board.has(!board.to_move(), Threat::Five);
            let fall = score.win_rate() - next.score.win_rate();
            if was_free && score.win_rate() >= FAIR_CHANCE && fall > greatest.0 {
                greatest = (fall, Some(index));
            }
            board.play(played);
        }
        greatest.1.map(|index| Self {
            moves: game.moves().take(game.opening.len() + index).collect(),
            played: game.turns[index].played,
        })
    }
}

#[derive(Default)]
pub struct Starts(BTreeMap<League, Vec<TurningPoint>>);

impl Starts {
    /// Games that are held out are left alone, so that validation stays unseen.
    pub fn branching_from(paths: &[PathBuf]) -> Result<Self> {
        let mut starts = Self::default();
        data::read_all(paths, |game| {
            let turn = TurningPoint::of(&game).filter(|_| !game.is_held_out());
            starts.0.entry(game.league).or_default().extend(turn);
            Ok(())
        })?;
        Ok(starts)
    }

    /// Never an opening of a built-in book: matches are played from those.
    pub fn choose(
        &self,
        engine: &mut Engine,
        league: League,
        nodes: u64,
        rng: &mut impl Rng,
    ) -> Result<Game> {
        let League { rule, size } = league;
        let turns = self.0.get(&league).map_or(&[][..], Vec::as_slice);
        let share = BRANCH_SHARE * (turns.len() as f64 / AMPLE_TURNS as f64).min(1.0);
        for _ in 0..100 {
            let game = match turns.choose(rng).filter(|_| rng.random_bool(share)) {
                Some(turn) => branch(engine, league, turn, nodes)?,
                None => Some(engine.plausible_opening(
                    rule,
                    size,
                    tournament_length(size, rng),
                    VALUE_UNIT,
                    rng,
                )),
            };
            if let Some(game) = game.filter(|game| !book::contains(game.moves(), size)) {
                return Ok(game);
            }
        }
        bail!("found no start for a game of {league}")
    }
}

/// The game up to its turning point, and then the best of the other moves.
fn branch(
    engine: &mut Engine,
    league: League,
    turn: &TurningPoint,
    nodes: u64,
) -> Result<Option<Game>> {
    let mut game = Game::from_moves(league.rule, league.size, &turn.moves)?;
    let limits = Limits { excluded: vec![turn.played], ..Limits::nodes(nodes) };
    let report = engine.think(game.position(), &limits, &())?;
    let is_played = report.best_move() != turn.played && game.play(report.best_move()).is_ok();
    Ok((is_played && report.score().win_rate() >= SLIM_CHANCE).then_some(game))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{jobs::shard::item_rng, net::Nets, train::selfplay::Games};

    const LEAGUE: League = League::ALL[0];

    #[test]
    fn a_branch_leaves_its_game_at_the_turning_point() {
        let games = Games { leagues: vec![LEAGUE], starts: Starts::default(), nodes: 200, seed: 1 };
        let mut engine = Engine::new(Nets::Embedded, 1 << 20);
        let mut stream = (0..).map(|number| games.play(&mut engine, number).unwrap());
        let mut judge = Engine::new(Nets::Embedded, 1 << 20);
        let mut can_branch = |turn| branch(&mut judge, LEAGUE, &turn, 200).unwrap().is_some();
        let game = stream.find(|game| TurningPoint::of(game).is_some_and(&mut can_branch)).unwrap();
        let turn = || TurningPoint::of(&game).unwrap();
        let TurningPoint { moves, played } = turn();
        assert_eq!(game.moves().nth(moves.len()), Some(played));

        let starts = Starts([(LEAGUE, (0..AMPLE_TURNS).map(|_| turn()).collect())].into());
        let chosen = (0..100).map(|seed| {
            engine.forget();
            starts.choose(&mut engine, LEAGUE, 200, &mut item_rng(1, seed)).unwrap()
        });
        let branches: Vec<_> = chosen.filter(|game| game.moves().starts_with(&moves)).collect();
        assert!((12..40).contains(&branches.len()), "{}", branches.len());
        assert!(
            branches
                .iter()
                .all(|game| matches!(game.moves()[moves.len()..], [other] if other != played))
        );
    }

    #[test]
    fn no_start_is_an_opening_of_a_book() {
        let mut engine = Engine::new(Nets::Embedded, 1 << 20);
        let League { rule, size } = LEAGUE;
        let is_in_book = |game: Game| book::contains(game.moves(), size);
        let mut unchecked = (0..).filter(|&seed| {
            let rng = &mut item_rng(1, seed);
            is_in_book(engine.plausible_opening(
                rule,
                size,
                tournament_length(size, rng),
                VALUE_UNIT,
                rng,
            ))
        });
        let seed = unchecked.next().unwrap();
        assert!(!is_in_book(
            Starts::default().choose(&mut engine, LEAGUE, 1, &mut item_rng(1, seed)).unwrap()
        ));
    }
}
