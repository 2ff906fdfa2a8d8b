//! Wins and renju fouls, found by counting stones. Where checkers disagree, this follows
//! Gomocup's judge.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::{Color, Direction, Foul, Illegal, Point, Position, Rule, Square};

impl Position {
    /// Whether the side to move may play here.
    pub fn check_move(&self, point: Point) -> Result<(), Illegal> {
        self.check_vacant(point)?;
        let foul = (self.to_move == Color::Black).then(|| self.foul(point)).flatten();
        foul.map_or(Ok(()), |foul| Err(Illegal::Foul(point, foul)))
    }

    pub fn legal_moves(&self) -> impl Iterator<Item = Point> {
        self.size().points().filter(|&point| self.check_move(point).is_ok())
    }

    /// The points that renju forbids black, whoever is to move.
    pub fn fouls(&self) -> Vec<Point> {
        self.points_with(Square::Empty).filter(|&point| self.is_foul(point)).collect()
    }

    /// The winning line that a stone of `color` on `point` makes, whether it stands there yet or not.
    pub fn winning_line(&self, point: Point, color: Color) -> Option<Vec<Point>> {
        Direction::ALL.into_iter().find_map(|direction| {
            let run = self.run(point, color, direction);
            let ends = [run.start() - 1, run.end() + 1];
            let enclosed =
                ends.iter().all(|&end| self.at(point.step(direction, end)) == (!color).into());
            let wins = self.rule.run_wins(color, run.clone().count(), enclosed);
            wins.then(|| run.map(|steps| point.step(direction, steps)).collect())
        })
    }

    pub fn would_win(&self, point: Point, color: Color) -> bool {
        self.winning_line(point, color).is_some()
    }

    pub fn is_foul(&self, point: Point) -> bool {
        self.foul(point).is_some()
    }

    /// Why renju forbids black this empty point, if it does.
    pub fn foul(&self, point: Point) -> Option<Foul> {
        if self.rule != Rule::Renju || self.would_win(point, Color::Black) {
            return None;
        }
        let after = self.with_black(point);
        if Direction::ALL
            .into_iter()
            .any(|direction| after.run(point, Color::Black, direction).count() > 5)
        {
            return Some(Foul::Overline);
        }
        let fours = Direction::ALL.map(|direction| after.fours(point, direction));
        if fours.iter().map(|fours| fours.count).sum::<usize>() > 1 {
            return Some(Foul::DoubleFour);
        }
        let extensions = Direction::ALL.map(|direction| match fours[direction as usize].count {
            0 => after.open_four_points(point, direction),
            _ => SmallVec::new(),
        });
        if extensions.iter().filter(|points| !points.is_empty()).count() < 2 {
            return None;
        }
        // A three is real only if it can become an open four by a legal move that is not a five.
        let playable = |&next: &Point| !after.would_win(next, Color::Black) && !after.is_foul(next);
        (extensions.iter().filter(|points| points.iter().any(playable)).count() > 1)
            .then_some(Foul::DoubleThree)
    }

    /// The foul, and the ends of each line that takes part in it.
    #[cfg(feature = "study")]
    pub fn explain_foul(&self, point: Point) -> Option<(Foul, Vec<[Point; 2]>)> {
        let (foul, after) = (self.foul(point)?, self.with_black(point));
        let line = |direction| {
            let playable =
                |&next: &Point| !after.would_win(next, Color::Black) && !after.is_foul(next);
            let length =
                |&next: &Point| after.with_black(next).run(point, Color::Black, direction).count();
            let fillers: Vec<Point> = match foul {
                Foul::Overline => Vec::from_iter(Some(point).filter(|point| length(point) > 5)),
                Foul::DoubleFour => after
                    .empty_steps(point, direction)
                    .map(|steps| point.step(direction, steps))
                    .filter(|next| length(next) == 5)
                    .collect(),
                _ if after.fours(point, direction).count > 0 => Vec::new(),
                _ => {
                    after.open_four_points(point, direction).into_iter().filter(playable).collect()
                }
            };
            let runs = fillers
                .into_iter()
                .flat_map(|next| after.with_black(next).run(point, Color::Black, direction));
            let stones =
                runs.filter(|&steps| after.at(point.step(direction, steps)) == Square::Black);
            let ends = stones.fold(None, |ends: Option<[i32; 2]>, steps| {
                Some(ends.map_or([steps; 2], |[low, high]| [low.min(steps), high.max(steps)]))
            });
            ends.map(|ends| ends.map(|steps| point.step(direction, steps)))
        };
        Some((foul, Direction::ALL.into_iter().filter_map(line).collect()))
    }

    /// The steps from `point` that its unbroken run covers, taking `point` itself for granted.
    fn run(&self, point: Point, color: Color, direction: Direction) -> RangeInclusive<i32> {
        let reach = |sign: i32| {
            let is_ours =
                |steps: &i32| self.at(point.step(direction, sign * steps)) == color.into();
            (1..).take_while(is_ours).count() as i32
        };
        -reach(-1)..=reach(1)
    }

    fn with_black(&self, point: Point) -> Self {
        let mut after = self.clone();
        after.set(point, Square::Black);
        after
    }

    fn empty_steps(&self, point: Point, direction: Direction) -> impl Iterator<Item = i32> {
        (-4..=4).filter(move |&steps| self.at(point.step(direction, steps)) == Square::Empty)
    }

    /// Black's fours through the stone on `point`.
    fn fours(&self, point: Point, direction: Direction) -> Fours {
        let completes_five = |&steps: &i32| {
            let run = self.run(point.step(direction, steps), Color::Black, direction);
            run.contains(&-steps) && run.count() == 5
        };
        let ends: SmallVec<[i32; 2]> =
            self.empty_steps(point, direction).filter(completes_five).collect();
        let open = matches!(ends[..], [low, high] if high - low == 5);
        Fours { count: if open { 1 } else { ends.len() }, open }
    }

    fn open_four_points(&self, point: Point, direction: Direction) -> SmallVec<[Point; 2]> {
        self.empty_steps(point, direction)
            .map(|steps| point.step(direction, steps))
            .filter(|&next| self.with_black(next).fours(point, direction).open)
            .collect()
    }
}

/// An open four counts once, but `X.XXX.X` holds two.
struct Fours {
    count: usize,
    open: bool,
}
