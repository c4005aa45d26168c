//! Takes a whole set of states through a loop that has no set number of passes.

use super::budget::Meter;
use super::chain::Chain;
use super::layer::{Solver, Total};
use super::marginal::Marginal;
use super::part::Part;
use super::run::Run;
use crate::engine::rows::Rows;
use crate::model::{Op, Slot, Until};

impl<'a> Solver<'a> {
    /// `inputs` are all that the loop reads.
    pub fn go_round(&mut self, until: &'a Until, inputs: &[Slot], meter: &mut Meter) -> Option<()> {
        let attempt = |body: &'a [Op]| {
            let pass = Part::pass(&self.plan.program, until.gate, body, &mut self.matters());
            let is_new = |slot: &&Slot| {
                !self.columns.contains(slot) && (self.live[slot.index()] || inputs.contains(slot))
            };
            let columns = self.columns.iter().chain(pass.outputs.iter().filter(is_new)).copied();
            let columns: Vec<Slot> = columns.collect();
            (pass, columns)
        };
        // Watching for a stalemate is dear. Where the chain's positions are the loop's own, it shows whether there is any.
        let (mut pass, mut columns) = attempt(&until.body[until.is_watched.into()..]);
        let is_plain =
            pass.outputs.iter().all(|slot| inputs.contains(slot) || !columns.contains(slot));
        let mut found = None;
        if is_plain || !until.is_watched {
            let (bytes, own) =
                (meter.left.bytes, self.explore(&mut pass, until.gate, &columns, meter)?);
            found =
                Some(own).filter(|(chain, _)| !until.is_watched || chain.traps().next().is_none());
            meter.left.bytes = bytes;
        }
        if found.is_none() {
            (pass, columns) = attempt(&until.body);
            found = self.explore(&mut pass, until.gate, &columns, meter);
        }
        drop(pass);
        let (chain, effects) = found?;

        let live: Vec<usize> =
            (0..columns.len()).filter(|&at| self.live[columns[at].index()]).collect();
        let mut states = Rows::new(live.len());
        let mut arrive = |runs: Vec<Run>, added: &dyn Fn(&[i64]) -> i64, meter: &mut Meter| {
            let mut merged = vec![Run::default(); states.len()];
            for (end, run) in chain.ends(runs) {
                let (state, _) = states.intern(&live.iter().map(|&at| end[at]).collect::<Vec<_>>());
                merged.resize(states.len(), Run::default());
                let gained =
                    merged[state as usize].add(&run, 1.0, added(end), meter.left.bytes / 8)?;
                meter.spend(100, 8 * gained)?;
            }
            Some(merged)
        };
        let level = |total| self.chances.iter().map(|&chance| Run::one(total, chance)).collect();
        let ends = chain.spread(level(0), &|_| 0, meter)?;
        let chances: Vec<f64> =
            arrive(ends.clone(), &|_| 0, meter)?.iter().map(Run::chance).collect();
        let mut carried = Vec::new();
        for (metric, (slots, last, total)) in self.totals.iter().enumerate() {
            let added = |effect: u32| effects.row(effect as usize)[metric];
            let is_last = *last == self.stage;
            let runs = match (total, places(slots, &columns)) {
                (Total::Settled(_), _) => continue,
                (_, Some(places)) => {
                    arrive(ends.clone(), &|end| places.iter().map(|&at| end[at]).sum(), meter)
                }
                (Total::Running(marginal), _) => {
                    arrive(chain.spread(marginal.runs(), &added, meter)?, &|_| 0, meter)
                }
                (&Total::Untouched(start), _)
                    if (0..effects.len() as u32).any(|own| added(own) != 0) =>
                {
                    arrive(chain.spread(level(start), &added, meter)?, &|_| 0, meter)
                }
                (&Total::Untouched(start), _) if is_last => Some(level(start)),
                _ => continue,
            };
            let marginal = Marginal::of(runs?);
            let total =
                if is_last { Total::Settled(marginal.sum()) } else { Total::Running(marginal) };
            carried.push((metric, total));
        }
        carried.into_iter().for_each(|(metric, total)| self.totals[metric].2 = total);
        self.columns = live.iter().map(|&at| columns[at]).collect();
        (self.states, self.chances) = (states, chances);
        Some(())
    }

    /// The chain over `columns`, which begin with the states' own; and what each of its effects
    /// adds to each metric.
    fn explore(
        &self,
        pass: &mut Part,
        gate: Slot,
        columns: &[Slot],
        meter: &mut Meter,
    ) -> Option<(Chain, Rows)> {
        let mut state = self.shared.clone();
        let mut next: Vec<i64> = columns.iter().map(|slot| state[slot.index()]).collect();
        let mut first = Rows::new(columns.len());
        for at in 0..self.states.len() {
            next[..self.columns.len()].copy_from_slice(self.states.row(at));
            first.intern(&next);
        }
        let (mut moves, mut counts) = (Vec::new(), Vec::new());
        for (output, slot) in pass.outputs.iter().enumerate() {
            moves.extend(columns.iter().position(|own| own == slot).map(|at| (at, output)));
            let totals = self
                .totals
                .iter()
                .enumerate()
                .filter(|(_, own)| own.0.contains(slot) && places(own.0, columns).is_none());
            counts.extend(totals.map(|(metric, _)| (metric, output)));
        }

        let (mut effects, mut effect) = (Rows::new(self.totals.len()), vec![0; self.totals.len()]);
        effects.intern(&effect);
        let chain =
            Chain::explore(first, &self.chances, true, meter, &mut |position, meter, on| {
                columns.iter().zip(position).for_each(|(slot, &value)| state[slot.index()] = value);
                if state[gate.index()] == 0 {
                    return Some(());
                }
                for (chance, added) in pass.outcomes(&mut state, meter)? {
                    next.copy_from_slice(position);
                    moves.iter().for_each(|&(at, output)| next[at] += added[output]);
                    effect.fill(0);
                    counts.iter().for_each(|&(at, output)| effect[at] += added[output]);
                    on(
                        chance,
                        &next,
                        if counts.is_empty() { 0 } else { effects.intern(&effect).0 },
                    );
                }

                meter.fits(2 * effects.bytes())
            })?;
        Some((chain, effects))
    }
}

/// Where `slots` are among `columns`, if all are. Their sum is then known from any position.
fn places(slots: &[Slot], columns: &[Slot]) -> Option<Vec<usize>> {
    slots.iter().map(|slot| columns.iter().position(|own| own == slot)).collect()
}
