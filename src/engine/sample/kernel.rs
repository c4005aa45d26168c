//! One phase's graph, fitted to a layout: from packed words to a root, and from an outcome to
//! what it adds to each word.

use super::graph::Graph;
use super::index::Index;
use super::layout::{Layout, Zeros};
use super::lookup::{self, Route, Visit};
use super::vector::{self, Words};
use crate::model::{Phase, Slot};

pub struct Kernel {
    /// The phase applies where each of these tests finds a slot that is not 0. An empty test
    /// finds none.
    pub tests: Vec<Vec<Zeros>>,
    pub index: Index,
    /// The words that some outcome changes, with what each outcome adds to them.
    pub batches: Vec<Batch>,
    outcomes: usize,
}

impl Kernel {
    pub fn new(phase: &Phase, graph: &Graph, layout: &Layout, index_room: &mut usize) -> Kernel {
        Kernel {
            tests: tests(phase, layout).collect(),
            index: Index::new(&graph.inputs, layout, index_room),
            batches: Vec::new(),
            outcomes: 0,
        }
    }

    /// Packs the outcomes that the graph has learnt since the last call.
    pub fn catch_up(&mut self, graph: &Graph, layout: &Layout) {
        let length = graph.outcomes.len().next_power_of_two();
        self.batches
            .iter_mut()
            .for_each(|batch| batch.addends.resize(length * batch.words.len(), 0));
        for (outcome, changes) in graph.outcomes.iter().enumerate().skip(self.outcomes) {
            for (word, addend) in
                layout.addends(changes).unwrap_or_else(|| vec![(0, Layout::MISFIT)])
            {
                let batch = self.batch_of(word, length);
                let place = batch.words.iter().take_while(|&&own| own != word).count();
                batch.addends[outcome * batch.words.len() + place] = addend;
            }
        }
        self.outcomes = graph.outcomes.len();
    }

    /// The batch that has `word`, which joins one if need be. Tables have `length` outcomes.
    fn batch_of(&mut self, word: usize, length: usize) -> &mut Batch {
        if let Some(known) = self.batches.iter().position(|batch| batch.words.contains(&word)) {
            return &mut self.batches[known];
        }
        let Batch { mut words, addends } =
            self.batches.pop_if(|last| last.words.len() < Batch::WORDS).unwrap_or_default();
        let rows = (0..length).map(|outcome| &addends[outcome * words.len()..][..words.len()]);
        let addends = rows.flat_map(|row| row.iter().copied().chain([0])).collect();
        words.push(word);
        self.batches.push_mut(Batch { words, addends })
    }
}

/// As [`Kernel::tests`].
pub fn tests(phase: &Phase, layout: &Layout) -> impl Iterator<Item = Vec<Zeros>> {
    let is_fixed_on = |&slot: &Slot| layout.field(slot).bits == 0 && layout.field(slot).low != 0;
    let tests = phase.needs.iter().map(Vec::as_slice).chain([phase.gate.as_slice()]);
    let tests = tests.filter(move |slots| !slots.is_empty() && !slots.iter().any(is_fixed_on));
    tests.map(|slots| layout.zeros(slots.iter().copied()))
}

/// A few words that one loop adds to.
#[derive(Default)]
pub struct Batch {
    words: Vec<usize>,
    /// For each outcome, what it adds to each word. Padded to a power of two outcomes.
    addends: Vec<u64>,
}

pub struct Added {
    /// Some slot left its field.
    pub overflowed: bool,
    /// No trial was passed over for a key that the index lacks.
    pub are_known: bool,
}

impl Batch {
    const WORDS: usize = 4;

    /// Adds each trial's outcome.
    pub fn add(
        &self,
        words: &mut [Words],
        layout: &Layout,
        route: Route,
        trials: impl Visit,
    ) -> Added {
        match self.words[..] {
            [a] => self.add_to([a], words, layout, route, trials),
            [a, b] => self.add_to([a, b], words, layout, route, trials),
            [a, b, c] => self.add_to([a, b, c], words, layout, route, trials),
            [a, b, c, d] => self.add_to([a, b, c, d], words, layout, route, trials),
            _ => unreachable!("a batch has one to four words"),
        }
    }

    fn add_to<const N: usize>(
        &self,
        own: [usize; N],
        words: &mut [Words],
        layout: &Layout,
        route: Route,
        trials: impl Visit,
    ) -> Added {
        let words = words.get_disjoint_mut(own).expect("a batch has each word once");
        let (set, are_known) = lookup::add(words, route, self.addends.as_chunks().0, trials);
        let overflowed = own.iter().zip(set).any(|(&word, set)| set & layout.guards[word] != 0);
        Added { overflowed, are_known }
    }

    /// As [`Batch::add`], when every trial has the same outcome. Tells whether it overflowed.
    pub fn add_to_all(&self, words: &mut [Words], layout: &Layout, outcome: usize) -> bool {
        let addends = self.words.iter().zip(&self.addends[outcome * self.words.len()..]);
        let overflow = |(&word, &addend): (&usize, &u64)| {
            vector::add(&mut words[word], addend) & layout.guards[word]
        };
        addends.filter(|&(_, &addend)| addend != 0).map(overflow).fold(0, |all, bits| all | bits)
            != 0
    }
}
