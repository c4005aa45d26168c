//! A trial as the engines see it: whole numbers in slots, changed by one phase after another.

use std::collections::BTreeMap;

use super::limits;
use super::play::Phase;
use super::slot::Slot;

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// Index into [`Program::phases`].
    Phase(usize),
    /// Puts a step's scratch slots back to 0.
    Clear(Vec<Slot>),
    /// Every phase in `body` is passed over where `gate` is 0, so the loop may end early.
    Loop {
        times: u32,
        gate: Option<Slot>,
        body: Vec<Op>,
        /// Index into the program's steps.
        step: usize,
    },
    /// Phases that the exact engine plays as one move. All are passed over where `gate` is 0.
    Block {
        gate: Option<Slot>,
        body: Vec<Op>,
    },
    Until(Until),
}

/// A loop that goes on until its gate is 0. At the limits on passes it ends with the gate open.
/// Like a block, it holds no [`Op::Loop`], and clears its own scratch slots.
#[derive(Clone, Debug, PartialEq)]
pub struct Until {
    pub gate: Slot,
    pub body: Vec<Op>,
    /// A replay tells each pass on its own.
    pub has_rounds: bool,
    /// Index into the program's steps.
    pub step: usize,
    /// Where to count a stalemate, if it is to stop at one.
    pub stalemates: Option<Slot>,
    /// The engine has given it a first phase that ends it at a stalemate, and does nothing otherwise.
    pub is_watched: bool,
}

impl Op {
    pub fn body_mut(&mut self) -> &mut [Op] {
        match self {
            Op::Phase(_) | Op::Clear(_) => &mut [],
            Op::Loop { body, .. } | Op::Block { body, .. } | Op::Until(Until { body, .. }) => body,
        }
    }

    pub fn body(&self) -> &[Op] {
        match self {
            Op::Phase(_) | Op::Clear(_) => &[],
            Op::Loop { body, .. } | Op::Block { body, .. } | Op::Until(Until { body, .. }) => body,
        }
    }
}

/// What some phases read and change, their own scratch slots aside.
#[derive(Default)]
pub struct Footprint {
    pub inputs: Vec<Slot>,
    pub changes: Vec<Slot>,
}

/// What a die is rolled for.
#[derive(Clone, Debug, PartialEq)]
pub struct Role {
    /// Of the step's id and the purpose. With the pass, it picks the stream of faces.
    pub hash: u64,
    pub purpose: String,
}

/// What in a program repeats something earlier, as when one step is written out many times.
#[derive(Clone, Default, PartialEq)]
pub struct Twins {
    /// Each phase that has the rule of an earlier one, on its own slots and dice, with the first such.
    pub phases: BTreeMap<usize, usize>,
    /// Likewise for those slots. Two that are scratch are never in use at once.
    pub slots: BTreeMap<Slot, Slot>,
}

impl Twins {
    pub fn first_slot(&self, slot: Slot) -> Slot {
        self.slots.get(&slot).copied().unwrap_or(slot)
    }
}

#[derive(Clone, Default)]
pub struct Program {
    pub start: Vec<i64>,
    pub phases: Vec<Phase>,
    pub ops: Vec<Op>,
    pub roles: Vec<Role>,
    /// The id of each step. The first, empty, stands for what is outside any step.
    pub steps: Vec<String>,
    pub twins: Twins,
}

/// Something that follows a program from its start to its end.
pub trait Walker<'a> {
    /// `passes` has the pass of each enclosing loop, from 0.
    fn phase(&mut self, index: usize, passes: &[u32]);
    fn clear(&mut self, slots: &[Slot]);
    /// Whether a loop's gate may still be open.
    fn is_open(&mut self, gate: Option<Slot>) -> bool;

    /// Tells whether it needs to be shown no more of a part, or of a loop at one of its passes.
    fn meets(&mut self, _what: Met<'a>) -> bool {
        false
    }

    /// Asked at the limit on all passes together, in the loop that has this gate.
    fn allows_more(&mut self, _gate: Slot) -> bool {
        false
    }

    /// The first phase of a loop that [`Until::is_watched`].
    fn watch(&mut self, index: usize, passes: &[u32]) {
        self.phase(index, passes);
    }
}

