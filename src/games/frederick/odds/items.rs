//! Rows that the answers and the advice share.

use crate::model::{Item, canonical, capitalized};
use crate::scenario::Played;

pub const SIDES: [&str; 2] = ["attacker", "defender"];

/// The ids of a force's leaders, from the highest rank down.
pub fn leaders(played: &dyn Played, force: &str) -> Vec<String> {
    let list = played.scenario().written().find(&format!("forces.{force}.leaders"));
    list.iter().flat_map(|list| list.items()).map(|id| canonical(&id.to_string())).collect()
}

/// Each leader's chance of being captured.
pub fn captures(played: &dyn Played, forces: [&str; 2]) -> Vec<Item> {
    let leaders = forces.iter().flat_map(|force| leaders(played, force));
    leaders
        .map(|id| {
            Item::risk(&id, format!("{id}.captured"))
                .in_brief(format!("{} is captured", capitalized(&id.replace('_', " "))))
        })
        .collect()
}

pub fn losses(side: &str) -> [Item; 2] {
    [
        Item::amount(format!("{side}'s SP lost"), format!("battle.{side}_losses")),
        Item::amount(format!("{side}'s SP captured"), format!("battle.{side}_captured")),
    ]
}

/// Arrival and movement on one march, then attrition on all of them.
pub fn of_march() -> [Item; 4] {
    [
        Item::chance("arrives", "march.arrived").per("march.ran"),
        Item::amount("expected movement points", "march.movement").per("march.ran"),
        Item::chance("suffers attrition", "questions.attrition"),
        Item::amount("expected SP lost", "march.losses"),
    ]
}
