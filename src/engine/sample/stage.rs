//! Plays one phase in every trial of a block.

use super::graph::{Graph, IDLE};
use super::index::Index;
use super::kernel::{Batch, Kernel};
use super::layout::Layout;
use super::lookup::{self, All, Route, Visit};
use super::vector::{self, Bits, Words};
use crate::engine::dice::{BLOCK, Tray};
use crate::engine::explore;
use crate::engine::plain::{Cup, Moment, Seeded};
use crate::model::Phase;

/// Room to work in.
pub struct Bench {
    /// The trials that the last phase with few concerned, which are often the next one's too.
    chosen: (Bits, [u16; BLOCK]),
    keys: Words,
    /// What its outcome adds.
    entries: Words,
    /// The words of the trials that a phase concerns, where those are few.
    picked: Vec<Words>,
    /// Where in the graph each trial that is being played is.
    nodes: [u32; BLOCK],
    /// One trial's inputs, unpacked.
    state: Vec<i64>,
}

impl Bench {
    pub fn new(start: &[i64]) -> Box<Bench> {
        Box::new(Bench {
            chosen: (Bits::ALL, [0; BLOCK]),
            keys: Words::ZERO,
            entries: Words::ZERO,
            picked: Vec::new(),
            nodes: [0; BLOCK],
            state: start.to_vec(),
        })
    }
}

pub struct Stage<'a> {
    pub at: Moment<'a>,
    pub layout: &'a Layout,
    pub matters: &'a [bool],
    /// The phase whose graph and index these are.
    pub teacher: &'a Phase,
    pub graph: &'a mut Graph,
    pub index: &'a mut Index,
    pub kernel: &'a mut Kernel,
    pub room: &'a mut usize,
    pub words: &'a mut [Words],
    pub bench: &'a mut Bench,
    pub tray: &'a mut Tray,
    pub misfits: &'a mut Vec<usize>,
    /// If anyone asks: counts this phase if the dice matter in it.
    pub lucky_phases: Option<&'a mut u64>,
}

