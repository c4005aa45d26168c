//! Cuts a step's acts into phases. The engines remember a phase's result for each combination of
//! what it reads, so each has at most one die, and reads as little as it can.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::act::{Act, How, Label, Repeat, Use};
use super::perform::Script;

use crate::model::{Builder, Die, Sight, Slot};
use crate::scenario::expression::{Expression, Operator};

/// `alarm` holds the first alarm of the trial.
pub fn write(mut acts: Vec<Act>, alarm: Slot, plan: &mut Builder) {
    drop_unread(&mut acts);
    let mut namings = FxHashMap::default();
    acts.iter().for_each(|act| act.each_use(&mut |slot, _| *namings.entry(slot).or_default() += 1));
    let (gates, group) = Default::default();
    Cutter { alarm, namings, gates, loops: 0, group }.all(acts, plan);
}

/// Drops the variables that nothing looks at.
fn drop_unread(acts: &mut Vec<Act>) {
    fn sweep(acts: &mut Vec<Act>, unread: &BTreeSet<Slot>) {
        acts.retain(|act| !matches!(act, Act::Change(_, slot, _, None) if unread.contains(slot)));
        acts.iter_mut().flat_map(Act::lists).for_each(|inner| sweep(inner, unread));
    }
    let (mut begun, mut kept) = (BTreeSet::new(), BTreeSet::new());
    for act in &*acts {
        act.each_use(&mut |slot, how| match how {
            Use::Begins => drop(begun.insert(slot)),
            Use::Reads | Use::Tells => drop(kept.insert(slot)),
            Use::Changes => {}
        });
        act.each(&mut |act| {
            if let Act::Change(_, slot, _, Some(_)) = act {
                kept.insert(*slot);
            }
        });
    }
    sweep(acts, &(&begun - &kept));
}

struct Cutter {
    alarm: Slot,
    /// How often the step names each slot.
    namings: FxHashMap<Slot, usize>,
    /// Those that are open, the outermost first, each with the label that stops it.
    gates: Vec<(Option<Label>, Slot)>,
    loops: usize,
    group: Group,
}

/// The acts of the phase that is being gathered.
#[derive(Default)]
struct Group {
    acts: Vec<Act>,
    /// What they read that they have not begun.
    reads: BTreeSet<Slot>,
    begun: BTreeSet<Slot>,
    /// What its die's face has reached.
    rolled: BTreeSet<Slot>,
    die: Option<Die>,
}

/// Whether an act cannot be played inside one phase.
fn needs_phases(act: &Act) -> bool {
    act.any(&|act| {
        matches!(
            act,
            Act::Roll(..) | Act::Choose(_) | Act::Repeat(Repeat { stalemates: Some(_), .. })
        )
    })
}

impl Cutter {
    fn all(&mut self, acts: Vec<Act>, plan: &mut Builder) {
        for act in acts {
            match act {
                Act::Roll(..) => self.gather(act, plan),
                Act::Choose(_) => {
                    self.finish(plan);
                    self.gather(act, plan);
                    self.finish(plan);
                }
                _ if !needs_phases(&act) => self.gather(act, plan),
                Act::If(condition, then, otherwise) => {
                    self.branch(condition, then, otherwise, plan)
                }
                Act::Block(label, body) => self.block(label, body, plan),
                Act::Repeat(repeat) => self.repeat(repeat, plan),
                _ => unreachable!("only these hold other acts"),
            }
        }
        self.finish(plan);
    }

    /// A gate that is open where `condition` holds.
    fn gate(&mut self, condition: Expression, plan: &mut Builder) -> Slot {
        let gate = plan.slot(0);
        condition.each_slot(&mut |slot| *self.namings.entry(slot).or_default() += 1);
        self.namings.insert(gate, 2);
        self.gather(Act::Change(How::Let, gate, condition, None), plan);
        gate
    }

    fn branch(
        &mut self,
        condition: Expression,
        then: Vec<Act>,
        otherwise: Vec<Act>,
        plan: &mut Builder,
    ) {
        condition.each_slot(&mut |slot| *self.namings.entry(slot).or_default() -= 1);
        let not = |value| Expression::Apply(Operator::Not, [value].into());
        let sides = [(not(not(condition.clone())), then), (not(condition), otherwise)];
        let sides = sides.into_iter().filter(|(_, acts)| !acts.is_empty());
        let sides: Vec<_> = sides.map(|(own, acts)| (self.gate(own, plan), acts)).collect();
        self.finish(plan);
        sides.into_iter().for_each(|(gate, acts)| self.under(None, gate, acts, plan));
    }

    fn block(&mut self, label: Label, body: Vec<Act>, plan: &mut Builder) {
        let is_stopped =
            body.iter().any(|act| act.any(&|own| matches!(own, Act::Stop(own) if *own == label)));
        let gate = is_stopped.then(|| self.gate(Expression::Number(1), plan));
        self.finish(plan);
        match gate {
            Some(gate) => self.under(Some(label), gate, body, plan),
            None => self.scope(body, plan),
        }
    }