pub enum Met<'a> {
    /// A block, or an [`Until`].
    Part(&'a Op),
    /// The start of an [`Op::Loop`].
    Passes,
    /// With its number, from 0.
    Pass(u32),
    EndOfPasses,
}

impl Program {
    pub fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        (0..self.start.len()).map(Slot::at)
    }

    /// The slot that would be made after so many more.
    pub fn slot_after(&self, more: usize) -> Slot {
        Slot::at(self.start.len() + more)
    }

    /// Whether any phase in `op` may leave a choice to a player.
    pub fn chooses(&self, op: &Op) -> bool {
        matches!(*op, Op::Phase(index) if self.phases[index].chooses)
            || op.body().iter().any(|op| self.chooses(op))
    }

    pub fn walk<'a>(&'a self, walker: &mut impl Walker<'a>) {
        Program::walk_through(&self.ops, walker);
    }

    pub fn walk_through<'a>(ops: &'a [Op], walker: &mut impl Walker<'a>) {
        Walk { walker, passes: Vec::new(), passes_left: limits::ALL_PASSES }.through(ops);
    }

    /// Whether a trial can come to this phase more than once.
    pub fn repeats(&self, phase: usize) -> bool {
        fn find(ops: &[Op], phase: usize, in_loop: bool) -> bool {
            ops.iter().any(|op| match op {
                Op::Phase(own) => in_loop && *own == phase,
                Op::Loop { times: 2.., .. } | Op::Until(_) => find(op.body(), phase, true),
                _ => find(op.body(), phase, in_loop),
            })
        }
        find(&self.ops, phase, false)
    }

    /// Whether the two differ in nothing but what their phases' rules do.
    pub fn is_shaped_like(&self, other: &Program) -> bool {
        fn shape(phase: &Phase) -> impl PartialEq {
            (phase.gate, &phase.needs, &phase.reads, &phase.changes, &phase.dice)
        }
        (&self.start, &self.ops, &self.roles) == (&other.start, &other.ops, &other.roles)
            && self.twins == other.twins
            && self.phases.iter().map(shape).eq(other.phases.iter().map(shape))
    }

    /// Whether it has any [`Until`].
    pub fn has_open_loops(&self) -> bool {
        let mut has_any = false;
        each_op(&self.ops, &mut |op| has_any |= matches!(op, Op::Until(_)));
        has_any
    }

    /// For each slot, whether it is `measured`, or can affect one that is or the end of a loop.
    pub fn bearing_on(&self, measured: impl Iterator<Item = Slot>) -> Vec<bool> {
        let mut waiting: Vec<Slot> = measured.collect();
        each_op(&self.ops, &mut |op| match op {
            Op::Loop { gate, .. } | Op::Block { gate, .. } => waiting.extend(gate),
            Op::Until(until) => waiting.push(until.gate),
            Op::Phase(_) | Op::Clear(_) => {}
        });
        let mut changers = vec![Vec::new(); self.start.len()];
        for (index, phase) in self.phases.iter().enumerate() {
            phase.changes.iter().for_each(|slot| changers[slot.index()].push(index));
        }
        let (mut matters, mut is_met) =
            (vec![false; self.start.len()], vec![false; self.phases.len()]);
        while let Some(slot) = waiting.pop() {
            matters[slot.index()] = true;
            for index in std::mem::take(&mut changers[slot.index()]) {
                if !std::mem::replace(&mut is_met[index], true) {
                    waiting.extend(self.phases[index].inputs());
                }
            }
        }
        matters
    }

    pub fn footprint(&self, op: &Op) -> Footprint {
        self.footprint_of(std::slice::from_ref(op))
    }

    pub fn footprint_of(&self, ops: &[Op]) -> Footprint {
        let (mut all, mut cleared) = (Footprint::default(), Vec::new());
        each_op(ops, &mut |op| match op {
            Op::Phase(index) => {
                all.inputs.extend(self.phases[*index].inputs());
                all.changes.extend(&self.phases[*index].changes);
            }
            Op::Clear(slots) => cleared.extend(slots.iter().copied()),
            Op::Loop { gate, .. } | Op::Block { gate, .. } => all.inputs.extend(gate),
            Op::Until(until) => all.inputs.push(until.gate),
        });
        cleared.sort_unstable();
        for slots in [&mut all.inputs, &mut all.changes] {
            slots.sort_unstable();
            slots.dedup();
            slots.retain(|slot| cleared.binary_search(slot).is_err());
        }
        all
    }

    /// A program with only the loop's phases, and the loop as it stands there.
    pub fn excerpt(&self, until: &Until) -> (Program, Until) {
        fn renumber(ops: &mut [Op], all: &[Phase], own: &mut Vec<Phase>) {
            for op in ops {
                match op {
                    Op::Phase(index) => {
                        own.push(all[*index].clone());
                        *index = own.len() - 1;
                    }
                    _ => renumber(op.body_mut(), all, own),
                }
            }
        }
        let (mut until, mut phases) = (until.clone(), Vec::new());
        renumber(&mut until.body, &self.phases, &mut phases);
        (Program { start: vec![0; self.start.len()], phases, ..Program::default() }, until)
    }
}

