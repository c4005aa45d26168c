//! One situation under one rule set, ready to play, and the builder that games write it with.

use std::ops::Range;
use std::sync::Arc;

use super::decision::{Decision, DecisionId, Goal, Sight};
use super::fault::Fault;
use super::metric::{Gauge, Metric, MetricDef, Subject, Topic, chance};
use super::name::same;
use super::play::{Die, Phase, Play};
use super::program::{Op, Program, Role, Until, mix_text};
use super::ratio::Ratio;
use super::slot::{Slot, Stored};

/// A table that a plan reads, as the manifest has it too.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct TableUse {
    /// The name of the built-in table, or of the user's file without its ending.
    pub name: String,
    /// `built-in`, or the file as the user named it; then `, edited` if `cells` changed it.
    pub origin: String,
    /// SHA-256 of the table as it was understood, so saving it another way changes nothing.
    pub hash: String,
    /// Its content is, or was edited from, one that we made up.
    pub stand_in: bool,
}

#[derive(Clone, Default)]
pub struct Plan {
    pub program: Program,
    pub metrics: Vec<Metric>,
    /// One for each metric.
    pub gauges: Vec<Gauge>,
    /// Worked out from the means of other metrics, after the run.
    pub ratios: Vec<Metric>,
    pub tables: Vec<TableUse>,
    /// Said wherever this plan's results are compared with those of a plan that has the other
    /// remark of the same topic.
    pub remarks: Vec<Remark>,
    /// What the readers made of doubtful input.
    pub warnings: Vec<Fault>,
    /// Things defined and not used. One is an error only if no variant or case uses it.
    pub unused: Vec<Fault>,
    /// Metrics that are measured for a warning's sake, and never reported.
    pub hidden: Vec<String>,
    /// Hidden metrics that are 0 unless a limit has been passed, and then number its refusal, from 1.
    pub overflows: Vec<(String, Vec<Fault>)>,
    /// Those of the first battle, where nothing before it can change them.
    pub odds: Option<Ratio>,
    /// Each question's slot, in order, with how low and how high its answer could be.
    pub answers: Vec<(Slot, Arc<Ends>)>,
    pub decisions: Vec<Decision>,
    pub goals: Vec<Goal>,
    /// What players see besides the metrics.
    pub sights: Vec<Sight>,
    /// For a step with a loop, what a player calls one pass of it, unless that is "pass".
    pub words_for_passes: Vec<(usize, &'static str)>,
}

/// From the least and the greatest value of each metric that it uses, to its own.
pub type Ends = dyn Fn(&dyn Fn(&Gauge) -> (i64, i64)) -> (i64, i64) + Send + Sync;

/// A caveat that belongs to a comparison, not to either of its sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Remark {
    /// Which side of the comparison this plan is on.
    pub side: &'static str,
    pub text: &'static str,
}

impl Plan {
    /// Refuses a trial in which anything overflowed. `value` gives a metric's, by its index.
    pub fn check_overflows(&self, value: impl Fn(usize) -> i64) -> Result<(), Fault> {
        let refusal = |(name, faults): &(String, Vec<Fault>)| {
            faults.get((value(self.metric(name)?) as usize).checked_sub(1)?).cloned()
        };
        self.overflows.iter().find_map(refusal).map_or(Ok(()), Err)
    }

    /// As [`Plan::check_overflows`], from the state in which a trial ended.
    pub fn check_ending(&self, state: &[i64]) -> Result<(), Fault> {
        self.check_overflows(|at| self.gauges[at].read(|slot| state[slot.index()]).unwrap_or(0))
    }

    pub fn metric(&self, name: &str) -> Option<usize> {
        self.metrics.iter().position(|metric| metric.name == name)
    }

    /// The index of the goal for which a choice is made, if there is one.
    pub fn goal_of(&self, decision: DecisionId) -> Option<usize> {
        let Decision { player, side, .. } = &self.decisions[decision.0];
        let find = |name: &str| self.goals.iter().position(|goal| same(goal.player.key(), name));
        find(player.key()).or_else(|| find((*side)?))
    }

    /// The metrics that are not hidden.
    pub fn reported(&self) -> impl Iterator<Item = &Metric> {
        self.metrics.iter().chain(&self.ratios).filter(|metric| !self.hidden.contains(&metric.name))
    }

    /// Those that an expression can use.
    pub fn metric_names(&self) -> Vec<&str> {
        self.reported()
            .filter(|metric| !metric.is_ratio)
            .map(|metric| metric.name.as_str())
            .collect()
    }

    /// Measures only the metrics that `keep` accepts.
    pub fn retain(&mut self, keep: impl Fn(&Metric) -> bool) {
        let pairs = self.metrics.drain(..).zip(self.gauges.drain(..));
        (self.metrics, self.gauges) = pairs.filter(|(metric, _)| keep(metric)).unzip();
    }
}

