//! Proofs of forced wins.

use super::{Engine, EngineError, Limits};
use crate::{
    game::{Game, Point, notation::Rows},
    record::Record,
    solver::{self, Effort, Method, Solver},
};

/// Whether the side to move has a forced win.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Solution {
    /// It has.
    #[non_exhaustive]
    Win {
        /// Both sides' moves up to the five, against the most stubborn defence.
        line: Vec<Point>,
        /// The position, and the answer to every defence.
        proof: Record,
    },
    /// It has none by this method: the search was complete.
    None,
    /// A limit was reached first.
    Unknown,
}

impl Engine {
    /// Proves or refutes a win, on one thread and in at most about 400 MB. Of the limits, the depth
    /// and the lines do not apply.
    ///
    /// ```
    /// use tengen::{Color, Engine, Game, Limits, Method, Point, Rule, Size, Solution};
    ///
    /// let three = [6, 7, 8].map(|x| (Point::new(x, 7), Color::Black));
    /// let game = Game::from_stones(Rule::Freestyle, Size::STANDARD, &three, Color::Black)?;
    /// let solution = Engine::new()?.solve(&game, Method::Vcf, &Limits::new().nodes(100_000))?;
    /// assert!(matches!(solution, Solution::Win { line, .. } if line.len() == 3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(
        &mut self,
        game: &Game,
        method: Method,
        limits: &Limits,
    ) -> Result<Solution, EngineError> {
        game.outcome().map_or(Ok(()), |_| Err(EngineError::GameOver))?;
        self.host.install(|| {
            let (position, stop) = (game.position(), limits.stop.clone());
            let effort =
                Effort::new(limits.time, limits.search.nodes).unless(move || stop.is_set());
            Ok(match Solver::new(method, self.inner.net(game.rule()), effort).solve(position) {
                solver::Solution::Win(proof) => Solution::Win {
                    line: proof.main_line(position),
                    proof: proof.to_record(position, Rows::Top).map_err(super::fault)?,
                },
                solver::Solution::None => Solution::None,
                solver::Solution::Unknown => Solution::Unknown,
            })
        })
    }
}
