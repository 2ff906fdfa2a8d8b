//! A study: a record's tree, and the ways to walk and change it.

use anyhow::{Context, Result, ensure};

use super::{
    answer::{Branch, DeskView, Fork, Stone},
    contest::{Contest, Setup},
    request::{Edit, Pair},
    store::SavedStudy,
};
use crate::{
    game::{
        Color, Point,
        notation::{Rows, excerpt},
        opening::Action,
    },
    record::{Collection, Format, Move, NodeId, Note, Record, Replay, tree::rectangle},
    study::json::NameView,
};

/// Of a node's siblings, as many as a board has moves.
const SHOWN_BRANCHES: usize = 500;

pub struct Desk {
    pub saved: SavedStudy,
    pub record: Record,
}

/// Where one page is in a study.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub node: NodeId,
    /// The furthest node of the line, so that stepping back and on again keeps to it.
    pub far: NodeId,
}

impl Cursor {
    pub fn at(node: NodeId) -> Self {
        Self { node, far: node }
    }
}

impl Desk {
    pub fn restore(saved: SavedStudy, tree: &str) -> Result<Self> {
        Ok(Self { saved, record: Collection::read(tree.as_bytes())?.games.swap_remove(0) })
    }

    pub fn sgf(&self) -> Result<String> {
        Ok(String::from_utf8(self.record.write(Format::Sgf)?.bytes)?)
    }

    pub fn saved_cursor(&self) -> Cursor {
        let step = |node, &place| self.record.children(node).nth(place).unwrap_or(node);
        Cursor::at(self.saved.place.iter().fold(self.record.root(), step))
    }

    pub fn remember(&mut self, node: NodeId) {
        let line = self.record.line_to(node);
        self.saved.place = line
            .windows(2)
            .filter_map(|two| self.record.children(two[0]).position(|child| child == two[1]))
            .collect();
    }

    pub fn go(&self, cursor: Cursor, node: NodeId) -> Cursor {
        let is_on_line =
            self.record.holds(cursor.far) && self.record.line_to(cursor.far).contains(&node);
        Cursor { node, far: if is_on_line { cursor.far } else { node } }
    }

    /// The whole line through the cursor.
    pub fn line(&self, cursor: Cursor) -> Vec<NodeId> {
        let mut line = self.record.line_to(cursor.far);
        line.extend(
            std::iter::successors(Some(cursor.far), |&node| self.record.children(node).next())
                .skip(1),
        );
        line
    }

    pub fn replay(&self, line: &[NodeId]) -> Replay {
        self.record.replay(line, self.record.rule.unwrap_or_default())
    }

    pub fn contest(&self, node: NodeId) -> Result<Contest> {
        let line = self.record.line_to(node);
        match self.saved.setup {
            Setup::Gomoku { .. } => Ok(self.replay(&line).game.into()),
            setup => Contest::new(
                setup,
                line.iter()
                    .filter_map(|&node| self.record.move_at(node)?.point())
                    .map(Action::Place),
            ),
        }
    }

    /// Returns the node to show next, and whether anything has changed.
    pub fn edit(
        &mut self,
        node: NodeId,
        edit: Edit,
        proof: Option<&Record>,
    ) -> Result<(NodeId, bool)> {
        let (size, nodes) = (self.record.size(), self.record.nodes().len());
        let point = |[x, y]: Pair| size.point(x, y);
        let is_gomoku = matches!(self.saved.setup, Setup::Gomoku { .. });
        let mut next = node;
        match edit {
            Edit::Play { points } => {
                for pair in points {
                    let (mut contest, mut played) =
                        (self.contest(next)?, pair.map(point).transpose()?);
                    let color = contest.to_move();
                    ensure!(contest.outcome().is_none(), "the game is over");
                    ensure!(is_gomoku || played.is_some(), "Connect Four has only moves");
                    if let Some(point) = &mut played {
                        contest.act(Action::Place(*point))?;
                        *point = contest.moves()[contest.moves().len() - 1];
                    }
                    next = self.record.add_move(next, Move::new(color, played))?;
                }
                return Ok((next, self.record.nodes().len() > nodes));
            }
            Edit::Promote => {
                self.record.line_to(node).into_iter().for_each(|node| self.record.promote(node))
            }
            Edit::Delete => {
                next = self.record.remove(node).context("the start cannot be deleted")?
            }
            Edit::Comment { text } => self.record.set_comment(node, &text),
            Edit::Label { point: pair, text } => {
                let (point, text) =
                    (point(pair)?, excerpt(text.trim()).replace(char::is_control, " "));
                self.record
                    .retain_notes(node, |note| !matches!(note, Note::Label(at, _) if *at == point));
                (!text.is_empty()).then(|| self.record.note(node, Note::Label(point, text)));
            }
            Edit::Title { text } => self.saved.title = text.chars().take(100).collect(),
            _ if !is_gomoku => anyhow::bail!("Connect Four has only moves"),
            Edit::Set { point: pair, color } => {
                let corners = [point(pair)?; 2];
                next = self.setup_node(node)?;
                // SGF gives a node's set-ups no order, so an earlier one of this point has to go.
                let covers = |note: &Note| matches!(note, Note::Setup(_, area) if rectangle(*area).any(|point| point == corners[0]));
                let covering: Vec<Note> =
                    self.record.notes(next).iter().filter(|note| covers(note)).cloned().collect();
                self.record.retain_notes(next, |note| !covers(note));
                for note in covering {
                    let Note::Setup(old, area) = note else { continue };
                    rectangle(area)
                        .filter(|&point| point != corners[0])
                        .for_each(|point| self.record.note(next, Note::Setup(old, [point; 2])));
                }
                self.record.note(next, Note::Setup(color, corners));
            }
            Edit::Turn { color } => {
                next = self.setup_node(node)?;
                self.record.retain_notes(next, |note| !matches!(note, Note::Turn(_)));
                self.record.note(next, Note::Turn(color));
            }
            Edit::Rule { rule } => {
                (self.record.rule, self.saved.setup) =
                    (Some(rule), Setup::Gomoku { rule, size, opening: None })
            }
            Edit::Graft => {
                next = self.record.graft(
                    node,
                    self.contest(node)?.to_move(),
                    proof.context("there is no proof to add")?,
                )?
            }
        }
        Ok((next, true))
    }