/// Shows `visit` each op once, and then those inside it.
pub fn each_op<'a>(ops: &'a [Op], visit: &mut impl FnMut(&'a Op)) {
    for op in ops {
        visit(op);
        each_op(op.body(), visit);
    }
}

struct Walk<'w, W> {
    walker: &'w mut W,
    passes: Vec<u32>,
    /// For every [`Until`] together.
    passes_left: u32,
}

impl<'a, W: Walker<'a>> Walk<'_, W> {
    fn through(&mut self, ops: &'a [Op]) {
        for op in ops {
            match op {
                Op::Phase(index) => self.walker.phase(*index, &self.passes),
                Op::Clear(slots) => self.walker.clear(slots),
                Op::Loop { times, gate, body, .. } => self.repeat(*times, *gate, body),
                _ if self.walker.meets(Met::Part(op)) => {}
                Op::Block { gate, body } if self.walker.is_open(*gate) => self.through(body),
                Op::Block { .. } => {}
                Op::Until(until) => self.until(until),
            }
        }
    }

    fn repeat(&mut self, times: u32, gate: Option<Slot>, body: &'a [Op]) {
        self.walker.meets(Met::Passes);
        for pass in 0..times {
            if !self.walker.is_open(gate) || self.walker.meets(Met::Pass(pass)) {
                break;
            }
            self.passes.push(pass);
            self.through(body);
            self.passes.pop();
        }
        self.walker.meets(Met::EndOfPasses);
    }

    fn until(&mut self, until: &'a Until) {
        for pass in 0..limits::PASSES {
            if !self.walker.is_open(Some(until.gate)) {
                break;
            }
            if self.passes_left == 0 {
                if !self.walker.allows_more(until.gate) {
                    break;
                }
                self.passes_left = limits::ALL_PASSES;
            }
            self.passes_left -= 1;
            self.passes.push(pass);
            match &until.body[..] {
                [Op::Phase(watch), rest @ ..] if until.is_watched => {
                    self.walker.watch(*watch, &self.passes);
                    self.through(rest);
                }
                body => self.through(body),
            }
            self.passes.pop();
        }
    }
}

/// SplitMix64's step (Steele, Lea and Flood 2014). Pinned: every stored baseline rests on it.
pub fn mix(hash: u64, word: u64) -> u64 {
    let mut z = (hash ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
    z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

/// Folds a text into a hash, its length last so that no two lists of texts run together.
pub fn mix_text(hash: u64, text: &str) -> u64 {
    mix(text.bytes().fold(hash, |hash, byte| mix(hash, byte.into())), text.len() as u64)
}
