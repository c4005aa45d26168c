//! Which phases can affect a metric, and which slots those still need at each point.

use std::collections::HashMap;
use std::rc::Rc;

use super::budget::Unsolved;
use crate::engine::Control;
use crate::model::{Footprint, Gauge, Met, Op, Plan, Program, Slot, Topic, Walker, each_op};

/// A program with its loops written out.
pub struct Schedule<'a> {
    program: &'a Program,
    items: Vec<Item>,
    clears: Vec<Vec<Slot>>,
    /// One for each phase, and then one for each block or loop that is played whole.
    moves: Vec<Rc<Move<'a>>>,
    parts: HashMap<*const Op, u32>,
}

#[derive(Clone, Copy)]
enum Item {
    Move(u32),
    Clear(u32),
    Passes,
    Pass(u32),
    EndOfPasses,
}

/// What takes a set of states to the next.
pub struct Move<'a> {
    pub action: Action<'a>,
    pub footprint: Footprint,
    /// Index into the program's steps.
    pub step: usize,
}

#[derive(Clone, Copy)]
pub enum Action<'a> {
    Phase(usize),
    Part(&'a Op),
}

/// The part of a schedule that some metrics depend on.
pub struct Slice<'a> {
    /// For each slot, whether anything will read the value that it starts with.
    pub live: Vec<bool>,
    pub stages: Vec<Stage<'a>>,
}

pub enum Stage<'a> {
    /// With the slots that it is the last to read.
    Move(Rc<Move<'a>>, Vec<Slot>),
    /// Scratch slots that are read later.
    Clear(Vec<Slot>),
    /// A pass of a loop begins. Its last pass begins so many stages from the end.
    Pass { number: u32, last: usize },
}

/// A bit for each item of the schedule.
type Members = Vec<u64>;

impl<'a> Schedule<'a> {
    const LONGEST: usize = 4_000_000;

    pub fn of(program: &'a Program) -> Result<Self, Unsolved> {
        let moves = program.phases.iter().enumerate().map(|(index, phase)| {
            let footprint =
                Footprint { inputs: phase.inputs().collect(), changes: phase.changes.clone() };
            Rc::new(Move { action: Action::Phase(index), footprint, step: phase.step })
        });
        let (items, clears, parts) = Default::default();
        let mut schedule = Schedule { program, items, clears, moves: moves.collect(), parts };
        program.walk(&mut schedule);
        if schedule.items.len() > Self::LONGEST {
            return Err(schedule.too_long());
        }
        Ok(schedule)
    }

    fn too_long(&self) -> Unsolved {
        Unsolved::TooLarge {
            step: self.program.steps.last().cloned().unwrap_or_default(),
            states: None,
        }
    }

    /// What [`Schedule::slices`] leaves of `work`.
    pub fn work_after_slicing(&self, plan: &Plan, work: u64) -> Result<u64, Unsolved> {
        work.checked_sub(10 * (self.items.len() * plan.gauges.len()) as u64)
            .ok_or_else(|| self.too_long())
    }

