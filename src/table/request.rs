//! What a page may ask. Nothing in it is trusted. Programs rely on these: add, but never change or remove.

use serde::{Deserialize, Serialize};

use super::{PlayerId, StudyId, TableId, clock::TimeLimit, contest::Setup, sheet::Sheet};
use crate::game::{Color, Rule, Size, opening::Action};

pub type Pair = [i64; 2];

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Request {
    Hello {
        token: Option<String>,
    },
    /// Answered with `pong`, so that a page can tell a dead connection from a quiet one.
    Ping,
    Name {
        name: String,
    },
    Invite {
        to: PlayerId,
        setup: Setup,
        color: Color,
        clock: Option<TimeLimit>,
    },
    Withdraw,
    Reply {
        to: PlayerId,
        accept: bool,
    },

    /// With no level, two people play at one screen. Under an opening rule, black acts first.
    New {
        setup: Setup,
        color: Color,
        level: Option<u8>,
        clock: Option<TimeLimit>,
    },
    Open {
        id: TableId,
    },
    Move {
        ply: usize,
        point: Pair,
    },
    /// An opening rule's decision that is no point.
    Decide {
        ply: usize,
        action: Action,
    },
    Propose {
        proposal: Proposal,
    },
    Answer {
        accept: bool,
    },
    Resign,
    /// A clock has run out on the page.
    Flag,
    /// Once the rival has been away for long enough: win the game, or put it aside.
    Claim {
        win: bool,
    },
    Hint,
    History {
        before: Option<TableId>,
    },
    /// All the player's games and studies as one file, which a binary message restores.
    Backup,

    /// Shows a study.
    Begin {
        from: Source,
    },
    Go {
        node: u32,
    },
    /// It is refused unless the page's study and node are these.
    Edit {
        study: StudyId,
        node: u32,
        edit: Edit,
    },
    /// About the node in view. A new question ends the last, unless that is a review.
    Think {
        question: Question,
    },
    /// Ends a review, or else the last question.
    Stop {
        review: bool,
    },
    Export {
        extension: String,
    },
    Discard {
        study: StudyId,
    },
    /// A new game, from the node in view.
    Continue {
        level: Option<u8>,
    },

    /// These three take a whole game each time, and keep nothing. `tag` comes back with every answer.
    Study {
        sheet: Sheet,
        tag: u32,
        analyse: bool,
    },
    Review {
        sheet: Sheet,
        tag: u32,
    },
    Save {
        sheet: Sheet,
        format: String,
    },
    /// A binary message: the contents of a record, a tree of `tengen explore`, or a backup.
    #[serde(skip)]
    Load(Vec<u8>),
}

/// What a rival over the network has to agree to.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Proposal {
    Undo,
    Restart,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Source {
    /// One that is stored. If there is no such study, the last used.
    Study {
        id: Option<StudyId>,
    },
    Game {
        id: TableId,
    },
    Blank {
        setup: Setup,
    },
    /// A game of the file last loaded, from zero. The rule and the size are for one that names none.
    File {
        index: usize,
        title: String,
        rule: Option<Rule>,
        size: Option<Size>,
    },
    /// Moves, a link or a record.
    Text {
        text: String,
        rule: Option<Rule>,
        size: Option<Size>,
    },
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Edit {
    /// By each side in turn. No point is a pass.
    Play {
        points: Vec<Option<Pair>>,
    },
    /// Makes the line to the node the main one.
    Promote,
    Delete,
    Comment {
        text: String,
    },
    Label {
        point: Pair,
        text: String,
    },
    Set {
        point: Pair,
        color: Option<Color>,
    },
    Turn {
        color: Color,
    },
    Rule {
        rule: Rule,
    },
    Title {
        text: String,
    },
    /// Adds the proof last found.
    Graft,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Question {
    Lines {
        count: usize,
    },
    Vcf,
    Vct,
    Defences,
    Fifths,
    Balance {
        moves: usize,
    },
    /// Of the whole line through the node.
    Review,
    /// How good one move is, for a puzzle.
    Try {
        point: Pair,
    },
}
