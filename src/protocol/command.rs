//! Lines in, commands out. Whether a command fits the game is for the session to say.

use super::lines::{InputLine, MAX_LINE, split_word};
use crate::game::{
    Size,
    notation::{excerpt, parse_numbers},
};

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Command {
    Start(Size),
    Restart,
    Begin,
    Turn([i64; 2]),
    Play([i64; 2]),
    Takeback([i64; 2]),
    /// A command with rows up to `DONE`. The third number is 0 in a list of bare points.
    List(List, Vec<[i64; 3]>),
    Info {
        key: String,
        value: String,
    },
    About,
    Stop,
    End,
    ShowInfo,
    ShowFouls,
    BestMoves(usize),
    UnblockAll,
    ClearTable,
    /// So many moves, to come near this score.
    Balance(usize, i32),
    /// Any of Yixin-Board's three steps: the board tells which.
    YixinSwap2 {
        from_empty: bool,
    },
    /// The rule and the actions so far.
    Opening(String),
    /// Answered with `ERROR`.
    Malformed(String),
    /// Answered with `UNKNOWN`.
    Unknown(String),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum List {
    Board,
    /// As `Board`, but with no move asked for.
    QuietBoard,
    Swap2,
    /// One of Yixin-Board's steps, and the number of fifth moves.
    Soosyrv(u8, usize),
    Block,
    Unblock,
}

impl Command {
    /// Whether this ends the searches asked for before it. A turn limit of zero is how Piskvork
    /// says "move now".
    pub fn interrupts(&self) -> bool {
        match self {
            Self::Info { key, value } => key == "timeout_turn" && value == "0",
            _ => matches!(self, Self::Stop | Self::End),
        }
    }
}

/// Twice the largest board, so that only nonsense is refused for its length.
const MAX_ROWS: usize = 2 * Size::MAX * Size::MAX;

#[derive(Default)]
pub enum Parser {
    #[default]
    Idle,
    /// Inside a list. After one bad row, the rest are only counted off.
    Listing(List, Result<Vec<[i64; 3]>, String>),
    /// After a Yixin command that we lack, which may have rows of its own.
    Skipping,
}

enum Head {
    Whole(Command),
    List(List),
}

impl Parser {
    /// Takes one line, and hands over the commands that it completes.
    pub fn feed(&mut self, line: &InputLine, mut emit: impl FnMut(Command)) {
        let (word, rest) = split_word(&line.text);
        let word = word.to_ascii_uppercase();
        if word.is_empty() && !line.is_cut {
            return;
        }
        if word == "INFO" {
            let (key, value) = split_word(rest);
            return emit(Command::Info {
                key: excerpt(key).to_ascii_lowercase(),
                value: excerpt(value).to_owned(),
            });
        }
        let opening = if line.is_cut { None } else { open(&word, rest) };
        let is_row = word.starts_with(|c: char| c.is_ascii_digit() || c == '-');
        match (std::mem::take(self), opening) {
            (Self::Listing(list, rows), None) if word == "DONE" => {
                emit(rows.map_or_else(Command::Malformed, |rows| Command::List(list, rows)));
            }
            (Self::Listing(list, rows), None) => {
                *self = Self::Listing(list, rows.and_then(|rows| add_row(list, rows, line)));
            }
            (Self::Skipping, None) if word == "DONE" => {}
            (Self::Skipping, None) if is_row => *self = Self::Skipping,
            (_, None) if line.is_cut => {
                emit(Command::Malformed(format!("a line may have at most {MAX_LINE} bytes")))
            }
            (_, None) => {
                if word.starts_with("YX") {
                    *self = Self::Skipping;
                }
                // Yixin-Board asks its engine's database about every position, and prints any reply.
                if !word.starts_with("YXQUERYDATABASE") {
                    emit(Command::Unknown(format!("command {:?}", excerpt(&word))));
                }
            }
            (mut state, Some(opening)) => {
                state.finish(&mut emit);
                match opening {
                    Head::Whole(command) => emit(command),
                    Head::List(list) => *self = Self::Listing(list, Ok(Vec::new())),
                }
            }
        }
    }

    /// Reports a list that was left open.
    pub fn finish(&mut self, mut emit: impl FnMut(Command)) {
        if let Self::Listing(..) = std::mem::take(self) {
            emit(Command::Malformed("the list of stones did not end with DONE".to_owned()));
        }
    }
}

/// `None` if the word is no command.
fn open(word: &str, rest: &str) -> Option<Head> {
    let malformed = |wanted: &str| {
        Command::Malformed(format!("{word} takes {wanted}, not {:?}", excerpt(rest)))
    };
    let at_point = |command: fn([i64; 2]) -> Command| {
        parse_numbers(rest).map_or_else(|| malformed("a point such as 7,7"), command)
    };
    Some(Head::Whole(match word {
        "BOARD" => return Some(Head::List(List::Board)),
        "YXBOARD" => return Some(Head::List(List::QuietBoard)),
        "SWAP2BOARD" => return Some(Head::List(List::Swap2)),
        "YXBLOCK" => return Some(Head::List(List::Block)),
        "YXBLOCKUNDO" => return Some(Head::List(List::Unblock)),
        "YXSOOSORVSTEP1" => Command::List(List::Soosyrv(1, 0), Vec::new()),
        _ if let Some(Ok(step @ 2..=6)) = word.strip_prefix("YXSOOSORVSTEP").map(str::parse) => {
            return Some(Head::List(List::Soosyrv(step, rest.parse().unwrap_or(0))));
        }
        "YXSWAP2STEP1" | "YXSWAP2STEP2" | "YXSWAP2STEP3" => {
            Command::YixinSwap2 { from_empty: word.ends_with('1') }
        }
        "YXBALANCEONE" | "YXBALANCETWO" => match if rest.is_empty() { Ok(0) } else { rest.parse() }
        {
            Ok(score) => Command::Balance(if word.ends_with("ONE") { 1 } else { 2 }, score),
            Err(_) => malformed("a score"),
        },
        "OPENING" => Command::Opening(rest.to_owned()),
        "START" | "RECTSTART" => {
            let sides = rest.split([',', ' ', '\t']).filter(|side| !side.is_empty());
            let size = match sides.map(str::parse).collect::<Result<Vec<usize>, _>>().as_deref() {
                Ok(&[side]) if word == "START" => Size::square(side),
                Ok(&[width, height]) => Size::new(width, height),
                _ => return Some(Head::Whole(malformed("a board size"))),
            };
            size.map_or_else(|error| Command::Malformed(error.to_string()), Command::Start)
        }
        "RESTART" => Command::Restart,
        "BEGIN" => Command::Begin,
        "TURN" => at_point(Command::Turn),
        "PLAY" => at_point(Command::Play),
        "TAKEBACK" => at_point(Command::Takeback),
        "ABOUT" => Command::About,
        "END" => Command::End,
        "STOP" | "YXSTOP" => Command::Stop,
        "YXSHOWINFO" => Command::ShowInfo,
        "YXSHOWFORBID" => Command::ShowFouls,
        "YXNBEST" => match rest.parse() {
            Ok(count @ 1..) => Command::BestMoves(count),
            _ => malformed("a number of moves"),
        },
        "YXSEARCHDEFEND" => Command::BestMoves(usize::MAX),
        "YXBLOCKRESET" => Command::UnblockAll,
        "YXHASHCLEAR" => Command::ClearTable,
        _ => return None,
    }))
}

fn add_row(list: List, mut rows: Vec<[i64; 3]>, line: &InputLine) -> Result<Vec<[i64; 3]>, String> {
    let (row, wanted) = match list {
        List::Board | List::QuietBoard => (parse_numbers(&line.text), "x,y,owner"),
        _ => (parse_numbers(&line.text).map(|[x, y]| [x, y, 0]), "x,y"),
    };
    match row {
        _ if rows.len() == MAX_ROWS => {
            return Err(format!("a list may have at most {MAX_ROWS} rows"));
        }
        Some(row) if !line.is_cut => rows.push(row),
        _ => {
            return Err(format!(
                "row {}: expected {wanted}, found {:?}",
                rows.len() + 1,
                excerpt(&line.text)
            ));
        }
    }
    Ok(rows)
}
