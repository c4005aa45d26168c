//! Has a plan's rules take the options that a solution has found.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Answer, Site, Solution};
use crate::engine::rows::Rows;
use crate::model::{DecisionId, Figure, Op, Phase, Plan, Play, Program, Slot, each_op};

/// Something for each value of a few slots.
struct Book<T> {
    slots: Vec<Slot>,
    keys: Rows,
    entries: Vec<T>,
}

impl<T: PartialEq> Book<T> {
    /// `None` if the slots do not tell the entries apart.
    fn of(
        slots: Vec<Slot>,
        site: &Site,
        start: &[i64],
        entry: impl Fn(&Answer) -> T,
    ) -> Option<Self> {
        let (mut keys, mut key, mut entries) = (Rows::new(slots.len()), Vec::new(), Vec::new());
        for answer in &site.answers {
            key.clear();
            key.extend(slots.iter().map(|&slot| answer.value(slot, start)));
            match keys.intern(&key) {
                (_, true) => entries.push(entry(answer)),
                (at, false) => (entries[at as usize] == entry(answer)).then_some(())?,
            }
        }
        Some(Book { slots, keys, entries })
    }

    fn look_up(&self, value: impl Fn(Slot) -> i64) -> Option<&T> {
        let key: Vec<i64> = self.slots.iter().map(|&slot| value(slot)).collect();
        self.keys.find(&key).map(|at| &self.entries[at as usize])
    }
}

impl Site {
    /// The slots in which its positions differ. Another may share its place in the sampler.
    fn varying(&self, start: &[i64]) -> Vec<Slot> {
        let differs = |&slot: &Slot| {
            let first = self.answers[0].value(slot, start);
            self.answers.iter().any(|own| own.value(slot, start) != first)
        };
        self.live.iter().copied().filter(differs).collect()
    }

    /// By as few slots as will do, since every engine has to keep them.
    fn best_options(&self, start: &[i64]) -> Book<i64> {
        let by = |slots: Vec<Slot>| Book::of(slots, self, start, |answer| answer.best);
        let mut book = by(self.varying(start)).expect("a position has one answer");
        for slot in book.slots.clone().into_iter().rev() {
            book =
                by(book.slots.iter().copied().filter(|&own| own != slot).collect()).unwrap_or(book);
        }
        book
    }
}

impl Solution {
    pub(super) fn write_into(&self, plan: &mut Plan) {
        plan.program.start.extend(self.counters.iter().map(|_| 0));
        let mut needed = BTreeSet::new();
        for site in &self.sites {
            let (start, decisions) = (&plan.program.start, plan.decisions.clone());
            let weighed = |own: &Answer| (own.decision, own.best, own.options.clone());
            let reasons = Book::of(site.varying(start), site, start, weighed);
            let reasons = reasons.expect("a position has one answer");
            needed.extend(reasons.slots.iter().copied());
            let reason = move |state: &[i64]| {
                let (decision, best, options) = reasons.look_up(|slot| state[slot.index()])?;
                let (own, others) =
                    (&decisions[decision.0], options.iter().filter(|own| own.0 != *best));
                let &(second, margin) = others.min_by(|a, b| a.1.total_cmp(&b.1))?;
                let how = match margin {
                    0.0 => "as good as".into(),
                    _ => format!("{} better than", Figure::exact(margin, false)),
                };
                let [best, second] = [*best, second].map(&*own.spell);
                Some(format!("{} chooses {best}: {how} {second}", own.player))
            };
            site.follow(&mut plan.program, None);
            let phase = &mut plan.program.phases[site.phase];
            let rule = phase.rule.clone();
            phase.rule = Arc::new(move |play| {
                play.tell(|state| reason(state).unwrap_or_default());
                rule(play);
            });
        }
        let phases: BTreeSet<usize> = self.sites.iter().map(|site| site.phase).collect();
        let program = &mut plan.program;
        program.twins.phases.retain(|own, first| !phases.contains(own) && !phases.contains(first));
        let mut counters =
            self.counters.iter().map(|own| Some(own.0).filter(|own| needed.contains(own)));
        count_passes(&mut program.ops, &mut counters, &mut program.phases);
    }

    /// The plan that this was written into, but with `option` taken the first time that `decision` comes up.
    pub fn with_first(&self, plan: &Plan, decision: DecisionId, option: i64) -> Plan {
        let mut plan = plan.clone();
        let is_first = plan.program.slot_after(0);
        plan.program.start.push(1);
        let is_its = |site: &&Site| site.answers.iter().any(|own| own.decision == decision);
        for site in self.sites.iter().filter(is_its) {
            site.follow(&mut plan.program, Some((is_first, decision, option)));
        }
        plan
    }
}

impl Site {
    /// `instead` has a slot that is 1 until a decision has come up, and the option to take then.
    fn follow(&self, program: &mut Program, instead: Option<(Slot, DecisionId, i64)>) {
        let (book, rule) = (self.best_options(&program.start), self.rule.clone());
        let phase = &mut program.phases[self.phase];
        let flag = instead.map(|own| own.0);
        phase.reads.extend(book.slots.iter().copied().chain(flag));
        phase.reads.sort_unstable();
        phase.reads.dedup();
        phase.changes.extend(flag);
        phase.rule = Arc::new(move |play: &mut Play| {
            let best = book.look_up(|slot| play.get(slot)).copied();
            let (instead, mut came_up) = (instead.filter(|own| play.is(own.0)), false);
            play.choosing(&rule, &mut |decision, options, _| {
                let first = instead.filter(|own| own.1 == decision).map(|own| own.2);
                came_up = first.is_some();
                first
                    .into_iter()
                    .chain(best)
                    .find(|own| options.contains(own))
                    .unwrap_or(options[0])
            });
            flag.into_iter().filter(|_| came_up).for_each(|flag| play.add(flag, -1));
        });
    }
}

/// Has each [`Op::Loop`] count its passes in the next of `counters`, if that is a slot.
fn count_passes(
    ops: &mut Vec<Op>,
    counters: &mut dyn Iterator<Item = Option<Slot>>,
    phases: &mut Vec<Phase>,
) {
    for mut op in std::mem::take(ops) {
        let mut counter = None;
        if let Op::Loop { gate, body, .. } = &mut op {
            counter = counters.next().flatten();
            count_passes(body, counters, phases);
            if let Some(slot) = counter {
                // In the last step, so that a replay's scenes stay as they were.
                let mut last = 0;
                each_op(body, &mut |op| last = if let Op::Phase(own) = op { *own } else { last });
                let rule = Arc::new(move |play: &mut Play| play.add(slot, 1));
                body.push(Op::Phase(phases.len()));
                phases.push(Phase {
                    gate: *gate,
                    changes: vec![slot],
                    ..Phase::new(phases[last].step, rule)
                });
            }
        }
        ops.push(op);
        ops.extend(counter.map(|slot| Op::Clear(vec![slot])));
    }
}
