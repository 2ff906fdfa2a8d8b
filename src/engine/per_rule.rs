//! An engine for each rule, for work that keeps changing leagues.

use std::{collections::BTreeMap, sync::Arc};

use super::Engine;
use crate::{game::Rule, net::Weights};

/// One engine would compile its net again at every change of rule.
pub struct PerRule {
    weights: Arc<Weights>,
    table_bytes: usize,
    engines: BTreeMap<Rule, Engine>,
}

impl PerRule {
    pub fn new(weights: &Arc<Weights>, table_bytes: u64) -> Self {
        let table_bytes = table_bytes.try_into().unwrap_or(usize::MAX);
        Self { weights: weights.clone(), table_bytes, engines: BTreeMap::new() }
    }

    /// An engine with an empty table, so that its answers do not depend on earlier work.
    pub fn fresh(&mut self, rule: Rule) -> &mut Engine {
        self.engines.values_mut().for_each(Engine::forget);
        let new = || Engine::new(self.weights.clone(), self.table_bytes);
        self.engines.entry(rule).or_insert_with(new)
    }
}
