//! A variant's combat table in play: which cells its rules read, and edits to them.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use crate::engine::Control;
use crate::engine::exact::{self, Budget};
use crate::model::{Lookup, Place, Plan};
use crate::scenario::{Entries, Node, Scenario, Setting, Variant, entry};
use crate::table::Board;

/// Hears of the cells that a plan's rules look up, as any engine plays it.
#[derive(Clone, Default)]
pub struct Listener(Arc<Mutex<Heard>>);

/// Each phase that has looked cells up, with those of one run of its rule.
pub type Heard = BTreeSet<(usize, Vec<Lookup>)>;

impl Listener {
    pub fn to(plan: &mut Plan) -> Listener {
        let listener = Listener::default();
        // Each rule is about to tell which phase it is.
        plan.program.twins.phases.clear();
        for (at, phase) in plan.program.phases.iter_mut().enumerate() {
            let (rule, Listener(heard)) = (phase.rule.clone(), listener.clone());
            phase.rule = Arc::new(move |play| {
                let lookups = play.watch(&rule);
                if !lookups.is_empty() {
                    heard.lock().unwrap_or_else(PoisonError::into_inner).insert((at, lookups));
                }
            });
        }
        listener
    }

    pub fn heard(self) -> Heard {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The columns and rolls that a variant can read in any case, if that is found at once.
pub fn in_play(scenario: &Scenario, variant: usize) -> Option<BTreeSet<Lookup>> {
    const MOST_CASES: usize = 16;
    let cases = Some(scenario.cases.count())
        .filter(|&count| count <= MOST_CASES && !scenario.has_choices)?;
    let budget = Budget { bytes: 4 << 20, work: 5_000_000 / cases as u64, is_for_all: true };
    let mut all = BTreeSet::new();
    for case in 0..cases {
        let situation = scenario.situation(case).ok()?;
        let mut plan = scenario.plan(&situation, &situation.variants[variant]).ok()?;
        let listener = Listener::to(&mut plan);
        exact::solve(&plan, budget, Control::NONE).ok()?;
        all.extend(listener.heard().into_iter().flat_map(|(_, lookups)| lookups));
    }
    Some(all)
}

/// An item of `cells`. `place` is where the result was typed.
pub fn edit(board: &Board, cell: usize, result: &str, place: &Place) -> Node {
    let (column, row) = board.place(cell);
    let roll = row.written.to_string();
    entry(
        "",
        Entries::of("column", column).with("roll", roll.as_str()).at("result", result, place),
        place,
    )
}

pub fn with_edits(variant: &Variant, edits: Vec<Node>) -> Variant {
    let mut variant = variant.clone();
    if let Some(place) = edits.first().map(|own| own.place.clone()) {
        variant.apply(Setting { key: "cells".into(), value: entry("cells", edits, &place) });
    }
    variant
}
