//! An engine for each rule, for work that keeps changing leagues.

use std::collections::BTreeMap;

use super::Engine;
use crate::{game::Rule, net::Nets};

/// One engine would compile its net again at every change of rule.
pub struct PerRule {
    nets: Nets,
    table_bytes: usize,
    engines: BTreeMap<Rule, Engine>,
}

impl PerRule {
    pub fn new(nets: &Nets, table_bytes: u64) -> Self {
        let table_bytes = table_bytes.try_into().unwrap_or(usize::MAX);
        Self { nets: nets.clone(), table_bytes, engines: BTreeMap::new() }
    }

    /// An engine with an empty table, so that its answers do not depend on earlier work.
    pub fn fresh(&mut self, rule: Rule) -> &mut Engine {
        self.engines.values_mut().for_each(Engine::forget);
        let new = || Engine::new(self.nets.clone(), self.table_bytes);
        self.engines.entry(rule).or_insert_with(new)
    }
}
