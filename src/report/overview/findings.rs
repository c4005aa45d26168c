//! The differences that matter. At millions of trials nearly all are significant, so they are
//! ranked by size.

use super::{Overview, Row};
use crate::model::{CaseResult, Figure, ROUNDING, Topic, listed};

/// The largest real difference in one row.
pub struct Finding<'a> {
    pub row: &'a Row,
    pub case: &'a CaseResult,
    /// The variant that makes it, and any others that read the same.
    pub variants: Vec<usize>,
    pub before: Figure,
    pub after: Figure,
    pub change: Figure,
}

impl Overview<'_> {
    /// One for each row that has any: chances from the largest down, then amounts likewise.
    pub fn findings(&self) -> Vec<Finding<'_>> {
        let mut findings: Vec<_> = self.rows().filter_map(|row| self.largest_in(row)).collect();
        findings.sort_by(|a, b| {
            let by_size = b.change.value.abs().total_cmp(&a.change.value.abs());
            b.row.is_chance.cmp(&a.row.is_chance).then(by_size)
        });
        findings
    }

    /// The first few findings of each kind, in sentences.
    pub fn largest_differences(&self) -> Vec<String> {
        const CHANCES: usize = 4;
        const AMOUNTS: usize = 2;
        let mut findings = self.findings();
        // One side's gain is often just the other's loss.
        findings.dedup_by(|next, told| {
            let (size, told_size) = (next.change.value.abs(), told.change.value.abs());
            (&next.row.metric.subject, &next.variants) == (&told.row.metric.subject, &told.variants)
                && next.row.metric.topic == Topic::Outcome
                && (size - told_size).abs() < ROUNDING
        });
        let (chances, amounts) = findings.split_at(findings.partition_point(|f| f.row.is_chance));
        let chances =
            &chances[..chances.len().min(CHANCES + AMOUNTS.saturating_sub(amounts.len()))];
        let first = chances.iter().chain(amounts).take(CHANCES + AMOUNTS);
        first.map(|finding| self.sentence(finding)).collect()
    }

    /// `Under smith, "killed" for keith falls from 33.3% to 11.1% (-22.2 points).`
    pub fn sentence(&self, finding: &Finding) -> String {
        let Finding { row, before, after, change, .. } = finding;
        let all = self.variants();
        let names: Vec<&str> = finding.variants.iter().map(|&variant| all[variant]).collect();
        let verb = if change.value < 0.0 { "falls" } else { "rises" };
        let basis = row.basis_after_figure().map(|basis| format!(" {basis}")).unwrap_or_default();
        let state =
            |figure: &Figure| figure.stated() + if figure.is_certain() { "" } else { &basis };
        let how = if before.is_certain() || after.is_certain() {
            format!("{}; under {} it {}", state(after), all[0], state(before))
        } else if before.to_string() == after.to_string() {
            format!("{verb} from {before}{basis} ({})", change.change())
        } else {
            format!("{verb} from {before} to {after}{basis} ({})", change.change())
        };
        let place = self.place(finding.case);
        let lead = if place.is_empty() { "Under".to_owned() } else { format!("At {place}: under") };
        format!("{lead} {}, {} {how}.", listed(&names), row.name())
    }

    /// Names the variants that no metric of the run, shown or not, tells from the baseline.
    pub fn no_difference(&self) -> Option<String> {
        let names = self.variants();
        let differs_in = |case: &CaseResult, variant: usize| {
            let (baseline, own) = (&case.variants[0], &case.variants[variant]);
            baseline.measures.len() != own.measures.len()
                || own.measures.iter().enumerate().any(|(place, measure)| {
                    let Some(before) = baseline.measure_near(place, &measure.metric.name) else {
                        return true;
                    };
                    let one_has_mean = before.estimate.is_some() != measure.estimate.is_some();
                    measure.difference.map_or(one_has_mean, |difference| difference.is_real())
                })
                || self.rows().any(|row| self.read(row, case, variant).change().is_some())
        };
        let same = (1..names.len())
            .filter(|&variant| !self.results.cases.iter().any(|case| differs_in(case, variant)));
        let same: Vec<&str> = same.map(|variant| names[variant]).collect();
        let how = if self.results.trials.is_some() { " by more than noise" } else { "" };
        (!same.is_empty())
            .then(|| format!("Under {}, no mean differs from {}{how}.", listed(&same), names[0]))
    }

    fn largest_in<'a>(&'a self, row: &'a Row) -> Option<Finding<'a>> {
        let cases = self.cases.len();
        let mut largest: Option<(&CaseResult, usize, Figure)> = None;
        for &case in &self.cases {
            for (variant, reading) in self.read_all(row, case).iter().enumerate() {
                let size = largest.map_or(0.0, |(_, _, change)| change.value.abs());
                // Among exact ties the first is named, whatever their rounding.
                let is_larger = |change: &Figure| change.value.abs() > size * (1.0 + 1e-9);
                let larger = reading.change_among(cases).filter(is_larger);
                largest = larger.map(|change| (case, variant, change)).or(largest);
            }
        }
        let (case, variant, largest) = largest?;
        let readings = self.read_all(row, case);
        let figure = |variant: usize| readings[variant].figure;
        let words = |variant: usize| {
            Some((figure(variant)?.short(), readings[variant].change_among(cases)?.signed()))
        };
        Some(Finding {
            row,
            case,
            variants: (1..readings.len()).filter(|&other| words(other) == words(variant)).collect(),
            before: figure(0)?,
            after: figure(variant)?,
            change: largest,
        })
    }
}
