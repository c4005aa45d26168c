//! A variant's combat table in play: which cells its rules read, and edits to them.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use crate::model::{Lookup, Place, Plan};
use crate::scenario::{Entries, Node, Setting, Variant, entry};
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
