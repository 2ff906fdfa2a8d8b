//! Which engines of several match folders are one and the same.

use super::{folder::Header, plan::Entrant};

/// The engines, under names that all differ.
#[derive(Default)]
pub struct Roster {
    pub names: Vec<String>,
    /// For each, the folders that it was met in, and its place there.
    appearances: Vec<Vec<(usize, usize)>>,
    headers: Vec<Header>,
}

impl Roster {
    /// Returns the place in `names` of each of the folder's engines.
    pub fn register(&mut self, header: &Header) -> Vec<usize> {
        let mut engines = Vec::new();
        for (place, name) in header.names.iter().enumerate() {
            let is_it = |&(folder, there): &(usize, usize)| {
                is_same((&self.headers[folder], there), (header, place))
            };
            let known = (0..self.names.len()).find(|known| {
                !engines.contains(known) && self.appearances[*known].iter().any(is_it)
            });
            engines.push(known.unwrap_or_else(|| {
                let name = if self.names.contains(name) { unnumbered(name) } else { name };
                self.names.push(unused_name(name, &self.names));
                self.appearances.push(Vec::new());
                self.names.len() - 1
            }));
        }
        for (place, &engine) in engines.iter().enumerate() {
            self.appearances[engine].push((self.headers.len(), place));
        }
        // Only the settings are compared, and a book can be long.
        let mut header = header.clone();
        header.plan.openings = Vec::new();
        self.headers.push(header);
        engines
    }

    /// Each way in which an engine was run, with the hashes of its files.
    pub fn entrants(&self, engine: usize) -> Vec<(&Entrant, &[String])> {
        let mut entrants = Vec::new();
        for &(folder, place) in &self.appearances[engine] {
            let header = &self.headers[folder];
            let entrant = (&header.plan.engines[place], header.hashes_of(place));
            if !entrants.contains(&entrant) {
                entrants.push(entrant);
            }
        }
        entrants
    }
}

/// The name itself if it is free, or else with the first free number.
pub fn unused_name(name: &str, taken: &[String]) -> String {
    let mut names =
        [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} #{number}")));
    names.find(|name| !taken.contains(name)).unwrap_or_default()
}

fn unnumbered(name: &str) -> &str {
    let numbered = name.rsplit_once(" #").filter(|(_, number)| number.parse::<u32>().is_ok());
    numbered.map_or(name, |(name, _)| name)
}

/// A name that the user gave is believed. Otherwise the program and its settings must agree.
fn is_same((header, place): (&Header, usize), (other, other_place): (&Header, usize)) -> bool {
    let sides = [(header, place), (other, other_place)];
    let names = sides.map(|(header, place)| header.names[place].as_str());
    let [ours, theirs] = sides.map(|(header, place)| &header.plan.engines[place]);
    if ours.name.as_deref() == Some(names[0]) || theirs.name.as_deref() == Some(names[1]) {
        return names[0] == names[1];
    }
    // The machines that share out a job may each have built their own binaries.
    let are_shards =
        header.shard.is_sibling_of(other.shard) && header.plan.engines == other.plan.engines;
    if are_shards || (!header.run.is_empty() && header.run == other.run) {
        return place == other_place;
    }
    let is_same_program = match sides.map(|(header, place)| header.binaries.get(place)) {
        [Some(one), Some(other)] => one.arguments == other.arguments && one.hashes == other.hashes,
        _ => (&ours.command, &ours.dir) == (&theirs.command, &theirs.dir),
    };
    // A setting that all of a match's engines share is a condition of the match.
    let is_even =
        |header: &Header| header.plan.engines.windows(2).all(|two| two[0].is_set_like(&two[1]));
    unnumbered(names[0]) == unnumbered(names[1])
        && is_same_program
        && (ours.is_set_like(theirs) || (is_even(header) && is_even(other)))
}
