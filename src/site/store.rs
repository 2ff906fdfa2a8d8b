//! One player's games and studies, in memory. The worker copies each change to IndexedDB.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde::{Serialize, de::DeserializeOwned};

use super::{Channel, post};
use crate::{
    platform::unix_seconds,
    table::{
        PlayerId, StudyId, TableId,
        store::{SavedGame, SavedStudy, Store},
    },
};

const VERSION: &str = "1";

/// JSON by key: `version`, `name`, and `game/ID`, `study/ID` and `tree/ID`.
pub struct Shelf {
    items: BTreeMap<String, String>,
    latest_id: i64,
}

/// Padded, so that keys sort as their ids do.
fn key(kind: &str, id: i64) -> String {
    format!("{kind}/{id:019}")
}

impl Shelf {
    pub fn open(stored: &[u8]) -> Result<Self> {
        let items: BTreeMap<String, String> = serde_json::from_slice(stored)?;
        let version = items.get("version").map_or(VERSION, String::as_str);
        ensure!(
            version == VERSION,
            "this browser's games are of format {version}, and this Tengen reads {VERSION}"
        );
        let latest_id =
            items.keys().filter_map(|key| key.split_once('/')?.1.parse().ok()).max().unwrap_or(0);
        let mut shelf = Self { items, latest_id };
        shelf.keep("version".to_owned(), VERSION.to_owned());
        Ok(shelf)
    }

    fn keep(&mut self, key: String, json: String) {
        post(Channel::Store, format!("{key} {json}").as_bytes());
        self.items.insert(key, json);
    }

    fn put(&mut self, key: String, value: &impl Serialize) -> Result<()> {
        self.keep(key, serde_json::to_string(value)?);
        Ok(())
    }

    fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.items.get(key)?).ok()
    }

    /// Newest first, and without any that is damaged.
    fn all<T: DeserializeOwned>(&self, kind: &str, before: i64) -> impl Iterator<Item = T> {
        self.items
            .range(key(kind, 0)..key(kind, before.max(0)))
            .rev()
            .filter_map(|(_, json)| serde_json::from_str(json).ok())
    }

    /// New ones follow the clock, so that two tabs which cannot lock each other out take different ones.
    fn id(&mut self, id: i64) -> i64 {
        if id == 0 {
            self.latest_id = (self.latest_id + 1).max(1000 * unix_seconds());
        }
        if id == 0 { self.latest_id } else { id }
    }
}

impl Store for Shelf {
    fn recognise(&mut self, _: Option<String>) -> Result<(PlayerId, String)> {
        bail!("there is no network")
    }

    fn name(&self, _: PlayerId) -> Result<Option<String>> {
        Ok(self.get("name"))
    }

    fn rename(&mut self, _: PlayerId, name: &str) -> Result<()> {
        self.put("name".to_owned(), &name)
    }

    fn put_game(&mut self, game: &SavedGame) -> Result<TableId> {
        let id = self.id(game.id);
        self.put(key("game", id), &SavedGame { id, ..game.clone() }).map(|()| id)
    }

    fn game(&self, id: TableId) -> Result<SavedGame> {
        self.get(&key("game", id)).with_context(|| format!("there is no game {id}"))
    }

    fn unfinished_games(&self, _: PlayerId) -> Result<Vec<SavedGame>> {
        Ok(self
            .all("game", TableId::MAX)
            .filter(|game: &SavedGame| game.result.is_none() && game.is_playable())
            .collect())
    }

    fn each_game(&self, before: TableId, each: &mut dyn FnMut(SavedGame) -> bool) -> Result<()> {
        self.all("game", before).all(each);
        Ok(())
    }

    fn put_study(&mut self, study: &SavedStudy, tree: Option<&str>) -> Result<StudyId> {
        let id = self.id(study.id);
        tree.map(|tree| self.put(key("tree", id), &tree)).transpose()?;
        self.put(key("study", id), &SavedStudy { id, ..study.clone() }).map(|()| id)
    }

    fn studies(&self, _: PlayerId) -> Result<Vec<SavedStudy>> {
        Ok(self.all("study", StudyId::MAX).collect())
    }

    fn tree(&self, id: StudyId) -> Result<String> {
        self.get(&key("tree", id)).context("there is no such study")
    }

    fn delete_study(&mut self, id: StudyId) -> Result<()> {
        for key in [key("study", id), key("tree", id)] {
            post(Channel::Store, key.as_bytes());
            self.items.remove(&key);
        }
        Ok(())
    }
}
