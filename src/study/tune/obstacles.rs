//! Why some targets were missed: each is out of reach alone, or conflicts with others.

use super::check::{Check, misses};
use super::pace::Pace;
use super::referee::figures;
use super::search::Search;
use super::tables::ROUGH_WORK;

const MOST: usize = 6;

/// `T` stands for a target in a case.
pub struct Obstacle<T> {
    /// They cannot all be met. The first is missed by the nearest solution.
    pub targets: Vec<T>,
    /// For a target alone: the nearest values under and over it that can be had.
    pub nearest: [Option<f64>; 2],
    pub is_proved: bool,
}

/// `is_whole` if the search came to every setting of the keys, and has the right sums of each.
pub fn find(search: &Search, is_whole: bool, pace: &Pace) -> Vec<Obstacle<Check>> {
    let inquiry = Inquiry { search, is_whole, pace };
    let is_met = |check: &&Check| check.miss(&search.tried[0].figures).is_met();
    let (met, missed): (Vec<&Check>, Vec<&Check>) = search.referee.checks.iter().partition(is_met);
    let mut obstacles = Vec::new();
    for &check in missed.iter().take(MOST).take_while(|_| !pace.is_over()) {
        if let Some(alone) = inquiry.alone(check) {
            obstacles.push(alone);
            continue;
        }
        let mut kept: Vec<Check> =
            [check].into_iter().chain(met.iter().copied()).cloned().collect();
        let Some(mut is_proved) = inquiry.rules_out(&kept) else { continue };
        // Drops half of the others at a time, then quarters, and on. The furthest cases go first.
        kept[1..].sort_by_key(|own| std::cmp::Reverse(own.case.abs_diff(check.case)));
        let mut size = kept.len();
        while size > 1 {
            size = size.div_ceil(2);
            let mut at = 1;
            while at < kept.len() && !pace.is_over() {
                let fewer = [&kept[..at], &kept[kept.len().min(at + size)..]].concat();
                match inquiry.rules_out(&fewer).filter(|&own| own || !is_proved) {
                    Some(own) => (kept, is_proved) = (fewer, own),
                    None => at += size,
                }
            }
        }
        kept[1..].sort_by_key(|own| (own.case, own.target));
        obstacles.push(Obstacle { targets: kept, nearest: [None; 2], is_proved });
    }
    obstacles.sort_by_key(|own| own.targets.len());
    obstacles
}

struct Inquiry<'a> {
    search: &'a Search<'a>,
    is_whole: bool,
    pace: &'a Pace<'a>,
}

impl Inquiry<'_> {
    /// `None` if something seems to meet all of `checks`. Otherwise, whether it is proved that nothing does.
    fn rules_out(&self, checks: &[Check]) -> Option<bool> {
        self.search.tried.iter().all(|own| !misses(checks, &own.figures).is_met()).then_some(())?;
        let mut is_proved = self.is_whole;
        for (picks, survey) in &self.search.surveys {
            let answer = survey.puzzle(checks).solve(self.search.seed, 3 * ROUGH_WORK, self.pace);
            // Rough sums may be wrong about their answer.
            let played = || self.search.referee.play(picks, &answer.table);
            let is_met = answer.score.is_met()
                && (survey.is_linear
                    || played().is_ok_and(|own| misses(checks, &figures(&own)).is_met()));
            (!is_met).then_some(())?;
            is_proved &= answer.floor.missed > 0 || answer.floor.distance > 0;
        }
        (!self.pace.is_over()).then_some(is_proved)
    }

    fn alone(&self, check: &Check) -> Option<Obstacle<Check>> {
        let (checks, mut nearest) = (vec![check.clone()], [None::<f64>; 2]);
        let mut is_met = false;
        let mut note = |value: f64| match (
            check.bounds.gap(value, value) > 0.0,
            check.bounds.min.is_some_and(|min| value < min),
        ) {
            (false, _) => is_met = true,
            (_, true) => nearest[0] = Some(nearest[0].map_or(value, |own| own.max(value))),
            (_, false) => nearest[1] = Some(nearest[1].map_or(value, |own| own.min(value))),
        };
        self.search.tried.iter().filter_map(|own| check.value(&own.figures)).for_each(&mut note);
        let mut are_all = true;
        for (_, survey) in &self.search.surveys {
            are_all &= survey.is_linear
                && survey.puzzle(&checks).values(10 * ROUGH_WORK, self.pace, &mut note);
        }
        let is_proved = if are_all {
            (!is_met).then_some(self.is_whole)?
        } else {
            self.rules_out(&checks).filter(|_| !is_met).map(|_| false)?
        };
        Some(Obstacle { targets: checks, nearest, is_proved })
    }
}
