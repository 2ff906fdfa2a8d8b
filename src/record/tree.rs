//! The tree. Its nodes lie in one list, each after its parent, so that nothing here recurses.

use std::iter::successors;

use crate::game::{
    Color, Game, InvalidInput, Outcome, Point, Position, Rule, Size, notation::excerpt,
};

/// The nodes and notes in one file, which then take at most about 800 MB.
pub const MAX_ITEMS: usize = 16_000_000;
/// Four times the largest board.
pub const MAX_DEPTH: usize = 2000;

/// A game, or a library of lines, as a file tells it: a tree of moves with comments. Its moves are
/// on the board, but need not be legal. It keeps the labels, marks and other properties that it
/// was read with, and writes them again.
///
/// ```
/// use tengen::{Color, Format, Move, Record, Size};
///
/// let mut record = Record::new(Size::STANDARD);
/// let first = record.add_move(record.root(), Move::Stone(Color::Black, "h8".parse()?))?;
/// record.set_comment(first, "The only move");
/// assert!(record.write(Format::Sgf)?.bytes.ends_with(b";B[hh]C[The only move])\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// `None` if the file names none that Tengen knows.
    pub rule: Option<Rule>,
    /// Black's name and white's, or empty.
    pub players: [String; 2],
    /// The result that the file gives.
    pub outcome: Option<Outcome>,
    pub(super) is_size_assumed: bool,
    size: Size,
    nodes: Vec<Node>,
    note_count: usize,
}

/// A node of one [`Record`]. Another record's methods may panic on it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct NodeId(pub(super) u32);

/// One side's turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Move {
    /// It puts down a stone.
    Stone(Color, Point),
    /// It leaves the turn to the other.
    Pass(Color),
}

/// What a node holds besides its move.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Note {
    Comment(String),
    Label(Point, String),
    /// By its SGF name, on each point between two corners.
    Mark(&'static str, [Point; 2]),
    /// Before the node's move, fills or clears the points between two corners.
    Setup(Option<Color>, [Point; 2]),
    /// Who is to move next.
    Turn(Color),
    /// A fifth move that was offered, and not chosen.
    Offer(Point),
    Milliseconds(u64),
    /// An SGF property's name, and its value with the escapes left in.
    Property(Box<(String, String)>),
}

/// The root is nobody's child or sibling, so there its number means none.
#[derive(Clone, Debug, Default)]
struct Node {
    played: Option<Move>,
    depth: u16,
    parent: u32,
    first_child: u32,
    last_child: u32,
    next_sibling: u32,
    notes: Vec<Note>,
}

impl Move {
    /// Who makes it.
    pub fn color(self) -> Color {
        let (Self::Stone(color, _) | Self::Pass(color)) = self;
        color
    }

    /// `None` for a pass.
    pub fn point(self) -> Option<Point> {
        match self {
            Self::Stone(_, point) => Some(point),
            Self::Pass(_) => None,
        }
    }

    pub(crate) fn new(color: Color, point: Option<Point>) -> Self {
        point.map_or(Self::Pass(color), |point| Self::Stone(color, point))
    }
}

impl Record {
    /// An empty board.
    pub fn new(size: Size) -> Self {
        let (rule, players, outcome, is_size_assumed, note_count) = Default::default();
        Self {
            rule,
            players,
            outcome,
            is_size_assumed,
            size,
            nodes: vec![Node::default()],
            note_count,
        }
    }

    /// The board's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The node before the first move.
    pub fn root(&self) -> NodeId {
        NodeId(0)
    }

    /// `None` for the root.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        (node != self.root()).then(|| NodeId(self.at(node).parent))
    }

    /// The nodes that can follow, the main line first.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(some(self.at(node).first_child), |&child| self.next_sibling(child))
    }

    /// The root, and the first child at every step.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        successors(Some(self.root()), |&node| self.children(node).next())
    }

    /// `None` for the root, and for a node that only holds a comment or sets stones up.
    pub fn move_at(&self, node: NodeId) -> Option<Move> {
        self.at(node).played
    }

    /// The child with this move, which is added after the others if there is none. It fails for a
    /// point off the board, in a line of 2,000 nodes, and in a tree of 16 million.
    pub fn add_move(&mut self, parent: NodeId, played: Move) -> Result<NodeId, InvalidInput> {
        let known = self.children(parent).find(|&child| self.move_at(child) == Some(played));
        known.map_or_else(|| self.add(parent, Some(played)), Ok)
    }

    /// Empty if the node has none.
    pub fn comment(&self, node: NodeId) -> &str {
        let comment = self.notes(node).iter().find_map(|note| match note {
            Note::Comment(text) => Some(text),
            _ => None,
        });
        comment.map_or("", String::as_str)
    }

    /// An empty text removes the comment.
    pub fn set_comment(&mut self, node: NodeId, text: &str) {
        self.nodes[node.0 as usize].notes.retain(|note| !matches!(note, Note::Comment(_)));
        self.add_comment(node, text);
    }
}

/// Its moves, after any stones that it began with.
impl From<&Game> for Record {
    fn from(game: &Game) -> Self {
        let start = game.start();
        let mut record = Self { outcome: game.outcome(), ..Self::of_position(&start) };
        let moves = game.moves().iter().copied().map(Some);
        record.add_line(record.root(), start.to_move, moves).expect("a game fits its board");
        record
    }
}

// What only this crate may do.
impl Record {
    pub(crate) fn of_position(position: &Position) -> Self {
        let mut record = Self { rule: Some(position.rule), ..Self::new(position.size()) };
        for point in position.size().points() {
            if let color @ Some(_) = position.at(point).color() {
                record.note(record.root(), Note::Setup(color, [point; 2]));
            }
        }
        if position.stone_count() > 0 || position.to_move == Color::White {
            record.note(record.root(), Note::Turn(position.to_move));
        }
        record
    }

