//! Searches the tables for one setting of the keys.

use super::check::Score;
use super::leeway::Leeway;
use super::referee::{Reading, Stage};
use super::search::{OFFERED, Search, cost};
use super::space::Picks;
use super::survey::{Survey, is_linear};
use crate::model::mix;

/// For each stage of a puzzle whose sums are right, and of one whose sums are rough.
pub const FULL_WORK: u64 = 30_000_000;
pub const ROUGH_WORK: u64 = 1_000_000;

pub struct Tables<'a, 'b> {
    search: &'b mut Search<'a>,
    picks: &'b Picks,
    stage: Stage<'a>,
}

impl<'a, 'b> Tables<'a, 'b> {
    pub fn of(search: &'b mut Search<'a>, picks: &'b Picks) -> Option<Self> {
        Some(Tables { stage: search.referee.stage(picks).ok()?, search, picks })
    }

    /// Looks for a table that beats the best so far, and tells whether none is left to find.
    pub fn search(&mut self, leeway: &Leeway) -> Option<bool> {
        let room = self.room();
        let leeway = leeway.only(|_, _, edit| edit.needs <= room);
        let readings = self.read(&leeway.draft)?;
        if is_linear(self.search.referee, &readings) {
            let survey = self.survey(&leeway, &leeway.draft, &readings)?;
            if survey.is_linear {
                return Some(self.solve(survey));
            }
        }
        self.explore(&leeway)
    }

    /// The most cells that a better solution can change.
    fn room(&self) -> u32 {
        let best = self.search.best();
        if best.is_met() {
            best.changes.saturating_sub(cost(self.picks).changes + 1)
        } else {
            u32::MAX
        }
    }

    fn solve(&mut self, survey: Survey) -> bool {
        let (mut work, mut seed) = (FULL_WORK, self.search.seed);
        let is_proved = loop {
            let answer = survey.puzzle(&self.search.checks).solve(seed, work, self.search.pace);
            let least = answer.floor + cost(self.picks).plain();
            let is_played = self.play(vec![answer.table.clone()])[0].is_some();
            let is_proved =
                (is_played && answer.is_proved()) || least >= self.search.best().plain();
            if is_proved || !self.goes_on() {
                break is_proved;
            }
            (work, seed) = (work.saturating_mul(2), mix(seed, 1));
        };
        self.search.keep(self.picks, Some(survey));
        is_proved
    }

    fn goes_on(&self) -> bool {
        self.search.persists && !self.search.best().is_met() && !self.search.pace.is_over()
    }

    /// Where cells act together, the sums at one table only point to others, which are then played.
    fn explore(&mut self, all: &Leeway) -> Option<bool> {
        const PATIENCE: usize = 3;
        const FIRST_EDITS: usize = 12;
        let (mut table, mut visited, mut idle) = (all.draft.clone(), Vec::new(), 0);
        let mut leeway = all.only(|_, rank, _| rank < FIRST_EDITS);
        let is_narrow = all.edits.iter().any(|edits| edits.len() > FIRST_EDITS);
        for round in 0.. {
            let best = self.search.best();
            let mut survey = self.survey(&leeway, &table, &self.read(&table)?)?;
            let is_whole = round == 0 && self.try_few_changes(&survey) && !is_narrow;
            if !is_whole {
                self.follow(&mut survey, mix(self.search.seed, round));
            }
            let is_exhausted = is_whole && !self.search.best().is_met();
            self.search.keep(self.picks, (!is_exhausted).then_some(survey));
            idle = if self.search.best().plain() < best.plain() { 0 } else { idle + 1 };
            if is_whole || self.room() == 0 || (idle >= PATIENCE && !self.goes_on()) {
                return Some(is_whole || self.room() == 0);
            } else if idle > 0 && !self.search.best().is_met() {
                leeway = all.clone();
            }
            visited.push(table);
            let mut own = self
                .search
                .tried
                .iter()
                .filter(|own| own.picks == *self.picks && !visited.contains(&own.table));
            table = own.nth(idle.saturating_sub(PATIENCE) * 7 % 50)?.table.clone();
        }
        None
    }

    /// Plays the likeliest tables of one change, then of two, and on. Tells whether those were all that
    /// could be better than the best.
    fn try_few_changes(&mut self, survey: &Survey) -> bool {
        const SHORTLIST: usize = 250;
        const FEW: u32 = 3;
        let (open, mut is_whole) =
            ((0..survey.leeway.draft.len()).filter(|&cell| survey.leeway.is_open(cell)), true);
        for changes in 1..=open.count() as u32 {
            if changes > self.room() || (changes > FEW && !is_whole) {
                break;
            }
            let (tables, are_all) = survey.puzzle(&self.search.checks).shortlist(
                changes,
                SHORTLIST,
                FULL_WORK,
                self.search.pace,
            );
            is_whole &= are_all;
            for some in tables.chunks(32) {
                self.play(some.to_vec());
                if changes > self.room() {
                    return is_whole || changes == 1;
                }
            }
        }
        is_whole
    }

