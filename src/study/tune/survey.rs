//! What each edit does to the figures, found by playing it.

use rayon::prelude::*;

use super::check::Check;
use super::leeway::Leeway;
use super::pace::Pace;
use super::puzzle::{Puzzle, Sums};
use super::referee::{Dice, Reading, Referee, Stage, figures};

use crate::model::FaultKind;

pub struct Survey {
    /// Without the edits under which the scenario cannot be played.
    pub leeway: Leeway,
    pub sums: Sums,
    /// The sums are right for every table, since the odds are exact and no trial reads two open cells.
    pub is_linear: bool,
}

impl Survey {
    /// Of the tables one edit from `table`, which gave `readings`. `None` if the time ran out.
    pub fn of(
        referee: &Referee,
        stage: &Stage,
        leeway: &Leeway,
        table: &[usize],
        readings: &[Reading],
        pace: &Pace,
    ) -> Option<Survey> {
        let mut probes = Vec::new();
        for (bout, reading) in readings.iter().enumerate() {
            for &cell in reading.cells.iter().filter(|&&cell| leeway.is_open(cell)) {
                probes.extend(leeway.results(cell).map(|result| (bout, cell, result)));
            }
        }
        let play = |&(bout, cell, result): &(usize, usize, usize)| {
            let mut edited = table.to_vec();
            edited[cell] = result;
            let read = || match table[cell] == result {
                true => Some(readings[bout].clone()),
                false => match referee.read(stage, &referee.bouts[bout], &edited) {
                    Err(error) if error.is(FaultKind::TooLarge) => {
                        Some(Reading { reads_once: false, ..readings[bout].clone() })
                    }
                    outcome => outcome.ok(),
                },
            };
            (!pace.is_over()).then(|| read().map(|own| (own.figures, own.reads_once)))
        };
        let played: Vec<_> = probes.par_iter().map(play).collect::<Option<_>>()?;

        let mut sums = Sums { base: figures(readings), effects: vec![Vec::new(); table.len()] };
        let (mut refused, mut draft) = (Vec::new(), &[][..]);
        for (&(bout, cell, result), played) in probes.iter().zip(&played) {
            let own = played.as_ref().map_or(&readings[bout].figures, |(own, _)| own);
            refused.extend(played.is_none().then_some((cell, result)));
            if result == leeway.draft[cell] {
                draft = own;
            }
            let effects = &mut sums.effects[cell];
            effects.resize(effects.len().max(result + 1), Vec::new());
            let moves = (referee.bouts[bout].first..)
                .zip(own.iter().zip(draft).map(|(own, draft)| own - draft));
            effects[result].extend(moves.filter(|(_, by)| by.abs() > 1e-13));
        }
        sums.anchor(table, &figures(readings));
        let is_linear = is_linear(referee, readings)
            && played.iter().flatten().all(|&(_, reads_once)| reads_once);
        let leeway = leeway.only(|cell, _, edit| {
            table[cell] == edit.result || !refused.contains(&(cell, edit.result))
        });
        (!pace.is_over()).then_some(Survey { leeway, sums, is_linear })
    }

    pub fn puzzle<'a>(&'a self, checks: &'a [Check]) -> Puzzle<'a> {
        Puzzle { leeway: &self.leeway, sums: &self.sums, checks }
    }
}

/// As far as one table's readings tell.
pub fn is_linear(referee: &Referee, readings: &[Reading]) -> bool {
    matches!(referee.dice, Dice::Exact(_)) && readings.iter().all(|own| own.reads_once)
}
