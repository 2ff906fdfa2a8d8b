//! Which net plays which rule.

use std::{path::Path, sync::Arc};

use anyhow::Result;

use super::{Net, Weights};
use crate::game::Rule;

static GENERAL: &[u8] = include_bytes!("../../nets/tengen.net");
/// Caro is least like the other rules, and gains from a net of its own. The static site does
/// without, to stay under 3 MB.
static CARO: &[u8] =
    if cfg!(target_family = "wasm") { GENERAL } else { include_bytes!("../../nets/caro.net") };

#[derive(Clone)]
pub enum Nets {
    /// Those that ship inside the engine.
    Embedded,
    /// For every rule.
    One(Arc<Weights>),
}

impl Nets {
    /// The file, or else the embedded nets.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        path.map_or(Ok(Self::Embedded), |path| Weights::load(path).map(Self::from))
    }

    /// The weights that know every rule, which training starts from.
    pub fn general(&self) -> Arc<Weights> {
        match self {
            Self::Embedded => unpack(GENERAL),
            Self::One(weights) => weights.clone(),
        }
    }

    pub fn weights_for(&self, rule: Rule) -> Arc<Weights> {
        match (self, rule) {
            (Self::Embedded, Rule::Caro | Rule::CaroOverline) => unpack(CARO),
            _ => self.general(),
        }
    }

    pub fn compile(&self, rule: Rule) -> Net {
        Net::new(&self.weights_for(rule), rule)
    }
}

impl From<Weights> for Nets {
    fn from(weights: Weights) -> Self {
        Self::One(weights.into())
    }
}

/// The result is not kept, since play needs only the compiled net and memory is limited.
fn unpack(bytes: &[u8]) -> Arc<Weights> {
    Weights::from_bytes(bytes).expect("the embedded nets are valid").into()
}