    fn under(&mut self, label: Option<Label>, gate: Slot, acts: Vec<Act>, plan: &mut Builder) {
        self.gates.push((label, gate));
        plan.gated(gate, |plan| self.scope(acts, plan));
        self.gates.pop();
    }

    /// The exact engine does best with the rules' own loops in the open.
    fn scope(&mut self, acts: Vec<Act>, plan: &mut Builder) {
        let is_written =
            |act: &Act| matches!(act, Act::Repeat(own) if own.is_written) && needs_phases(act);
        match self.loops == 0 && acts.iter().any(|act| act.any(&is_written)) {
            true => plan.scope(|plan| self.all(acts, plan)),
            false => plan.block(|plan| self.all(acts, plan)),
        }
    }

    fn repeat(&mut self, repeat: Repeat, plan: &mut Builder) {
        let Repeat { label, gate, body, alarm, is_written, stalemates } = repeat;
        self.finish(plan);
        self.gates.push((Some(label), gate));
        self.loops += 1;
        plan.until(gate, is_written && self.loops == 1, stalemates, |plan| self.all(body, plan));
        self.loops -= 1;
        self.gates.pop();

        plan.gated(gate, |plan| self.all(vec![Act::Refuse(alarm)], plan));
    }

    /// An act joins the phase before it if that reads no more for it, or if it uses the face just rolled.
    fn gather(&mut self, act: Act, plan: &mut Builder) {
        let [mut reads, mut begun, mut changed] = [(); 3].map(|()| BTreeSet::new());
        act.each_use(&mut |slot, how| match how {
            Use::Begins => drop(begun.insert(slot)),
            Use::Reads if !begun.contains(&slot) => drop(reads.insert(slot)),
            Use::Changes => drop(changed.insert(slot)),
            Use::Reads | Use::Tells => {}
        });
        let group = &self.group;
        let (outside, uses_face) = (&reads - &group.begun, !reads.is_disjoint(&group.rolled));
        let joins = match (&act, group.die) {
            (Act::Roll(..), die) => die.is_none() && group.reads.is_subset(&outside),
            (_, Some(_)) => uses_face || outside.is_subset(&group.reads),
            (_, None) => outside.is_subset(&group.reads) || group.reads.is_subset(&outside),
        };
        if !joins {
            self.finish(plan);
        }
        let group = &mut self.group;
        if let Act::Roll(die, ..) = act {
            group.die = Some(die);
        }
        if matches!(act, Act::Roll(..)) || uses_face && joins {
            group.rolled.extend(begun.iter().chain(&changed));
        }
        group.reads.extend(&reads - &group.begun);
        group.begun.extend(begun);
        group.acts.push(act);
    }

    fn finish(&mut self, plan: &mut Builder) {
        let Group { mut acts, begun, die, .. } = std::mem::take(&mut self.group);
        let mut namings: FxHashMap<Slot, usize> = FxHashMap::default();
        acts.iter()
            .for_each(|act| act.each_use(&mut |slot, _| *namings.entry(slot).or_default() += 1));
        let (own, stored): (Vec<Slot>, Vec<Slot>) =
            begun.iter().partition(|&slot| namings[slot] == self.namings[slot]);
        stored.iter().for_each(|&slot| plan.make_scratch(slot));
        // A scratch slot is empty already.
        acts.retain(|act| !matches!(act, Act::Change(How::Let, slot, Expression::Number(0), _) if stored.contains(slot)));
        if acts.is_empty() {
            return;
        }
        let (mut reads, mut changes, mut exits, mut cost) = (vec![], vec![], vec![], 100);
        for act in &acts {
            act.each_use(&mut |slot, how| {
                cost += 10;
                match how {
                    _ if own.binary_search(&slot).is_ok() => {}
                    Use::Reads => reads.push(slot),
                    Use::Begins | Use::Changes => changes.push(slot),
                    Use::Tells => {}
                }
            });
        }
        let mut updates = Vec::new();
        for act in &acts {
            act.each(&mut |act| match act {
                Act::Stop(label) => {
                    let Some(at) = self.gates.iter().position(|gate| gate.0 == Some(*label)) else {
                        return;
                    };
                    let gates: Vec<Slot> = self.gates[at..].iter().map(|gate| gate.1).collect();
                    updates.extend(&gates);
                    exits.push((*label, gates));
                }
                Act::Repeat(_) => {
                    cost += 2000;
                    updates.push(self.alarm);
                }
                Act::Change(.., Some(_)) | Act::Choose(_) | Act::Refuse(_) => {
                    updates.push(self.alarm)
                }
                _ => {}
            });
        }
        let sights = match &mut acts[..] {
            [Act::Choose(choice)] => Some(std::mem::take(&mut choice.sights)),
            _ => None,
        };
        let script = Script { acts, own, exits, alarm: self.alarm };
        let phase = plan.phase().reads(reads).changes(changes).updates::<i64>(updates);
        let phase = phase.rolls(die).costs(cost).chooses(sights.is_some());
        let phase = Some(phase.rule(move |play| script.perform(play)));
        plan.plan.sights.extend(sights.into_iter().flatten().map(|own| Sight { phase, ..own }));
    }
}
