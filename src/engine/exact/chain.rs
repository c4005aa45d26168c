//! A loop as a Markov chain: each position that it can reach, worked out once, and where chance
//! carries play from there.

use super::budget::Meter;
use super::run::Run;
use crate::engine::groups::Groups;
use crate::engine::rows::Rows;
use crate::model::limits;

/// What may be dropped of a loop that has no last pass. A count of rounds loses under 1e-15.
pub const TAIL: f64 = 1e-18;

#[derive(Clone, Copy)]
struct Edge {
    to: u32,
    effect: u32,
    chance: f64,
}

pub struct Chain {
    /// Those that it starts from come first.
    pub positions: Rows,
    edges: Vec<Edge>,
    /// Where the edges of each position that has been played from begin, and last where they end.
    starts: Vec<usize>,
    groups: Groups,
}

/// Takes a way on from a position: its chance, the next position, and a number for what else it does.
pub type Onward<'a> = dyn FnMut(f64, &[i64], u32) + 'a;

/// Plays one pass from a position. It gives no way on if the loop is over there.
pub type Pass<'a> = dyn FnMut(&[i64], &mut Meter, &mut Onward) -> Option<()> + 'a;

impl Chain {
    /// Follows play from `positions`, which have these `chances`. One that keeps finding new
    /// positions is cut once hardly any chance is left; if it `is_patient`, only when it is large.
    pub fn explore(
        positions: Rows,
        chances: &[f64],
        is_patient: bool,
        meter: &mut Meter,
        pass: &mut Pass,
    ) -> Option<Chain> {
        let (edges, groups) = Default::default();
        let mut chain = Chain { positions, edges, starts: vec![0], groups };
        let (mut position, mut next_look) = (Vec::new(), 16);
        for passes in 0..limits::PASSES {
            let fresh = chain.played()..chain.positions.len();
            if fresh.is_empty() {
                break;
            }
            if passes >= next_look && (!is_patient || passes >= 512 || chain.edges.len() > 200_000)
            {
                next_look = passes + passes / 2;
                chain.group();
                let ends = chain.chances(chances, meter)?;
                let left: f64 = ends[fresh.clone()].iter().sum();
                if left < 100.0 * TAIL * ends.iter().sum::<f64>() {
                    return Some(chain);
                }
            }
            for from in fresh {
                position.clear();
                position.extend(chain.positions.row(from));
                let Chain { positions, edges, .. } = &mut chain;
                let before = edges.len();
                pass(&position, meter, &mut |chance, next, effect| {
                    edges.push(Edge { to: positions.intern(next).0, effect, chance });
                })?;
                meter.spend(60 + (20 + 2 * position.len()) * (edges.len() - before), 0)?;
                meter.fits(chain.bytes())?;
                chain.starts.push(chain.edges.len());
            }
        }
        // What is left at the limit on passes ends there.
        chain.starts.resize(chain.positions.len() + 1, chain.edges.len());
        chain.group();
        Some(chain)
    }

    pub fn bytes(&self) -> usize {
        self.positions.bytes() + size_of::<Edge>() * self.edges.len() + 64 * self.positions.len()
    }

    fn played(&self) -> usize {
        self.starts.len() - 1
    }

    fn edges_of(&self, from: u32) -> &[Edge] {
        let ends = self.starts.get(from as usize..from as usize + 2);
        ends.map_or(&[], |ends| &self.edges[ends[0]..ends[1]])
    }

    /// The positions from which play goes on for ever, and can always come back.
    pub fn traps(&self) -> impl Iterator<Item = usize> {
        let is_shut = |members: &&[u32]| {
            let mut edges = members.iter().flat_map(|&member| self.edges_of(member)).peekable();
            edges.peek().is_some()
                && edges.all(|edge| self.groups.are_together(members[0], edge.to))
        };
        self.groups.each().filter(is_shut).flatten().map(|&member| member as usize)
    }

    /// Each position where play ends, with its run. Those that were cut are left out.
    pub fn ends(&self, runs: Vec<Run>) -> impl Iterator<Item = (&[i64], Run)> {
        let reached = runs.into_iter().take(self.played()).enumerate();
        let reached = reached.filter(|(_, run)| !run.chances.is_empty());
        reached.map(|(at, run)| (self.positions.row(at), run))
    }

