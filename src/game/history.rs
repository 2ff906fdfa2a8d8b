//! A game: legal moves in order, and its result.

use std::fmt;

use super::{Color, Illegal, InvalidInput, Point, Position, Rule, Size, Square};

/// How a game has ended.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Outcome {
    /// For this colour.
    Win(Color),
    /// For neither.
    Draw,
}

/// `draw`, or the winner's colour.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Win(winner) => winner.fmt(f),
            Self::Draw => f.pad("draw"),
        }
    }
}

impl Outcome {
    /// Self-play files store a result as its place in this list.
    #[cfg(feature = "study")]
    pub(crate) const ALL: [Self; 3] =
        [Self::Draw, Self::Win(Color::Black), Self::Win(Color::White)];

    /// 1 for a win, ½ for a draw and 0 for a loss.
    pub fn points_for(self, color: Color) -> f32 {
        match self {
            Self::Win(winner) => f32::from(winner == color),
            Self::Draw => 0.5,
        }
    }
}

/// A game in which every move has been legal.
///
/// ```
/// use tengen::{Foul, Game, Illegal, Rule, Size};
///
/// let mut game = Game::new(Rule::Renju, Size::STANDARD);
/// for name in ["h8", "a1", "i8", "c1", "j7", "e1", "j6", "g1"] {
///     game.play(name.parse()?)?;
/// }
/// let fork = "j8".parse()?;
/// assert_eq!(game.play(fork), Err(Illegal::Foul(fork, Foul::DoubleThree)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    position: Position,
    moves: Vec<Point>,
    outcome: Option<Outcome>,
}

impl Game {
    /// An empty board, with black to move.
    pub fn new(rule: Rule, size: Size) -> Self {
        Self::from_position(Position::new(rule, size))
    }

    /// A game that starts from a composed position, which may already be decided.
    pub fn from_stones(
        rule: Rule,
        size: Size,
        stones: &[(Point, Color)],
        to_move: Color,
    ) -> Result<Self, Illegal> {
        let mut position = Position::new(rule, size);
        position.to_move = to_move;
        stones.iter().try_for_each(|&(point, color)| position.put(point, color.into()))?;
        Ok(Self::from_position(position))
    }

    pub(crate) fn from_position(position: Position) -> Self {
        let winner = position.size().points().find_map(|point| {
            position.at(point).color().filter(|&color| position.would_win(point, color))
        });
        let mut game = Self { position, moves: Vec::new(), outcome: None };
        game.outcome = winner.map(Outcome::Win).or_else(|| game.stalemate());
        game
    }

    /// The game after these moves. An error gives the number of the first that is illegal.
    pub fn from_moves(rule: Rule, size: Size, moves: &[Point]) -> Result<Self, InvalidInput> {
        let mut game = Self::new(rule, size);
        for (number, &point) in (1..).zip(moves) {
            game.play(point)
                .map_err(|illegal| InvalidInput(format!("move {number}: {illegal}")))?;
        }
        Ok(game)
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    /// The rule that it is played under.
    pub fn rule(&self) -> Rule {
        self.position.rule
    }

    /// The size of its board.
    pub fn size(&self) -> Size {
        self.position.size()
    }

    /// The stone on a point, if there is one.
    pub fn stone(&self, point: Point) -> Option<Color> {
        self.position.at(point).color()
    }

    /// Every move that [`play`](Self::play) would take, in reading order.
    pub fn legal_moves(&self) -> impl Iterator<Item = Point> {
        self.position.legal_moves().filter(|_| self.outcome.is_none())
    }

    /// Whether [`play`](Self::play) would take this move, and if not, why.
    pub fn check(&self, point: Point) -> Result<(), Illegal> {
        self.outcome
            .map_or_else(|| self.position.check_move(point), |_| Err(Illegal::GameOver(point)))
    }

    /// The moves since the empty board or the composed position.
    pub fn moves(&self) -> &[Point] {
        &self.moves
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Color {
        self.position.to_move
    }

    /// `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Plays a legal move. An illegal one, a foul included, changes nothing.
    pub fn play(&mut self, point: Point) -> Result<(), Illegal> {
        let mover = self.to_move();
        self.check(point)?;
        self.position.place(point)?;
        self.moves.push(point);
        self.outcome = if self.position.would_win(point, mover) {
            Some(Outcome::Win(mover))
        } else {
            self.stalemate()
        };
        Ok(())
    }

    /// With no legal move, a full board is a draw. Otherwise black would have to foul, as there is no passing.
    fn stalemate(&self) -> Option<Outcome> {
        self.position.legal_moves().next().is_none().then(|| {
            match self.position.points_with(Square::Empty).next() {
                Some(_) => Outcome::Win(Color::White),
                None => Outcome::Draw,
            }
        })
    }

    /// Takes back the last move, and returns it.
    pub fn undo(&mut self) -> Option<Point> {
        let point = self.moves.pop()?;
        self.position.set(point, Square::Empty);
        self.position.to_move = !self.to_move();
        self.outcome = None;
        Some(point)
    }
}

/// A diagram, with `X` for black, `O` for white and `!` for a foul.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.position.fmt(f)
    }
}

impl Game {
    /// The position before the first move.
    pub(crate) fn start(&self) -> Position {
        let mut start = self.clone();
        while start.undo().is_some() {}
        start.position().clone()
    }
}
