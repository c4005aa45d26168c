//! A trial as the engines see it: whole numbers in slots, changed by one phase after another.

use super::play::Phase;
use super::slot::Slot;

#[derive(Clone, Debug)]
pub enum Op {
    /// Index into [`Program::phases`].
    Phase(usize),
    /// Puts a step's scratch slots back to 0.
    Clear(Vec<Slot>),
    /// Every phase in `body` is passed over where `gate` is 0, so the loop may end early.
    Loop { times: u32, gate: Option<Slot>, body: Vec<Op> },
}

/// What a die is rolled for.
#[derive(Clone, Debug)]
pub struct Role {
    /// Of the step's id and the purpose. With the pass, it picks the stream of faces.
    pub hash: u64,
    pub purpose: String,
}

#[derive(Clone, Default)]
pub struct Program {
    pub start: Vec<i64>,
    pub phases: Vec<Phase>,
    pub ops: Vec<Op>,
    pub roles: Vec<Role>,
    /// The id of each step. The first, empty, stands for what is outside any step.
    pub steps: Vec<String>,
}

/// Something that follows a program from its start to its end.
pub trait Walker {
    /// `passes` has the pass of each enclosing loop, from 0.
    fn phase(&mut self, index: usize, passes: &[u32]);
    fn clear(&mut self, slots: &[Slot]);
    /// Whether a loop's gate may still be open.
    fn is_open(&mut self, gate: Option<Slot>) -> bool;
}

impl Program {
    pub fn walk(&self, walker: &mut impl Walker) {
        walk(&self.ops, &mut Vec::new(), walker);
    }

    /// Whether a trial can come to this phase more than once.
    pub fn repeats(&self, phase: usize) -> bool {
        fn find(ops: &[Op], phase: usize, in_loop: bool) -> bool {
            ops.iter().any(|op| match op {
                Op::Phase(own) => in_loop && *own == phase,
                Op::Clear(_) => false,
                Op::Loop { times, body, .. } => find(body, phase, in_loop || *times > 1),
            })
        }
        find(&self.ops, phase, false)
    }
}

fn walk(ops: &[Op], passes: &mut Vec<u32>, walker: &mut impl Walker) {
    for op in ops {
        match op {
            Op::Phase(index) => walker.phase(*index, passes),
            Op::Clear(slots) => walker.clear(slots),
            Op::Loop { times, gate, body } => {
                for pass in 0..*times {
                    if !walker.is_open(*gate) {
                        break;
                    }
                    passes.push(pass);
                    walk(body, passes, walker);
                    passes.pop();
                }
            }
        }
    }
}

/// SplitMix64's step (Steele, Lea and Flood 2014). Pinned: every stored baseline rests on it.
pub fn mix(hash: u64, word: u64) -> u64 {
    let mut z = (hash ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
    z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

/// Folds a text into a hash, its length last so that no two lists of texts run together.
pub fn mix_text(hash: u64, text: &str) -> u64 {
    mix(text.bytes().fold(hash, |hash, byte| mix(hash, byte.into())), text.len() as u64)
}
