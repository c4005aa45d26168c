//! Which phases can affect a metric, and which slots those still need at each point.

use super::Unsolved;
use crate::engine::Control;
use crate::model::{Gauge, Plan, Program, Slot, Topic, Walker};

/// A program with its loops written out.
pub struct Schedule<'a> {
    program: &'a Program,
    items: Vec<Item>,
    clears: Vec<Vec<Slot>>,
}

#[derive(Clone, Copy)]
enum Item {
    Phase(u32),
    Clear(u32),
}

/// The part of a schedule that some metrics depend on.
pub struct Slice {
    /// For each slot, whether anything will read the value that it starts with.
    pub live: Vec<bool>,
    pub stages: Vec<Stage>,
}

pub struct Stage {
    /// `None` where scratch slots are cleared.
    pub phase: Option<usize>,
    /// The slots that a phase is the last to read; or that are cleared, to be read later.
    pub flips: Vec<Slot>,
}

/// A bit for each item of the schedule.
type Members = Vec<u64>;

impl<'a> Schedule<'a> {
    const LONGEST: usize = 3_000_000;

    pub fn of(program: &'a Program) -> Result<Self, Unsolved> {
        let mut schedule = Schedule { program, items: Vec::new(), clears: Vec::new() };
        program.walk(&mut schedule);
        if schedule.items.len() > Self::LONGEST {
            let step = program.steps.last().cloned().unwrap_or_default();
            return Err(Unsolved::TooLarge { step, states: 1 });
        }
        Ok(schedule)
    }

    /// Groups of metrics, each with the slice that serves them all. A metric joins a group
    /// whose slice holds its own, which costs no further states.
    pub fn slices(
        &self,
        plan: &Plan,
        control: Control,
    ) -> Result<impl Iterator<Item = (Slice, Vec<usize>)>, Unsolved> {
        let of_gauge = |(metric, gauge): (usize, &Gauge)| match control.is_stopped() {
            true => Err(Unsolved::Stopped),
            false => Ok((metric, self.members(&gauge.slots))),
        };
        let mut members: Vec<(usize, Members)> =
            plan.gauges.iter().enumerate().map(of_gauge).collect::<Result<_, _>>()?;
        members.sort_by_cached_key(|(_, bits)| {
            std::cmp::Reverse(bits.iter().map(|b| b.count_ones()).sum::<u32>())
        });
        let mut groups: Vec<(Members, Vec<usize>)> = Vec::new();
        for (metric, own) in members {
            // A question can keep many slots alive, which would slow every metric that joined it.
            let serves = |(bits, metrics): &&mut (Members, Vec<usize>)| {
                plan.metrics[metrics[0]].topic != Topic::Question
                    && own.iter().zip(bits).all(|(own, theirs)| own & !theirs == 0)
            };
            match groups.iter_mut().rfind(serves) {
                Some((_, metrics)) => metrics.push(metric),
                None => groups.push((own, vec![metric])),
            }
        }
        Ok(groups.into_iter().map(|(members, metrics)| (self.slice(&members), metrics)))
    }

    /// The phases that change `measured`, or anything that a later member reads.
    fn members(&self, measured: &[Slot]) -> Members {
        let mut members = vec![0; self.items.len().div_ceil(64)];
        let mut matters = vec![false; self.program.start.len()];
        measured.iter().for_each(|slot| matters[slot.index()] = true);
        for (place, &item) in self.items.iter().enumerate().rev() {
            match item {
                Item::Clear(index) => self.clears[index as usize]
                    .iter()
                    .for_each(|slot| matters[slot.index()] = false),
                Item::Phase(index) => {
                    let phase = &self.program.phases[index as usize];
                    if phase.changes.iter().any(|slot| matters[slot.index()]) {
                        members[place / 64] |= 1 << (place % 64);
                        phase.inputs().for_each(|slot| matters[slot.index()] = true);
                    }
                }
            }
        }
        members
    }

    fn slice(&self, members: &Members) -> Slice {
        let mut live = vec![false; self.program.start.len()];
        let mut stages = Vec::new();
        for (place, &item) in self.items.iter().enumerate().rev() {
            let mut set =
                |slot: &Slot, to: bool| std::mem::replace(&mut live[slot.index()], to) != to;
            match item {
                Item::Clear(index) => {
                    let cleared = self.clears[index as usize].iter().copied();
                    let flips: Vec<Slot> = cleared.filter(|slot| set(slot, false)).collect();
                    stages.extend((!flips.is_empty()).then_some(Stage { phase: None, flips }));
                }
                Item::Phase(index) if members[place / 64] >> (place % 64) & 1 == 1 => {
                    let flips =
                        self.program.phases[index as usize].inputs().filter(|slot| set(slot, true));
                    stages.push(Stage { phase: Some(index as usize), flips: flips.collect() });
                }
                Item::Phase(_) => {}
            }
        }
        stages.reverse();
        Slice { live, stages }
    }
}

impl Walker for Schedule<'_> {
    fn phase(&mut self, index: usize, _: &[u32]) {
        self.items.push(Item::Phase(index as u32));
    }

    fn clear(&mut self, slots: &[Slot]) {
        self.items.push(Item::Clear(self.clears.len() as u32));
        self.clears.push(slots.to_vec());
    }

    fn is_open(&mut self, _: Option<Slot>) -> bool {
        self.items.len() <= Self::LONGEST
    }
}
