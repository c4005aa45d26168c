//! What a rule may do: read the state, roll dice, change the state and say why.

use std::sync::Arc;

use super::decision::DecisionId;
use super::slot::{Flag, Slot, Stored};

/// A die with one purpose in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Die {
    /// Index into the program's roles.
    pub role: u32,
    pub sides: u8,
}

/// Where faces come from: a random stream, every outcome in turn, or the table.
pub trait Dice {
    /// A face, from 1.
    fn roll(&mut self, die: Die) -> i64;

    /// How many of the rising `cuts` the face is above. A rule that asks only this lets the
    /// engines treat the faces of a band as one outcome.
    fn band(&mut self, die: Die, cuts: &[i64]) -> usize {
        band_of(self.roll(die), cuts)
    }

    /// One of several options.
    fn choose(&mut self, _decision: DecisionId, options: &[i64]) -> i64 {
        options[0]
    }

    /// Takes a line of narration. Only a replay asks for the text, and it leaves out an empty one.
    fn narrate(&mut self, _line: &dyn Fn() -> String) {}

    /// Likewise hears of a choice. Only advice asks what it was.
    fn hear(&mut self, _choice: &dyn Fn() -> Choice) {}
}

/// What a rule chose on a player's behalf.
pub struct Choice {
    /// The key of the step that decides it: `shift`.
    pub key: &'static str,
    /// The id of whoever chose.
    pub by: String,
    pub value: i64,
    /// What was chosen, for a sentence.
    pub words: String,
}

pub fn band_of(face: i64, cuts: &[i64]) -> usize {
    cuts.iter().take_while(|&&cut| face > cut).count()
}

/// A column of the variant's combat table, and a roll.
pub type Lookup = (usize, i64);

pub type Rule = Arc<dyn Fn(&mut Play) + Send + Sync>;

/// A rule with what it touches. The engines run the rule once for each combination of values in
/// `reads` and remember the result, so the fewer it reads, the faster it goes.
#[derive(Clone)]
pub struct Phase {
    /// The phase is passed over where this is 0: its branch was not taken.
    pub gate: Option<Slot>,
    /// It is also passed over where all the slots of any one of these groups are 0.
    pub needs: Vec<Vec<Slot>>,
    pub reads: Vec<Slot>,
    pub changes: Vec<Slot>,
    /// The dice that it may roll, each at most once, in this order.
    pub dice: Vec<Die>,
    /// Index into the program's steps.
    pub step: usize,
    /// About how many nanoseconds the rule takes.
    pub cost: usize,
    /// It only ends its loop at a stalemate.
    pub is_watch: bool,
    /// Its rule may leave a choice to a player.
    pub chooses: bool,
    pub rule: Rule,
}

/// Picks one of a decision's options. It has the dice, to draw lots.
pub type Chooser<'a> = dyn FnMut(DecisionId, &[i64], &mut dyn Dice) -> i64 + 'a;

impl Phase {
    /// One that touches nothing.
    pub fn new(step: usize, rule: Rule) -> Phase {
        let (gate, needs, reads, changes, dice) = Default::default();
        let (is_watch, chooses) = (false, false);
        Phase { gate, needs, reads, changes, dice, step, cost: 1000, is_watch, chooses, rule }
    }

    /// The same phase, with its choice made by `chooser`.
    pub fn choosing(
        &self,
        chooser: impl Fn(DecisionId, &[i64], &mut dyn Dice) -> i64 + Send + Sync + 'static,
    ) -> Phase {
        let rule = self.rule.clone();
        let rule = Arc::new(move |play: &mut Play| play.choosing(&rule, &mut &chooser));
        Phase { rule, ..self.clone() }
    }

    pub fn applies(&self, value: impl Fn(Slot) -> i64) -> bool {
        self.gate.is_none_or(|gate| value(gate) != 0)
            && self.needs.iter().all(|group| group.iter().any(|&slot| value(slot) != 0))
    }

    /// Every slot on which what the phase does depends.
    pub fn inputs(&self) -> impl Iterator<Item = Slot> {
        self.gate.iter().chain(self.needs.iter().flatten()).chain(&self.reads).copied()
    }
}

/// A rule's access to one trial. It panics at any use that the phase has not declared, in every
/// build: the engines would remember the result under the wrong inputs.
pub struct Play<'a> {
    state: &'a mut [i64],
    dice: &'a mut dyn Dice,
    phase: &'a Phase,
    /// The phase's dice that come after the last one rolled.
    unrolled: std::slice::Iter<'a, Die>,
    /// The cells that the rule has looked up, if anyone asks.
    lookups: Option<Vec<Lookup>>,
    /// It has neither rolled nor chosen.
    may_choose: bool,
}