    /// Groups of metrics, each with the slice that serves them all. A metric joins a group
    /// whose slice holds its own, which costs no further states; or that has the same blocks
    /// and loops, which are dear.
    pub fn slices(
        &self,
        plan: &Plan,
        control: Control,
    ) -> Result<impl Iterator<Item = (Slice<'a>, Vec<usize>)>, Unsolved> {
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
        let mut dear = vec![0_u64; self.items.len().div_ceil(64)];
        for (place, item) in self.items.iter().enumerate() {
            let is_part =
                matches!(*item, Item::Move(at) if at as usize >= self.program.phases.len());
            dear[place / 64] |= u64::from(is_part) << (place % 64);
        }
        for (metric, own) in members {
            let dear_of =
                |bits: &Members| bits.iter().zip(&dear).map(|(a, b)| a & b).collect::<Members>();
            let own_dear = Some(dear_of(&own)).filter(|bits| bits.iter().any(|&word| word != 0));
            // A question can keep many slots alive, which would slow every metric that joined it.
            let is_question = |metric: usize| {
                plan.metrics[metric].topic == Topic::Question
                    && (own_dear.is_none() || !plan.metrics[metric].is_overflow())
            };
            let serves = |(bits, metrics): &&mut (Members, Vec<usize>)| {
                !is_question(metrics[0])
                    && (own.iter().zip(bits).all(|(own, theirs)| own & !theirs == 0)
                        || !is_question(metric)
                            && own_dear.as_ref().is_some_and(|own| *own == dear_of(bits)))
            };
            match groups.iter_mut().rfind(serves) {
                Some((bits, metrics)) => {
                    bits.iter_mut().zip(own).for_each(|(theirs, own)| *theirs |= own);
                    metrics.push(metric);
                }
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
                Item::Move(index) => {
                    let Footprint { inputs, changes } = &self.moves[index as usize].footprint;
                    if changes.iter().any(|slot| matters[slot.index()]) {
                        members[place / 64] |= 1 << (place % 64);
                        inputs.iter().for_each(|slot| matters[slot.index()] = true);
                    }
                }
                _ => {}
            }
        }
        members
    }

    fn slice(&self, members: &Members) -> Slice<'a> {
        let mut live = vec![false; self.program.start.len()];
        let (mut stages, mut lasts) = (Vec::new(), Vec::new());
        for (place, &item) in self.items.iter().enumerate().rev() {
            let mut set =
                |slot: &Slot, to: bool| std::mem::replace(&mut live[slot.index()], to) != to;
            match item {
                Item::Clear(index) => {
                    let cleared = self.clears[index as usize].iter().copied();
                    let read: Vec<Slot> = cleared.filter(|slot| set(slot, false)).collect();
                    stages.extend((!read.is_empty()).then_some(Stage::Clear(read)));
                }
                Item::Move(index) if members[place / 64] >> (place % 64) & 1 == 1 => {
                    let own = &self.moves[index as usize];
                    let last = own.footprint.inputs.iter().copied().filter(|slot| set(slot, true));
                    stages.push(Stage::Move(own.clone(), last.collect()));
                }
                Item::EndOfPasses => lasts.push(None),
                Item::Pass(number) => {
                    let last = *lasts
                        .last_mut()
                        .expect("a pass is in a loop")
                        .get_or_insert(stages.len() + 1);
                    stages.push(Stage::Pass { number, last });
                }
                Item::Passes => drop(lasts.pop()),
                Item::Move(_) => {}
            }
        }
        stages.reverse();
        Slice { live, stages }
    }
}

impl<'a> Walker<'a> for Schedule<'a> {
    fn phase(&mut self, index: usize, _: &[u32]) {
        self.items.push(Item::Move(index as u32));
    }

    fn meets(&mut self, what: Met<'a>) -> bool {
        let Schedule { program, items, moves, parts, .. } = self;
        let is_part = matches!(what, Met::Part(_));
        items.push(match what {
            Met::Passes => Item::Passes,
            Met::Pass(number) => Item::Pass(number),
            Met::EndOfPasses => Item::EndOfPasses,
            Met::Part(op) => Item::Move(*parts.entry(op).or_insert_with(|| {
                let mut step = 0;
                each_op(op.body(), &mut |op| {
                    if let Op::Phase(index) = op {
                        step = program.phases[*index].step;
                    }
                });
                moves.push(Rc::new(Move {
                    action: Action::Part(op),
                    footprint: program.footprint(op),
                    step,
                }));
                moves.len() as u32 - 1
            })),
        });
        is_part
    }

    fn clear(&mut self, slots: &[Slot]) {
        self.items.push(Item::Clear(self.clears.len() as u32));
        self.clears.push(slots.to_vec());
    }

    fn is_open(&mut self, _: Option<Slot>) -> bool {
        self.items.len() <= Self::LONGEST
    }
}
