//! Which phases use one graph, so that steps written out are learnt once, like those of a `repeat`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Op, Phase, Program, Slot, each_op};

pub struct Sharing {
    /// For each slot, the one whose field it uses: like steps have their scratch slots in one place.
    pub homes: Vec<Slot>,
    /// For each phase, the one whose graph and index it uses.
    pub teachers: Vec<usize>,
}

impl Sharing {
    /// Each phase keeps an entry for every outcome of its graph, so a larger class would cost more
    /// than it saves where strengths keep growing.
    const LARGEST_CLASS: usize = 64;

    pub fn of(program: &Program, matters: &[bool]) -> Sharing {
        let (twins, mut scratch) = (&program.twins, FxHashSet::default());
        each_op(&program.ops, &mut |op| {
            if let Op::Clear(slots) = op {
                scratch.extend(slots.iter().copied());
            }
        });
        let mut firsts = FxHashMap::default();
        let home = |slot: Slot| match matters[slot.index()] && scratch.contains(&slot) {
            true => *firsts.entry(twins.first_slot(slot)).or_insert(slot),
            false => slot,
        };
        let homes: Vec<Slot> = program.slots().map(home).collect();

        // A twin may yet lie under another condition, or change what no metric depends on.
        let shape = |phase: &Phase| {
            let inputs: Vec<_> = phase.inputs().map(|slot| homes[slot.index()]).collect();
            let change = |&slot: &Slot| (twins.first_slot(slot), matters[slot.index()]);
            (phase.gate.is_some(), inputs, phase.changes.iter().map(change).collect::<Vec<_>>())
        };
        let (mut teachers, mut classes): (Vec<usize>, _) =
            ((0..program.phases.len()).collect(), FxHashMap::default());
        for (&index, &first) in &twins.phases {
            let key = (first, shape(&program.phases[index]));
            let is_like_first = key.1 == shape(&program.phases[first]);
            let (teacher, size) =
                classes.entry(key).or_insert((if is_like_first { first } else { index }, 0));
            *size += 1;
            if *size % Self::LARGEST_CLASS == 0 {
                *teacher = index;
            }
            teachers[index] = *teacher;
        }
        Sharing { homes, teachers }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Builder;

    /// The teachers of `steps` like steps, each of which rolls into a scratch slot and then counts that.
    fn teachers(steps: usize, is_measured: fn(usize) -> bool) -> Vec<usize> {
        let (mut plan, mut first, mut measured) = (Builder::default(), None, Vec::new());
        for step in 0..steps {
            plan.step(&step.to_string(), |plan| {
                let own = plan.stretch(|plan| {
                    let (count, face, die) = (plan.slot(0), plan.scratch(), plan.die(6, "roll"));
                    plan.phase().changes([face]).rolls([die]).rule(move |play| {
                        let rolled = play.roll(die);
                        play.add(face, rolled);
                    });
                    let phase = plan.phase().reads([face]).changes([count]);
                    phase.rule(move |play| play.add(count, play.get(face)));
                    measured.extend(is_measured(step).then_some(count));
                });
                match first.clone() {
                    Some(first) => plan.twin(own, first),
                    None => first = Some(own),
                }
            });
        }
        let program = &plan.plan.program;
        Sharing::of(program, &program.bearing_on(measured.into_iter())).teachers
    }

    #[test]
    fn like_steps_learn_from_the_first_that_is_measured_alike() {
        assert_eq!(teachers(3, |_| true), [0, 1, 0, 1, 0, 1]);
        assert_eq!(teachers(3, |step| step > 0), [0, 1, 2, 3, 2, 3]);
    }

    #[test]
    fn a_class_has_a_limit() {
        assert_eq!(teachers(66, |_| true)[126..], [0, 1, 128, 129, 128, 129]);
    }
}