impl Stage<'_> {
    /// With more trials concerned than this, it is quicker to play all than to pick them out.
    const FEW: usize = BLOCK * 11 / 40;

    pub fn play(&mut self) {
        let mut concerned = Bits::ALL;
        for test in &self.kernel.tests {
            concerned = concerned.and(Bits::not_zero(self.words, test));
            if concerned.is_empty() {
                return;
            }
        }
        self.catch_up();
        let (Bench { keys, picked, chosen, .. }, index) = (&mut *self.bench, &*self.index);
        let count = concerned.count();
        if count <= Self::FEW {
            if std::mem::replace(&mut chosen.0, concerned) != concerned {
                concerned.list(&mut chosen.1);
            }
            let chosen = chosen.1;
            picked.resize(picked.len().max(index.words.len()), Words::ZERO);
            for (picked, &word) in picked.iter_mut().zip(&index.words) {
                lookup::pick(picked, &self.words[word], &chosen[..count]);
            }
            vector::pack_keys(keys, picked, &index.picked_parts, count);
            return self.play_keys(&chosen[..count], count);
        }
        let is_uniform = vector::pack_keys(keys, self.words, &index.parts, BLOCK);
        match self.index.get(self.bench.keys[0]) {
            Some(root) if is_uniform && self.graph.levels.is_empty() => {
                self.add_to_all(root as usize)
            }
            _ => self.play_keys(All, BLOCK),
        }
    }

    fn catch_up(&mut self) {
        self.kernel.catch_up(self.graph, [self.teacher, self.at.phase], self.layout);
    }

    /// Every trial has the same outcome.
    fn add_to_all(&mut self, outcome: usize) {
        let batches = self.kernel.batches.iter();
        let overflowed = batches
            .fold(false, |any, batch| any | batch.add_to_all(self.words, self.layout, outcome));
        self.check(overflowed);
    }

    /// Plays `count` trials, whose keys are on the bench.
    fn play_keys(&mut self, trials: impl Visit, count: usize) {
        let (keys, index) = (&self.bench.keys[..count], &self.index);
        let table = index.direct().filter(|_| self.lucky_phases.is_none());
        let are_known = match (table, &self.graph.levels[..], &self.kernel.batches[..]) {
            (Some(table), levels @ ([] | [_]), [batch]) => {
                let route = levels.first().map_or(Route::Keyed { keys, table }, |level| {
                    let faces = self.tray.column(self.at.stream(self.at.phase.dice[0]));
                    Route::Rolled { keys, table, faces, next: &level.next }
                });
                let entries = &mut self.bench.entries;
                let are_known = lookup::entries(entries, route, &batch.entries, trials);
                let overflowed = batch.add(self.words, self.layout, entries, trials);
                self.check(overflowed);
                are_known
            }
            _ => {
                let are_known = index.get_each(keys, &mut self.bench.nodes[..count]);
                self.play_roots(trials, count);
                are_known
            }
        };
        if !are_known {
            self.learn(trials, count);
        }
    }

    /// Plays the trials that were passed over because their keys are new.
    fn learn(&mut self, trials: impl Visit, count: usize) {
        let all = trials.lanes().zip(&self.bench.keys[..count]);
        let new = all.filter(|&(_, &key)| self.index.get(key).is_none());
        let (lanes, keys): (Vec<u16>, Vec<u64>) =
            new.map(|(lane, &key)| (lane as u16, key)).unzip();
        for (place, (&lane, key)) in lanes.iter().zip(keys).enumerate() {
            self.bench.nodes[place] = self.root(lane.into(), key);
        }
        self.catch_up();
        self.play_roots(&lanes[..], lanes.len());
    }

    /// Plays `count` trials, whose roots are on the bench.
    fn play_roots(&mut self, trials: impl Visit, count: usize) {
        let nodes = &mut self.bench.nodes[..count];
        if let Some(lucky) = &mut self.lucky_phases {
            **lucky += u64::from(nodes.iter().any(|&root| self.graph.turns_on_dice(root)));
        }
        for (level, &die) in self.graph.levels.iter().zip(&self.at.phase.dice) {
            lookup::follow(nodes, self.tray.column(self.at.stream(die)), &level.next, trials);
        }
        let entries = &mut self.bench.entries;
        let add = |batch: &Batch| {
            lookup::entries(entries, Route::Found(nodes), &batch.entries, trials);
            batch.add(self.words, self.layout, entries, trials)
        };
        let overflowed = self.kernel.batches.iter().map(add).fold(false, |any, own| any | own);
        self.check(overflowed);
    }

    /// The root of a trial whose key was not in the index.
    fn root(&mut self, lane: usize, key: u64) -> u32 {
        if let Some(since_added) = self.index.get(key) {
            return since_added;
        }
        self.layout.unpack(self.teacher, |word| self.words[word][lane], &mut self.bench.state);
        let Some(root) = self.graph.root(self.teacher, &mut self.bench.state, self.room) else {
            self.play_directly(lane);
            return IDLE;
        };
        self.index.insert(key, root);
        root
    }

    /// Calls the rule for one trial, when the cache is full.
    fn play_directly(&mut self, lane: usize) {
        self.lucky_phases.iter_mut().for_each(|lucky| **lucky += 1);
        self.layout.unpack(self.at.phase, |word| self.words[word][lane], &mut self.bench.state);
        let dice = &mut Seeded::in_block(self.tray, lane);
        let changes =
            explore::changes(self.at.phase, &mut self.bench.state, &mut Cup(dice, self.at));
        for (slot, amount) in changes.into_iter().filter(|&(slot, _)| self.matters[slot.index()]) {
            let field = self.layout.field(slot);
            let Some(addend) = field.addend(amount) else { return self.misfits.push(lane) };
            let packed = &mut self.words[field.word][lane];
            *packed = packed.wrapping_add(addend);
            if *packed & self.layout.guards[field.word] != 0 {
                return self.misfits.push(lane);
            }
        }
    }

    /// Notes the trials that have set a guard bit, if any has.
    fn check(&mut self, any: bool) {
        if any {
            let overflowed = |&lane: &usize| {
                let mut guarded = self.words.iter().zip(&self.layout.guards);
                guarded.any(|(words, guards)| words[lane] & guards != 0)
            };
            self.misfits.extend((0..BLOCK).filter(overflowed));
        }
    }
}