    /// For a format that states no size.
    pub(super) fn assuming(size: Option<Size>, usual: Size) -> Self {
        Self { is_size_assumed: size.is_none(), ..Self::new(size.unwrap_or(usual)) }
    }

    fn at(&self, node: NodeId) -> &Node {
        &self.nodes[node.0 as usize]
    }

    pub(crate) fn next_sibling(&self, node: NodeId) -> Option<NodeId> {
        some(self.at(node).next_sibling)
    }

    /// Every node, each after its parent and its elder siblings.
    pub(crate) fn nodes(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// Every node, depth first.
    pub(crate) fn walk(&self) -> impl Iterator<Item = NodeId> {
        successors(Some(self.root()), |&node| {
            let mut ancestors = successors(Some(node), |&node| self.parent(node));
            self.children(node)
                .next()
                .or_else(|| ancestors.find_map(|node| self.next_sibling(node)))
        })
    }

    /// The main line's last node.
    pub(crate) fn end(&self) -> NodeId {
        self.main_line().last().unwrap_or(self.root())
    }

    pub(crate) fn depth(&self, node: NodeId) -> usize {
        self.at(node).depth.into()
    }

    pub(crate) fn items(&self) -> usize {
        self.nodes.len() + self.note_count
    }

    pub(crate) fn check_room(&self) -> Result<(), InvalidInput> {
        let fault = || InvalidInput(format!("it passes the limit of {MAX_ITEMS} moves and notes"));
        (self.items() < MAX_ITEMS).then_some(()).ok_or_else(fault)
    }

    /// A new last child, even if another has the same move.
    pub(crate) fn add(
        &mut self,
        parent: NodeId,
        played: Option<Move>,
    ) -> Result<NodeId, InvalidInput> {
        self.check_room()?;
        if let Some(point) =
            played.and_then(Move::point).filter(|&point| !self.size.contains(point))
        {
            return Err(InvalidInput(format!("{point} is off the {} board", self.size)));
        }
        let (id, &Node { depth, last_child, .. }) = (self.nodes.len() as u32, self.at(parent));
        if usize::from(depth) == MAX_DEPTH {
            return Err(InvalidInput(format!(
                "a line is longer than the limit of {MAX_DEPTH} nodes"
            )));
        }
        match last_child {
            0 => self.nodes[parent.0 as usize].first_child = id,
            elder => self.nodes[elder as usize].next_sibling = id,
        }
        self.nodes[parent.0 as usize].last_child = id;
        self.nodes.push(Node { played, depth: depth + 1, parent: parent.0, ..Node::default() });
        Ok(NodeId(id))
    }

    /// Moves by each side in turn, where `None` is a pass. Returns the last node.
    pub(crate) fn add_line(
        &mut self,
        from: NodeId,
        first: Color,
        points: impl IntoIterator<Item = Option<Point>>,
    ) -> Result<NodeId, InvalidInput> {
        let mut moves = points.into_iter().zip([first, !first].into_iter().cycle());
        moves.try_fold(from, |node, (point, color)| self.add_move(node, Move::new(color, point)))
    }

    pub(crate) fn notes(&self, node: NodeId) -> &[Note] {
        &self.at(node).notes
    }

    pub(super) fn notes_mut(&mut self, node: NodeId) -> &mut Vec<Note> {
        &mut self.nodes[node.0 as usize].notes
    }

    /// Some of its own children, in a new order.
    pub(super) fn set_children(&mut self, parent: NodeId, children: &[NodeId]) {
        let next = children.iter().rfold(0, |next, child| {
            self.nodes[child.0 as usize].next_sibling = next;
            child.0
        });
        let parent = &mut self.nodes[parent.0 as usize];
        (parent.first_child, parent.last_child) = (next, children.last().map_or(0, |last| last.0));
    }

    pub(crate) fn note(&mut self, node: NodeId, note: Note) {
        let notes = &mut self.nodes[node.0 as usize].notes;
        // Most nodes that have a note have only one.
        notes.reserve_exact(usize::from(notes.is_empty()));
        notes.push(note);
        self.note_count += 1;
    }

    /// Adds a paragraph to the node's comment, unless that already ends with it.
    pub(crate) fn add_comment(&mut self, node: NodeId, text: &str) {
        let notes = &mut self.nodes[node.0 as usize].notes;
        match notes.first_mut() {
            _ if text.is_empty() => {}
            Some(Note::Comment(old))
                if old
                    .strip_suffix(text)
                    .is_some_and(|rest| rest.is_empty() || rest.ends_with("\n\n")) => {}
            Some(Note::Comment(old)) => old.extend(["\n\n", text]),
            // The comment is kept first, to be found at once among any number of labels.
            _ => {
                self.note(node, Note::Comment(text.to_owned()));
                self.nodes[node.0 as usize].notes.rotate_right(1);
            }
        }
    }

    /// The record's own line in a list of games.
    pub(crate) fn title(&self) -> String {
        let moves = self.main_line().filter(|&node| self.move_at(node).is_some()).count();
        match &self.players {
            [black, white] if black.is_empty() && white.is_empty() => format!("{moves} moves"),
            [black, white] => format!("{} – {}, {moves} moves", excerpt(black), excerpt(white)),
        }
    }

    pub(super) fn shrink(&mut self) {
        self.nodes.shrink_to_fit();
    }
}

fn some(number: u32) -> Option<NodeId> {
    (number != 0).then_some(NodeId(number))
}

/// Each point between two corners.
pub fn rectangle([from, to]: [Point; 2]) -> impl Iterator<Item = Point> {
    (from.y()..=to.y()).flat_map(move |y| (from.x()..=to.x()).map(move |x| Point::new(x, y)))
}
