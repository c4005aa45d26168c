//! Packs a trial's slots into a few words, so that one addition changes many of them.
//!
//! A slot gets only the bits that its values have needed so far, and a guard bit above them.
//! A value that leaves its field, either way, sets that bit; the block is then played again
//! with wider fields.

use std::cmp::Reverse;

use super::sharing::Sharing;
use crate::model::{Phase, Plan, Program, Slot};

pub struct Ranges {
    /// The lowest and highest value seen in each slot, or in any that has its home there.
    seen: Vec<(i64, i64)>,
    /// Whether any metric depends on it. The others are given no room, and never changed.
    pub matters: Vec<bool>,
    pub sharing: Sharing,
}

impl Ranges {
    pub fn new(plan: &Plan) -> Ranges {
        let measured = plan.gauges.iter().flat_map(|gauge| &gauge.slots).copied();
        let matters = plan.program.bearing_on(measured);
        Ranges {
            seen: plan.program.start.iter().map(|&start| (start, start)).collect(),
            sharing: Sharing::of(&plan.program, &matters),
            matters,
        }
    }

    pub fn include(&mut self, slot: Slot, value: i64) {
        let (low, high) = &mut self.seen[self.sharing.homes[slot.index()].index()];
        (*low, *high) = (value.min(*low), value.max(*high));
    }
}

/// Where a slot is. One that has never changed has no bits, and shares the first guard.
#[derive(Clone, Copy, Default)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
    /// The value that bits of 0 stand for.
    pub low: i64,
}

impl Field {
    pub fn mask(self) -> u64 {
        ((1 << self.bits) - 1) << self.shift
    }

    pub fn guard(self) -> u64 {
        1 << (self.shift + self.bits)
    }

    pub fn read(self, word: u64) -> i64 {
        ((word & self.mask()) >> self.shift) as i64 + self.low
    }

    /// The bits that stand for `value`.
    pub fn write(self, value: i64) -> u64 {
        ((value - self.low) as u64) << self.shift
    }

    /// What to add to the word to add `amount` to the slot; `None` if no value here could take it.
    pub fn addend(self, amount: i64) -> Option<u64> {
        (amount.unsigned_abs() < 1 << self.bits).then_some((amount as u64) << self.shift)
    }
}

pub struct Layout {
    fields: Vec<Field>,
    /// For each word, its guard bits.
    pub guards: Vec<u64>,
    /// For each word, what a trial starts with.
    pub start: Vec<u64>,
}

impl Layout {
    /// The bit of the first word that marks a change too large for its field.
    pub const MISFIT: u64 = 1;

    /// Every slot that some phase changes gets at least `least_bits`.
    pub fn new(program: &Program, ranges: &Ranges, least_bits: u32) -> Layout {
        let fields = program.start.iter().map(|&low| Field { low, ..Field::default() }).collect();
        let mut layout = Layout { fields, guards: vec![Self::MISFIT], start: vec![0] };
        let home = |slot: &Slot| ranges.sharing.homes[slot.index()];
        // The slots that most steps change come first, then each step's own. So few words hold
        // all that one phase touches.
        let mut steps = vec![(0_usize, usize::MAX); program.start.len()];
        for phase in &program.phases {
            for slot in &phase.changes {
                let (count, last) = &mut steps[home(slot).index()];
                *count += usize::from(std::mem::replace(last, phase.step) != phase.step);
            }
        }
        let mut order: Vec<Slot> =
            program.phases.iter().flat_map(|phase| &phase.changes).map(home).collect();
        order.retain(|slot| ranges.matters[slot.index()]);
        order.sort_by_key(|slot| Reverse(steps[slot.index()].0));
        for slot in order {
            let (low, high) = ranges.seen[slot.index()];
            if layout.field(slot).bits == 0 && (low < high || least_bits > 0) {
                layout.place(slot, (low, high), least_bits, program.start[slot.index()]);
            }
        }
        layout.fields = ranges.sharing.homes.iter().map(|&home| layout.field(home)).collect();
        layout
    }

    /// Leaves room for 0, and for half as much again as has been seen.
    fn place(&mut self, slot: Slot, (low, high): (i64, i64), least_bits: u32, start: i64) {
        let (low, high) = ((low + low / 2).min(0), (high + high / 2).max(0));
        let bits = (64 - (high - low).leading_zeros()).max(least_bits).max(1);
        let low = if low < 0 { low - ((1 << bits) - 1 - (high - low)) / 2 } else { 0 };
        let used = |guards: u64| 64 - guards.leading_zeros();
        if self.guards.last().is_some_and(|&guards| used(guards) + bits >= 64) {
            self.guards.push(0);
            self.start.push(0);
        }
        let word = self.guards.len() - 1;
        let field = Field { word, shift: used(self.guards[word]), bits, low };
        self.guards[word] |= field.guard();
        self.start[word] |= field.write(start);
        self.fields[slot.index()] = field;
    }

    pub fn field(&self, slot: Slot) -> Field {
        self.fields[slot.index()]
    }

    /// Copies a phase's inputs to `state`, given each word of one trial.
    pub fn unpack(&self, phase: &Phase, word: impl Fn(usize) -> u64, state: &mut [i64]) {
        for slot in phase.inputs() {
            let field = self.field(slot);
            state[slot.index()] = field.read(word(field.word));
        }
    }

    /// For each word that holds any of `slots`: their bits, and what those are when all are 0.
    pub fn zeros(&self, slots: impl IntoIterator<Item = Slot>) -> Vec<Zeros> {
        let mut parts: Vec<Zeros> = Vec::new();
        for field in slots.into_iter().map(|slot| self.field(slot)).filter(|field| field.bits > 0) {
            let known = parts.iter().position(|part| part.word == field.word);
            let part = match known {
                Some(known) => &mut parts[known],
                None => parts.push_mut(Zeros { word: field.word, mask: 0, bits: 0 }),
            };
            part.mask |= field.mask();
            part.bits |= field.write(0);
        }
        parts
    }

    /// What to add to each word that `changes` touches; `None` if one cannot fit its field.
    pub fn addends(&self, changes: &[(Slot, i64)]) -> Option<Vec<(usize, u64)>> {
        let mut addends: Vec<(usize, u64)> = Vec::new();
        for &(slot, amount) in changes {
            let field = self.field(slot);
            let addend = field.addend(amount)?;
            match addends.iter_mut().find(|(word, _)| *word == field.word) {
                Some((_, sum)) => *sum = sum.wrapping_add(addend),
                None => addends.push((field.word, addend)),
            }
        }
        Some(addends)
    }
}

#[derive(Clone, Copy)]
pub struct Zeros {
    pub word: usize,
    pub mask: u64,
    pub bits: u64,
}
