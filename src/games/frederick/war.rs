//! The pieces in play: what is fixed about each, and the slots that hold what changes.

use super::calendar::{Date, Season};
use super::cast::{Cast, ForceEntry, FortressEntry, LeaderEntry, Ratings};
use super::nation::{Nation, Side};
use super::switches::Rules;
use super::tables::Tables;
use crate::model::{Builder, DecisionId, Flag, Id, Slot, Speller, Stored};
use crate::scenario::Step;

pub struct War {
    pub rules: Rules,
    pub tables: Tables,
    pub forces: Vec<Force>,
    /// In the order in which the scenario brings them in.
    pub leaders: Vec<Leader>,
    /// Indices into `leaders`, the highest-ranked first.
    pub seniority: Vec<usize>,
    pub fortresses: Vec<Fortress>,
    pub exchange: Vec<Vec<Nation>>,
    pub opens: Date,
    /// The most turns that can end in a trial.
    pub turn_ends: i64,
    /// From 1.
    pub turn: Slot,
    pub season: Slot<Season>,
    /// See [`War::turns_ahead`].
    pub ahead: Slot,
    /// By side.
    pub points: [Slot; 2],
    /// By side: SP lost or disbanded in the trial.
    pub losses: [Slot; 2],
    /// Prussia's own, with those from before the scenario.
    pub prussian_losses: Slot,
    /// The SP that the enemy holds of each nation that has any in the scenario, in nation order.
    pub prisoners: Vec<(Nation, Slot)>,
}

pub struct Force {
    pub id: Id,
    pub index: usize,
    pub side: Side,
    pub first_declared: Nation,
    /// In nation order.
    pub contingents: Vec<(Nation, Slot)>,
    pub demoralized: Flag,
    /// Everyone who can ever be with it, the highest-ranked first.
    pub leaders: Vec<usize>,
}

pub struct Leader {
    pub id: Id,
    pub nation: Nation,
    pub rank: i64,
    pub ratings: Ratings,
    /// Every force that he can ever be with.
    pub forces: Vec<usize>,
    pub post: Slot<Post>,
    /// While a prisoner: the post that he will rejoin.
    pub captive: Slot<Post>,
    /// While wounded: the post that he will rejoin, and the turn ends until he does.
    pub sickbed: Slot<Post>,
    pub healing: Slot,
    /// Until a `reinforce` step brings him.
    pub awaited: Flag,
    pub killed: Slot,
    pub turns_wounded: Slot,
    pub captures: Slot,
}

/// Where a leader is, or who holds a fortress.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Post {
    /// He is out of action, or it has no garrison.
    None,
    /// Index into [`War::forces`].
    Force(usize),
    /// He has left the scenario safely.
    Away,
}

impl Stored for Post {
    fn number(self) -> i64 {
        match self {
            Post::None => 0,
            Post::Force(index) => index as i64 + 1,
            Post::Away => -1,
        }
    }

    fn of(number: i64) -> Self {
        match number {
            0 => Post::None,
            -1 => Post::Away,
            _ => Post::Force(usize::of(number - 1)),
        }
    }
}

pub struct Fortress {
    pub id: Id,
    pub country: Nation,
    /// Who holds it at the start.
    pub first_side: Side,
    pub points: i64,
    pub besieged: bool,
    /// Every force that can ever be its garrison.
    pub garrisons: Vec<usize>,
    pub garrison: Slot<Post>,
    /// The other side holds it.
    pub fallen: Flag,
    pub changed_hands: Slot,
}

impl Force {
    /// A choice of its own, which the step's `key` has left to its goal, or else its side's.
    pub fn decision(
        &self,
        step: &Step,
        key: &str,
        spell: Speller,
        plan: &mut Builder,
    ) -> DecisionId {
        step.decision(key, &self.id, Some(self.side.name()), spell, plan)
    }

    pub fn post(&self) -> Post {
        Post::Force(self.index)
    }

