//! The charts as a player has them.

use super::Battle;
use crate::table::{Aid, entries};

pub fn all(battle: &Battle) -> Vec<Aid> {
    let tables = &battle.tables;
    let with = |aid: Aid, notes: &[&str]| Aid {
        notes: notes.iter().map(|&note| note.into()).collect(),
        ..aid
    };
    let marches = match battle.marches_add_up {
        true => "The penalties for a force march add up from turn to turn.",
        false => "After its first turn, a force march costs the later turns' penalty once.",
    };
    let check = "Roll a d66, and move along its 36 rolls by every modifier that fits. A unit passes if that is above its morale. If it fails it is disordered, or routs if it was not in good order.";
    let mut morale = with(tables.morale.aid("Morale modifiers"), &[check, marches]);
    morale.modifiers = entries([
        ("plus", "a leader's bonus; minus it if he is dead"),
        ("-3", "for each level of organization"),
    ]);

    let column =
        "The column is the two commanders' ratings plus the order's modifiers. Roll a d66.";
    let mut acceptance = with(tables.acceptance.aid("Order Acceptance Table"), &[column]);
    let from = if battle.rolls_on_arrival { "the turn that it arrives" } else { "the next turn" };
    let delay = format!(
        "it is accepted once a d6 shows 5 or more, rolled in each turn from {from}; likewise D4 and D6"
    );
    acceptance.legend =
        entries([("Ignore", "the order is lost"), ("D5", &delay), ("Acc", "it is accepted")]);

    let odds =
        "By the steps left after fire, rounded down. The defender's check takes the opposite.";
    let initiative = "2d6 must reach this number. Double one always fails, and is a loose cannon.";
    let stoppage = "By morale level and the commander's rating. In each turn, 2d6 under this number stops the attack.";
    vec![
        morale,
        with(tables.odds.aid("Assault odds"), &[odds]),
        acceptance,
        tables.orders.aid("Order modifiers"),
        with(tables.initiative.aid("Local Initiative Table"), &[initiative]),
        with(tables.stoppage.aid("Attack Stoppage Table"), &[stoppage]),
    ]
}
