//! A match's games as files for other programs.

use std::{fs, io::Write, path::PathBuf};

use anyhow::{Context, Result};

use super::{
    folder::{GameRecord, Header, Winner},
    page::Page,
    standings::Standings,
};
use crate::{
    record::Format,
    storage::{Draft, Guard},
};

#[derive(Default)]
pub struct Exports {
    pub html: Option<PathBuf>,
    pub sgf: Option<PathBuf>,
    pub pgn: Option<PathBuf>,
    /// A folder.
    pub psq: Option<PathBuf>,
}

impl Exports {
    pub fn files(&self) -> [&Option<PathBuf>; 3] {
        [&self.html, &self.sgf, &self.pgn]
    }

    /// Reads the folders, and writes each export. A failure leaves the older ones as they were.
    pub fn write(&self, folders: &[PathBuf], mut guard: Guard) -> Result<Standings> {
        if let Some(folder) = &self.psq {
            // Many files cannot be replaced all at once, so every game is checked first.
            Standings::read(folders, |_, header, game, names| {
                header.to_record(game, names).map(drop)
            })?;
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot create {}", folder.display()))?;
        }
        let [html, sgf, pgn] =
            self.files().map(|path| guard.optional(path)?.map(|it| it.draft()).transpose());
        let (mut html, mut sgf, mut pgn, mut page) = (html?, sgf?, pgn?, Page::default());
        let standings = Standings::read(folders, |standings, header, game, names| {
            if let Some(file) = &mut sgf {
                file.write_all(&header.to_record(game, names)?.write(Format::Sgf)?.bytes)?;
            }
            if let Some(file) = &mut pgn {
                file.write_all(pgn_result(header, game, names).as_bytes())?;
            }
            if let Some(folder) = &self.psq {
                let output = guard.allow(&folder.join(format!("{:06}.psq", standings.games())))?;
                output.write(header.to_record(game, names)?.write(Format::Psq)?.bytes)?;
            }
            if html.is_some() {
                page.add(standings, header, game, names);
            }
            Ok(())
        })?;
        if let Some(file) = &mut html {
            file.write_all(page.render(&standings).as_bytes())?;
        }
        [html, sgf, pgn].into_iter().flatten().try_for_each(Draft::commit)?;
        Ok(standings)
    }
}

/// A game with no moves, which is all that rating programs read. They know no escapes.
fn pgn_result(header: &Header, game: &GameRecord, names: [&str; 2]) -> String {
    let [black, white] = names.map(|name| name.replace(['"', '\\'], "'"));
    let result = match game.winner {
        Winner::White => "1-0",
        Winner::Black => "0-1",
        Winner::Draw => "1/2-1/2",
    };
    let (plan, round, reason) = (&header.plan, game.game + 1, game.reason.name());
    format!(
        "[Event \"{} {}\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"{round}\"]\n[White \"{white}\"]\n\
         [Black \"{black}\"]\n[Result \"{result}\"]\n[Termination \"{reason}\"]\n\n{result}\n\n",
        plan.rule, plan.size
    )
}