    fn chances(&self, starts: &[f64], meter: &mut Meter) -> Option<Vec<f64>> {
        let starts = starts.iter().map(|&chance| Run::one(0, chance)).collect();
        Some(self.spread(starts, &|_| 0, meter)?.iter().map(Run::chance).collect())
    }

    /// From a total's runs at the first positions to its runs wherever play ends. `added` gives
    /// what each effect adds to it.
    pub fn spread(
        &self,
        mut runs: Vec<Run>,
        added: &impl Fn(u32) -> i64,
        meter: &mut Meter,
    ) -> Option<Vec<Run>> {
        runs.resize(self.positions.len(), Run::default());
        let mut flow = Flow { runs, room: meter.left.bytes.checked_sub(self.bytes())? / 8, added };
        let mut inner = Vec::new();
        for members in self.groups.each().rev() {
            let is_inner = |edge: &&Edge| self.groups.are_together(members[0], edge.to);
            let mut leaving = 0.0;
            inner.clear();
            for &from in members {
                for edge in self.edges_of(from) {
                    if is_inner(&edge) { inner.push((from, *edge)) } else { leaving += edge.chance }
                }
            }
            if leaving == 0.0 {
                continue;
            }
            let counts = inner.iter().any(|(_, edge)| added(edge.effect) != 0);
            match members {
                _ if inner.is_empty() => {}
                // A pass that changes nothing is divided out.
                &[only] if !counts => {
                    flow.runs[only as usize].chances.iter_mut().for_each(|own| *own /= leaving)
                }
                _ => flow.go_round(members, &inner, counts, meter)?,
            }
            for &from in members {
                let run = flow.take(from);
                let edges = self.edges_of(from);
                edges.iter().filter(|edge| !is_inner(edge)).try_for_each(|e| flow.send(&run, e))?;
                meter.spend(40 + edges.len() * (6 + run.chances.len() / 2), 0)?;
            }
        }
        Some(flow.runs)
    }

    fn group(&mut self) {
        self.groups = Groups::of(self.positions.len(), |from| self.edges_of(from), |edge| edge.to);
    }
}

/// A total's runs on their way through a chain.
struct Flow<'a, F> {
    runs: Vec<Run>,
    /// Totals that the runs may still gain.
    room: usize,
    added: &'a F,
}

impl<F: Fn(u32) -> i64> Flow<'_, F> {
    fn take(&mut self, from: u32) -> Run {
        let run = std::mem::take(&mut self.runs[from as usize]);
        self.room += run.chances.len();
        run
    }

    fn send(&mut self, run: &Run, edge: &Edge) -> Option<()> {
        let added = (self.added)(edge.effect);
        self.room -= self.runs[edge.to as usize].add(run, edge.chance, added, self.room)?;
        Some(())
    }

    /// Gives each of a group's members the sum of its runs at every visit.
    fn go_round(
        &mut self,
        members: &[u32],
        inner: &[(u32, Edge)],
        counts: bool,
        meter: &mut Meter,
    ) -> Option<()> {
        let left = |runs: &[Run]| members.iter().map(|&own| runs[own as usize].chance()).sum();
        let (entering, mut visits): (f64, _) =
            (left(&self.runs), vec![Run::default(); members.len()]);
        while left(&self.runs) > (TAIL * entering).max(f64::MIN_POSITIVE) {
            let mut work = 0;
            for (edges, visits) in inner.chunk_by(|a, b| a.0 == b.0).zip(&mut visits) {
                let run = self.take(edges[0].0);
                self.room -= visits.add(&run, 1.0, 0, self.room)?;
                edges.iter().try_for_each(|(_, edge)| self.send(&run, edge))?;
                work += 40 + (1 + edges.len()) * (6 + run.chances.len());
            }
            meter.spend(work, 0)?;
        }
        for (&member, mut visits) in members.iter().zip(visits) {
            if counts {
                visits.trim(TAIL / 100.0);
            }
            self.runs[member as usize] = visits;
        }
        Some(())
    }
}
