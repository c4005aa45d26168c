//! A block or a loop as one move: all that it can do from a state, worked out once for each
//! combination of what it reads. Equal states merge after every phase, so the dice of a pool add
//! up as a convolution, and are never listed face by face.

use std::ops::Range;

use super::budget::Meter;
use super::chain::Chain;
use super::run::Run;
use crate::engine::explore::Tree;
use crate::engine::rows::Rows;
use crate::model::{Op, Phase, Program, Slot};

pub struct Part<'a> {
    body: Body<'a>,
    gate: Option<Slot>,
    pub inputs: Vec<Slot>,
    /// What it changes, of all that matters after it.
    pub outputs: Vec<Slot>,
    rolls: bool,
    keys: Rows,
    key: Vec<i64>,
    /// How often a key has come again.
    reuses: usize,
    /// Where each key's outcomes begin, and last where they end. Before them is the one of doing nothing.
    starts: Vec<usize>,
    chances: Vec<f64>,
    /// For each outcome, what it adds to each output.
    added: Vec<i64>,
    /// Those of the key being worked out.
    found: Outcomes,
}

enum Body<'a> {
    Phase(&'a Phase),
    Sequence(Box<Sequence<'a>>),
    /// One pass.
    Loop(Box<Part<'a>>),
}

struct Sequence<'a> {
    /// Those that its links change, its outputs first.
    slots: Vec<Slot>,
    links: Vec<Link<'a>>,
    /// Room to work in.
    next: Outcomes,
    start: Vec<i64>,
    row: Vec<i64>,
}

/// A part of a sequence, with places among the sequence's slots.
struct Link<'a> {
    part: Part<'a>,
    reads: Vec<usize>,
    changes: Vec<usize>,
    /// Those that it is the last to need.
    forgets: Vec<usize>,
}

impl<'a> Part<'a> {
    /// `None` if it changes nothing that `matters`, which it brings back to the time before it.
    pub fn of(program: &'a Program, op: &'a Op, matters: &mut [bool]) -> Option<Self> {
        let footprint = program.footprint(op);
        let outputs: Vec<Slot> =
            footprint.changes.iter().copied().filter(|slot| matters[slot.index()]).collect();
        let part = match op {
            Op::Clear(slots) => {
                slots.iter().for_each(|slot| matters[slot.index()] = false);
                return None;
            }
            _ if outputs.is_empty() => return None,
            Op::Phase(index) => {
                let phase = &program.phases[*index];
                Part::new(Body::Phase(phase), phase.gate, footprint.inputs, outputs)
            }
            Op::Block { gate, body } => Part::scope(program, *gate, body, outputs, matters),
            Op::Until(until) => {
                let pass = Part::pass(program, until.gate, &until.body, matters).into();
                Part::new(Body::Loop(pass), Some(until.gate), footprint.inputs, outputs)
            }
            Op::Loop { .. } => unreachable!("a loop of so many passes is written out"),
        };
        part.inputs.iter().for_each(|slot| matters[slot.index()] = true);
        Some(part)
    }

    /// As [`Part::of`], for several in a row, none of which is an [`Op::Clear`].
    pub fn run(program: &'a Program, ops: &'a [Op], matters: &mut [bool]) -> Option<Self> {
        if let [op] = ops {
            return Part::of(program, op, matters);
        }
        let mut outputs = program.footprint_of(ops).changes;
        outputs.retain(|slot| matters[slot.index()]);
        (!outputs.is_empty()).then(|| Part::scope(program, None, ops, outputs, matters))
    }

    /// One pass of a loop.
    pub fn pass(program: &'a Program, gate: Slot, body: &'a [Op], matters: &mut [bool]) -> Self {
        let footprint = program.footprint_of(body);
        let read = footprint.inputs.iter().chain([&gate]);
        read.for_each(|slot| matters[slot.index()] = true);
        let outputs = footprint.changes.into_iter().filter(|slot| matters[slot.index()]).collect();
        Part::scope(program, Some(gate), body, outputs, matters)
    }

