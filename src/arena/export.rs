//! A match's games as files for other programs, and as a page.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{
    folder::{GameRecord, Header},
    standings::Standings,
    tables,
};
use crate::{
    record::{psq, sgf},
    storage,
};

/// Games on the page. Past these it takes only forfeits, up to as many again.
const PAGE_GAMES: usize = 2000;

pub struct Exporter {
    sgf: Option<BufWriter<File>>,
    psq: Option<PathBuf>,
    page: Option<Page>,
}

#[derive(Default)]
struct Page {
    path: PathBuf,
    games: Vec<Value>,
    history: Vec<Value>,
    next_sample: u64,
}

impl Exporter {
    pub fn new(sgf: Option<&Path>, psq: Option<&Path>, html: Option<&Path>) -> Result<Self> {
        let cannot = |path: &Path| format!("cannot create {}", path.display());
        if let Some(folder) = psq {
            fs::create_dir_all(folder).with_context(|| cannot(folder))?;
        }
        Ok(Self {
            sgf: sgf
                .map(|path| File::create(path).with_context(|| cannot(path)))
                .transpose()?
                .map(BufWriter::new),
            psq: psq.map(Path::to_owned),
            page: html.map(|path| Page { path: path.to_owned(), ..Page::default() }),
        })
    }

    /// Takes the game that has just entered the standings.
    pub fn add(&mut self, standings: &Standings, header: &Header, game: &GameRecord) -> Result<()> {
        let record =
            || header.to_record(game).with_context(|| format!("game {} is damaged", game.game));
        if let Some(file) = &mut self.sgf {
            let comment = format!("Game {}: {} {}", game.game, game.reason.name(), game.detail);
            file.write_all(sgf::write_game(&record()?, comment.trim_end()).as_bytes())?;
        }
        if let Some(folder) = &self.psq {
            let path = folder.join(format!("{:06}.psq", standings.games()));
            fs::write(&path, psq::write(&record()?))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        if let Some(page) = &mut self.page {
            page.add(standings, header, game);
        }
        Ok(())
    }

    pub fn finish(self, standings: &Standings) -> Result<()> {
        if let Some(mut file) = self.sgf {
            file.flush()?;
        }
        self.page.map_or(Ok(()), |page| page.write(standings))
    }
}

impl Page {
    fn add(&mut self, standings: &Standings, header: &Header, game: &GameRecord) {
        if self.games.len() < PAGE_GAMES * (1 + usize::from(game.reason.is_forfeit())) {
            let players = [game.black, game.white].map(|engine| &header.names[engine]);
            let size = header.plan.size;
            self.games.push(json!({ "players": players, "width": size.width(), "height": size.height(), "record": game }));
        }
        if standings.games() >= self.next_sample && standings.games().is_multiple_of(2) {
            self.sample(standings);
        }
    }

    /// Samples thin out as the match grows, so that a long one has only a few hundred.
    fn sample(&mut self, standings: &Standings) {
        let ratings: Vec<_> = standings
            .ratings()
            .iter()
            .map(|rating| [rating.elo.round(), rating.error.round()])
            .collect();
        self.history.push(json!({ "games": standings.games(), "ratings": ratings }));
        self.next_sample = standings.games() + standings.games() / 40;
    }

    fn write(mut self, standings: &Standings) -> Result<()> {
        self.sample(standings);
        let conditions: Vec<String> = standings.plans.iter().map(tables::describe).collect();
        let data = json!({ "conditions": conditions, "standings": tables::json(standings), "history": self.history, "games": self.games });
        // One module, because a page that is a single file has nothing to import from.
        let modules = [
            include_str!("../../web/dom.js"),
            include_str!("../../web/board.js"),
            include_str!("../../web/report.js"),
        ];
        let script: Vec<&str> = modules
            .iter()
            .flat_map(|module| module.lines())
            .filter(|line| !line.starts_with("import "))
            .collect();
        let page = include_str!("../../web/report.html")
            .replace(
                "/*STYLE*/",
                &[include_str!("../../web/base.css"), include_str!("../../web/report.css")]
                    .concat(),
            )
            .replace("/*SCRIPT*/", &script.join("\n"))
            // With no `<` in it, no name can end the element that holds the data.
            .replace("/*DATA*/", &data.to_string().replace('<', "\\u003c"));
        storage::write_whole(&self.path, page.as_bytes())
    }
}
