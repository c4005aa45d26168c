//! *Frederick the Great* (SPI 1975, Avalon Hill 1982), with Mike Smith's variant rules and a
//! sheet of honors-of-war rules and errata.
//!
//! In doc comments a number such as (9.44) is Smith's rule, (H) the honors sheet and (E) its
//! errata. `docs/frederick.md` has the reading that is implemented here.

mod aid;
mod calendar;
mod cast;
mod metrics;
mod nation;
mod odds;
mod shared_rules;
mod steps;
mod switches;
mod tables;
mod war;

use std::sync::Arc;

use crate::model::{Builder, texts};
use crate::scenario::{Game, Setup, Step, World};
use crate::table::{Aid, Board};
use calendar::{Date, Season};
use cast::{Cast, Move};
use nation::{Nation, Side};
use shared_rules::Troops;
use steps::Orders;
use switches::Rules;
use tables::Tables;
use war::{Force, Fortress, Leader, Post, War};

pub fn game() -> Game {
    Game {
        name: "frederick".into(),
        title: "Frederick the Great".into(),
        switches: switches::switches().into(),
        variants: switches::variants(),
        default_variants: texts(["original", "new-crt", "percentile-losses", "new-bv"]),
        sections: cast::sections(),
        steps: steps::defs(),
        things: metrics::things(),
        reserved: texts(["war", "coalition", "prussian_allied"]),
        tables: &tables::BUILT_IN,
        redrawing: tables::BOUNDS.into(),
        questions: odds::questions(),
        first_scenario: None,
        rules: None,
        world: Box::new(world),
    }
}

struct Campaign {
    war: Arc<War>,
    orders: Vec<Option<Box<dyn Orders>>>,
}

fn world(setup: &Setup, plan: &mut Builder) -> Option<Box<dyn World>> {
    let tables = Tables::load(setup);
    let mut cast = Cast::read(setup, tables.as_ref().map(|tables| &*tables.roster.table));
    let orders = steps::read_all(setup.steps, &mut cast);
    let (rules, tables) = (Rules::of(setup.variant), tables.clone()?);
    cast.finish(plan);
    if cast.uses_roster {
        plan.uses(&tables.roster.used);
    }
    for warnings in [
        &tables.combat.warnings,
        &tables.losses.warnings,
        &tables.siege.warnings,
        &tables.roster.warnings,
    ] {
        plan.plan.warnings.extend_from_slice(warnings);
    }
    let war = War::new(&cast, rules, tables, plan);
    metrics::declare(&war, &cast.absent, plan);
    Some(Box::new(Campaign { war: Arc::new(war), orders }))
}

impl World for Campaign {
    fn step(&self, step: &Step, plan: &mut Builder) {
        match &self.orders[step.index] {
            Some(orders) => orders.write(&self.war, step, plan),
            // Its fault is kept already. Conditions that name its metrics should add none.
            None => drop(step.counters(plan, String::new())),
        }
    }

    fn aids(&self) -> Vec<Aid> {
        aid::all(&self.war)
    }

    fn board(&self) -> Option<Board> {
        Some(tables::board(&self.war.tables.combat))
    }
}
