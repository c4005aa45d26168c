//! A search on one set of dice, and all that it has tried.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::check::{Check, Score, misses};
use super::pace::Pace;
use super::referee::{Referee, Stage, figures};
use super::space::Picks;
use super::survey::Survey;
use crate::model::{FaultKind, mix};

/// How many solutions are offered.
pub const OFFERED: usize = 3;

#[derive(Clone, Default)]
pub struct Candidate {
    pub picks: Picks,
    pub table: Vec<usize>,
    pub score: Score,
    pub figures: Vec<f64>,
}

pub struct Search<'a> {
    pub referee: &'a Referee<'a>,
    /// The referee's, with a margin for the noise if it samples.
    pub checks: Vec<Check>,
    pub pace: &'a Pace<'a>,
    pub seed: u64,
    /// While a target is missed, go on until the time is up.
    pub persists: bool,
    /// The best first. Each was played.
    pub tried: Vec<Candidate>,
    /// The last for each setting of the keys.
    pub surveys: Vec<(Picks, Survey)>,
    /// Settings that have no survey, since their every table was played.
    pub exhausted: usize,
    /// Nothing that was left untried could do better than the best.
    pub is_proved: bool,
    scores: FxHashMap<u64, Option<Score>>,
}

impl<'a> Search<'a> {
    pub fn new(
        referee: &'a Referee<'a>,
        checks: Vec<Check>,
        pace: &'a Pace<'a>,
        seed: u64,
        persists: bool,
        draft: Vec<f64>,
    ) -> Self {
        let (picks, table) = (vec![0; referee.space.keys.len()], referee.space.draft());
        let score = misses(&checks, &draft);
        let scores = FxHashMap::from_iter([(name(&picks, &table), Some(score))]);
        let tried = vec![Candidate { picks, table, score, figures: draft }];
        Search {
            referee,
            checks,
            pace,
            seed,
            persists,
            tried,
            surveys: Vec::new(),
            exhausted: 0,
            is_proved: true,
            scores,
        }
    }

    pub fn best(&self) -> Score {
        self.tried[0].score
    }

    pub fn has_tried(&self, picks: &[usize], table: &[usize]) -> bool {
        self.scores.contains_key(&name(picks, table))
    }

    /// Plays those that are new, and scores each that can be played. `stage` is that of them all, if they
    /// have the same keys.
    pub fn play(
        &mut self,
        stage: Option<&Stage>,
        all: &[(Picks, Vec<usize>)],
    ) -> Vec<Option<Score>> {
        const KEPT: usize = 5000;
        let (referee, space) = (self.referee, self.referee.space);
        let play = |(picks, table): &(Picks, Vec<usize>)| {
            (!self.has_tried(picks, table) && !self.pace.is_over()).then_some(())?;
            let readings = match stage {
                Some(stage) => referee.read_all(stage, table),
                None => referee.play(picks, table),
            };
            let is_unknown = readings.as_ref().is_err_and(|own| own.is(FaultKind::TooLarge));
            let candidate = readings.ok().map(|readings| {
                let figures = figures(&readings);
                let cells =
                    space.cells.as_ref().map(|cells| cells.leeway.cost(table)).unwrap_or_default();
                let score = misses(&self.checks, &figures) + cost(picks) + cells;
                Candidate { picks: picks.clone(), table: table.clone(), score, figures }
            });
            Some((name(picks, table), candidate, is_unknown))
        };
        for (name, candidate, is_unknown) in all.par_iter().filter_map(play).collect::<Vec<_>>() {
            self.is_proved &= !is_unknown;
            if self.scores.insert(name, candidate.as_ref().map(|own| own.score)).is_none() {
                self.tried.extend(candidate);
            }
        }
        self.tried.sort_by_key(|own| own.score);
        self.is_proved &= self.tried.len() <= KEPT || self.best().is_met();
        self.tried.truncate(KEPT);
        all.iter()
            .map(|(picks, table)| self.scores.get(&name(picks, table)).copied().flatten())
            .collect()
    }

    /// `None` if every table has been played under these keys.
    pub fn keep(&mut self, picks: &Picks, survey: Option<Survey>) {
        self.surveys.retain(|(own, _)| own != picks);
        self.exhausted += usize::from(survey.is_none());
        self.surveys.extend(survey.map(|own| (picks.clone(), own)));
    }

    /// The best, and then others that meet every target and are no mere additions to one before them.
    pub fn solutions(&self) -> Vec<&Candidate> {
        let draft = self.referee.space.draft();
        // A key counts as one change whatever its value, so that a range gives one solution.
        let changes = |own: &Candidate| {
            let keys = own
                .picks
                .iter()
                .enumerate()
                .filter(|&(_, &pick)| pick > 0)
                .map(|(key, _)| (key, None));
            let cells = (0..draft.len()).filter(|&cell| own.table[cell] != draft[cell]);
            keys.chain(cells.map(|cell| (cell, Some(own.table[cell])))).collect::<Vec<_>>()
        };
        let mut chosen = vec![&self.tried[0]];
        while chosen.len() < OFFERED {
            let known: Vec<_> = chosen.iter().map(|own| changes(own)).collect();
            let rank = |own: &'_ Candidate| {
                let own_changes = changes(own);
                let is_new = known
                    .iter()
                    .all(|other| !other.iter().all(|change| own_changes.contains(change)));
                let is_at = |a: &(usize, Option<usize>), b: &(usize, Option<usize>)| {
                    a.0 == b.0 && a.1.is_some() == b.1.is_some()
                };
                let shared = known
                    .iter()
                    .flatten()
                    .filter(|a| own_changes.iter().any(|b| is_at(a, b)))
                    .count();
                let is_elsewhere = known
                    .iter()
                    .all(|other| !other.iter().all(|a| own_changes.iter().any(|b| is_at(a, b))));
                (own.score.is_met() && is_new).then_some((
                    !is_elsewhere,
                    own.score.changes,
                    shared,
                    own.score.strain,
                ))
            };
            let Some((_, next)) = self
                .tried
                .iter()
                .filter_map(|own| Some((rank(own)?, own)))
                .min_by_key(|(rank, _)| *rank)
            else {
                break;
            };
            chosen.push(next);
        }
        chosen.sort_by_key(|own| own.score);
        chosen
    }
}

pub fn cost(picks: &[usize]) -> Score {
    let changes = picks.iter().filter(|&&pick| pick > 0).count() as u32;
    Score {
        changes,
        strain: picks.iter().map(|&pick| pick.min(999) as u32).sum(),
        ..Score::default()
    }
}

fn name(picks: &[usize], table: &[usize]) -> u64 {
    picks.iter().chain(table).fold(0, |hash, &own| mix(hash, own as u64))
}
