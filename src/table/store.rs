//! What is kept between visits, laid out in docs/formats.md. Every change is stored before anyone
//! is told of it.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{PlayerId, StudyId, TableId};
pub use super::{clock::Clock, contest::Setup, game::Ending};

/// Whoever plays where there is no network.
pub const HOST: PlayerId = 1;

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct SavedGame {
    /// Zero until it is stored.
    pub id: TableId,
    pub started: i64,
    pub setup: Setup,
    /// Black and white. The computer is `None`, and plays at `level`.
    pub players: [Option<PlayerId>; 2],
    pub names: [String; 2],
    pub level: Option<u8>,
    /// In pos notation.
    pub moves: String,
    /// Under an opening rule, every decision and move.
    pub actions: Option<String>,
    pub result: Option<String>,
    pub ending: Option<Ending>,
    pub clock: Option<Clock>,
    pub helped: bool,
    pub aside: bool,
}

impl SavedGame {
    pub fn is_playable(&self) -> bool {
        super::game::Table::try_from(self.clone()).is_ok()
    }
}

/// All of a study but its tree, which is SGF.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct SavedStudy {
    /// Zero until it is stored.
    pub id: StudyId,
    pub player: PlayerId,
    pub title: String,
    pub setup: Setup,
    /// The game that it was made from.
    pub game: Option<TableId>,
    /// One that is not is only a view of something else, and the next takes its place.
    pub edited: bool,
    /// When it was last opened or changed.
    pub used: i64,
    /// The way to the node in view: which child to take at each step.
    pub place: Vec<usize>,
}

pub trait Store {
    /// The player who holds a token, or else a new one, with the token to keep.
    fn recognise(&mut self, token: Option<String>) -> Result<(PlayerId, String)>;
    fn name(&self, player: PlayerId) -> Result<Option<String>>;
    /// It fails if another player has, or has played under, the name in any letter case.
    fn rename(&mut self, player: PlayerId, name: &str) -> Result<()>;

    /// Returns its id.
    fn put_game(&mut self, game: &SavedGame) -> Result<TableId>;
    fn game(&self, id: TableId) -> Result<SavedGame>;
    /// Newest first, and without any that is damaged.
    fn unfinished_games(&self, player: PlayerId) -> Result<Vec<SavedGame>>;
    /// The same of all the games, for as long as `each` wants more.
    fn each_game(&self, before: TableId, each: &mut dyn FnMut(SavedGame) -> bool) -> Result<()>;

    /// Returns its id. With no tree, the stored one stays.
    fn put_study(&mut self, study: &SavedStudy, tree: Option<&str>) -> Result<StudyId>;
    fn studies(&self, player: PlayerId) -> Result<Vec<SavedStudy>>;
    fn tree(&self, id: StudyId) -> Result<String>;
    fn delete_study(&mut self, id: StudyId) -> Result<()>;
}
