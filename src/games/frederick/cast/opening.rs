//! `[war]`: how the war stands when the scenario opens.

use crate::games::frederick::{Date, Nation, Side};
use crate::model::Fault;
use crate::scenario::{Keys, Node, Value};

const LARGEST: i64 = 1_000_000;

pub struct Opening<'a> {
    pub date: Date,
    /// By side.
    pub points: [i64; 2],
    /// By nation: its SP that the enemy holds.
    pub prisoners: [i64; 8],
    /// Of the nations' earlier losses, only Prussia's enter a rule.
    pub prussian_losses: i64,
    pub captives: &'a [Node],
    pub exchange: Vec<Vec<Nation>>,
}

pub fn nation(node: &Node) -> Result<Nation, Fault> {
    Ok(Nation::ALL[node.choice("nation", &Nation::NAMES)?])
}

impl<'a> Opening<'a> {
    pub fn read(war: Option<Keys<'a>>) -> Self {
        let groups = war.and_then(|war| Some(exchange(war.get("exchange")?, war)));
        Opening {
            date: war.and_then(|war| war.read("date", Date::read)).unwrap_or(Date::LATE_APRIL),
            points: numbers(war, "points", "side", Side::NAMES, -LARGEST),
            prisoners: numbers(war, "prisoners", "nation", Nation::NAMES, 0),
            prussian_losses: numbers(war, "losses", "nation", Nation::NAMES, 0)
                [Nation::Prussia as usize],
            captives: war.map_or(&[], |war| war.items("captives")),
            exchange: groups.unwrap_or_else(|| vec![Nation::ALL.to_vec()]),
        }
    }
}

/// A table with a number for any of `names`, and 0 for the rest.
fn numbers<const N: usize>(
    war: Option<Keys>,
    key: &str,
    what: &str,
    names: [&str; N],
    least: i64,
) -> [i64; N] {
    let mut numbers = [0; N];
    let Some(war) = war else { return numbers };
    for entry in war.entries(key) {
        let index = war.faults.keep(entry.key_as_value().choice(what, &names));
        if let (Some(index), Some(number)) =
            (index, war.faults.keep(entry.integer(least..=LARGEST)))
        {
            numbers[index] = number;
        }
    }
    numbers
}

fn exchange(node: &Node, war: Keys) -> Vec<Vec<Nation>> {
    let mut groups: Vec<Vec<Nation>> = Vec::new();
    for group in node.items() {
        if !matches!(group.value, Value::List(_)) {
            war.faults.add(group.mismatch("a list of lists", "[[\"prussia\", \"austria\"]]"));
            break;
        }
        groups.push(Vec::new());
        for member in group.items() {
            let Some(nation) = war.faults.keep(nation(member)) else { continue };
            if groups.iter().flatten().any(|&known| known == nation) {
                let cause = format!("{} is in two exchange groups, or twice in one", nation.name());
                war.faults.add(member.fault(cause, "name each nation once"));
            } else if let Some(group) = groups.last_mut() {
                group.push(nation);
            }
        }
    }
    groups.iter_mut().for_each(|group| group.sort());
    groups
}
