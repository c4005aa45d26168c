//! A chart sheet for the *La Bataille* series, very probably Geoffrey Phipps and Ed Bryan's,
//! which adds the orders of The Gamers' brigade series.
//!
//! The sheet has no rules text. In doc comments (parent) marks what comes from those games, and
//! (assumed) our own choice. `docs/bataille.md` has the reading that is implemented here.

mod aid;
mod army;
mod assault;
mod command;
mod morale;
mod odds;
mod order;
mod tables;

use std::sync::Arc;

use crate::model::{Builder, texts};
use crate::scenario::{Checked, Game, KeyDef, Setup, Step, World, key, preset};
use crate::table::Aid;
use army::Army;
use tables::Tables;

pub fn game() -> Game {
    Game {
        name: "bataille".into(),
        title: "La Bataille charts".into(),
        switches: switches().into(),
        variants: vec![
            preset("charts", "the sheet as it stands"),
            preset("quick-orders", "a delayed order first rolls in the turn that it arrives")
                .set("delay_roll", "same-turn"),
            preset("hard-marches", "the penalties for a force march add up")
                .set("force_march", "cumulative"),
        ],
        default_variants: texts(["charts", "quick-orders", "hard-marches"]),
        sections: army::sections(),
        steps: vec![
            morale::check(),
            morale::rally(),
            assault::def(),
            order::def(),
            command::initiative(),
            command::stoppage(),
        ],
        things: vec![("unit".into(), army::metrics().into())],
        reserved: vec![],
        tables: &tables::BUILT_IN,
        redrawing: "".into(),
        questions: odds::questions(),
        first_scenario: None,
        rules: None,
        world: Box::new(world),
    }
}

fn switches() -> Vec<KeyDef> {
    let table = |name, meaning| key(name, meaning).table(&["original"]).cites("chart sheet");
    vec![
        key("delay_roll", "when a delayed order first rolls")
            .words(&["next-turn", "same-turn"])
            .cites("parent game"),
        key(
            "force_march",
            "after its first turn, a force march costs -3 in all, or -3 more each turn",
        )
        .words(&["flat", "cumulative"])
        .cites("chart sheet"),
        table("morale_table", "the modifiers to a morale check"),
        table("acceptance_table", "the order acceptance table"),
        table("order_table", "the modifiers to an order's acceptance number"),
        table("stoppage_table", "the attack stoppage table"),
        table("initiative_table", "the local initiative table"),
        table("odds_table", "the modifier for an assault's odds").cites("parent game"),
    ]
}

/// What all of a scenario's steps share.
struct Battle {
    army: Army,
    tables: Tables,
    rolls_on_arrival: bool,
    marches_add_up: bool,
}

fn world(setup: &Setup, plan: &mut Builder) -> Option<Box<dyn World>> {
    let army = Army::read(setup, plan);
    Some(Box::new(Arc::new(Battle {
        army,
        tables: Tables::load(setup, plan)?,
        rolls_on_arrival: setup.variant.word("delay_roll") == "same-turn",
        marches_add_up: setup.variant.word("force_march") == "cumulative",
    })))
}

impl World for Arc<Battle> {
    fn step(&self, step: &Step, plan: &mut Builder) {
        let written = match &*step.def.name {
            "morale" | "rally" => morale::write(self, step, plan),
            "assault" => assault::write(self, step, plan),
            "order" => order::write(self, step, plan),
            "initiative" => command::write_initiative(self, step, plan),
            "stoppage" => command::write_stoppage(self, step, plan),
            other => unreachable!("`{other}` is not among the steps"),
        };
        if written.is_none() {
            // Its fault is kept already. Conditions that name its metrics should add none.
            step.counters(plan, String::new());
        }
    }

    fn aids(&self) -> Vec<Aid> {
        aid::all(self)
    }
}

/// Turns that one step may last.
const MOST_TURNS: i64 = 10_000;
