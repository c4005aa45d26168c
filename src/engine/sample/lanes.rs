//! Plays a block of trials side by side, one phase at a time.

use std::ops::Range;

use super::graph::Graph;
use super::index::Index;
use super::kernel::{self, Kernel};
use super::layout::{Layout, Ranges};
use super::stage::{Bench, Stage};
use super::vector::{self, Bits, Values, Words};
use crate::engine::dice::Tray;
use crate::engine::explore::Tree;
use crate::engine::plain::{self, Moment, Referee, Seeded};
use crate::model::{Die, Gauge, Met, Plan, Program, Slot, Walker};

pub struct Lanes<'a> {
    plan: &'a Plan,
    program: &'a Program,
    ranges: Ranges,
    layout: Layout,
    layouts_tried: u32,
    /// For each phase, made when it first applies. One that has another for its teacher has only a kernel.
    graphs: Vec<Option<Box<Graph>>>,
    indexes: Vec<Option<Box<Index>>>,
    kernels: Vec<Option<Box<Kernel>>>,
    /// Bytes that the graphs may still take.
    room: usize,
    /// Bytes that the indexes' direct tables may still take, and may in all.
    index_room: usize,
    index_bytes: usize,
    /// The state: for each word of the layout, its value in each trial.
    words: Vec<Words>,
    bench: Box<Bench>,
    /// The phases that watch for a stalemate, of those loops that have been seen to have one.
    wary: Vec<usize>,
    /// Each teacher that has met new inputs, in that order, and which of its graph's those are.
    lessons: Vec<(usize, Range<usize>)>,
}

impl<'a> Lanes<'a> {
    /// Together they keep at most about `room` bytes of decision graphs, and as much of indexes.
    pub fn for_each(plans: &'a [Plan], room: usize) -> Vec<Self> {
        plans.iter().map(|plan| Lanes::new(plan, room / plans.len())).collect()
    }

    pub fn new(plan: &'a Plan, room: usize) -> Self {
        let program = &plan.program;
        let ranges = Ranges::new(plan);
        Lanes {
            plan,
            program,
            layout: Layout::new(program, &ranges, 0),
            ranges,
            layouts_tried: 0,
            graphs: program.phases.iter().map(|_| None).collect(),
            indexes: program.phases.iter().map(|_| None).collect(),
            kernels: program.phases.iter().map(|_| None).collect(),
            room,
            index_room: room,
            index_bytes: room,
            words: Vec::new(),
            bench: Bench::new(&program.start),
            wary: Vec::new(),
            lessons: Vec::new(),
        }
    }

    /// Plays the block that `tray` is turned to, and tells whether it came to the end. A block of
    /// long trials takes many seconds, so `gives_up` is asked at every phase.
    pub fn play(&mut self, tray: &mut Tray, gives_up: &dyn Fn() -> bool) -> bool {
        loop {
            self.words.resize(self.layout.start.len(), Words::ZERO);
            let starts = self.words.iter_mut().zip(&self.layout.start);
            starts.for_each(|(words, &start)| words.fill(start));
            let mut pass = Pass {
                lanes: self,
                tray,
                misfits: Vec::new(),
                starts_again: false,
                runaway: None,
                probes: Vec::new(),
                lucky_phases: 0,
                gives_up,
            };
            pass.lanes.program.walk(&mut pass);
            if let Some(ending) = pass.runaway {
                self.end_all_as(&ending);
                return true;
            }
            match pass.misfits {
                _ if gives_up() => return false,
                _ if pass.starts_again => {}
                misfits if misfits.is_empty() => return true,
                misfits => self.widen(tray, &misfits, gives_up),
            }
        }
    }

    /// Whether `other` would give just the same in every trial played so far: it is shaped alike, and
    /// its rules do the same with every input that was met. They are tried in the order in which
    /// they came, so that none is given a state that it could not have reached. Play no more after this.
    pub fn would_repeat(&mut self, other: &Plan) -> bool {
        // Otherwise some rule has been called without its graph.
        let is_all_learnt = self.room > 0 && !self.program.has_open_loops();
        let mut state = self.program.start.clone();
        is_all_learnt
            && self.plan.gauges == other.gauges
            && self.program.is_shaped_like(&other.program)
            && self.lessons.iter().all(|(index, inputs)| {
                let (phase, graph) = (&other.program.phases[*index], self.graphs[*index].as_mut());
                graph.is_some_and(|graph| {
                    inputs.clone().all(|nth| graph.agrees(nth, phase, &mut state))
                })
            })
    }

    /// The run will be refused for this trial, so the others need not be played.
    fn end_all_as(&mut self, ending: &[i64]) {
        let mut changed: Vec<&Slot> =
            self.program.phases.iter().flat_map(|phase| &phase.changes).collect();
        changed.retain(|slot| self.ranges.matters[slot.index()]);
        changed.iter().for_each(|&&slot| self.ranges.include(slot, ending[slot.index()]));
        self.lay_out(0);
        let mut packed = vec![0; self.layout.start.len()];
        for &slot in changed {
            let field = self.layout.field(slot);
            packed[field.word] |= field.write(ending[slot.index()]);
        }
        self.words.resize(packed.len(), Words::ZERO);
        self.words.iter_mut().zip(packed).for_each(|(words, own)| words.fill(own));
    }

