//! Any game's combat results table: the user brings it as printed, and says what its codes do.
//! `docs/crt.md` has the rules.

mod battle;
mod columns;
mod dice;
mod forces;
mod legend;
mod odds;
mod results;
mod review;
mod rules;
mod table;

use std::sync::Arc;

use crate::model::Builder;
use crate::scenario::{Form, Game, SectionDef, Setup, Step, World, key};
use crate::table::BuiltIn;
use battle::Battle;
use forces::{Force, Modifier};
use results::Marks;
use rules::Rules;

pub fn game() -> Game {
    let results = key("results", "what each code in the table's cells does");
    let mut sections = vec![SectionDef::new(results, Form::Custom, "a result", vec![])];
    sections.extend(forces::sections());
    Game {
        name: "crt".into(),
        title: "Any game's combat results table".into(),
        switches: rules::switches().into(),
        variants: vec![],
        default_variants: vec![],
        sections,
        steps: vec![battle::def()],
        things: vec![("force".into(), forces::metrics().into())],
        reserved: vec![],
        tables: &TABLES,
        redrawing: "".into(),
        questions: vec![odds::question()],
        world: Box::new(world),
    }
}

static TABLES: [BuiltIn; 1] = [BuiltIn::none_of(&table::KIND, "any game's combat results table")];

/// What all of a scenario's battles share.
struct Theater {
    rules: Rules,
    marks: Marks,
    modifiers: Vec<Modifier>,
    forces: Vec<Force>,
}

struct Campaign {
    theater: Arc<Theater>,
    battles: Vec<Battle>,
}

fn world(setup: &Setup, plan: &mut Builder) -> Option<Box<dyn World>> {
    let mut marks = Marks::default();
    let rules = Rules::read(setup, &mut marks, plan);
    let (forces, modifiers) = forces::read(setup, &mut marks, plan);
    let battles: Vec<_> = setup.steps.iter().map(|step| Battle::read(step, &forces)).collect();
    let theater = Arc::new(Theater { rules: rules?, marks, modifiers, forces });
    Some(Box::new(Campaign { theater, battles: battles.into_iter().collect::<Option<_>>()? }))
}

impl World for Campaign {
    fn step(&self, step: &Step, plan: &mut Builder) {
        self.battles[step.index].write(&self.theater, step, plan);
    }
}