/// Some phases and slots that were made together, by their indexes.
#[derive(Clone)]
pub struct Stretch {
    phases: Range<usize>,
    slots: Range<usize>,
}

/// Assembles a [`Plan`].
pub struct Builder {
    pub plan: Plan,
    gate: Option<Slot>,
    step: usize,
    scratch: Vec<Slot>,
}

impl Default for Builder {
    fn default() -> Self {
        let mut plan = Plan::default();
        plan.program.steps.push(String::new());
        Builder { plan, gate: None, step: 0, scratch: Vec::new() }
    }
}

impl Builder {
    /// A slot that lasts the whole trial.
    pub fn slot<T: Stored>(&mut self, start: T) -> Slot<T> {
        self.plan.program.start.push(start.number());
        Slot::at(self.plan.program.start.len() - 1)
    }

    /// What a slot holds when a trial begins.
    pub fn start(&self, slot: Slot) -> i64 {
        self.plan.program.start[slot.index()]
    }

    /// A slot that passes something between phases. It is empty when the innermost step or loop
    /// pass begins, and is forgotten when that ends.
    pub fn scratch<T: Stored>(&mut self) -> Slot<T> {
        let slot = self.slot(T::of(0));
        self.make_scratch(slot.raw());
        slot
    }

    /// For a slot that starts empty.
    pub fn make_scratch(&mut self, slot: Slot) {
        self.scratch.push(slot);
    }

    /// A die of the current step. `purpose` names whom it concerns and what for, and is the same
    /// under every variant: that is how variants share dice.
    pub fn die(&mut self, sides: u8, purpose: impl Into<String>) -> Die {
        let purpose = purpose.into();
        self.die_known_as(sides, &purpose.clone(), purpose)
    }

    /// As [`Builder::die`], where it is `key` that is the same under every variant. A replay
    /// leaves out a die with no `purpose`.
    pub fn die_known_as(&mut self, sides: u8, key: &str, purpose: String) -> Die {
        let program = &mut self.plan.program;
        let hash = mix_text(mix_text(sides.into(), &program.steps[self.step]), key);
        program.roles.push(Role { hash, purpose });
        Die { role: program.roles.len() as u32 - 1, sides }
    }

    /// A choice of the current step's, for a rule to leave to its player. Its `name` is what follows the
    /// step's id, if anything does.
    pub fn decision(&mut self, mut decision: Decision) -> DecisionId {
        let spell = decision.spell;
        decision.spell = Arc::new(move |option| spell(option).replace('_', " "));
        decision.name = self.in_step(&decision.name);
        let all = &mut self.plan.decisions;
        let is_it =
            |own: &Decision| own.name == decision.name && own.player.key() == decision.player.key();
        DecisionId(all.iter().position(is_it).unwrap_or_else(|| {
            all.push(decision);
            all.len() - 1
        }))
    }

    /// The current step's id, with `name` after a dot unless that is empty.
    pub fn in_step(&self, name: &str) -> String {
        let id = &self.plan.program.steps[self.step];
        if name.is_empty() { id.clone() } else { format!("{id}.{name}") }
    }

    /// Lets advice speak of a slot of the current step's.
    pub fn show<T>(&mut self, slot: Slot<T>, name: &str, label: &str) -> &mut Sight {
        let sight = Sight::of(slot.raw(), self.in_step(name), label);
        self.plan.sights.push_mut(sight)
    }

    /// Has advice speak of the current step's turns or rounds.
    pub fn call_passes(&mut self, word: &'static str) {
        self.plan.words_for_passes.push((self.step, word));
    }

