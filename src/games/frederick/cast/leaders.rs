//! `[leaders]`, the roster, and the lists that bring leaders in.

use std::collections::BTreeSet;

use super::Cast;
use super::opening::nation;
use crate::games::frederick::Nation;
use crate::games::frederick::tables::RosterEntry;
use crate::model::{Builder, Fault, Id, canonical, limits, nearest};
use crate::scenario::{Checked, Keys, Node, Setup};

const BRING_IN: &str =
    "list him in the `leaders` of a force or of a `reinforce` step, or remove him";

/// A force with no leader has the default: 0-0-0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ratings {
    pub initiative: i64,
    pub attack: i64,
    pub defense: i64,
}

pub struct LeaderEntry {
    pub id: Id,
    pub nation: Nation,
    pub rank: i64,
    /// From 1, in the list that brings him in.
    pub place: i64,
    pub ratings: Ratings,
    /// The force that brings him in.
    pub force: usize,
    /// Every force that he can ever be with.
    pub forces: BTreeSet<usize>,
    pub arrives_later: bool,
    pub captive: bool,
}

/// What `[leaders.ID]` says.
pub(super) struct Definition<'a> {
    node: &'a Node,
    nation: Option<Nation>,
    rank: Option<i64>,
    ratings: [Option<i64>; 3],
}

pub(super) fn definitions<'a>(setup: &Setup<'a>) -> Vec<Definition<'a>> {
    let define = |keys: Keys<'a>| Definition {
        node: keys.node,
        nation: keys.read("nation", nation),
        rank: keys.given("rank"),
        ratings: ["initiative", "attack", "defense"].map(|key| keys.given(key)),
    };
    setup.things("leaders").map(define).collect()
}

impl Cast<'_> {
    /// Puts the leaders that `list` names with `force`, and gives their indices.
    pub fn bring_in(&mut self, list: &[Node], force: usize, arrives_later: bool) -> Vec<usize> {
        let first = self.leaders.len();
        for (node, place) in list.iter().zip(1..) {
            if let Some(Some(entry)) = self.setup.faults.keep(self.entry(node, place, force)) {
                self.uses_roster |= self.listed(entry.id.key()).is_some();
                self.leaders.push(LeaderEntry { arrives_later, ..entry });
            }
        }
        (first..self.leaders.len()).collect()
    }

    fn listed(&self, id: &str) -> Option<&RosterEntry> {
        self.roster?.get(id)
    }

    fn definition(&self, id: &str) -> Option<&Definition<'_>> {
        self.defined.iter().find(|definition| definition.node.name() == id)
    }

    /// The id of a leader whom the scenario or the roster knows.
    fn known(&self, node: &Node) -> Result<String, Fault> {
        let id = canonical(&node.text()?);
        let Some(roster) = self.roster else { return Ok(id) };
        if self.definition(&id).is_some() || self.listed(&id).is_some() {
            return Ok(id);
        }
        let defined = self.defined.iter().map(|definition| definition.node.name());
        let cure = match nearest(&id, &defined.chain(roster.names()).collect::<Vec<_>>()) {
            Some(name) => format!("did you mean `{name}`?"),
            None => format!("add [leaders.{id}] with his initiative, attack and defense"),
        };
        Err(node.fault(
            format!("unknown leader `{node}`: he is in neither [leaders] nor the roster"),
            cure,
        ))
    }

    /// `None` if the roster that he would come from could not be read.
    fn entry(&self, node: &Node, place: i64, force: usize) -> Result<Option<LeaderEntry>, Fault> {
        let id = self.known(node)?;
        if self.leaders.iter().any(|leader| leader.id.key() == id) {
            let cure = "list him once; a `transfer` moves him between forces";
            return Err(node.fault(format!("`{id}` is brought in twice"), cure));
        }
        if self.leaders.len() == limits::THINGS {
            let cause = format!("more than the limit of {} leaders", limits::THINGS);
            return Err(node.fault(cause, "leave some out"));
        }
        let (own, listed, host) = (self.definition(&id), self.listed(&id), &self.forces[force]);
        match (own, listed) {
            (None, None) => return Ok(None),
            (None, Some(_)) => self.setup.ids.claim(&id, &node.place)?,
            _ => {}
        }
        let nation = own.and_then(|own| own.nation).or(listed.and_then(|entry| entry.nation));
        let nation = nation.unwrap_or(host.nation);
        if host.is_sound && nation.side() != host.nation.side() {
            let cause = format!(
                "`{id}` serves {}, an enemy of `{}`: a force is all of one side",
                nation.name(),
                host.id
            );
            self.setup
                .faults
                .add(node.fault(cause, "put him with a force of his side, or change his `nation`"));
        }
        let printed =
            listed.map_or([0; 3], |entry| [entry.initiative, entry.attack, entry.defense]);
        let [initiative, attack, defense] =
            [0, 1, 2].map(|which| own.and_then(|own| own.ratings[which]).unwrap_or(printed[which]));
        Ok(Some(LeaderEntry {
            rank: own
                .and_then(|own| own.rank)
                .or(listed.and_then(|entry| entry.rank))
                .unwrap_or(place),
            ratings: Ratings { initiative, attack, defense },
            forces: [force].into(),
            arrives_later: false,
            captive: false,
            id: own.map_or_else(|| Id::new(&node.to_string()), |own| own.node.id()),
            nation,
            place,
            force,
        }))
    }

    /// The leader that `node` names. `None` if that is a fault, or this variant does not bring
    /// him in: which is a fault too, unless another variant does. `role` says what he is here.
    pub fn leader(&mut self, node: &Node, role: &str) -> Option<usize> {
        let id = self.setup.faults.keep(self.known(node))?;
        let found = self.leaders.iter().position(|leader| leader.id.key() == id);
        if found.is_none() {
            let cause = format!("`{id}` is {role}, but is brought in under no variant");
            self.unused.push(node.fault(cause, BRING_IN));
        }
        found
    }

    /// Marks the captives, and notes those who are named and never brought in.
    pub(super) fn settle_leaders(&mut self, plan: &mut Builder) {
        for node in self.opening.captives {
            if let Some(leader) = self.leader(node, "a captive") {
                self.leaders[leader].captive = true;
            }
        }
        plan.plan.unused.append(&mut self.unused);
        for Definition { node, .. } in &self.defined {
            if self.leaders.iter().all(|leader| leader.id.key() != node.name()) {
                let cause =
                    format!("`{}` is defined, but is brought in under no variant", node.name());
                plan.plan.unused.push(node.key_fault(cause, BRING_IN));
                self.absent.push(node.id());
            }
        }
    }
}
