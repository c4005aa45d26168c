//! `[forces]` and `[fortresses]`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Cast;
use super::opening::nation;
use crate::games::frederick::{Nation, Side};
use crate::model::{Id, grouped, limits};
use crate::scenario::{Checked, Keys, Node};

pub struct ForceEntry {
    pub id: Id,
    /// Its nation at the start.
    pub nation: Nation,
    /// Its nation whenever it has no SP.
    pub first_declared: Nation,
    /// Every nation that it can ever hold, with its SP at the start.
    pub contingents: BTreeMap<Nation, i64>,
    pub demoralized: bool,
    /// False if its nation could not be read, so that its side is no ground for further faults.
    pub is_sound: bool,
}

pub struct FortressEntry {
    pub id: Id,
    pub country: Nation,
    /// Who holds it at the start.
    pub side: Side,
    pub points: i64,
    pub besieged: bool,
    pub garrison: Option<usize>,
    /// Every force that can ever be its garrison.
    pub garrisons: Vec<usize>,
}

impl Cast<'_> {
    pub(super) fn read_force(&mut self, keys: Keys) {
        let read = contingents(keys);
        let is_sound = read.is_some();
        let contingents = read.unwrap_or_else(|| [(Nation::Prussia, 0)].into());
        let largest = contingents.iter().min_by_key(|&(_, &strength)| Reverse(strength));
        let [nation, first_declared] = [largest, contingents.first_key_value()]
            .map(|entry| *entry.expect("a force has a nation").0);
        let demoralized = keys.flag("demoralized") && contingents.values().any(|&sp| sp > 0);
        let id = keys.node.id();
        self.forces.push(ForceEntry {
            id,
            nation,
            first_declared,
            contingents,
            demoralized,
            is_sound,
        });
        self.bring_in(keys.items("leaders"), self.forces.len() - 1, false);
    }

    pub(super) fn read_fortress(&mut self, keys: Keys) {
        let garrison = self.force(keys, "garrison");
        let (holder, country) =
            (garrison.map(|force| self.forces[force].nation), keys.read("country", nation));
        if keys.get("country").is_none() {
            keys.require("garrison");
        }
        self.fortresses.push(FortressEntry {
            id: keys.node.id(),
            country: country.or(holder).unwrap_or(Nation::Prussia),
            side: holder.or(country).map_or(Side::PrussianAllied, Nation::side),
            points: keys.integer("points"),
            besieged: keys.flag("besieged"),
            garrison,
            garrisons: Vec::new(),
        });
        if let Some(force) = garrison {
            self.post(keys, "garrison", force, self.fortresses.len() - 1);
        }
    }

    /// Notes that `force`, named at `key`, can be the garrison of `fortress`.
    pub fn post(&mut self, keys: Keys, key: &str, force: usize, fortress: usize) {
        match self.fortresses.iter().position(|known| known.garrisons.contains(&force)) {
            None => self.fortresses[fortress].garrisons.push(force),
            Some(known) if known == fortress => {}
            Some(known) => {
                let [one, two] = [known, fortress].map(|index| &self.fortresses[index].id);
                let cause = format!(
                    "`{}` garrisons two fortresses, {one} and {two}",
                    self.forces[force].id
                );
                keys.refuse(key, cause, "give each fortress a force of its own");
            }
        }
    }

    /// The nation that a step's `nation` key adds to `force`, if it has that key.
    pub fn recruit(&mut self, keys: Keys, force: usize) -> Option<Nation> {
        let (nation, entry) = (keys.read("nation", nation)?, &mut self.forces[force]);
        if entry.is_sound && nation.side() != entry.nation.side() {
            let cause = format!(
                "{} is not on the side of `{}`: a force is all of one side",
                nation.name(),
                entry.id
            );
            keys.refuse("nation", cause, "reinforce it with a nation of its own side");
        }
        entry.contingents.entry(nation).or_insert(0);
        Some(nation)
    }
}

/// At least one, all of one side.
fn contingents(keys: Keys) -> Option<BTreeMap<Nation, i64>> {
    let faults = keys.faults;
    let (declared, strength) = (keys.read("nation", nation), keys.get("strength")?);
    let points = |node: &Node| faults.keep(node.integer(0..=limits::STRENGTH)).unwrap_or(0);
    if !strength.is_table() {
        let points = points(strength);
        keys.require("nation");
        return Some([(declared?, points)].into());
    }
    let entries = keys.entries("strength").iter();
    let read =
        entries.map(|entry| Some((faults.keep(nation(&entry.key_as_value()))?, points(entry))));
    let mut contingents: BTreeMap<_, _> =
        read.collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
    if let Some(nation) = declared {
        contingents.entry(nation).or_insert(0);
    }
    let (cause, cure) = match (contingents.keys().next(), contingents.keys().next_back()) {
        (Some(first), Some(last)) if first.side() != last.side() => (
            format!("{} and {} are enemies: a force is all of one side", first.name(), last.name()),
            "make a force of each",
        ),
        _ if contingents.values().sum::<i64>() > limits::STRENGTH => (
            format!("this force is over the limit of {} SP", grouped(limits::STRENGTH)),
            "make it smaller",
        ),
        (Some(_), _) => return Some(contingents),
        _ => ("this force has no nation".to_owned(), "name its contingents: { austria = 4 }"),
    };
    keys.refuse("strength", cause, cure);
    None
}