    fn scope(
        program: &'a Program,
        gate: Option<Slot>,
        body: &'a [Op],
        outputs: Vec<Slot>,
        matters: &mut [bool],
    ) -> Self {
        let mut parts: Vec<Part> =
            body.iter().rev().filter_map(|op| Part::of(program, op, matters)).collect();
        parts.reverse();
        let mut inputs = inputs_of(&parts);
        for op in body {
            let Op::Clear(own) = op else { continue };
            inputs.retain(|slot| !own.contains(slot));
            own.iter().for_each(|slot| matters[slot.index()] = false);
        }
        Part::sequence(parts, gate, &inputs.clone(), inputs, outputs, 0)
    }

    /// Once it is done with one of the `outer` inputs, the rest becomes a part of its own, which
    /// many states then share; or failing that, all until that input is next read. So Risk's dice
    /// are paired once for each number of them, and not for each number of armies.
    fn sequence(
        mut parts: Vec<Part<'a>>,
        gate: Option<Slot>,
        outer: &[Slot],
        inputs: Vec<Slot>,
        outputs: Vec<Slot>,
        depth: usize,
    ) -> Self {
        const DEEPEST: usize = 8;
        let last_read = |parts: &[Part], slot| parts.iter().rposition(|p| p.inputs.contains(slot));
        let stretch = |searched: usize| {
            let lasts =
                outer.iter().filter_map(|slot| Some((last_read(&parts[..searched], slot)?, slot)));
            let (done, slot) = lasts.min()?;
            let after = parts[done + 1..].iter().take_while(|part| !part.inputs.contains(slot));
            let is_worth_it = after.clone().count() > 1 && after.clone().any(|part| part.rolls);
            (depth < DEEPEST && is_worth_it).then(|| done + 1..done + 1 + after.count())
        };
        let to_last_roll = parts.iter().rposition(|part| part.rolls).map_or(0, |last| last + 1);
        if let Some(shared) = stretch(parts.len()).or_else(|| stretch(to_last_roll)) {
            let (later, own) = (parts.split_off(shared.end), parts.split_off(shared.start));
            let is_changed = |slot: &Slot| own.iter().any(|part| part.outputs.contains(slot));
            let read = inputs_of(&later).into_iter().filter(|slot| !outputs.contains(slot));
            let changed = outputs.iter().copied().chain(read).filter(is_changed).collect();
            let inputs = inputs_of(&own);
            parts.push(Part::sequence(own, None, outer, inputs, changed, depth + 1));
            parts.extend(later);
        }
        let mut slots = outputs.clone();
        for slot in parts.iter().flat_map(|part| &part.outputs) {
            slots.extend((!slots.contains(slot)).then_some(*slot));
        }
        let places = |own: &[Slot]| {
            own.iter().filter_map(|slot| slots.iter().position(|own| own == slot)).collect()
        };
        let last_reads: Vec<_> = slots.iter().map(|slot| last_read(&parts, slot)).collect();
        let links = parts.into_iter().enumerate().map(|(at, part)| Link {
            reads: places(&part.inputs),
            changes: places(&part.outputs),
            forgets: (outputs.len()..slots.len()).filter(|&i| last_reads[i] == Some(at)).collect(),
            part,
        });
        let links = links.collect();
        let (next, start, row) = (no_outcomes(slots.len()), Vec::new(), vec![0; slots.len()]);
        Part::new(
            Body::Sequence(Sequence { slots, links, next, start, row }.into()),
            gate,
            inputs,
            outputs,
        )
    }

