//! Everything that one phase can do from one state, found by running its rule on every roll.

use crate::model::{Dice, Die, Phase, Play, Slot, band_of};

/// What a phase adds to each slot that it changes, in the order of the slots.
pub type Changes = Vec<(Slot, i64)>;

pub enum Tree {
    Done(Changes),
    /// The branches cover the faces in order, each with its number of them.
    Roll(Die, Vec<(u8, Tree)>),
}

impl Tree {
    /// Only the phase's inputs in `state` matter, and it is left as it was.
    pub fn of(phase: &Phase, state: &mut [i64]) -> Tree {
        grow(phase, state, &mut Vec::new())
    }

    /// Where the faces of the phase's next die lead: all back here, if it is not rolled.
    pub fn on(&self, die: Die) -> Vec<(u8, &Tree)> {
        match self {
            Tree::Roll(own, branches) if *own == die => {
                branches.iter().map(|(faces, tree)| (*faces, tree)).collect()
            }
            _ => vec![(die.sides, self)],
        }
    }

    /// What is left once each of the phase's dice has been followed.
    pub fn changes(&self) -> &Changes {
        match self {
            Tree::Done(changes) => changes,
            Tree::Roll(..) => {
                unreachable!("a rule rolls its dice once each, in the order that it declares")
            }
        }
    }

    pub fn leaves(&self) -> usize {
        match self {
            Tree::Done(_) => 1,
            Tree::Roll(_, branches) => branches.iter().map(|(_, branch)| branch.leaves()).sum(),
        }
    }

    /// Each outcome with its chance.
    pub fn outcomes(self, chance: f64, all: &mut Vec<(f64, Changes)>) {
        match self {
            Tree::Done(changes) => all.push((chance, changes)),
            Tree::Roll(die, branches) => {
                for (faces, branch) in branches {
                    branch.outcomes(chance * f64::from(faces) / f64::from(die.sides), all);
                }
            }
        }
    }
}

/// What the phase does with these dice. `state` is left as it was.
pub fn changes(phase: &Phase, state: &mut [i64], dice: &mut dyn Dice) -> Changes {
    if !phase.applies(|slot| state[slot.index()]) {
        return Changes::new();
    }
    let mut changes: Changes =
        phase.changes.iter().map(|&slot| (slot, state[slot.index()])).collect();
    Play::run(phase, state, dice);
    changes.retain_mut(|(slot, value)| {
        *value = std::mem::replace(&mut state[slot.index()], *value) - *value;
        *value != 0
    });
    changes
}

fn grow(phase: &Phase, state: &mut [i64], faces: &mut Vec<i64>) -> Tree {
    let mut script = Script { faces: faces.iter(), next: None };
    let changes = changes(phase, state, &mut script);
    let Some((die, tops)) = script.next else { return Tree::Done(changes) };
    let mut below = 0;
    let branches = tops.into_iter().map(|top| {
        faces.push(top);
        let branch = grow(phase, state, faces);
        faces.pop();
        ((top - std::mem::replace(&mut below, top)) as u8, branch)
    });
    Tree::Roll(die, branches.collect())
}

/// Gives the faces decided so far, and notes the first roll beyond them.
struct Script<'a> {
    faces: std::slice::Iter<'a, i64>,
    /// With the highest face of each band that the rule tells apart.
    next: Option<(Die, Vec<i64>)>,
}

impl Script<'_> {
    fn face(&mut self, die: Die, cuts: impl Iterator<Item = i64>) -> i64 {
        if let Some(&face) = self.faces.next() {
            return face;
        }
        self.next.get_or_insert_with(|| {
            let sides = i64::from(die.sides);
            let mut tops: Vec<i64> =
                cuts.filter(|cut| (1..sides).contains(cut)).chain([sides]).collect();
            tops.dedup();
            (die, tops)
        });
        1
    }
}

impl Dice for Script<'_> {
    fn roll(&mut self, die: Die) -> i64 {
        self.face(die, 1..die.sides.into())
    }

    fn band(&mut self, die: Die, cuts: &[i64]) -> usize {
        band_of(self.face(die, cuts.iter().copied()), cuts)
    }
}
