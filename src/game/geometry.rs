//! Points, directions and board sizes.

use std::{fmt, str::FromStr};

use super::{InvalidInput, notation::parse_pos};

/// The side of the grid that holds every board, with a margin of walls all round.
pub const GRID: usize = 32;
/// Wide enough that no rule looks past it from a point of the board.
const MARGIN: usize = 5;

/// A place for a stone. As text it is a column's letter and a row's number, with `a1` at the top
/// left. The default is on no board.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "[number, number]"))]
pub struct Point(u16);

impl Point {
    pub(crate) const COUNT: usize = GRID * GRID;

    /// Panics if a coordinate is [`Size::MAX`] or more. [`Size::point`] checks against one board.
    pub const fn new(x: usize, y: usize) -> Self {
        assert!(x < Size::MAX && y < Size::MAX);
        Self::from_grid(x + MARGIN, y + MARGIN)
    }

    pub(crate) const fn from_grid(column: usize, row: usize) -> Self {
        Self::from_index(row * GRID + column)
    }

    pub(crate) const fn from_index(index: usize) -> Self {
        Self((index % Self::COUNT) as u16)
    }

    /// Always below `COUNT`, in a way that lets the compiler drop bounds checks.
    pub(crate) const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }

    pub(crate) const fn grid_column(self) -> usize {
        self.index() % GRID
    }

    pub(crate) const fn grid_row(self) -> usize {
        self.index() / GRID
    }

    /// The column, from zero at the left.
    pub const fn x(self) -> usize {
        self.grid_column().wrapping_sub(MARGIN)
    }

    /// The row, from zero at the top.
    pub const fn y(self) -> usize {
        self.grid_row().wrapping_sub(MARGIN)
    }

    pub(crate) const fn step(self, direction: Direction, steps: i32) -> Self {
        self.moved_by((direction.stride() * steps) as i16)
    }

    pub(crate) const fn moved_by(self, difference: i16) -> Self {
        Self(self.0.wrapping_add_signed(difference))
    }

    /// Which of the lines in a direction holds the point. There are fewer than twice `GRID`.
    #[inline(always)]
    pub(crate) const fn line(self, direction: Direction) -> usize {
        let (column, row) = (self.grid_column(), self.grid_row());
        [row, column, column + GRID - row, column + row][direction as usize]
    }

    /// The same among only `GRID` lines, with diagonals wrapping round the grid.
    #[inline(always)]
    pub(crate) const fn wrapped_line(self, direction: Direction) -> usize {
        self.line(direction) % GRID
    }

    /// How far along its line in a direction the point is.
    #[inline(always)]
    pub(crate) const fn place_on_line(self, direction: Direction) -> usize {
        if matches!(direction, Direction::Down) { self.grid_row() } else { self.grid_column() }
    }

    /// The distance in king's moves.
    pub(crate) fn distance(self, other: Self) -> usize {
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

impl FromStr for Point {
    type Err = InvalidInput;

    fn from_str(text: &str) -> Result<Self, InvalidInput> {
        match parse_pos(text, Size::square(Size::MAX)?).as_deref() {
            Ok(&[point]) => Ok(point),
            _ => Err(InvalidInput(format!("{text:?} is not a point such as h8"))),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[expect(missing_docs)]
pub enum Direction {
    Across,
    Down,
    Falling,
    Rising,
}

#[expect(missing_docs)]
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

/// A board's width and height. As text it is `15` or `20x15`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    /// The shortest side.
    pub const MIN: usize = 5;
    /// The longest side.
    pub const MAX: usize = GRID - 2 * MARGIN;
    /// 15x15.
    pub const STANDARD: Self = Self { width: 15, height: 15 };
    /// 20x20.
    pub const LARGE: Self = Self { width: 20, height: 20 };

    /// Each side must be from [`MIN`](Self::MIN) to [`MAX`](Self::MAX).
    pub fn new(width: usize, height: usize) -> Result<Self, InvalidInput> {
        let (min, max) = (Self::MIN, Self::MAX);
        if ![width, height].iter().all(|side| (min..=max).contains(side)) {
            return Err(InvalidInput(format!(
                "a {width}x{height} board is not supported: each side must be {min} to {max}"
            )));
        }
        Ok(Self { width: width as u8, height: height as u8 })
    }

    /// A square board.
    pub fn square(side: usize) -> Result<Self, InvalidInput> {
        Self::new(side, side)
    }

    /// The number of columns.
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    pub const fn height(self) -> usize {
        self.height as usize
    }

    pub(crate) const fn area(self) -> usize {
        self.width() * self.height()
    }

    pub(crate) const fn is_square(self) -> bool {
        self.width == self.height
    }

    /// The middle point, or the one below and to the right of the middle.
    pub const fn centre(self) -> Point {
        Point::new(self.width() / 2, self.height() / 2)
    }

    /// Whether the point is on this board.
    pub const fn contains(self, point: Point) -> bool {
        point.x() < self.width() && point.y() < self.height()
    }

    /// The point at these coordinates, if the board has it.
    pub fn point(self, x: i64, y: i64) -> Result<Point, InvalidInput> {
        match (0..self.width.into()).contains(&x) && (0..self.height.into()).contains(&y) {
            true => Ok(Point::new(x as usize, y as usize)),
            false => Err(InvalidInput(format!("{x},{y} is off the {self} board"))),
        }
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
    type Err = InvalidInput;

    fn from_str(text: &str) -> Result<Self, InvalidInput> {
        let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
        let side = |side: &str| {
            side.trim().parse().map_err(|_| {
                InvalidInput(format!("{text:?} is not a board size such as 15 or 20x15"))
            })
        };
        Self::new(side(width)?, side(height)?)
    }
}