    fn new(index: usize, entry: &ForceEntry, leaders: Vec<usize>, plan: &mut Builder) -> Force {
        let contingents = entry.contingents.iter();
        Force {
            id: entry.id.clone(),
            index,
            side: entry.nation.side(),
            first_declared: entry.first_declared,
            contingents: contingents.map(|(&nation, &sp)| (nation, plan.slot(sp))).collect(),
            demoralized: plan.slot(entry.demoralized),
            leaders,
        }
    }
}

impl Leader {
    fn new(entry: &LeaderEntry, plan: &mut Builder) -> Leader {
        let post_if = |holds: bool| if holds { Post::Force(entry.force) } else { Post::None };
        Leader {
            id: entry.id.clone(),
            nation: entry.nation,
            rank: entry.rank,
            ratings: entry.ratings,
            forces: entry.forces.iter().copied().collect(),
            post: plan.slot(post_if(!entry.captive && !entry.arrives_later)),
            captive: plan.slot(post_if(entry.captive)),
            sickbed: plan.slot(Post::None),
            healing: plan.slot(0),
            awaited: plan.slot(entry.arrives_later && !entry.captive),
            killed: plan.slot(0),
            turns_wounded: plan.slot(0),
            captures: plan.slot(0),
        }
    }
}

impl Fortress {
    fn new(entry: &FortressEntry, plan: &mut Builder) -> Fortress {
        Fortress {
            id: entry.id.clone(),
            country: entry.country,
            first_side: entry.side,
            points: entry.points,
            besieged: entry.besieged,
            garrisons: entry.garrisons.clone(),
            garrison: plan.slot(entry.garrison.map_or(Post::None, Post::Force)),
            fallen: plan.slot(false),
            changed_hands: plan.slot(0),
        }
    }
}

impl War {
    pub fn new(cast: &Cast, rules: Rules, tables: Tables, plan: &mut Builder) -> War {
        let opening = &cast.opening;
        let mut seniority: Vec<usize> = (0..cast.leaders.len()).collect();
        seniority.sort_by_key(|&index| {
            let leader = &cast.leaders[index];
            (leader.rank, leader.place, leader.id.key())
        });
        let forces = cast.forces.iter().enumerate().map(|(index, entry)| {
            let leaders =
                seniority.iter().filter(|&&leader| cast.leaders[leader].forces.contains(&index));
            Force::new(index, entry, leaders.copied().collect(), plan)
        });
        let takes_part = |nation: &Nation| {
            opening.prisoners[*nation as usize] > 0
                || cast.forces.iter().any(|force| force.contingents.contains_key(nation))
        };
        let turn_ends = cast.turn_ends as i64;
        War {
            rules,
            tables,
            forces: forces.collect(),
            leaders: cast.leaders.iter().map(|entry| Leader::new(entry, plan)).collect(),
            seniority,
            fortresses: cast.fortresses.iter().map(|entry| Fortress::new(entry, plan)).collect(),
            exchange: opening.exchange.clone(),
            opens: opening.date,
            turn_ends,
            turn: plan.slot(1),
            season: plan.slot(opening.date.season()),
            ahead: plan.slot(War::turns_ahead(turn_ends, 1)),
            points: opening.points.map(|points| plan.slot(points)),
            losses: [plan.slot(0), plan.slot(0)],
            prussian_losses: plan.slot(opening.prussian_losses),
            prisoners: (Nation::ALL.into_iter().filter(takes_part))
                .map(|nation| (nation, plan.slot(opening.prisoners[nation as usize])))
                .collect(),
        }
    }

    /// How many more turns can end, as far as the longest wound lasts. A wound that outlasts the
    /// scenario needs no clock, which spares the exact engine most of its states.
    pub fn turns_ahead(turn_ends: i64, turn: i64) -> i64 {
        (turn_ends - turn + 1).clamp(0, 7)
    }
}
