//! Watches a trial, and writes down what is rolled and said.

use std::collections::{BTreeMap, HashMap};

use super::dice::Roller;
use super::stage::{Cue, Stage};
use super::{Die, Event, Scene};
use crate::engine::plain::{self, Moment, Referee};
use crate::model::{self, Plan};

pub struct Record {
    pub scenes: BTreeMap<Cue, Scene>,
    pub wants: Option<(Cue, Die)>,
    /// At the end; of no meaning if a die is wanting.
    pub state: Vec<i64>,
    pub is_cut: bool,
}

/// It writes down at most `room` events.
pub fn record(plan: &Plan, dice: &mut dyn Roller, room: usize) -> Record {
    let mut of_step: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, metric) in plan.metrics.iter().enumerate().filter(|(_, own)| own.subject.is_step) {
        of_step.entry(metric.subject.id.key()).or_default().push(index);
    }
    let of_step = |id: &String| of_step.get(id.as_str()).cloned().unwrap_or_default();
    let mut recorder = Recorder {
        plan,
        dice,
        stage: Stage::of(&plan.program),
        metrics: plan.program.steps.iter().map(of_step).collect(),
        totals: vec![0; plan.metrics.len()],
        scenes: BTreeMap::new(),
        wants: None,
        room,
        is_cut: false,
    };
    let state =
        plain::play(&plan.program, &mut recorder).unwrap_or_else(|| plan.program.start.clone());
    Record { scenes: recorder.scenes, wants: recorder.wants, state, is_cut: recorder.is_cut }
}

struct Recorder<'a> {
    plan: &'a Plan,
    dice: &'a mut dyn Roller,
    stage: Stage,
    /// For each step, the indexes of its metrics.
    metrics: Vec<Vec<usize>>,
    /// Those metrics so far.
    totals: Vec<i64>,
    scenes: BTreeMap<Cue, Scene>,
    wants: Option<(Cue, Die)>,
    room: usize,
    is_cut: bool,
}

impl Recorder<'_> {
    fn write(&mut self, at: Moment, event: impl FnOnce() -> Event) {
        self.is_cut |= self.room == 0;
        if !self.is_cut {
            self.room -= 1;
            self.scene(at).events.push(event());
        }
    }

    fn scene(&mut self, at: Moment) -> &mut Scene {
        self.scenes.entry(self.stage.cue(at)).or_default()
    }
}

/// A rule cannot be stopped, so once a die is wanting it plays out unrecorded, on 1s.
impl Referee for Recorder<'_> {
    fn gives_up(&mut self) -> bool {
        self.wants.is_some()
    }

    fn roll(&mut self, at: Moment, die: model::Die) -> i64 {
        if self.wants.is_some() {
            return 1;
        }
        let purpose = at.program.roles[die.role as usize].purpose.clone();
        let (face, die) = (self.dice.face(at, die), Die { purpose, sides: die.sides });
        match face {
            Some(_) if die.purpose.is_empty() => {}
            Some(face) => self.write(at, || Event::Rolled(die, face)),
            None => {
                self.scene(at);
                self.wants = Some((self.stage.cue(at), die));
            }
        }
        face.unwrap_or(1)
    }

    fn narrate(&mut self, at: Moment, line: &dyn Fn() -> String) {
        let line = if self.wants.is_none() && !self.is_cut { line() } else { String::new() };
        if !line.is_empty() {
            self.write(at, || Event::Said(line));
        }
    }

    fn watch(&mut self, at: Moment, state: &[i64]) {
        if self.wants.is_some() || self.is_cut {
            return;
        }
        for index in self.metrics[at.phase.step].clone() {
            let total = self.plan.gauges[index].read(|slot| state[slot.index()]).unwrap_or(0);
            let more = total - std::mem::replace(&mut self.totals[index], total);
            if more != 0 {
                *self.scene(at).results.entry(index).or_default() += more;
            }
        }
    }
}
