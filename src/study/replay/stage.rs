//! Gives each moment of a trial a place that is the same under every variant, although their
//! phases differ.

use crate::engine::plain::Moment;
use crate::model::{Op, Phase, Program, Until};

/// Where a scene comes in a trial. Cues sort in the order of play.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cue {
    /// Each enclosing loop with its pass, and then the scene's own stretch.
    order: Vec<(Stretch, u32)>,
    /// The step's id; empty for the questions at the end.
    pub step: String,
    /// The pass of each enclosing `repeat`, from 1.
    pub passes: Vec<u32>,
}

/// A run of one step's phases with no loop's edge in it: the last step begun, and how many such
/// runs and edges there have been since.
type Stretch = (usize, u32);

pub struct Stage {
    /// For each phase, the start of each enclosing loop and then its own stretch.
    paths: Vec<Vec<Stretch>>,
    /// For each step, how many loops are around it and not its own turns or rounds.
    depths: Vec<usize>,
    open: Vec<Stretch>,
    now: Stretch,
    step: Option<usize>,
}

impl Stage {
    pub fn of(program: &Program) -> Stage {
        let mut stage = Stage {
            paths: vec![Vec::new(); program.phases.len()],
            depths: vec![usize::MAX; program.steps.len()],
            open: Vec::new(),
            now: (0, 0),
            step: None,
        };
        stage.walk(&program.ops, &program.phases);
        stage
    }

    fn walk(&mut self, ops: &[Op], phases: &[Phase]) {
        for op in ops {
            match op {
                Op::Phase(index) => {
                    let step = phases[*index].step;
                    if self.step.replace(step) != Some(step) {
                        self.now = (step, 0).max((self.now.0, self.now.1 + 1));
                    }
                    self.paths[*index] = [&self.open[..], &[self.now]].concat();
                    self.depths[step] = self.depths[step].min(self.open.len());
                }
                Op::Loop { body, .. } | Op::Until(Until { body, has_rounds: true, .. }) => {
                    (self.now.1, self.step) = (self.now.1 + 1, None);
                    self.open.push(self.now);
                    self.walk(body, phases);
                    self.open.pop();
                    self.step = None;
                }
                _ => self.walk(op.body(), phases),
            }
        }
    }

    pub fn cue(&self, at: Moment) -> Cue {
        let phase = at.program.phases.element_offset(at.phase).expect("it is the program's own");
        let (path, passes) = (&self.paths[phase], at.passes.iter().copied());
        let rounds = passes.clone().take(path.len() - 1);
        Cue {
            order: path.iter().copied().zip(rounds.chain([0])).collect(),
            step: at.program.steps[at.phase.step].clone(),
            passes: passes.take(self.depths[at.phase.step]).map(|pass| pass + 1).collect(),
        }
    }
}