    /// A metric's value in each trial of the block just played.
    pub fn read(&self, gauge: &Gauge, values: &mut Values) {
        let fields = || gauge.slots.iter().map(|&slot| self.layout.field(slot));
        values.fill(fields().map(|field| field.low).sum());
        for field in fields().filter(|field| field.bits > 0) {
            vector::add_field(values, &self.words[field.word], field.mask(), field.shift);
        }
        vector::rescale(values, gauge.scale);
    }

    /// The metric's value, if no slot of it has changed in any trial so far.
    pub fn constant(&self, gauge: &Gauge) -> Option<i64> {
        let is_fixed = gauge.slots.iter().all(|&slot| self.layout.field(slot).bits == 0);
        is_fixed.then(|| gauge.read(|slot| self.layout.field(slot).low))?
    }

    /// Plays plainly some trials that did not fit, to see what room they need.
    fn widen(&mut self, tray: &mut Tray, misfits: &[usize], gives_up: &dyn Fn() -> bool) {
        const MOST_PHASES: usize = 20_000;
        let mut watched = 0;
        for &lane in misfits.iter().take(64) {
            let dice = Seeded::in_block(tray, lane);
            plain::play(
                self.program,
                &mut Surveyor {
                    dice,
                    ranges: &mut self.ranges,
                    wary: &mut self.wary,
                    watched: &mut watched,
                    gives_up,
                },
            );
            if watched > MOST_PHASES {
                break;
            }
        }
        // With thousands of slots, widening them one rare event at a time would never end.
        self.layouts_tried += 1;
        let least_bits = (self.layouts_tried.saturating_sub(24) / 2).min(12);
        self.lay_out(least_bits);
    }

    fn lay_out(&mut self, least_bits: u32) {
        self.layout = Layout::new(self.program, &self.ranges, least_bits);
        self.kernels.fill_with(|| None);
        self.indexes.fill_with(|| None);
        self.index_room = self.index_bytes;
    }
}

/// Notes the values that slots take in a trial.
struct Surveyor<'a> {
    dice: Seeded<'a>,
    ranges: &'a mut Ranges,
    /// A trial that was played on past a stalemate may have left the layout for that reason alone.
    wary: &'a mut Vec<usize>,
    /// Phases so far.
    watched: &'a mut usize,
    gives_up: &'a dyn Fn() -> bool,
}

impl Referee for Surveyor<'_> {
    fn roll(&mut self, at: Moment, die: Die) -> i64 {
        self.dice.roll(at, die)
    }

    fn gives_up(&mut self) -> bool {
        (self.gives_up)()
    }

    fn watch(&mut self, at: Moment, state: &[i64]) {
        *self.watched += 1;
        if at.phase.is_watch && at.phase.gate.is_some_and(|gate| state[gate.index()] == 0) {
            let index = at.program.phases.element_offset(at.phase);
            self.wary.extend(index.filter(|own| !self.wary.contains(own)));
        }
        at.phase.changes.iter().for_each(|&slot| self.ranges.include(slot, state[slot.index()]));
    }
}

/// One attempt at a block.
struct Pass<'a, 'b> {
    lanes: &'a mut Lanes<'b>,
    tray: &'a mut Tray,
    /// Trials that have left the layout. Once there are any, nothing more is played.
    misfits: Vec<usize>,
    /// Likewise, once a stalemate has been found.
    starts_again: bool,
    /// Likewise, once a trial has passed the limit on all its passes: how it ended.
    runaway: Option<Vec<i64>>,
    /// For each open loop, if its last pass is being watched: the state before it, and the lucky phases by then.
    probes: Vec<Option<(Vec<Words>, u64)>>,
    /// Those in which the dice mattered, among the ones that were watched.
    lucky_phases: u64,
    gives_up: &'a dyn Fn() -> bool,
}

impl Pass<'_, '_> {
    fn is_over(&self) -> bool {
        !self.misfits.is_empty() || self.starts_again || self.runaway.is_some() || (self.gives_up)()
    }
}

