//! How low and how high each metric can go, so that an interval can allow for what no trial gave.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Control;
use super::plain::{self, Moment, Referee};
use super::rows::Rows;
use super::sample::endings;
use crate::model::{Die, Gauge, Kind, Metric, Plan, Possible, Program, Slot, limits, mix};

/// One for each metric; `None` if it is stopped. A small plan has every ending listed, which is a
/// proof. Any other is played with loaded dice. Neither depends on the seed or the trials.
pub fn possible(plan: &Plan, control: Control) -> Option<Vec<Possible>> {
    if plan.metrics.iter().all(|metric| metric.kind == Kind::Chance) {
        return Some(vec![Possible::YES_OR_NO; plan.metrics.len()]);
    }
    let (states, is_proved) = match endings(&plan.program) {
        Some(all) => (all, true),
        None => (extremes(&plan.program, control)?, false),
    };
    let met = |gauge: &Gauge| {
        let values =
            (0..states.len()).filter_map(|at| gauge.read(|slot| states.row(at)[slot.index()]));
        values.fold(None, |ends, value| {
            let (least, greatest) = ends.unwrap_or((value, value));
            Some((value.min(least), value.max(greatest)))
        })
    };
    // Loaded dice seldom meet several rare things at once, so a question is worked out from its parts.
    let mut answers: FxHashMap<Slot, (i64, i64)> = FxHashMap::default();
    let ends = |answers: &FxHashMap<_, _>, gauge: &Gauge| {
        gauge.slots.first().and_then(|slot| answers.get(slot).copied()).or_else(|| met(gauge))
    };
    for (slot, work_out) in plan.answers.iter().filter(|_| !is_proved) {
        let (low, high) = work_out(&|gauge| ends(&answers, gauge).unwrap_or_default());
        let [low, high] = [low, high].map(|end| end.clamp(-limits::ANSWER, limits::ANSWER));
        answers.insert(*slot, (low, high));
    }
    let changed = plan.program.phases.iter().flat_map(|phase| &phase.changes);
    let changed: FxHashSet<&Slot> = changed.collect();
    let of_metric = |(metric, gauge): (&Metric, &Gauge)| match metric.kind {
        Kind::Chance => Possible::YES_OR_NO,
        Kind::Amount => Possible {
            known: ends(&answers, gauge),
            is_proved: is_proved || !gauge.slots.iter().any(|slot| changed.contains(slot)),
        },
    };
    Some(plan.metrics.iter().zip(&plan.gauges).map(of_metric).collect())
}

/// How some trials end on loaded dice.
fn extremes(program: &Program, control: Control) -> Option<Rows> {
    const MOST_TRIALS: u64 = 256;
    const MOST_PHASES: u64 = 100_000;
    let open_ended = program.has_open_loops();
    let mut states = Rows::new(program.start.len());
    let mut dice = Loaded { trial: 0, phases: 0, open_ended, control };
    while dice.trial < 2 || dice.trial < MOST_TRIALS && dice.phases < MOST_PHASES {
        states.intern(&plain::play(program, &mut dice)?);
        dice.trial += 1;
    }
    Some(states)
}

/// Every die shows its highest face in the first trial, and its lowest in the second. After that
/// they are high, low or fair by turns: a step's all together, or each on its own.
struct Loaded<'a> {
    trial: u64,
    phases: u64,
    /// The program has loops that loaded dice might never end.
    open_ended: bool,
    control: Control<'a>,
}

impl Referee for Loaded<'_> {
    fn roll(&mut self, at: Moment, die: Die) -> i64 {
        const LOADED_PASSES: u32 = 40;
        let start = mix(mix(0, self.trial), at.phase.step as u64);
        let step = at.passes.iter().fold(start, |hash, &pass| mix(hash, pass.into()));
        let own = mix(step, die.role.into());
        let fair = (own / 3 % u64::from(die.sides)) as i64 + 1;
        let lean = if self.trial.is_multiple_of(2) { step } else { own };
        match if self.trial < 2 { self.trial } else { lean % 3 } {
            _ if self.open_ended && at.passes.iter().any(|&pass| pass >= LOADED_PASSES) => fair,
            0 => die.sides.into(),
            1 => 1,
            _ => fair,
        }
    }

    fn gives_up(&mut self) -> bool {
        self.phases += 1;
        self.control.is_stopped()
    }
}
