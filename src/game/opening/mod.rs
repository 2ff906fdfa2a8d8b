//! A game's opening under an opening rule: who acts, what they may do, and who ends with which colour.

#[expect(missing_docs)]
pub mod names;
mod rule;

use std::{fmt, ops::Not, str::FromStr};

use super::{Color, Game, InvalidInput, Point, Rule, Size, symmetry::Symmetries};
pub(crate) use rule::Step;
pub use rule::{Area, OpeningRule};

/// Any smaller board lacks room for some rule's areas or offers.
const SMALLEST_SIDE: usize = 9;

/// One of the two people, whatever colour they have now. `!player` is the other.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Player {
    /// Who puts down the first stone.
    First,
    /// Who answers.
    Second,
}

/// What the opening needs next.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Task {
    /// [`Action::Place`] the next stone, of either colour, in this area.
    Stone(Area),
    /// [`Action::Swap`] or [`Action::Stay`], or if this is true also [`Action::Defer`].
    Swap(bool),
    /// [`Action::Name`] the number of fifth moves, up to this.
    Name(usize),
    /// [`Action::Place`] a fifth move on offer. This many are still wanted.
    Offer(usize),
    /// [`Action::Place`] the offer that is to be the fifth move.
    Keep,
}

/// One decision. As text it is a point, `swap`, `stay`, `defer` or a number.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub enum Action {
    /// A stone, an offer, or the offer that is kept.
    Place(Point),
    /// The players exchange their colours. The stones stay.
    Swap,
    /// They keep their colours.
    Stay,
    /// Under swap2, add two stones and leave the choice. Under Taraguchi-10, offer ten fifth moves.
    Defer,
    /// The number of fifth moves.
    Name(usize),
}

/// The first moves of a game, refereed.
///
/// ```
/// use tengen::{Color, Opening, OpeningRule, Player, Rule, Size};
///
/// let mut opening = Opening::new(OpeningRule::Rif, Rule::Renju, Size::STANDARD)?;
/// for action in "h8 h7 i7 swap g7 g6 j6 j6".split(' ') {
///     opening.apply(action.parse()?)?;
/// }
/// assert_eq!((opening.task(), opening.color_of(Player::First)), (None, Color::White));
/// assert_eq!(opening.game().moves().len(), 5);
/// # Ok::<(), tengen::InvalidInput>(())
/// ```
#[derive(Clone, Debug)]
pub struct Opening {
    rule: OpeningRule,
    steps: &'static [Step],
    game: Game,
    black: Player,
    named: usize,
    offers: Vec<Point>,
    actions: Vec<Action>,
}

impl Not for Player {
    type Output = Self;

    fn not(self) -> Self {
        [Self::Second, Self::First][self as usize]
    }
}

impl Opening {
    /// It fails on a board with a side under 9, except for the two rules that only swap.
    pub fn new(opening_rule: OpeningRule, rule: Rule, size: Size) -> Result<Self, InvalidInput> {
        let only_swaps = matches!(opening_rule, OpeningRule::Swap2 | OpeningRule::SwapFirst);
        if size.width().min(size.height()) < SMALLEST_SIDE && !only_swaps {
            return Err(InvalidInput(format!(
                "{opening_rule} needs a board of at least {SMALLEST_SIDE} a side"
            )));
        }
        let (game, (named, offers, actions)) = (Game::new(rule, size), Default::default());
        Ok(Self {
            rule: opening_rule,
            steps: opening_rule.script(),
            game,
            black: Player::First,
            named,
            offers,
            actions,
        })
    }

    /// `None` once the opening is over, and the players take turns from [`game`](Self::game).
    pub fn task(&self) -> Option<Task> {
        Some(match *self.steps.first()? {
            Step::Stone(_, area) => Task::Stone(area),
            Step::Swap(_, deferred) => Task::Swap(!deferred.is_empty()),
            Step::Name(_, most) => Task::Name(most),
            Step::Offer(count) => Task::Offer(count.unwrap_or(self.named) - self.offers.len()),
            Step::Keep => Task::Keep,
        })
    }

    /// Whose task it is, or once the opening is over, who has the first move after it.
    pub fn actor(&self) -> Player {
        let color = match self.steps.first() {
            Some(Step::Stone(color, _) | Step::Swap(color, _) | Step::Name(color, _)) => *color,
            Some(Step::Offer(_)) => Color::Black,
            Some(Step::Keep) => Color::White,
            None => self.game.to_move(),
        };
        if color == Color::Black { self.black } else { !self.black }
    }

    /// For now, and at the end for good.
    pub fn color_of(&self, player: Player) -> Color {
        if player == self.black { Color::Black } else { Color::White }
    }

    /// The stones so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The fifth moves offered so far, the one that is kept included.
    pub fn offers(&self) -> &[Point] {
        &self.offers
    }