impl Walker<'_> for Pass<'_, '_> {
    /// Watching is dear, and most loops have no stalemate. A trial that is stuck stays so, until it
    /// is the first still playing; once one is found, the block starts again with every pass watched.
    fn watch(&mut self, index: usize, passes: &[u32]) {
        let Lanes { program, layout, words, wary, .. } = &mut *self.lanes;
        if wary.contains(&index) {
            return self.phase(index, passes);
        }
        let phase = &program.phases[index];
        let is_due = passes.last().is_some_and(|pass| pass % 32 == 31);
        let playing = is_due.then(|| Bits::not_zero(words, &layout.zeros(phase.gate)).first());
        let Some(lane) = playing.flatten() else { return };
        let mut state = program.start.clone();
        layout.unpack(phase, |word| words[word][lane], &mut state);
        if !Tree::of(phase, &mut state).changes().is_empty() {
            wary.push(index);
            self.starts_again = true;
        }
    }

    fn phase(&mut self, index: usize, passes: &[u32]) {
        let (phase, matters) = (&self.lanes.program.phases[index], &self.lanes.ranges.matters);
        if self.is_over() || !phase.changes.iter().any(|slot| matters[slot.index()]) {
            return;
        }
        let Lanes {
            program,
            ranges,
            layout,
            graphs,
            indexes,
            kernels,
            room,
            index_room,
            words,
            bench,
            lessons,
            ..
        } = &mut *self.lanes;
        let at = Moment { program, phase: &program.phases[index], passes };
        // Most phases of a long plan may never apply, and a graph of nothing still takes room.
        let concerns_none = |test: Vec<_>| Bits::not_zero(words, &test).is_empty();
        if kernels[index].is_none() && kernel::tests(at.phase, layout).any(concerns_none) {
            return;
        }
        let (first, matters) = (ranges.sharing.teachers[index], &ranges.matters);
        let teacher = &program.phases[first];
        let graph = graphs[first].get_or_insert_with(|| Graph::new(teacher, matters).into());
        let kernel = kernels[index].get_or_insert_with(|| Kernel::new(at.phase, layout).into());
        let index = indexes[first]
            .get_or_insert_with(|| Index::new(&graph.inputs, layout, index_room).into());
        let (tray, misfits) = (&mut *self.tray, &mut self.misfits);
        let lucky_phases =
            self.probes.iter().any(Option::is_some).then_some(&mut self.lucky_phases);
        let learnt = graph.learnt();
        Stage {
            at,
            layout,
            matters,
            teacher,
            graph,
            index,
            kernel,
            room,
            words,
            bench,
            tray,
            misfits,
            lucky_phases,
        }
        .play();
        if graph.learnt() > learnt {
            lessons.push((first, learnt..graph.learnt()));
        }
    }

    /// A block has more passes than any of its trials, so one of them is played to see.
    fn allows_more(&mut self, gate: Slot) -> bool {
        let Lanes { plan, layout, words, .. } = &*self.lanes;
        let lane = Bits::not_zero(words, &layout.zeros([gate])).first().unwrap_or(0);
        let ending = plain::play(&plan.program, &mut Seeded::in_block(self.tray, lane));
        self.runaway = ending.filter(|state| plan.check_ending(state).is_err());
        self.runaway.is_none()
    }

    /// Once a pass changes nothing in any trial, and the dice did not matter, so will the rest.
    fn meets(&mut self, what: Met) -> bool {
        let words = &self.lanes.words;
        match (what, self.probes.last_mut()) {
            (Met::Passes, _) => self.probes.push(None),
            (Met::EndOfPasses, _) => drop(self.probes.pop()),
            (Met::Pass(number), Some(probe)) => {
                let is_due = number >= 32 && number.is_power_of_two();
                let before =
                    std::mem::replace(probe, is_due.then(|| (words.clone(), self.lucky_phases)));
                return before.is_some_and(|(before, lucky)| {
                    lucky == self.lucky_phases && before.iter().zip(words).all(|(a, b)| **a == **b)
                });
            }
            _ => {}
        }
        false
    }

    fn clear(&mut self, slots: &[Slot]) {
        for zeros in self.lanes.layout.zeros(slots.iter().copied()) {
            vector::overwrite(&mut self.lanes.words[zeros.word], zeros.mask, zeros.bits);
        }
    }

    fn is_open(&mut self, gate: Option<Slot>) -> bool {
        let Lanes { layout, words, .. } = &*self.lanes;
        let is_open_anywhere = |gate| {
            layout.field(gate).low != 0 || Bits::not_zero(words, &layout.zeros([gate])).count() > 0
        };
        !self.is_over() && gate.is_none_or(is_open_anywhere)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Builder;

    /// Ten times adds a die to a total, and 1 more whenever that stands at `lucky`.
    fn plan(lucky: i64, purpose: &str) -> Plan {
        let mut plan = Builder::default();
        let (total, die) = (plan.slot(0), plan.die(6, purpose));
        plan.repeat(10, |plan| {
            plan.phase().updates([total]).rolls([die]).rule(move |play| {
                let gain = play.roll(die) + i64::from(play.get(total) == lucky);
                play.add(total, gain);
            });
        });
        plan.plan.gauges.push(Gauge::sum([total]));
        plan.plan
    }

    #[test]
    fn a_plan_repeats_another_only_if_they_differ_in_what_no_trial_met() {
        let played = plan(-1, "roll");
        let repeats = |other: Plan, room| {
            let mut lanes = Lanes::new(&played, room);
            assert!(lanes.play(&mut Tray::new(1), &|| false));
            lanes.would_repeat(&other)
        };
        // Nine dice come to 54 at most.
        assert!(repeats(plan(55, "roll"), 1 << 20));
        assert!(!repeats(plan(30, "roll"), 1 << 20));
        assert!(!repeats(plan(55, "other dice"), 1 << 20));
        assert!(!repeats(plan(30, "roll"), 1), "what was played without a graph is not known");
    }
}
