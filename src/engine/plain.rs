//! Plays one trial by simply calling the rules. Replay uses it, and the fast engines must agree
//! with it.

use super::dice::{BLOCK, Stream, Tray};
use crate::model::{Choice, Dice, Die, Phase, Play, Program, Slot, Walker};

/// Where in a trial something happens.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub program: &'a Program,
    pub phase: &'a Phase,
    /// The pass of each enclosing loop, from 0.
    pub passes: &'a [u32],
}

impl Moment<'_> {
    pub fn stream(&self, die: Die) -> Stream {
        Stream::of(self.program, die, self.passes)
    }
}

/// Whoever rolls the dice of a trial, and may watch it.
pub trait Referee {
    /// A face, from 1.
    fn roll(&mut self, at: Moment, die: Die) -> i64;

    fn narrate(&mut self, _at: Moment, _line: &dyn Fn() -> String) {}

    fn hear(&mut self, _choice: &dyn Fn() -> Choice) {}

    /// Sees the state after each phase that applied.
    fn watch(&mut self, _at: Moment, _state: &[i64]) {}

    /// Asked before each phase.
    fn gives_up(&mut self) -> bool {
        false
    }
}

/// The very dice that sampling rolls in one trial.
pub struct Seeded<'a> {
    tray: &'a mut Tray,
    lane: usize,
}

impl<'a> Seeded<'a> {
    pub fn new(tray: &'a mut Tray, trial: u64) -> Self {
        tray.turn_to(trial / BLOCK as u64);
        Seeded::in_block(tray, (trial % BLOCK as u64) as usize)
    }

    /// A trial of the block that the tray is turned to.
    pub fn in_block(tray: &'a mut Tray, lane: usize) -> Self {
        Seeded { tray, lane }
    }
}

impl Referee for Seeded<'_> {
    fn roll(&mut self, at: Moment, die: Die) -> i64 {
        self.tray.face(at.stream(die), self.lane)
    }
}

/// A referee's dice at one moment, as a rule sees them.
pub struct Cup<'a, T>(pub &'a mut T, pub Moment<'a>);

impl<T: Referee> Dice for Cup<'_, T> {
    fn roll(&mut self, die: Die) -> i64 {
        self.0.roll(self.1, die)
    }

    fn narrate(&mut self, line: &dyn Fn() -> String) {
        self.0.narrate(self.1, line);
    }

    fn hear(&mut self, choice: &dyn Fn() -> Choice) {
        self.0.hear(choice);
    }
}

/// The state at the end of the trial; `None` if the referee gave it up.
pub fn play(program: &Program, referee: &mut impl Referee) -> Option<Vec<i64>> {
    let mut trial = Trial { program, referee, state: program.start.clone(), goes_on: true };
    program.walk(&mut trial);
    trial.goes_on.then_some(trial.state)
}

struct Trial<'a, T> {
    program: &'a Program,
    referee: &'a mut T,
    state: Vec<i64>,
    goes_on: bool,
}

impl<T: Referee> Walker<'_> for Trial<'_, T> {
    fn phase(&mut self, index: usize, passes: &[u32]) {
        let at = Moment { program: self.program, phase: &self.program.phases[index], passes };
        self.goes_on = self.goes_on && !self.referee.gives_up();
        if self.goes_on && at.phase.applies(|slot| self.state[slot.index()]) {
            Play::run(at.phase, &mut self.state, &mut Cup(self.referee, at));
            self.referee.watch(at, &self.state);
        }
    }

    fn clear(&mut self, slots: &[Slot]) {
        slots.iter().for_each(|slot| self.state[slot.index()] = 0);
    }

    fn is_open(&mut self, gate: Option<Slot>) -> bool {
        self.goes_on && gate.is_none_or(|gate| self.state[gate.index()] != 0)
    }
}
