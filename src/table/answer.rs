//! What a page is told. Programs rely on these: add, but never change or remove.

use serde::Serialize;

use super::{
    PlayerId, StudyId, TableId, clock::TimeLimit, contest::Setup, game::Ending, request::Proposal,
    sheet::Sheet,
};
use crate::{
    game::{Color, Point, opening::Action},
    study::json::{AnalysisView, LineView, NameView, ReviewView, messages},
};

messages! {
    #[serde(tag = "type", rename_all = "lowercase")]
    pub enum Answer {
        Welcome { you: PlayerId, token: Option<String>, name: Option<String>, network: bool, game: Option<TableId> },
        Pong,
        Named { name: String },
        Lobby { people: Vec<Person> },
        Notice { text: String },
        Refused { text: String },

        Table(Box<TableView>),
        /// To a player who no longer has the finished game open.
        Rematch { id: TableId, name: String },
        /// `point` is the first of the `actions`, if that is a point.
        Hint { id: TableId, moves: Vec<Point>, ply: usize, point: Option<Point>, actions: Vec<Action> },
        History { before: Option<TableId>, games: Vec<PastGame>, leaderboard: Vec<Standing> },

        Desk(Box<DeskView>),
        Studies { studies: Vec<StudyEntry> },
        /// `key` is that of the position asked about.
        Lines { key: String, is_fifths: bool, is_final: bool, ms: u64, playable: usize, analysis: AnalysisView },
        /// `result` is `win`, `none` or `unknown`. With defences, the win is the other side's.
        Solved { key: String, result: String, line: Vec<Point>, defences: Option<[Vec<Point>; 3]> },
        Balanced { key: String, line: LineView },
        Tried { key: String, line: LineView },
        Reviewing { study: StudyId, done: usize, total: usize },
        /// `nodes` has one for each of the review's moves.
        Reviewed { study: StudyId, nodes: Vec<u32>, review: ReviewView },
        Records { games: Vec<Listed>, count: usize },
        /// A file that is not text is in `base64`.
        File { extension: String, text: String, base64: Option<String>, warnings: Vec<String> },

        Position { tag: u32, moves: Vec<Point>, fouls: Vec<Point>, line: Vec<Point>, result: Option<String> },
        Analysis { tag: u32, #[serde(flatten)] analysis: AnalysisView },
        Progress { tag: u32, done: usize, total: usize },
        Review { tag: u32, conclusion: String, #[serde(flatten)] review: ReviewView },
    }

    pub struct Person {
        pub id: PlayerId,
        pub name: String,
        pub busy: bool,
        pub invitation: Option<Invitation>,
    }

    pub struct Invitation {
        pub to: PlayerId,
        pub setup: Setup,
        /// The sender's.
        pub color: Color,
        pub clock: Option<TimeLimit>,
    }

    /// Pairs are black's and white's.
    pub struct TableView {
        pub id: TableId,
        pub setup: Setup,
        pub moves: Vec<Point>,
        pub players: [String; 2],
        pub yours: [bool; 2],
        pub level: Option<u8>,
        pub result: Option<String>,
        pub resigned: bool,
        pub ending: Option<Ending>,
        pub line: Vec<Point>,
        pub fouls: Vec<Point>,
        pub foul_reasons: Vec<FoulView>,
        /// The decisions and moves so far.
        pub ply: usize,
        /// The colour of whoever is to act.
        pub actor: Color,
        pub step: Option<StepView>,
        pub opening: Option<NameView>,
        pub clock: Option<ClockView>,
        pub aside: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub rival: Option<Rival>,
    }

    pub struct FoulView {
        pub point: Point,
        pub kind: String,
        /// The ends of each line that makes it one.
        pub lines: Vec<[Point; 2]>,
    }

    /// What an opening rule wants next.
    pub struct StepView {
        /// `stone`, `swap`, `name`, `offer` or `keep`.
        pub task: String,
        /// The side of the central square that a stone must be inside, or if negative outside.
        pub square: Option<i32>,
        /// The fifth moves that have been named, or may be.
        pub count: Option<usize>,
        pub offers: Vec<Point>,
        pub points: Vec<Point>,
        pub choices: Vec<Action>,
        pub last: Option<Action>,
    }

    pub struct ClockView {
        pub left_ms: [u64; 2],
        pub is_running: bool,
    }

    pub struct Rival {
        /// Whether they have this game open.
        pub here: bool,
        pub request: Option<Waiting>,
        /// While they are away.
        pub claim_in_ms: Option<u64>,
    }

    pub struct Waiting {
        pub proposal: Proposal,
        pub yours: bool,
    }

    pub struct PastGame {
        pub id: TableId,
        pub started: i64,
        pub setup: Setup,
        pub players: [String; 2],
        pub moves: usize,
        pub result: Option<String>,
    }

    /// One player's results against one level, or against people.
    #[derive(Default)]
    pub struct Standing {
        pub name: String,
        pub game: String,
        pub level: Option<u8>,
        pub wins: u32,
        pub losses: u32,
        pub draws: u32,
        pub helped: u32,
    }

    /// One node of a study, and the line through it.
    pub struct DeskView {
        pub study: StudyId,
        pub title: String,
        pub setup: Setup,
        pub players: [String; 2],
        pub node: u32,
        /// From the root, and on past the node by the branches last taken.
        pub path: Vec<Fork>,
        /// The same for equal positions.
        pub key: String,
        pub stones: Vec<Stone>,
        pub to_move: Color,
        pub result: Option<String>,
        pub line: Vec<Point>,
        pub foul_reasons: Vec<FoulView>,
        /// Why the position stops short of the node.
        pub illegal: Option<String>,
        pub opening: Option<NameView>,
        pub comment: String,
        pub labels: Vec<(Point, String)>,
        pub offers: Vec<Point>,
        /// The position as a list of moves, with rows from the bottom.
        pub moves: String,
    }

    /// A node and its siblings.
    pub struct Fork {
        pub taken: usize,
        pub branches: Vec<Branch>,
    }

    pub struct Branch {
        pub node: u32,
        /// `None` if the node has no move.
        pub color: Option<Color>,
        pub point: Option<Point>,
        pub has_comment: bool,
    }

    pub struct Stone {
        pub point: Point,
        pub color: Color,
        pub number: Option<usize>,
    }

    pub struct StudyEntry {
        pub id: StudyId,
        pub title: String,
        pub setup: Setup,
        pub used: i64,
    }

    pub struct Listed {
        pub title: String,
        pub sheet: Sheet,
        pub notes: Vec<String>,
        pub players: [String; 2],
        pub has_rule: bool,
        pub has_size: bool,
    }
}

impl Answer {
    pub fn refusal(error: &anyhow::Error) -> Self {
        Self::Refused { text: format!("{error:#}") }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every key is text")
    }
}

/// The page's types are these. `TENGEN_BLESS=1 cargo test --lib types` writes them anew.
#[test]
fn the_page_has_these_types() {
    use ts_rs::{Config, TS, TypeVisitor};

    struct Collector(std::collections::BTreeSet<String>, Config);
    impl TypeVisitor for Collector {
        fn visit<T: TS + 'static + ?Sized>(&mut self) {
            if T::output_path().is_some() && self.0.insert(format!("export {}\n", T::decl(&self.1)))
            {
                T::visit_dependencies(self);
            }
        }
    }
    let mut collector = Collector(Default::default(), Config::new().with_large_int("number"));
    collector.visit::<Answer>();
    collector.visit::<super::request::Request>();
    let types = "// Generated from src/table/request.rs and answer.rs, by a test in the latter.\n\n"
        .to_owned() + &String::from_iter(collector.0);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/web/messages.d.ts");
    if std::env::var_os("TENGEN_BLESS").is_some() {
        std::fs::write(path, &types).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == types, "{path} is out of date");
}