/// Dice, with choices made by another.
struct Chosen<'a, 'b>(&'a mut dyn Dice, &'a mut Chooser<'b>);

impl Dice for Chosen<'_, '_> {
    fn roll(&mut self, die: Die) -> i64 {
        self.0.roll(die)
    }

    fn band(&mut self, die: Die, cuts: &[i64]) -> usize {
        self.0.band(die, cuts)
    }

    fn choose(&mut self, decision: DecisionId, options: &[i64]) -> i64 {
        self.1(decision, options, self.0)
    }

    fn narrate(&mut self, line: &dyn Fn() -> String) {
        self.0.narrate(line);
    }

    fn hear(&mut self, choice: &dyn Fn() -> Choice) {
        self.0.hear(choice);
    }
}

impl<'a> Play<'a> {
    /// Runs a phase's rule on `state`.
    pub fn run(phase: &'a Phase, state: &'a mut [i64], dice: &'a mut dyn Dice) {
        let (unrolled, may_choose) = (phase.dice.iter(), phase.chooses);
        (phase.rule)(&mut Play { state, dice, phase, unrolled, lookups: None, may_choose });
    }

    /// Runs `rule`, with its choice made by `chooser`.
    pub fn choosing(&mut self, rule: &Rule, chooser: &mut Chooser) {
        let (unrolled, lookups) = (self.unrolled.clone(), self.lookups.take());
        let (phase, may_choose, dice) =
            (self.phase, self.may_choose, &mut Chosen(self.dice, chooser));
        let mut inner = Play { state: self.state, dice, phase, unrolled, lookups, may_choose };
        rule(&mut inner);
        self.lookups = inner.lookups;
    }

    /// Leaves it to a player to take one of some different `options`. The first is what the fixed rule
    /// would take, and wins a tie. A phase can have one choice, before any die.
    #[track_caller]
    pub fn choose(&mut self, decision: DecisionId, options: &[i64]) -> i64 {
        let may_choose = std::mem::take(&mut self.may_choose);
        assert!(may_choose, "a rule has a choice that is undeclared, or follows a die or a choice");
        if let [only] = options { *only } else { self.dice.choose(decision, options) }
    }

    /// As [`Play::choose`], between no and yes, if there is a `decision`; or else the `fixed` rule's answer.
    #[track_caller]
    pub fn choose_whether(&mut self, decision: Option<DecisionId>, fixed: bool) -> bool {
        decision.map_or(fixed, |own| self.choose(own, &[fixed, !fixed].map(i64::from)) == 1)
    }

    #[track_caller]
    pub fn get<T: Stored>(&self, slot: Slot<T>) -> T {
        assert!(self.phase.reads.contains(&slot.raw()), "a rule reads an undeclared slot");
        T::of(self.state[slot.index()])
    }

    /// Whether the slot is not empty: a count above 0, or a flag that is up.
    #[track_caller]
    pub fn is<T: Stored>(&self, slot: Slot<T>) -> bool {
        self.get(slot).number() != 0
    }

    /// Needs no reading of the slot, so a count stays out of what the engines must remember.
    #[track_caller]
    pub fn add(&mut self, slot: Slot, amount: impl Into<i64>) {
        let amount = amount.into();
        let is_declared = amount == 0 || self.phase.changes.contains(&slot);
        assert!(is_declared, "a rule changes an undeclared slot");
        self.state[slot.index()] += amount;
    }

    /// Reads the slot as well as changing it.
    #[track_caller]
    pub fn set<T: Stored>(&mut self, slot: Slot<T>, value: T) {
        self.add(slot.raw(), value.number() - self.get(slot).number());
    }

    /// Sets a slot that is known to be empty, without reading it.
    #[track_caller]
    pub fn fill<T: Stored>(&mut self, slot: Slot<T>, value: T) {
        self.add(slot.raw(), value.number());
    }

    /// Lowers a flag that is known to be up, without reading it.
    #[track_caller]
    pub fn lower(&mut self, flag: Flag) {
        self.add(flag.raw(), -1);
    }

    #[track_caller]
    pub fn roll(&mut self, die: Die) -> i64 {
        self.take(die);
        self.dice.roll(die)
    }

    /// Rolls, and tells how many of the rising `cuts` the face is above.
    #[track_caller]
    pub fn band(&mut self, die: Die, cuts: &[i64]) -> usize {
        self.take(die);
        self.dice.band(die, cuts)
    }

    #[track_caller]
    fn take(&mut self, die: Die) {
        self.may_choose = false;
        let is_due = self.unrolled.any(|&next| next == die);
        assert!(is_due, "a rule rolls a die that is undeclared, out of order, or rolled already");
    }

    pub fn at_most(&mut self, die: Die, face: i64) -> bool {
        self.band(die, &[face]) == 0
    }

    pub fn at_least(&mut self, die: Die, face: i64) -> bool {
        !self.at_most(die, face - 1)
    }

    /// Tells a replay what is happening. Costs nothing otherwise.
    pub fn say(&mut self, line: impl Fn() -> String) {
        self.dice.narrate(&line);
    }

    /// As [`Play::say`], for a line that may look at any slot: it can change nothing.
    pub fn tell(&mut self, line: impl Fn(&[i64]) -> String) {
        self.dice.narrate(&|| line(self.state));
    }

    /// Tells a search that what happens depends on this cell. Costs nothing otherwise.
    pub fn looks_up(&mut self, column: usize, roll: i64) {
        if let Some(lookups) = &mut self.lookups {
            lookups.push((column, roll));
        }
    }

    /// Runs `rule`, and tells which cells it looked up.
    pub fn watch(&mut self, rule: &Rule) -> Vec<Lookup> {
        self.lookups = Some(Vec::new());
        rule(self);
        self.lookups.take().unwrap_or_default()
    }

    /// Tells advice what was chosen. Costs nothing otherwise.
    pub fn chose(&mut self, choice: impl Fn() -> Choice) {
        self.dice.hear(&choice);
    }
}