    /// All that has been done so far.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// Everything that [`apply`](Self::apply) would take.
    pub fn legal_actions(&self) -> Vec<Action> {
        let numbers = (1..=12).map(Action::Name).chain([Action::Swap, Action::Stay, Action::Defer]);
        let (all, symmetries) =
            (self.game.size().points().map(Action::Place).chain(numbers), self.symmetries());
        all.filter(|&action| self.check(action, &symmetries).is_ok()).collect()
    }

    /// Takes the actor's decision. One that the rule forbids changes nothing.
    pub fn apply(&mut self, action: Action) -> Result<(), InvalidInput> {
        self.check(action, &self.symmetries()).map_err(InvalidInput)?;
        let (step, mut rest) = (self.steps[0], &self.steps[1..]);
        match (action, step) {
            (Action::Place(point), Step::Offer(_)) => {
                rest = if self.task() == Some(Task::Offer(1)) { rest } else { self.steps };
                self.offers.push(point);
            }
            (Action::Place(point), _) => {
                self.game.play(point).map_err(|illegal| InvalidInput(illegal.to_string()))?
            }
            (Action::Swap, _) => self.black = !self.black,
            (Action::Defer, Step::Swap(_, deferred)) => rest = deferred,
            (Action::Name(count), _) => self.named = count,
            (Action::Stay | Action::Defer, _) => {}
        }
        self.steps = rest;
        self.actions.push(action);
        Ok(())
    }

    fn check(&self, action: Action, symmetries: &Symmetries) -> Result<(), String> {
        let (task, size) = (self.task().ok_or("the opening is over")?, self.game.size());
        if let Action::Place(point) = action {
            self.game.check(point).map_err(|illegal| illegal.to_string())?;
        }
        let is_allowed = match (task, action) {
            (Task::Stone(area), Action::Place(point)) => area.contains(point, size),
            (Task::Offer(_), Action::Place(point)) => {
                let twins = symmetries.twins(point);
                if let Some(earlier) =
                    self.offers.iter().find(|offer| **offer == point || twins.contains(offer))
                {
                    return Err(format!("{point} is the same fifth move as {earlier}"));
                }
                true
            }
            (Task::Keep, Action::Place(point)) => self.offers.contains(&point),
            (Task::Swap(may_defer), Action::Defer) => may_defer,
            (Task::Name(most), Action::Name(count)) => (1..=most).contains(&count),
            (task, action) => {
                matches!((task, action), (Task::Swap(_), Action::Swap | Action::Stay))
            }
        };
        is_allowed.then_some(()).ok_or_else(|| format!("{} wants {task}, not {action}", self.rule))
    }

    fn symmetries(&self) -> Symmetries {
        Symmetries::of_stones(self.game.position())
    }

    /// The opening rule.
    pub fn rule(&self) -> OpeningRule {
        self.rule
    }

    /// The steps still to come.
    pub(crate) fn steps(&self) -> &'static [Step] {
        self.steps
    }

    /// How many fifth moves are to be offered, if that is settled.
    pub(crate) fn offer_count(&self) -> Option<usize> {
        self.steps.iter().find_map(|step| match *step {
            Step::Offer(count) => count.or((self.named > 0).then_some(self.named)),
            _ => None,
        })
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Stone(Area::Anywhere) => write!(f, "a stone"),
            Self::Stone(Area::Within(0)) => write!(f, "a stone on the centre"),
            Self::Stone(Area::Within(most)) => {
                write!(f, "a stone in the central {0}x{0}", 2 * most + 1)
            }
            Self::Stone(Area::Beyond(least)) => {
                write!(f, "a stone outside the central {0}x{0}", 2 * least + 1)
            }
            Self::Swap(false) => write!(f, "swap or stay"),
            Self::Swap(true) => write!(f, "swap, defer or stay"),
            Self::Name(most) => write!(f, "a number of fifth moves from 1 to {most}"),
            Self::Offer(_) => write!(f, "a fifth move on offer"),
            Self::Keep => write!(f, "one of the fifth moves that were offered"),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Place(point) => point.fmt(f),
            Self::Swap => f.pad("swap"),
            Self::Stay => f.pad("stay"),
            Self::Defer => f.pad("defer"),
            Self::Name(count) => count.fmt(f),
        }
    }
}

impl Action {
    pub(crate) fn point(self) -> Option<Point> {
        if let Self::Place(point) = self { Some(point) } else { None }
    }
}

/// A point may also be a zero-based `x,y`.
impl FromStr for Action {
    type Err = InvalidInput;

    fn from_str(text: &str) -> Result<Self, InvalidInput> {
        let word = [Self::Swap, Self::Stay, Self::Defer]
            .into_iter()
            .find(|word| word.to_string().eq_ignore_ascii_case(text));
        let pair = || super::notation::parse_pair(text, Size::square(Size::MAX).ok()?).ok();
        (word.or_else(|| text.parse().ok().map(Self::Name)))
            .or_else(|| text.parse().ok().or_else(pair).map(Self::Place))
            .ok_or_else(|| {
                InvalidInput(format!(
                    "{:?} is not a point, a number, swap, stay or defer",
                    super::notation::excerpt(text)
                ))
            })
    }
}
