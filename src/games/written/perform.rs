//! Plays the acts of one phase. This is the one function that every engine runs for a rules file.

use super::act::{Act, Alarm, Choose, How, Label, Piece, Repeat};
use crate::model::{Play, Slot, limits};
use crate::scenario::expression::Expression;

pub struct Script {
    pub acts: Vec<Act>,
    /// Variables that no other phase names, in order. They are never stored.
    pub own: Vec<Slot>,
    /// For each block or loop outside it that it can stop, the gates to shut.
    pub exits: Vec<(Label, Vec<Slot>)>,
    /// Holds the first alarm of the trial.
    pub alarm: Slot,
}

impl Script {
    pub fn perform(&self, play: &mut Play) {
        let values = vec![0; self.own.len()];
        let mut run = Run { script: self, play, values, passes_left: limits::PASSES };
        if let Err(label) = run.all(&self.acts) {
            let exits = self.exits.iter().filter(|(own, _)| *own == label);
            exits.flat_map(|(_, gates)| gates).for_each(|&gate| play.set(gate, 0));
        }
    }
}

struct Run<'a, 'b> {
    script: &'a Script,
    play: &'a mut Play<'b>,
    /// Those of the script's own variables.
    values: Vec<i64>,
    passes_left: u32,
}

impl Run<'_, '_> {
    fn get(&self, slot: Slot) -> i64 {
        self.script
            .own
            .binary_search(&slot)
            .map_or_else(|_| self.play.get(slot), |at| self.values[at])
    }

    /// What could overflow is worked out by a change, which has an alarm.
    fn value(&self, value: &Expression) -> i128 {
        value.value(&|slot| self.get(slot)).unwrap_or(i128::MAX)
    }

    fn change(&mut self, how: How, slot: Slot, value: i64) {
        match (self.script.own.binary_search(&slot), how) {
            (Ok(at), How::Add) => self.values[at] += value,
            (Ok(at), _) => self.values[at] = value,
            (_, How::Set) => self.play.set(slot, value),
            _ => self.play.add(slot, value),
        }
    }

    fn refuse(&mut self, alarm: Alarm) {
        if !self.play.is(self.script.alarm) {
            self.play.add(self.script.alarm, alarm);
        }
    }

    /// The error is the label that is being stopped.
    fn all(&mut self, acts: &[Act]) -> Result<(), Label> {
        acts.iter().try_for_each(|act| self.one(act))
    }

    fn one(&mut self, act: &Act) -> Result<(), Label> {
        let caught = |label: Label| move |own| if own == label { Ok(()) } else { Err(own) };
        match act {
            Act::Change(how, slot, value, alarm) => {
                let mut value = self.value(value);
                if let Some(alarm) = alarm.filter(|_| value.unsigned_abs() > limits::VALUE as u128)
                {
                    self.refuse(alarm);
                    value = 0;
                }
                self.change(*how, *slot, value as i64);
            }
            Act::Roll(die, slot, cuts) => {
                let cuts: Vec<i64> = cuts.iter().map(|cut| self.value(cut) as i64).collect();
                let face = if cuts.is_empty() {
                    self.play.roll(*die)
                } else {
                    self.play.band(*die, &cuts) as i64
                };
                self.change(How::Let, *slot, face);
            }
            Act::Choose(choice) => self.choose(choice),
            Act::If(condition, then, otherwise) => {
                self.all(if self.value(condition) != 0 { then } else { otherwise })?
            }
            Act::Block(label, body) => self.all(body).or_else(caught(*label))?,
            Act::Repeat(repeat) => self.repeat(repeat).or_else(caught(repeat.label))?,
            Act::Stop(label) => return Err(*label),
            Act::Say(pieces) => self.say(pieces),
            Act::Refuse(alarm) => self.refuse(*alarm),
            Act::Later(_) => unreachable!("the compiler has filled these in"),
        }
        Ok(())
    }

    fn choose(&mut self, choice: &Choose) {
        let ranges =
            choice.offers.iter().map(|ends| ends.each_ref().map(|end| self.value(end) as i64));
        let mut options = Vec::new();
        for option in ranges.flat_map(|[from, to]| (from..=to).take(limits::OPTIONS + 1)) {
            options.extend((!options.contains(&option)).then_some(option));
        }
        if options.len() > limits::OPTIONS {
            self.refuse(choice.alarm);
            options.clear();
        }
        let taken =
            if options.is_empty() { 0 } else { self.play.choose(choice.decision, &options) };
        self.change(How::Let, choice.slot, taken);
    }

    fn repeat(&mut self, repeat: &Repeat) -> Result<(), Label> {
        while self.get(repeat.gate) != 0 {
            let Some(left) = self.passes_left.checked_sub(1) else {
                self.refuse(repeat.alarm);
                break;
            };
            self.passes_left = left;
            self.all(&repeat.body)?;
        }
        Ok(())
    }

    fn say(&mut self, pieces: &[Piece]) {
        let (own, values) = (&self.script.own, &self.values);
        self.play.tell(|state| {
            let get =
                |slot: Slot| own.binary_search(&slot).map_or(state[slot.index()], |at| values[at]);
            let words = pieces.iter().map(|piece| match piece {
                Piece::Text(text) => text.clone(),
                Piece::Value(value, words) => value
                    .value(&get)
                    .and_then(|own| own.try_into().ok())
                    .map_or("?".into(), &**words),
            });
            words.collect()
        });
    }
}