    /// Starts the next phase, which [`PhaseBuilder::rule`] completes.
    pub fn phase(&mut self) -> PhaseBuilder<'_> {
        let (needs, reads, changes, dice) = Default::default();
        PhaseBuilder { builder: self, needs, reads, changes, dice, cost: 1000, chooses: false }
    }

    /// The phases of `body` belong to the step `id`.
    pub fn step(&mut self, id: &str, body: impl FnOnce(&mut Self)) {
        self.plan.program.steps.push(id.to_owned());
        let outer = std::mem::replace(&mut self.step, self.plan.program.steps.len() - 1);
        self.scope(body);
        self.step = outer;
    }

    /// The phases of `body` are passed over where `gate` is empty. It takes the place of any outer
    /// gate, so it must be a scratch slot that only phases under that one open.
    pub fn gated<T>(&mut self, gate: Slot<T>, body: impl FnOnce(&mut Self)) {
        let outer = self.gate.replace(gate.raw());
        body(self);
        self.gate = outer;
    }

    /// Gives the phases and slots that `body` makes.
    pub fn stretch(&mut self, body: impl FnOnce(&mut Self)) -> Stretch {
        let sizes = |program: &Program| (program.phases.len(), program.start.len());
        let before = sizes(&self.plan.program);
        body(self);
        let after = sizes(&self.plan.program);
        Stretch { phases: before.0..after.0, slots: before.1..after.1 }
    }

    /// Notes that `own` has the same rules as `first`. As [`Twins`](super::Twins).
    pub fn twin(&mut self, own: Stretch, first: Stretch) {
        let twins = &mut self.plan.program.twins;
        // They differ only where one has a fault.
        if (own.phases.len(), own.slots.len()) == (first.phases.len(), first.slots.len()) {
            twins.phases.extend(own.phases.zip(first.phases));
            twins.slots.extend(own.slots.map(Slot::at).zip(first.slots.map(Slot::at)));
        }
    }

    /// Plays `body` over and over, with fresh dice, while the current gate stays open.
    pub fn repeat(&mut self, times: u32, body: impl FnOnce(&mut Self)) {
        let body = self.inner(body);
        self.plan.program.ops.push(Op::Loop { times, gate: self.gate, body, step: self.step });
    }

    /// Plays `body` over and over, with fresh dice, until it shuts `gate`. As [`Until`].
    pub fn until(
        &mut self,
        gate: Slot,
        has_rounds: bool,
        stalemates: Option<Slot>,
        body: impl FnOnce(&mut Self),
    ) {
        let body = self.inner(|plan| plan.gated(gate, body));
        let until =
            Until { gate, body, has_rounds, step: self.step, stalemates, is_watched: false };
        self.plan.program.ops.push(Op::Until(until));
    }

    /// As [`Op::Block`], under the current gate.
    pub fn block(&mut self, body: impl FnOnce(&mut Self)) {
        let body = self.inner(body);
        self.plan.program.ops.push(Op::Block { gate: self.gate, body });
    }

    fn inner(&mut self, body: impl FnOnce(&mut Self)) -> Vec<Op> {
        let outer = std::mem::take(&mut self.plan.program.ops);
        self.scope(body);
        std::mem::replace(&mut self.plan.program.ops, outer)
    }

    /// The scratch slots that `body` makes are forgotten after it.
    pub fn scope(&mut self, body: impl FnOnce(&mut Self)) {
        let outer = std::mem::take(&mut self.scratch);
        body(self);
        let scratch = std::mem::replace(&mut self.scratch, outer);
        if !scratch.is_empty() {
            self.plan.program.ops.push(Op::Clear(scratch));
        }
    }

    /// Declares the metric `def` of a thing. The caller may adjust what comes back.
    pub fn metric(&mut self, subject: &Arc<Subject>, def: &MetricDef, gauge: Gauge) -> &mut Metric {
        self.plan.gauges.push(gauge);
        self.plan.metrics.push_mut(Metric {
            name: [subject.id.key(), ".", &def.name].concat(),
            subject: subject.clone(),
            label: def.label.clone(),
            kind: def.kind(),
            yes_no: def.yes_no,
            topic: def.topic,
            headline: def.headline,
            per: None,
            harm: def.harm,
            is_ratio: false,
        })
    }

    /// Has the run refused with one of `faults` wherever `gauge` is not 0. As [`Plan::overflows`].
    pub fn refuse_by(&mut self, gauge: Gauge, faults: Vec<Fault>) {
        let places: Vec<_> = faults.iter().map(|fault| fault.place.identity()).collect();
        let name = format!("{} {} at {places:?}", Metric::OVERFLOW, self.plan.overflows.len());
        let def =
            MetricDef { yes_no: faults.len() == 1, ..chance("", "", "").topic(Topic::Question) };
        self.metric(&Arc::default(), &def, gauge).name.clone_from(&name);
        self.plan.hidden.push(name.clone());
        self.plan.overflows.push((name, faults));
    }

    /// Records that the plan reads a table.
    pub fn uses(&mut self, table: &TableUse) {
        if !self.plan.tables.contains(table) {
            self.plan.tables.push(table.clone());
        }
    }
}

/// A phase being declared.
#[must_use = "a phase needs its rule"]
pub struct PhaseBuilder<'a> {
    builder: &'a mut Builder,
    needs: Vec<Vec<Slot>>,
    reads: Vec<Slot>,
    changes: Vec<Slot>,
    dice: Vec<Die>,
    cost: usize,
    chooses: bool,
}

