//! How low and how high each metric can go, so that an interval can allow for what no trial gave.

use super::Control;
use super::plain::{self, Moment, Referee};
use super::sample::endings;
use crate::model::{Die, Kind, Plan, Possible, mix};

/// One for each metric; `None` if it is stopped. A small plan has every ending listed, which is a
/// proof. Any other is played with loaded dice. Neither depends on the seed or the trials.
pub fn possible(plan: &Plan, control: Control) -> Option<Vec<Possible>> {
    const MOST_TRIALS: u64 = 256;
    const MOST_PHASES: u64 = 100_000;
    let mut all = vec![Possible::default(); plan.metrics.len()];
    let mut include = |state: &[i64]| {
        for (possible, gauge) in all.iter_mut().zip(&plan.gauges) {
            gauge.read(|slot| state[slot.index()]).into_iter().for_each(|v| possible.include(v));
        }
    };
    let has_amounts = plan.metrics.iter().any(|metric| metric.kind == Kind::Amount);
    let listed = has_amounts.then(|| endings(&plan.program)).flatten();
    if let Some(endings) = &listed {
        (0..endings.len()).for_each(|ending| include(endings.row(ending)));
    } else if has_amounts {
        let mut dice = Loaded { trial: 0, phases: 0, control };
        while dice.trial < 2 || dice.trial < MOST_TRIALS && dice.phases < MOST_PHASES {
            include(&plain::play(&plan.program, &mut dice)?);
            dice.trial += 1;
        }
    }
    let mut changes = vec![false; plan.program.start.len()];
    let changed = plan.program.phases.iter().flat_map(|phase| &phase.changes);
    changed.for_each(|slot| changes[slot.index()] = true);
    for ((possible, metric), gauge) in all.iter_mut().zip(&plan.metrics).zip(&plan.gauges) {
        possible.is_proved =
            listed.is_some() || !gauge.slots.iter().any(|own| changes[own.index()]);
        if metric.kind == Kind::Chance {
            *possible = Possible::YES_OR_NO;
        }
    }
    Some(all)
}

/// Every die shows its highest face in the first trial, and its lowest in the second. After that
/// they are high, low or fair by turns: a step's all together, or each on its own.
struct Loaded<'a> {
    trial: u64,
    phases: u64,
    control: Control<'a>,
}

impl Referee for Loaded<'_> {
    fn roll(&mut self, at: Moment, die: Die) -> i64 {
        let start = mix(mix(0, self.trial), at.phase.step as u64);
        let step = at.passes.iter().fold(start, |hash, &pass| mix(hash, pass.into()));
        let own = mix(step, die.role.into());
        let lean = if self.trial.is_multiple_of(2) { step } else { own };
        match if self.trial < 2 { self.trial } else { lean % 3 } {
            0 => die.sides.into(),
            1 => 1,
            _ => (own / 3 % u64::from(die.sides)) as i64 + 1,
        }
    }

    fn gives_up(&mut self) -> bool {
        self.phases += 1;
        self.control.is_stopped()
    }
}