    /// Plays what the sums favor, corrects them by what came of it, and asks again.
    fn follow(&mut self, survey: &mut Survey, seed: u64) {
        for step in 0..8 {
            let table = survey
                .puzzle(&self.search.checks)
                .solve(mix(seed, step), ROUGH_WORK, self.search.pace)
                .table;
            let was_known = self.search.has_tried(self.picks, &table);
            let Some(score) = self.play(vec![table.clone()])[0] else { return };
            let Some(played) =
                self.search.tried.iter().find(|own| own.picks == *self.picks && own.table == table)
            else {
                return;
            };
            survey.sums.anchor(&table, &played.figures);
            self.trim(&survey.leeway, table, score);
            if was_known && step > 1 {
                return;
            }
        }
    }

    /// Takes back changes for as long as that does no harm.
    fn trim(&mut self, leeway: &Leeway, mut table: Vec<usize>, mut score: Score) {
        while score.misses() <= self.search.best().misses() {
            let without = |cell: usize| {
                let mut own = table.clone();
                own[cell] = leeway.draft[cell];
                leeway.is_orderly_at(&own, cell).then_some(own)
            };
            let fewer: Vec<_> = leeway.changed(&table).filter_map(without).collect();
            let played = self.play(fewer.clone()).into_iter().zip(fewer);
            match played
                .filter_map(|(own, table)| Some((own.filter(|own| *own < score)?, table)))
                .min()
            {
                Some(better) => (score, table) = better,
                None => return,
            }
        }
    }

    /// Looks for a solution whether or not it beats the best, if that is quick.
    pub fn offer(&mut self, leeway: &Leeway) -> Option<()> {
        let readings =
            self.read(&leeway.draft).filter(|own| is_linear(self.search.referee, own))?;
        let survey = self.survey(leeway, &leeway.draft, &readings)?;
        self.play(vec![
            survey
                .puzzle(&self.search.checks)
                .solve(self.search.seed, ROUGH_WORK, self.search.pace)
                .table,
        ]);
        Some(())
    }

    /// Looks for solutions that leave alone some of the cells that the best changes.
    pub fn vary(&mut self) -> Option<()> {
        let at = self.search.surveys.iter().position(|(picks, _)| picks == self.picks)?;
        let (picks, survey) = self.search.surveys.swap_remove(at);
        let used = |search: &Search| {
            let tables = search
                .solutions()
                .into_iter()
                .map(|own| survey.leeway.changed(&own.table).collect::<Vec<_>>());
            tables.flatten().collect::<Vec<_>>()
        };
        // First they are only avoided. Then each in turn is kept as the draft has it, or from its new result.
        let (best, changed) = (self.search.tried[0].table.clone(), used(self.search));
        let bans = [true, false]
            .into_iter()
            .flat_map(|is_shut| changed.iter().take(3).map(move |&cell| Some((cell, is_shut))));
        for ban in [None; OFFERED - 1].into_iter().chain(bans) {
            if ban.is_some() && self.search.solutions().len() == OFFERED {
                break;
            }
            let is_banned = |cell, result| {
                ban.is_some_and(|(own, is_shut)| own == cell && (is_shut || result == best[cell]))
            };
            let leeway = survey.leeway.only(|cell, _, edit| !is_banned(cell, edit.result));
            let mut other = Survey { leeway, sums: survey.sums.clone(), ..survey };
            for cell in used(self.search) {
                other.leeway.edits[cell].iter_mut().for_each(|edit| edit.strain += 10_000);
            }
            if survey.is_linear {
                let answer = other.puzzle(&self.search.checks).solve(
                    self.search.seed,
                    ROUGH_WORK,
                    self.search.pace,
                );
                self.play(vec![answer.table]);
            } else {
                self.follow(&mut other, self.search.seed);
            }
        }
        self.search.surveys.push((picks, survey));
        Some(())
    }

    fn read(&self, table: &[usize]) -> Option<Vec<Reading>> {
        self.search.referee.read_all(&self.stage, table).ok()
    }

    fn survey(&self, leeway: &Leeway, table: &[usize], readings: &[Reading]) -> Option<Survey> {
        Survey::of(self.search.referee, &self.stage, leeway, table, readings, self.search.pace)
    }

    fn play(&mut self, tables: Vec<Vec<usize>>) -> Vec<Option<Score>> {
        let all: Vec<_> = tables.into_iter().map(|table| (self.picks.clone(), table)).collect();
        self.search.play(Some(&self.stage), &all)
    }
}