    /// The node itself if it has no move and nothing follows it, or else a new child.
    fn setup_node(&mut self, node: NodeId) -> Result<NodeId> {
        let is_spare =
            self.record.move_at(node).is_none() && self.record.children(node).next().is_none();
        Ok(if is_spare { node } else { self.record.add(node, None)? })
    }

    pub fn view(&self, cursor: Cursor) -> Result<DeskView> {
        let (record, node) = (&self.record, cursor.node);
        let (contest, line) = (self.contest(node)?, record.line_to(node));
        let replay = contest.game().map(|_| self.replay(&line));
        let mut stones: Vec<Stone> = match &replay {
            Some(Replay { steps, game, .. }) => {
                let number = |point, color| {
                    steps
                        .iter()
                        .rposition(|step| (step.point, step.color()) == (Some(point), color))
                };
                let stone = |point| {
                    game.stone(point).map(|color| Stone {
                        point,
                        color,
                        number: number(point, color).map(|index| index + 1),
                    })
                };
                game.size().points().filter_map(stone).collect()
            }
            None => (1..)
                .zip(contest.moves())
                .map(|(number, &point)| Stone {
                    point,
                    color: Color::of_move(number + 1),
                    number: Some(number),
                })
                .collect(),
        };
        stones.sort_by_key(|stone| stone.number);
        let offers = record
            .notes(record.root())
            .iter()
            .filter(|_| stones.len() == 5)
            .chain(record.notes(node).iter().filter(|_| node != record.root()));
        Ok(DeskView {
            study: self.saved.id,
            title: self.saved.title.clone(),
            setup: self.saved.setup,
            players: record.players.clone(),
            node: node.number(),
            path: self.line(cursor).into_iter().map(|node| self.fork(node)).collect(),
            key: key(self.saved.setup, &contest),
            to_move: contest.to_move(),
            result: contest.outcome().map(|outcome| outcome.to_string()),
            line: contest.winning_line(),
            foul_reasons: contest.fouls(),
            illegal: replay
                .as_ref()
                .and_then(|replay| Some(Rows::Bottom.illegal(replay.illegal?, record.size()))),
            opening: replay.as_ref().and_then(Replay::opening).map(NameView::from),
            comment: record.comment(node).to_owned(),
            labels: record
                .notes(node)
                .iter()
                .flat_map(labels)
                .take(2 * record.size().area())
                .collect(),
            offers: offers
                .filter_map(|note| if let Note::Offer(point) = note { Some(*point) } else { None })
                .take(SHOWN_BRANCHES)
                .collect(),
            moves: replay.map_or(Ok(String::new()), |replay| moves_of(&replay))?,
            stones,
        })
    }

    fn fork(&self, node: NodeId) -> Fork {
        let record = &self.record;
        let others = record.parent(node).into_iter().flat_map(|parent| record.children(parent));
        let mut siblings: Vec<_> = others.take(SHOWN_BRANCHES).collect();
        let taken = siblings.iter().position(|&sibling| sibling == node).unwrap_or_else(|| {
            siblings.push(node);
            siblings.len() - 1
        });
        let branch = |node: NodeId| {
            let played = record.move_at(node);
            Branch {
                node: node.number(),
                color: played.map(Move::color),
                point: played.and_then(Move::point),
                has_comment: !record.comment(node).is_empty(),
            }
        };
        Fork { taken, branches: siblings.into_iter().map(branch).collect() }
    }
}

/// A mark is shown as a label of one symbol.
fn labels(note: &Note) -> Vec<(Point, String)> {
    match note {
        Note::Label(point, text) => vec![(*point, text.clone())],
        Note::Mark(name, corners) => {
            let symbol = [("CR", "○"), ("SQ", "□"), ("TR", "△")]
                .into_iter()
                .find(|known| known.0 == *name)
                .map_or("✕", |known| known.1);
            rectangle(*corners).map(|point| (point, symbol.to_owned())).collect()
        }
        _ => Vec::new(),
    }
}

/// The moves themselves, or after a set-up any that give the same position.
fn moves_of(replay: &Replay) -> Result<String> {
    let mut line = Record::new(replay.game.size());
    let end =
        line.add_line(line.root(), Color::Black, replay.steps.iter().map(|step| step.point))?;
    line.rule = Some(replay.game.rule());
    if !line.game_at(end).is_ok_and(|game| game.position() == replay.game.position()) {
        line = Record::of_position(replay.game.position());
    }
    Ok(String::from_utf8(line.write(Format::Moves)?.bytes)?.trim().to_owned())
}

pub fn key(setup: Setup, contest: &Contest) -> String {
    let stones = contest
        .game()
        .map_or_else(|| format!("{:?}", contest.moves()), |game| format!("{:?}", game.position()));
    format!(
        "{:016x}",
        std::hash::BuildHasher::hash_one(
            &rustc_hash::FxBuildHasher,
            (format!("{setup:?}"), stones)
        )
    )
}
