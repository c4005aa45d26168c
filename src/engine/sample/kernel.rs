//! One phase, fitted to a layout: the trials that it concerns, and what each outcome of its graph
//! adds to each word.

use std::collections::BTreeMap;

use super::graph::Graph;
use super::index::turn_to_fit;
use super::layout::{Layout, Zeros};
use super::lookup::Visit;
use super::vector::{self, Addend, KeyPart, Words};
use crate::engine::explore::Changes;
use crate::model::{Phase, Slot};

pub struct Kernel {
    /// The phase applies where each of these tests finds a slot that is not 0. An empty test
    /// finds none.
    pub tests: Vec<Vec<Zeros>>,
    /// The words that some outcome changes, with what each outcome adds to them. Most phases need one.
    pub batches: Vec<Batch>,
    /// Those that the batches have room for.
    changed: Vec<Slot>,
    can_misfit: bool,
    outcomes: usize,
}

impl Kernel {
    pub fn new(phase: &Phase, layout: &Layout) -> Kernel {
        Kernel {
            tests: tests(phase, layout).collect(),
            batches: Vec::new(),
            changed: Vec::new(),
            can_misfit: false,
            outcomes: 0,
        }
    }

    /// Packs the outcomes that the graph has learnt since the last call. They are in terms of
    /// `teacher`'s slots, and stand for the same changes to `phase`'s.
    pub fn catch_up(&mut self, graph: &Graph, [teacher, phase]: [&Phase; 2], layout: &Layout) {
        if self.outcomes == graph.outcomes.len() {
            return;
        }
        let own = |changes: &Changes| -> Changes {
            let place = |slot| teacher.changes.iter().position(|&own| own == slot);
            let own = |slot| phase.changes[place(slot).expect("it is declared")];
            changes.iter().map(|&(slot, amount)| (own(slot), amount)).collect()
        };
        let before = (self.changed.len(), self.can_misfit);
        for changes in graph.outcomes[self.outcomes..].iter().map(own) {
            let fits = layout.addends(&changes).is_some();
            self.can_misfit |= !fits;
            for (slot, _) in changes.iter().filter(|_| fits) {
                self.changed.extend((!self.changed.contains(slot)).then_some(slot));
            }
        }
        if before != (self.changed.len(), self.can_misfit) {
            (self.batches, self.outcomes) = (self.empty_batches(layout), 0);
        }
        for (outcome, changes) in graph.outcomes.iter().enumerate().skip(self.outcomes) {
            let added = layout.addends(&own(changes)).unwrap_or_else(|| vec![(0, Layout::MISFIT)]);
            let to = |word| added.iter().find(|own| own.0 == word).map_or(0, |own| own.1);
            for Batch { addends, entries } in &mut self.batches {
                entries.resize(graph.outcomes.len().next_power_of_two(), 0);
                entries[outcome] = addends.iter().map(|own| own.entry(to(own.part.word))).sum();
            }
        }
        self.outcomes = graph.outcomes.len();
    }

    /// An amount of either sign, with its field's guard bit for a bias, fits that field and its guard.
    fn empty_batches(&self, layout: &Layout) -> Vec<Batch> {
        let mut words = BTreeMap::from_iter(self.can_misfit.then_some((0, (Layout::MISFIT, 0))));
        for field in self.changed.iter().map(|&slot| layout.field(slot)) {
            let (mask, bias) = words.entry(field.word).or_default();
            (*mask, *bias) = (*mask | field.mask() | field.guard(), *bias | field.guard());
        }
        let mut batches: Vec<(u64, Batch)> = Vec::new();
        for (word, (mask, bias)) in words {
            let room =
                |(at, (used, _)): (usize, &(u64, Batch))| Some((at, turn_to_fit(mask, *used)?));
            let (at, turn) =
                batches.iter().enumerate().find_map(room).unwrap_or((batches.len(), 0));
            batches.resize_with(batches.len().max(at + 1), Default::default);
            batches[at].0 |= mask.rotate_left(turn);
            batches[at].1.addends.push(Addend { part: KeyPart { word, mask, turn }, bias });
        }
        batches.into_iter().map(|(_, batch)| batch).collect()
    }
}

/// As [`Kernel::tests`].
pub fn tests(phase: &Phase, layout: &Layout) -> impl Iterator<Item = Vec<Zeros>> {
    let is_fixed_on = |&slot: &Slot| layout.field(slot).bits == 0 && layout.field(slot).low != 0;
    let tests = phase.needs.iter().map(Vec::as_slice).chain([phase.gate.as_slice()]);
    let tests = tests.filter(move |slots| !slots.is_empty() && !slots.iter().any(is_fixed_on));
    tests.map(|slots| layout.zeros(slots.iter().copied()))
}

/// Some words whose addends fit together in one entry, so that a trial needs one look-up for all.
#[derive(Default)]
pub struct Batch {
    addends: Vec<Addend>,
    /// One for each outcome. Padded to a power of two.
    pub entries: Vec<u64>,
}

impl Batch {
    /// Adds each trial's entry, and tells whether any slot left its field.
    pub fn add(
        &self,
        words: &mut [Words],
        layout: &Layout,
        entries: &Words,
        trials: impl Visit,
    ) -> bool {
        self.add_by(layout, |word, addend| trials.add(&mut words[word], entries, addend))
    }

    /// The same, when every trial has one outcome.
    pub fn add_to_all(&self, words: &mut [Words], layout: &Layout, outcome: usize) -> bool {
        self.add_by(layout, |word, addend| match addend.of(self.entries[outcome]) {
            0 => 0,
            addend => vector::add(&mut words[word], addend),
        })
    }

    fn add_by(&self, layout: &Layout, mut add: impl FnMut(usize, Addend) -> u64) -> bool {
        let overflow = |&own: &Addend| add(own.part.word, own) & layout.guards[own.part.word];
        self.addends.iter().map(overflow).fold(0, |all, bits| all | bits) != 0
    }
}
