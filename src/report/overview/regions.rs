//! Parts of a sweep that a player would name: "at odds between 1:2 and 2:3".

use std::ops::RangeInclusive;

use super::Overview;
use crate::model::{AxisValue, CaseResult, Ratio};

/// A way to cut a sweep's cases into bands.
pub struct Cut<'a> {
    by: By<'a>,
    /// Each case's band, from 0.
    places: Vec<Option<usize>>,
    /// Those that hold any case.
    bands: Vec<usize>,
}

enum By<'a> {
    Odds,
    Axis {
        name: &'a str,
        /// Each band's first and last value.
        ends: Vec<[&'a AxisValue; 2]>,
        /// It alone decides the odds.
        gives_odds: bool,
    },
}

/// Some cases, and the words for them.
pub struct Region<'a> {
    pub cases: Vec<&'a CaseResult>,
    /// Empty if they are all.
    pub words: String,
}

impl<'a> Overview<'a> {
    /// By odds first, if it takes several axes to give those; then by each axis.
    pub fn cuts(&self) -> Vec<Cut<'a>> {
        const BANDS: usize = 60;
        let axes = self.results.axes.iter().zip(self.axis_names()).enumerate();
        let moves_odds: Vec<bool> =
            (0..self.results.axes.len()).map(|at| self.moves_odds(at)).collect();
        let makers = moves_odds.iter().filter(|&&does| does).count();
        let by_odds = (makers > 1).then(|| self.cut(By::Odds, |case| case.odds.map(Ratio::band)));
        let by_axis =
            axes.filter(|(_, (axis, _))| axis.values.len() > 1).map(|(at, (axis, name))| {
                let mut order: Vec<usize> = (0..axis.values.len()).collect();
                order.sort_by_key(|&place| axis.values[place].number());
                let width = axis.values[0].number().map_or(1, |_| order.len().div_ceil(BANDS));
                let mut bands = vec![0; order.len()];
                order.iter().enumerate().for_each(|(rank, &place)| bands[place] = rank / width);
                let ends = order
                    .chunks(width)
                    .map(|own| [own[0], own[own.len() - 1]].map(|place| &axis.values[place]));
                let by = By::Axis {
                    name,
                    ends: ends.collect(),
                    gives_odds: makers == 1 && moves_odds[at],
                };
                self.cut(by, |case| Some(bands[case.point[at]]))
            });
        by_odds.into_iter().chain(by_axis).filter(|cut| !cut.bands.is_empty()).collect()
    }

    fn cut(&self, by: By<'a>, band: impl Fn(&CaseResult) -> Option<usize>) -> Cut<'a> {
        let places: Vec<_> = self.cases.iter().map(|case| band(case)).collect();
        let mut bands: Vec<usize> = places.iter().flatten().copied().collect();
        bands.sort_unstable();
        bands.dedup();
        Cut { by, places, bands }
    }

    fn moves_odds(&self, axis: usize) -> bool {
        let Some(one) = self.cases.iter().find(|case| case.odds.is_some()) else { return false };
        let is_beside = |case: &CaseResult| {
            (0..case.point.len()).all(|at| at == axis || case.point[at] == one.point[at])
        };
        self.cases
            .iter()
            .any(|case| case.odds.is_some_and(|odds| Some(odds) != one.odds) && is_beside(case))
    }

    /// Where `changes`, one for each case, are highest, and how much that says: their sum over the
    /// root of their number, so that neither one odd case wins, nor the whole sweep.
    pub fn region(&self, cuts: &[Cut], changes: &[Option<f64>]) -> Option<(Region<'a>, f64)> {
        /// What each further condition must add, to be worth its words.
        const GAINS: [f64; 2] = [1.03, 1.25];
        changes.iter().flatten().find(|&&change| change > 0.0)?;
        let mut inside: Vec<(usize, f64)> =
            changes.iter().enumerate().filter_map(|(at, change)| Some((at, (*change)?))).collect();
        let mut score = inside.iter().map(|own| own.1).sum::<f64>() / (inside.len() as f64).sqrt();
        let mut limits: Vec<(usize, RangeInclusive<usize>)> = Vec::new();
        for gain in GAINS {
            let free = (0..cuts.len()).filter(|at| limits.iter().all(|(used, _)| used != at));
            let tried = free.filter_map(|at| Some((at, cuts[at].best(&inside)?)));
            // Players think in odds, so another cut must be clearly better.
            let merit = |(at, (_, score)): &(usize, (_, f64))| {
                score * if matches!(cuts[*at].by, By::Odds) { 1.15 } else { 1.0 }
            };
            let best = tried
                .filter(|(_, (_, own))| *own > gain * score.max(0.0))
                .max_by(|a, b| merit(a).total_cmp(&merit(b)));
            let Some((at, (bands, better))) = best else { break };
            inside.retain(|&(case, _)| cuts[at].holds(case, &bands));
            limits.push((at, bands));
            score = better;
        }
        limits.sort_by_key(|(at, _)| *at);
        let cases: Vec<_> = inside.iter().map(|&(case, _)| self.cases[case]).collect();
        let words: Vec<_> =
            limits.iter().map(|(at, bands)| cuts[*at].words(bands, &cases, " is ")).collect();
        let lead = |words: &String| {
            format!("{} {words}", if words.starts_with("odds ") { "at" } else { "where" })
        };
        let words = match &words[..] {
            [first, second] if !first.starts_with("odds ") => format!("where {first} and {second}"),
            all => all.iter().map(lead).collect::<Vec<_>>().join(", "),
        };
        (score > 0.0).then_some((Region { cases, words }, score))
    }

    /// The cases in at `most` bands, for the rows of a table.
    pub fn bands(&self, cut: &Cut, most: usize) -> Vec<Region<'a>> {
        let width = if cut.is_ordered() { cut.bands.len().div_ceil(most) } else { 1 };
        let region = |own: &[usize]| {
            let bands = own[0]..=own[own.len() - 1];
            let inside = (0..self.cases.len()).filter(|&case| cut.holds(case, &bands));
            let cases: Vec<_> = inside.map(|case| self.cases[case]).collect();
            Region { words: cut.words(&bands, &cases, " = "), cases }
        };
        cut.bands.chunks(width).take(most).map(region).collect()
    }
}