impl PhaseBuilder<'_> {
    /// The phase is passed over unless one of these, if there are any, is not empty. Each call adds
    /// a further such test.
    pub fn needs<T>(mut self, slots: impl IntoIterator<Item = Slot<T>>) -> Self {
        let group: Vec<Slot> = slots.into_iter().map(Slot::raw).collect();
        self.needs.extend((!group.is_empty()).then_some(group));
        self
    }

    pub fn reads<T>(mut self, slots: impl IntoIterator<Item = Slot<T>>) -> Self {
        self.reads.extend(slots.into_iter().map(Slot::raw));
        self
    }

    /// Slots that the rule adds to without looking.
    pub fn changes<T>(mut self, slots: impl IntoIterator<Item = Slot<T>>) -> Self {
        self.changes.extend(slots.into_iter().map(Slot::raw));
        self
    }

    /// Slots that the rule both reads and changes.
    pub fn updates<T>(mut self, slots: impl IntoIterator<Item = Slot<T>>) -> Self {
        for slot in slots.into_iter().map(Slot::raw) {
            self.reads.push(slot);
            self.changes.push(slot);
        }
        self
    }

    /// The dice that the rule may roll, in the order in which it would.
    pub fn rolls(mut self, dice: impl IntoIterator<Item = Die>) -> Self {
        self.dice.extend(dice);
        self
    }

    /// Whether the rule may leave a choice to a player.
    pub fn chooses(self, chooses: bool) -> Self {
        PhaseBuilder { chooses, ..self }
    }

    /// For a rule that takes much more or less than a microsecond.
    pub fn costs(self, nanoseconds: usize) -> Self {
        PhaseBuilder { cost: nanoseconds, ..self }
    }

    /// Completes the phase with a rule that shares `context` with the step's other phases.
    pub fn rule_on<T: Send + Sync + 'static>(
        self,
        context: &Arc<T>,
        rule: impl Fn(&T, &mut Play) + Send + Sync + 'static,
    ) {
        let context = context.clone();
        self.rule(move |play| rule(&context, play));
    }

    /// Completes the phase as a player's choice to go on or to stop. To stop lowers `going`, and adds to `stops`.
    pub fn may_stop(self, decision: DecisionId, going: Slot<bool>, stops: Slot) {
        self.changes([going.raw(), stops]).chooses(true).rule(move |play| {
            if play.choose_whether(Some(decision), false) {
                play.add(stops, 1);
                play.lower(going);
            }
        });
    }

    /// Completes the phase, and gives its index.
    pub fn rule(self, rule: impl Fn(&mut Play) + Send + Sync + 'static) -> usize {
        let PhaseBuilder { builder, needs, mut reads, mut changes, dice, cost, chooses } = self;
        for slots in [&mut reads, &mut changes] {
            slots.sort_unstable();
            slots.dedup();
        }
        let (gate, step, program) = (builder.gate, builder.step, &mut builder.plan.program);
        let index = program.phases.len();
        let plain = Phase::new(step, Arc::new(rule));
        program.phases.push(Phase { gate, needs, reads, changes, dice, cost, chooses, ..plain });
        program.ops.push(Op::Phase(index));
        index
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Dice;

    struct Ones;

    impl Dice for Ones {
        fn roll(&mut self, _: Die) -> i64 {
            1
        }
    }

    /// Why a phase that updates the first of two flags, and rolls two dice, refuses `rule`.
    fn refusal(rule: fn(&mut Play, [Slot<bool>; 2], [Die; 2])) -> &'static str {
        let mut plan = Builder::default();
        let (flags, dice) =
            ([true, false].map(|up| plan.slot(up)), ["a", "b"].map(|purpose| plan.die(6, purpose)));
        plan.phase().updates([flags[0]]).rolls(dice).rule(move |play| rule(play, flags, dice));

        let Program { phases, mut start, .. } = plan.plan.program;
        let play = std::panic::AssertUnwindSafe(|| Play::run(&phases[0], &mut start, &mut Ones));
        std::panic::catch_unwind(play).map_or_else(|panic| *panic.downcast().unwrap(), |()| "")
    }

    #[test]
    fn a_rule_may_touch_only_what_it_declares() {
        assert_eq!(refusal(|play, [own, _], _| play.set(own, false)), "");
        assert_eq!(refusal(|play, _, [_, b]| _ = play.roll(b)), "");
        assert!(refusal(|play, [_, other], _| _ = play.is(other)).contains("reads an undeclared"));
        assert!(
            refusal(|play, [_, other], _| play.fill(other, true)).contains("changes an undeclared")
        );
        assert!(refusal(|play, _, [a, _]| _ = play.roll(a) + play.roll(a)).contains("rolls a die"));
        assert!(refusal(|play, _, [a, b]| _ = play.roll(b) + play.roll(a)).contains("rolls a die"));
        let twice = refusal(|play, [own, _], _| {
            play.fill(own, true);
            play.is(own);
        });
        assert!(twice.contains("raised or lowered twice"));
    }
}
