//! Points, directions and board sizes.

use std::{fmt, str::FromStr};

use anyhow::{Context, Result, ensure};

/// The side of the grid that holds every board, with a margin of walls all round.
pub const GRID: usize = 32;
/// Wide enough that no rule looks past it from a point of the board.
const MARGIN: usize = 5;

/// A point of the grid. `x` counts columns from the left and `y` rows from the top, from zero.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Point(u16);

impl Point {
    pub const COUNT: usize = GRID * GRID;

    /// For coordinates known to be on a board; `Size::point` checks the others.
    pub const fn new(x: usize, y: usize) -> Self {
        debug_assert!(x < Size::MAX && y < Size::MAX);
        Self::from_grid(x + MARGIN, y + MARGIN)
    }

    pub const fn from_grid(column: usize, row: usize) -> Self {
        Self::from_index(row * GRID + column)
    }

    pub const fn from_index(index: usize) -> Self {
        Self((index % Self::COUNT) as u16)
    }

    /// Always below `COUNT`, in a way that lets the compiler drop bounds checks.
    pub const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }

    pub const fn grid_column(self) -> usize {
        self.index() % GRID
    }

    pub const fn grid_row(self) -> usize {
        self.index() / GRID
    }

    pub const fn x(self) -> usize {
        self.grid_column().wrapping_sub(MARGIN)
    }

    pub const fn y(self) -> usize {
        self.grid_row().wrapping_sub(MARGIN)
    }

    pub const fn step(self, direction: Direction, steps: i32) -> Self {
        self.moved_by((direction.stride() * steps) as i16)
    }

    pub const fn moved_by(self, difference: i16) -> Self {
        Self(self.0.wrapping_add_signed(difference))
    }

    /// Which of the lines in a direction holds the point. There are fewer than twice `GRID`.
    #[inline(always)]
    pub const fn line(self, direction: Direction) -> usize {
        let (column, row) = (self.grid_column(), self.grid_row());
        [row, column, column + GRID - row, column + row][direction as usize]
    }

    /// The same among only `GRID` lines, with diagonals wrapping round the grid.
    #[inline(always)]
    pub const fn wrapped_line(self, direction: Direction) -> usize {
        self.line(direction) % GRID
    }

    /// How far along its line in a direction the point is.
    #[inline(always)]
    pub const fn place_on_line(self, direction: Direction) -> usize {
        if matches!(direction, Direction::Down) { self.grid_row() } else { self.grid_column() }
    }

    /// The distance in king's moves.
    pub fn distance(self, other: Self) -> usize {
        let across = self.grid_column().abs_diff(other.grid_column());
        across.max(self.grid_row().abs_diff(other.grid_row()))
    }
}

/// Pos notation: `a1` is the top left corner.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.x() >= Size::MAX || self.y() >= Size::MAX {
            return f.pad("wall");
        }
        f.pad(&format!("{}{}", char::from(b'a' + self.x() as u8), self.y() + 1))
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Direction {
    Across,
    Down,
    Falling,
    Rising,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Across, Self::Down, Self::Falling, Self::Rising];

    /// What one step adds to a point's index.
    pub const fn stride(self) -> i32 {
        const STRIDES: &[i32; 4] = &[1, GRID as i32, 1 + GRID as i32, 1 - GRID as i32];
        STRIDES[self as usize]
    }

    /// A loop over the directions that is sure to be unrolled, for the hottest code.
    #[inline(always)]
    pub fn unrolled(mut each: impl FnMut(Self)) {
        each(Self::Across);
        each(Self::Down);
        each(Self::Falling);
        each(Self::Rising);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    pub const MIN: usize = 5;
    pub const MAX: usize = GRID - 2 * MARGIN;
    pub const STANDARD: Self = Self { width: 15, height: 15 };
    pub const LARGE: Self = Self { width: 20, height: 20 };

    pub fn new(width: usize, height: usize) -> Result<Self> {
        let (min, max) = (Self::MIN, Self::MAX);
        ensure!(
            [width, height].iter().all(|side| (min..=max).contains(side)),
            "a {width}x{height} board is not supported: each side must be {min} to {max}"
        );
        Ok(Self { width: width as u8, height: height as u8 })
    }

    pub fn square(side: usize) -> Result<Self> {
        Self::new(side, side)
    }

    pub const fn width(self) -> usize {
        self.width as usize
    }

    pub const fn height(self) -> usize {
        self.height as usize
    }

    pub const fn area(self) -> usize {
        self.width() * self.height()
    }

    pub const fn is_square(self) -> bool {
        self.width == self.height
    }

    pub const fn centre(self) -> Point {
        Point::new(self.width() / 2, self.height() / 2)
    }

    pub const fn contains(self, point: Point) -> bool {
        point.x() < self.width() && point.y() < self.height()
    }

    pub fn point(self, x: i64, y: i64) -> Result<Point> {
        ensure!(
            (0..self.width.into()).contains(&x) && (0..self.height.into()).contains(&y),
            "{x},{y} is off the {self} board"
        );
        Ok(Point::new(x as usize, y as usize))
    }

    /// Every point, in reading order.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.height()).flat_map(move |y| (0..self.width()).map(move |x| Point::new(x, y)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Reads `15` or `20x15`.
impl FromStr for Size {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
        let side = |side: &str| {
            let number = side.trim().parse().ok();
            number.with_context(|| format!("{text:?} is not a board size such as 15 or 20x15"))
        };
        Self::new(side(width)?, side(height)?)
    }
}