    fn new(body: Body<'a>, gate: Option<Slot>, mut inputs: Vec<Slot>, outputs: Vec<Slot>) -> Self {
        inputs.extend(gate.filter(|gate| !inputs.contains(gate)));
        let rolls = match &body {
            Body::Phase(phase) => !phase.dice.is_empty(),
            Body::Sequence(own) => own.links.iter().any(|link| link.part.rolls),
            Body::Loop(pass) => pass.rolls,
        };
        let (keys, added) = (Rows::new(inputs.len()), vec![0; outputs.len()]);
        let (key, starts, chances) = (Vec::new(), vec![1], vec![1.0]);
        let found = no_outcomes(if let Body::Sequence(own) = &body {
            own.slots.len()
        } else {
            outputs.len()
        });
        Part {
            body,
            gate,
            inputs,
            outputs,
            rolls,
            keys,
            key,
            reuses: 0,
            starts,
            chances,
            added,
            found,
        }
    }

    /// Each outcome's chance, and what it adds to each output. `state` is left as it was.
    pub fn outcomes<'s>(
        &'s mut self,
        state: &mut [i64],
        meter: &mut Meter,
    ) -> Option<impl ExactSizeIterator<Item = (f64, &'s [i64])> + use<'s>> {
        let width = self.outputs.len();
        let outcomes = self.find(state, meter)?;
        let Part { chances, added, .. } = &*self;
        Some(outcomes.map(move |at| (chances[at], &added[at * width..][..width])))
    }

    /// Frees what it remembers, if that is much and seldom of use.
    fn tidy(&mut self, meter: &mut Meter) {
        const MUCH: usize = 2 << 20;
        if self.reuses >= self.keys.len() || self.bytes(self.keys.len(), self.chances.len()) < MUCH
        {
            return;
        }
        self.reuses = 0;
        meter.left.bytes += self.bytes(self.keys.len(), self.chances.len() - 1);
        self.keys.clear();
        self.starts.truncate(1);
        self.chances.truncate(1);
        self.added.truncate(self.outputs.len());
    }

    fn bytes(&self, keys: usize, outcomes: usize) -> usize {
        keys * (32 + 8 * self.inputs.len()) + outcomes * (8 + 8 * self.outputs.len())
    }

    fn find(&mut self, state: &mut [i64], meter: &mut Meter) -> Option<Range<usize>> {
        if self.gate.is_some_and(|gate| state[gate.index()] == 0) {
            return Some(0..1);
        }
        self.tidy(meter);
        self.key.clear();
        self.key.extend(self.inputs.iter().map(|slot| state[slot.index()]));
        let (key, is_new) = self.keys.intern(&self.key);
        self.reuses += usize::from(!is_new);
        if is_new {
            let found = &mut self.found;
            empty(found);
            match &mut self.body {
                Body::Phase(phase) => of_phase(phase, &self.outputs, state, found, meter),
                Body::Sequence(sequence) => sequence.play(state, found, meter),
                Body::Loop(pass) => of_loop(pass, &self.outputs, state, found, meter),
            }?;
            let (rows, chances) = &self.found;
            meter.spend(100, self.bytes(1, chances.len()))?;
            (0..rows.len()).for_each(|at| self.added.extend(&rows.row(at)[..self.outputs.len()]));
            self.chances.extend(chances);
            self.starts.push(self.chances.len());
        }
        Some(self.starts[key as usize]..self.starts[key as usize + 1])
    }
}

fn inputs_of(parts: &[Part]) -> Vec<Slot> {
    let mut inputs: Vec<Slot> = parts.iter().flat_map(|part| &part.inputs).copied().collect();
    inputs.sort_unstable();
    inputs.dedup();
    inputs
}

/// Distinct rows of what is added to some slots, and the chance of each.
type Outcomes = (Rows, Vec<f64>);

fn merge((rows, chances): &mut Outcomes, row: &[i64], chance: f64) {
    match rows.intern(row) {
        (_, true) => chances.push(chance),
        (known, false) => chances[known as usize] += chance,
    }
}

fn no_outcomes(width: usize) -> Outcomes {
    (Rows::new(width), Vec::new())
}

fn empty((rows, chances): &mut Outcomes) {
    rows.clear();
    chances.clear();
}

