//! Loops in which nothing more can happen. A position is a stalemate if the loop cannot end from
//! it, and every position that it leads to can lead back to it.

use std::sync::{Arc, Mutex, PoisonError};

use super::Control;
use super::exact::{Budget, Meter, Part};
use super::rows::Rows;
use crate::model::{Dice, Die, Op, Phase, Play, Program, Slot, Until, Walker, mix};

/// A stalemate that wanders among more positions than this is not found.
const POSITIONS: usize = 1000;

/// Gives each loop that counts its stalemates a first phase, which ends it at one.
pub fn watch_for(program: &mut Program) {
    fn visit(ops: &mut [Op], program: &mut Program) {
        for op in ops {
            visit(op.body_mut(), program);
            if let Op::Until(until) = op
                && let Some(count) = until.stalemates
            {
                program.phases.push(watch(until, count, program));
                until.body.insert(0, Op::Phase(program.phases.len() - 1));
                until.is_watched = true;
            }
        }
    }
    let mut ops = std::mem::take(&mut program.ops);
    visit(&mut ops, program);
    program.ops = ops;
}

fn watch(until: &Until, count: Slot, program: &Program) -> Phase {
    let (gate, mut slots) = (until.gate, program.footprint_of(&until.body).inputs);
    slots.extend((!slots.contains(&gate)).then_some(gate));
    let (reads, (mut program, own)) = (slots.clone(), program.excerpt(until));
    // With each choice made by lot, a position is stuck only if no play could end the loop.
    for phase in program.phases.iter_mut().filter(|phase| phase.chooses) {
        *phase = phase.choosing(|_, options, dice| {
            options[dice.roll(Die { role: 0, sides: options.len() as u8 }) as usize - 1]
        });
    }
    let known = Mutex::new(Known { positions: Rows::new(slots.len()), are_stuck: Vec::new() });
    let judge = Judge { program, until: own, slots, known };
    let rule = Arc::new(move |play: &mut Play| {
        let position: Vec<i64> = judge.slots.iter().map(|&slot| play.get(slot)).collect();
        if judge.is_stuck(&position) {
            play.say(|| "stalemate: nothing more can happen".into());
            play.set(gate, 0);
            play.add(count, 1);
        }
    });
    let (gate, changes) = (Some(gate), vec![gate, count]);
    Phase { gate, reads, changes, cost: 5000, is_watch: true, ..Phase::new(until.step, rule) }
}

struct Judge {
    /// Only the loop's phases.
    program: Program,
    until: Until,
    /// Those that make a position.
    slots: Vec<Slot>,
    known: Mutex<Known>,
}

/// The positions of one stalemate are learnt together. So one that is new, and leads to any that
/// is known, is not a stalemate.
struct Known {
    positions: Rows,
    are_stuck: Vec<bool>,
}

impl Known {
    fn learn(&mut self, position: &[i64], is_stuck: bool) {
        self.are_stuck.extend(self.positions.intern(position).1.then_some(is_stuck));
    }
}

impl Judge {
    /// Nearly always, playing on a little shows that it is not.
    fn is_stuck(&self, position: &[i64]) -> bool {
        const MOST_BYTES: usize = 16 << 20;
        const PATIENCE: usize = 30;
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(at) = known.positions.find(position) {
            return known.are_stuck[at as usize];
        } else if known.positions.bytes() > MOST_BYTES {
            *known = Known { positions: Rows::new(position.len()), are_stuck: Vec::new() };
        }
        let luck = position.iter().fold(0, |hash, &value| mix(hash, value as u64));
        let mut trial = Trial { program: &self.program, state: self.program.start.clone(), luck };
        self.slots.iter().zip(position).for_each(|(slot, &own)| trial.state[slot.index()] = own);
        let (mut path, mut idle) = (Rows::new(position.len()), 0);
        let settled = loop {
            let now = self.position(&trial.state);
            if trial.state[self.until.gate.index()] == 0 || known.positions.find(&now).is_some() {
                break path.len();
            }
            idle = if path.intern(&now).1 { 0 } else { idle + 1 };
            if path.len() > 2 * POSITIONS {
                break POSITIONS;
            } else if idle == PATIENCE {
                self.search(&mut trial.state, &mut known);
                break path.len();
            }
            Program::walk_through(&self.until.body, &mut trial);
        };
        (0..settled).for_each(|at| known.learn(path.row(at), false));
        known.positions.find(position).is_some_and(|at| known.are_stuck[at as usize])
    }

    fn position(&self, state: &[i64]) -> Vec<i64> {
        self.slots.iter().map(|slot| state[slot.index()]).collect()
    }

    /// Learns every stalemate that `state` leads to, if it leads to few enough positions.
    fn search(&self, state: &mut [i64], known: &mut Known) -> Option<()> {
        let left = Budget { bytes: 16 << 20, work: 200_000_000, ..Budget::FULL };
        let mut meter = Meter { left, control: Control::NONE };
        let mut pass = Part::pass(
            &self.program,
            self.until.gate,
            &self.until.body,
            &mut vec![false; state.len()],
        );
        let chain = pass.chain_from(state, &mut meter)?;
        for at in chain.traps() {
            let values = pass.outputs.iter().zip(chain.positions.row(at));
            values.for_each(|(slot, &value)| state[slot.index()] = value);
            known.learn(&self.position(state), true);
        }
        Some(())
    }
}

/// Plays on with dice of its own.
struct Trial<'a> {
    program: &'a Program,
    state: Vec<i64>,
    luck: u64,
}

struct Luck<'a>(&'a mut u64);

impl Dice for Luck<'_> {
    fn roll(&mut self, die: Die) -> i64 {
        *self.0 = mix(*self.0, 0);
        (*self.0 % u64::from(die.sides)) as i64 + 1
    }
}

impl Walker<'_> for Trial<'_> {
    fn phase(&mut self, index: usize, _: &[u32]) {
        let phase = &self.program.phases[index];
        if phase.applies(|slot| self.state[slot.index()]) {
            Play::run(phase, &mut self.state, &mut Luck(&mut self.luck));
        }
    }

    fn clear(&mut self, slots: &[Slot]) {
        slots.iter().for_each(|slot| self.state[slot.index()] = 0);
    }

    fn is_open(&mut self, gate: Option<Slot>) -> bool {
        gate.is_none_or(|gate| self.state[gate.index()] != 0)
    }
}
