//! A match's report as one self-contained page.

use serde_json::{Value, json};

use super::{
    folder::{GameRecord, Header, Reason},
    plan::Plan,
    standings::Standings,
    tables,
};
use crate::game::{Game, Point, notation::parse_pos};

/// Games on the page. Past these it takes only forfeits, up to as many again.
const GAMES: usize = 2000;

#[derive(Default)]
pub struct Page {
    games: Vec<Value>,
    history: Vec<Value>,
    next_sample: u64,
}

impl Page {
    /// Takes the game that has just entered the standings.
    pub fn add(
        &mut self,
        standings: &Standings,
        header: &Header,
        game: &GameRecord,
        players: [&str; 2],
    ) {
        if self.games.len() < GAMES * (1 + usize::from(game.reason.is_forfeit())) {
            let (size, line) =
                (header.plan.size, winning_line(&header.plan, game).unwrap_or_default());
            self.games.push(json!({
                "players": players, "width": size.width(), "height": size.height(), "record": game, "line": line,
            }));
        }
        if standings.games() >= self.next_sample && standings.games().is_multiple_of(2) {
            self.sample(standings);
        }
    }

    /// Samples thin out as the match grows, so that a long one has only a few hundred.
    fn sample(&mut self, standings: &Standings) {
        let ratings = standings
            .ratings()
            .into_iter()
            .map(|rating| [rating.elo.round(), rating.error.round()]);
        self.history
            .push(json!({ "games": standings.games(), "ratings": Value::from_iter(ratings) }));
        self.next_sample = standings.games() + standings.games() / 40;
    }

    pub fn render(mut self, standings: &Standings) -> String {
        self.sample(standings);
        let data = json!({
            "conditions": tables::conditions(standings), "standings": tables::json(standings),
            "history": self.history, "games": self.games,
        });
        // One module, because a page that is a single file has nothing to import from.
        let modules = [
            include_str!("../../web/dom.js"),
            include_str!("../../web/board.js"),
            include_str!("../../web/report.js"),
        ];
        let lines = modules.iter().flat_map(|module| module.lines());
        let script: Vec<&str> = lines.filter(|line| !line.starts_with("import ")).collect();
        let style = [include_str!("../../web/base.css"), include_str!("../../web/report.css")];
        include_str!("../../web/report.html")
            .replace("/*STYLE*/", &style.concat())
            .replace("/*SCRIPT*/", &script.join("\n"))
            // With no `<` in it, no name can end the element that holds the data.
            .replace("/*DATA*/", &data.to_string().replace('<', "\\u003c"))
    }
}

fn winning_line(plan: &Plan, game: &GameRecord) -> Option<Vec<Point>> {
    let moves = parse_pos(&game.moves, plan.size).ok().filter(|_| game.reason == Reason::Five)?;
    let end = Game::from_moves(plan.rule, plan.size, &moves).ok()?;
    end.position().winning_line(*moves.last()?, !end.to_move())
}