fn of_phase(
    phase: &Phase,
    slots: &[Slot],
    state: &mut [i64],
    found: &mut Outcomes,
    meter: &mut Meter,
) -> Option<()> {
    let (mut leaves, mut row) = (Vec::new(), vec![0; slots.len()]);
    Tree::of(phase, state).outcomes(1.0, &mut leaves);
    for (chance, changes) in &leaves {
        let added = |slot| changes.iter().find(|(own, _)| own == slot).map_or(0, |own| own.1);
        row.iter_mut().zip(slots).for_each(|(own, slot)| *own = added(slot));
        merge(found, &row, *chance);
    }
    meter.spend(phase.cost * leaves.len(), 0)
}

impl Sequence<'_> {
    fn play(&mut self, state: &mut [i64], now: &mut Outcomes, meter: &mut Meter) -> Option<()> {
        let Sequence { slots, links, next, start, row } = self;
        start.clear();
        start.extend(slots.iter().map(|slot| state[slot.index()]));
        row.fill(0);
        merge(now, row, 1.0);
        for Link { part, reads, changes, forgets } in links {
            empty(next);
            for (at, so_far) in now.1.iter().enumerate() {
                let before = now.0.row(at);
                reads.iter().for_each(|&own| state[slots[own].index()] = start[own] + before[own]);
                let outcomes = part.outcomes(state, meter)?;
                meter.spend(30 + (15 + 2 * slots.len()) * outcomes.len(), 0)?;
                for (chance, added) in outcomes {
                    row.copy_from_slice(before);
                    changes.iter().zip(added).for_each(|(&own, added)| row[own] += added);
                    forgets.iter().for_each(|&own| row[own] = 0);
                    merge(next, row, so_far * chance);
                }
                meter.fits(now.0.bytes() + next.0.bytes())?;
            }
            reads.iter().for_each(|&own| state[slots[own].index()] = start[own]);
            std::mem::swap(now, next);
        }
        Some(())
    }
}

fn of_loop(
    pass: &mut Part,
    outputs: &[Slot],
    state: &mut [i64],
    found: &mut Outcomes,
    meter: &mut Meter,
) -> Option<()> {
    let slots = pass.outputs.clone();
    let start: Vec<i64> = slots.iter().map(|slot| state[slot.index()]).collect();
    let chain = pass.chain_from(state, meter)?;
    let places = outputs.iter().map(|slot| slots.iter().position(|own| own == slot));
    let places: Vec<usize> = places.collect::<Option<_>>().expect("a pass changes them");

    for (end, run) in chain.ends(chain.spread(vec![Run::one(0, 1.0)], &|_| 0, meter)?) {
        let added: Vec<i64> = places.iter().map(|&at| end[at] - start[at]).collect();
        merge(found, &added, run.chance());
    }
    Some(())
}

impl Part<'_> {
    /// For a loop's pass: the chain of its outputs' values, from those in `state`.
    pub fn chain_from(&mut self, state: &mut [i64], meter: &mut Meter) -> Option<Chain> {
        let (slots, gate) = (self.outputs.clone(), self.gate.expect("a loop has a gate"));
        let start: Vec<i64> = slots.iter().map(|slot| state[slot.index()]).collect();
        let (mut first, mut next) = (Rows::new(slots.len()), start.clone());
        first.intern(&start);
        let chain = Chain::explore(first, &[1.0], false, meter, &mut |position, meter, onward| {
            slots.iter().zip(position).for_each(|(slot, &value)| state[slot.index()] = value);
            if state[gate.index()] != 0 {
                for (chance, added) in self.outcomes(state, meter)? {
                    (0..next.len()).for_each(|at| next[at] = position[at] + added[at]);
                    onward(chance, &next, 0);
                }
            }
            Some(())
        });
        slots.iter().zip(start).for_each(|(slot, value)| state[slot.index()] = value);
        chain
    }
}
