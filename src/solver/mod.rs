//! Proofs of forced wins. Unlike the search, the solver can also say that there is none.

mod defences;
mod effort;
mod proof;
mod threats;
mod vcf;
mod vct;

use std::{fmt, rc::Rc};

use crate::{game::Position, net::Net, pattern::Board};
pub use defences::Defences;
pub use effort::Effort;
use effort::Spent;
pub use proof::Attack;
use vcf::Vcf;
use vct::Vct;

/// The kind of win to look for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Method {
    /// Every move of the attacker is a four.
    Vcf,
    /// Every move of the attacker is a four, or threatens a win by fours.
    Vct,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["continuous fours", "continuous threats"][*self as usize])
    }
}

pub enum Solution {
    Win(Rc<Attack>),
    /// The search was complete.
    None,
    Unknown,
}

impl Solution {
    pub fn proof(&self) -> Option<&Attack> {
        match self {
            Self::Win(proof) => Some(proof),
            Self::None | Self::Unknown => None,
        }
    }
}

/// A proof, `None` if there is certainly none, or `Spent` if the effort ran out first.
type Finding = Result<Option<Rc<Attack>>, Spent>;

/// The moves that may go into finding a shorter proof, beyond as many as the first one took.
const POLISH_MOVES: u64 = 500_000;

pub struct Solver<'a> {
    method: Method,
    net: &'a Net,
    vcf: Vcf,
}

impl<'a> Solver<'a> {
    /// The net only orders the moves.
    pub fn new(method: Method, net: &'a Net, effort: Effort) -> Self {
        Self { method, net, vcf: Vcf::new(effort) }
    }

    /// Whether the side to move wins. The proof is short, but not always the shortest.
    pub fn solve(&mut self, position: &Position) -> Solution {
        match self.find(position, usize::MAX) {
            Ok(Some(proof)) => Solution::Win(self.polish(position, proof)),
            Ok(None) => Solution::None,
            Err(Spent) => Solution::Unknown,
        }
    }

    pub fn moves_made(&self) -> u64 {
        self.vcf.effort.moves()
    }

    /// Looks for a win in which the last threat comes within `horizon` plies.
    fn find(&mut self, position: &Position, horizon: usize) -> Finding {
        match self.method {
            Method::Vcf => self.vcf.find_short(&mut Board::new(position)),
            Method::Vct => Vct::new(position, self.net, &mut self.vcf, horizon).find(),
        }
    }

    fn polish(&mut self, position: &Position, mut proof: Rc<Attack>) -> Rc<Attack> {
        let outer = self.vcf.effort.ration(self.moves_made() + POLISH_MOVES);
        let mut horizon = proof.threat_plies();
        while horizon > 0
            && let Ok(Some(other)) = self.find(position, horizon - 1)
        {
            horizon = other.threat_plies().min(horizon - 1);
            proof = other;
        }
        self.vcf.effort.restore(outer);
        proof
    }
}
