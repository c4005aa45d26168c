//! Has a plan's rules take the options that a solution has found.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::graph::position;
use super::{Answer, Site, Solution};
use crate::engine::rows::Rows;
use crate::model::{Decision, DecisionId, Figure, Op, Phase, Plan, Play, Program, Slot, each_op};

/// A site's best option for each value of a few slots.
struct Book {
    slots: Vec<Slot>,
    keys: Rows,
    options: Vec<i64>,
}

impl Book {
    /// `None` if the slots do not settle it.
    fn by(slots: Vec<Slot>, site: &Site, start: &[i64]) -> Option<Book> {
        let (mut keys, mut key, mut options) = (Rows::new(slots.len()), Vec::new(), Vec::new());
        for answer in &site.answers {
            key.clear();
            key.extend(slots.iter().map(|&slot| answer.value(slot, start)));
            match keys.intern(&key) {
                (_, true) => options.push(answer.best),
                (at, false) => (options[at as usize] == answer.best).then_some(())?,
            }
        }
        Some(Book { slots, keys, options })
    }

    /// By as few slots as will do, since every engine has to keep them. One that never differs must not
    /// be among them: in the sampler it may share its place with another.
    fn of(site: &Site, start: &[i64]) -> Book {
        let differs = |&slot: &Slot| {
            let first = site.answers[0].value(slot, start);
            site.answers.iter().any(|own| own.value(slot, start) != first)
        };
        let all = site.live.iter().copied().filter(differs).collect();
        let mut book = Book::by(all, site, start).expect("a position has one answer");
        for slot in book.slots.clone().into_iter().rev() {
            let others = book.slots.iter().copied().filter(|&own| own != slot).collect();
            book = Book::by(others, site, start).unwrap_or(book);
        }
        book
    }

    fn look_up(&self, play: &Play) -> Option<i64> {
        let key: Vec<i64> = self.slots.iter().map(|&slot| play.get(slot)).collect();
        self.keys.find(&key).map(|at| self.options[at as usize])
    }
}

impl Solution {
    pub(super) fn write_into(&self, plan: &mut Plan) {
        plan.program.start.extend(self.counters.iter().map(|_| 0));
        let start: Arc<[i64]> = plan.program.start[..].into();
        for site in &self.sites {
            site.follow(&mut plan.program, None);
            site.tell(plan, start.clone());
        }
        let phases: BTreeSet<usize> = self.sites.iter().map(|site| site.phase).collect();
        let program = &mut plan.program;
        program.twins.phases.retain(|own, first| !phases.contains(own) && !phases.contains(first));
        let answers = self.sites.iter().flat_map(|site| &site.answers);
        let seen: BTreeSet<Slot> = answers.flat_map(|own| &own.position).map(|own| own.0).collect();
        let mut counters =
            self.counters.iter().map(|own| Some(own.0).filter(|own| seen.contains(own)));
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
    /// Has a replay say what is chosen, and by how much that is best. It goes by the whole position, since
    /// the phase is played in others too, with nothing to choose.
    fn tell(&self, plan: &mut Plan, start: Arc<[i64]>) {
        let verdict = |answer: &Answer| {
            let others = answer.options.iter().filter(|own| own.0 != answer.best);
            let second =
                others.min_by(|a, b| a.1.total_cmp(&b.1)).expect("a choice has two options");
            (answer.position.clone(), (answer.decision, answer.best, *second))
        };
        let verdicts: FxHashMap<_, _> = self.answers.iter().map(verdict).collect();
        let (live, decisions) = (self.live.clone(), plan.decisions.clone());
        let line = move |state: &[i64]| {
            let position: Vec<_> = position(&live, state, &start);
            let &(decision, best, (second, margin)) = verdicts.get(&position)?;
            let how = match margin {
                0.0 => "as good as".into(),
                _ => format!("{} better than", Figure::exact(margin, false)),
            };
            let Decision { player, spell, .. } = &decisions[decision.0];
            Some(format!("{player} chooses {}: {how} {}", spell(best), spell(second)))
        };
        let phase = &mut plan.program.phases[self.phase];
        let rule = phase.rule.clone();
        phase.rule = Arc::new(move |play| {
            play.tell(|state| line(state).unwrap_or_default());
            rule(play);
        });
    }

    /// `instead` has a slot that is 1 until a decision has come up, and the option to take then.
    fn follow(&self, program: &mut Program, instead: Option<(Slot, DecisionId, i64)>) {
        let (book, rule) = (Book::of(self, &program.start), self.rule.clone());
        let phase = &mut program.phases[self.phase];
        let flag = instead.map(|own| own.0);
        phase.reads.extend(book.slots.iter().copied().chain(flag));
        phase.reads.sort_unstable();
        phase.reads.dedup();
        phase.changes.extend(flag);
        phase.rule = Arc::new(move |play: &mut Play| {
            let best = book.look_up(play);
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
