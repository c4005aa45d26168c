//! Any game's combat results table: the user brings it as printed, and says what its codes do.
//! `docs/crt.md` has the rules.

mod aid;
mod amount;
mod battle;
mod board;
mod cells;
mod chart;
mod charts;
mod column;
mod columns;
mod conventions;
mod dice;
mod first_scenario;
mod forces;
mod legend;
mod odds;
mod results;
mod review;
mod roll;
mod switches;
mod table;
mod telling;
mod trend;

use std::collections::HashSet;
use std::sync::Arc;

use crate::model::{Builder, Fault};
use crate::scenario::{Form, Game, SectionDef, Setup, Step, World, key};
use crate::table::{Aid, Board, BuiltIn};
use battle::Orders;
use charts::Charts;
use forces::{Force, Modifier};
use results::Marks;

pub(super) use column::Measure;
pub(super) use table::ResultsTable;

pub fn game() -> Game {
    let results = key("results", "what each code in the table's cells does");
    let mut sections = vec![SectionDef::new(results, Form::Legend, "a result", results::keys())];
    sections.extend(forces::sections());
    Game {
        name: "crt".into(),
        title: "Any game's combat results table".into(),
        switches: switches::all().into(),
        variants: vec![],
        default_variants: vec![],
        sections,
        steps: vec![battle::def(), roll::def()],
        things: vec![("force".into(), forces::metrics().into())],
        reserved: vec![],
        tables: &TABLES,
        redrawing: "".into(),
        questions: vec![odds::question()],
        first_scenario: Some(first_scenario::write),
        rules: None,
        world: Box::new(world),
    }
}

pub(super) static TABLES: [BuiltIn; 1] =
    [BuiltIn::none_of(&table::KIND, "any game's combat results table")];

/// What all of a scenario's battles share.
struct Theater {
    marks: Marks,
    modifiers: Vec<Modifier>,
    forces: Vec<Force>,
}

struct Campaign {
    theater: Arc<Theater>,
    /// For each step that is a battle.
    battles: Vec<Option<Arc<Orders>>>,
}

fn world(setup: &Setup, plan: &mut Builder) -> Option<Box<dyn World>> {
    let mut marks = Marks::default();
    let mut charts = Charts::new(setup, &mut marks);
    let (forces, modifiers) = forces::read(setup, &mut marks, plan);
    let read = |at: usize| match &setup.steps[at] {
        step if step.def.name == "battle" => {
            Orders::read(setup, step, &forces, &mut charts, plan).map(|own| Some(Arc::new(own)))
        }
        _ => Some(None),
    };
    let battles: Vec<_> = (0..setup.steps.len()).map(read).collect();
    let battles: Vec<_> = battles.into_iter().collect::<Option<_>>()?;
    charts.finish(plan);
    plan.plan.odds = battles.iter().flatten().next().and_then(|first| first.odds(&forces, plan));
    plan.plan.warnings.extend(fire_in_turn(setup.steps, &battles));
    Some(Box::new(Campaign { theater: Arc::new(Theater { marks, modifiers, forces }), battles }))
}

/// Most games have two forces fire at once, which two steps cannot give.
fn fire_in_turn(steps: &[Step], battles: &[Option<Arc<Orders>>]) -> Option<Fault> {
    let mut fired = HashSet::new();
    let all = steps.iter().zip(battles).filter_map(|(step, orders)| Some((step, orders.as_ref()?)));
    let mut fire =
        all.filter(|(step, orders)| orders.is_one_way_fire() && step.keys.get("fire").is_none());
    let (reply, _) = fire.find(|(_, orders)| {
        fired.insert(orders.forces);
        fired.contains(&[orders.forces[1], orders.forces[0]])
    })?;
    let cause =
        format!("two forces fire at each other in turn, so `{}` is fired after losses", reply.id);
    let cure = "if they fire at once, remove this step and give the first `fire = \"both\"`, \
                with any modifier of this one as `modifier.defender`, and a shift likewise; if \
                not, confirm it here with `fire = \"attacker\"`";
    Some(reply.keys.node.fault(cause, cure))
}

impl World for Campaign {
    fn step(&self, step: &Step, plan: &mut Builder) {
        match &self.battles[step.index] {
            Some(orders) => battle::write(orders, &self.theater, step, plan),
            None => roll::write(step, plan),
        }
    }

    /// A step also counts the results of any table that another variant gives it.
    fn are_alike(&self, step: &Step, other: &Step) -> bool {
        let chart =
            |own: &Step| self.battles[own.index].as_ref().map(|own| Arc::as_ptr(&own.chart));
        chart(step) == chart(other)
    }

    fn board(&self) -> Option<Board> {
        let orders = self.battles.iter().flatten().find(|orders| orders.chart.is_variants)?;
        Some(board::of(&orders.chart, self.theater.marks.0.len()))
    }

    /// Battles that play one table alike share an aid, which has the modifiers of each.
    fn aids(&self) -> Vec<Aid> {
        let mut aids: Vec<Aid> = Vec::new();
        for mut aid in self.battles.iter().flatten().map(|orders| aid::of(orders, &self.theater)) {
            let is_alike = |own: &&mut Aid| {
                (&own.used, &own.notes, &own.legend) == (&aid.used, &aid.notes, &aid.legend)
            };
            match aids.iter_mut().find(is_alike) {
                Some(known) => {
                    aid.modifiers.retain(|own| !known.modifiers.contains(own));
                    known.modifiers.append(&mut aid.modifiers);
                }
                None => aids.push(aid),
            }
        }
        aids
    }
}