impl Cut<'_> {
    pub fn name(&self) -> &str {
        if let By::Axis { name, .. } = self.by { name } else { "odds" }
    }

    pub fn band_count(&self) -> usize {
        self.bands.len()
    }

    fn is_ordered(&self) -> bool {
        !matches!(&self.by, By::Axis { ends, .. } if ends[0][0].number().is_none())
    }

    fn holds(&self, case: usize, bands: &RangeInclusive<usize>) -> bool {
        self.places[case].is_some_and(|band| bands.contains(&band))
    }

    /// The run of bands with the highest score, given each case's index and change.
    fn best(&self, changes: &[(usize, f64)]) -> Option<(RangeInclusive<usize>, f64)> {
        let mut sums = vec![(0.0, 0.0); self.bands.last()? + 1];
        for (band, change) in
            changes.iter().filter_map(|&(case, own)| Some((self.places[case]?, own)))
        {
            sums[band] = (sums[band].0 + change, sums[band].1 + 1.0);
        }
        let mut best: Option<(RangeInclusive<usize>, f64)> = None;
        let filled = |band: &usize| sums[*band].1 > 0.0;
        for first in (0..sums.len()).filter(filled) {
            let (mut sum, mut count) = (0.0, 0.0_f64);
            let end = if self.is_ordered() { sums.len() } else { first + 1 };
            for last in (first..end).filter(filled) {
                (sum, count) = (sum + sums[last].0, count + sums[last].1);
                let score = sum / count.sqrt();
                if best.as_ref().is_none_or(|(_, most)| score > most + 1e-9 * most.abs()) {
                    best = Some((first..=last, score));
                }
            }
        }
        best
    }

    /// `odds between 1:2 and 2:3`, or `red.strength is 12 to 18 (odds 2:1 to 3:1)`.
    fn words(&self, bands: &RangeInclusive<usize>, cases: &[&CaseResult], is: &str) -> String {
        let (first, last) = (*bands.start(), *bands.end());
        let span =
            |[low, high]: [String; 2]| if low == high { low } else { format!("{low} to {high}") };
        let odds = || cases.iter().filter_map(|case| case.odds);
        let odds = odds().min().zip(odds().max());
        let usual = |band: usize| format!("{}:{}", Ratio::USUAL[band].0, Ratio::USUAL[band].1);
        match &self.by {
            By::Axis { name, ends, gives_odds } => {
                let odds = odds
                    .filter(|_| *gives_odds)
                    .map(|ends| span(<[_; 2]>::from(ends).map(|own| own.to_string())));
                let values = span([ends[first][0], ends[last][1]].map(AxisValue::to_string));
                format!(
                    "{name}{is}{values}{}",
                    odds.map(|odds| format!(" (odds {odds})")).unwrap_or_default()
                )
            }
            By::Odds => match (odds, first == self.bands[0], Some(&last) == self.bands.last()) {
                (Some((low, high)), ..) if low == high => format!("odds of {low}"),
                (Some((low, high)), true, true) => format!("odds from {low} to {high}"),
                (_, true, _) => format!("odds below {}", usual(last)),
                (_, _, true) => format!("odds of {} or better", usual(first - 1)),
                _ => format!("odds between {} and {}", usual(first - 1), usual(last)),
            },
        }
    }
}
