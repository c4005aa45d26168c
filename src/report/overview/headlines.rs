//! Each variant's findings in sentences.

use super::findings::{Effect, headlines};
use super::{Finding, LUCK, Overview, Row};
use crate::model::{
    CaseResult, Digits, Figure, Measure, POOLED, Sign, SignVerdict, Signs, counted, grouped, listed,
};

impl Overview<'_> {
    /// For each variant but the baseline, its name and at `most` sentences. Variants whose
    /// findings are all the same share an entry.
    pub fn headlines(&self, findings: &[Vec<Finding>], most: usize) -> Vec<(String, Vec<String>)> {
        let sizes = |variant: usize| {
            findings[variant]
                .iter()
                .map(|own| (&own.row.metric.name, (own.effect.change.value * 1e9).round()))
        };
        let mut told: Vec<(Vec<&str>, usize, Vec<String>)> = Vec::new();
        for (variant, name) in self.variants().into_iter().enumerate().skip(1) {
            let own = &findings[variant];
            let mut sentences: Vec<String> =
                headlines(own, most).into_iter().map(|own| self.sentence(own)).collect();
            if own.is_empty() {
                sentences.push(self.no_finding(variant));
            } else if self.rows().any(Row::is_question) && !own[0].row.is_question() {
                sentences.insert(
                    0,
                    format!("No answer to your questions changes{}.", self.beyond_luck()),
                );
            }
            match told
                .iter_mut()
                .find(|(_, first, known)| *known == sentences && sizes(*first).eq(sizes(variant)))
            {
                Some((names, ..)) => names.push(name),
                None => told.push((vec![name], variant, sentences)),
            }
        }
        let all =
            |names: Vec<&str>| if names.len() > 2 { names.join(", ") } else { listed(&names) };
        told.into_iter().map(|(names, _, sentences)| (all(names), sentences)).collect()
    }

    /// `"killed" for keith falls from 33.3% to 11.1% of the trials (-22.2 points).`
    fn sentence(&self, finding: &Finding) -> String {
        let Finding { row, effect: Effect { region, before, after, change }, .. } = finding;
        // A mean, and the change in it, have the same digits.
        let digits = Digits::of([*before, *after]);
        let value =
            |figure: &Figure| if figure.is_chance { share(figure) } else { digits.text(*figure) };
        let size =
            |own: &Figure| if own.is_chance { own.change() } else { digits.signed(*own, *after) };
        let (from, to, basis) = (value(before), value(after), row.basis_after(after));
        let span = if from == to { format!("from {from}") } else { format!("from {from} to {to}") };
        let is_average = region.cases.len() > 1
            && !basis.ends_with("average")
            && !(before.is_certain() && after.is_certain());
        let average = if is_average { " on average" } else { "" };
        let place = match &*region.words {
            "" if region.cases.len() > 1 => {
                format!(" over {}", counted(region.cases.len(), "case"))
            }
            "" => String::new(),
            words => format!(" {words}"),
        };
        let is_pooled = self.results.named_cases && region.cases[0].name == POOLED;
        let place = if is_pooled { place + ", taking the named cases together" } else { place };
        let other = finding.opposite.as_ref().map(|Effect { region, change, .. }| {
            format!(", but {} ({}) {}", verb(change), size(change), region.words)
        });
        format!(
            "{} {} {span} {basis} ({}{average}){place}{}.{}",
            row.name(),
            verb(change),
            size(change),
            other.unwrap_or_default(),
            self.on_other_tables(finding).unwrap_or_default()
        )
    }

    /// What `--perturb` found of the row's difference in one case.
    pub fn signs(&self, row: &Row, case: &CaseResult, variant: usize) -> Option<&Signs> {
        let all = &self.results.perturbation.as_ref()?.differences;
        let place = (self.results.cases.element_offset(case)?, variant);
        let own = all[all.partition_point(|own| (own.case, own.variant) < place)..].iter();
        let found = own
            .take_while(|own| (own.case, own.variant) == place)
            .find(|own| own.metric.name == row.metric.name)?;
        if row.per_occasion { found.each.as_ref() } else { Some(&found.whole) }
    }

    fn on_other_tables(&self, Finding { row, variant, effect, .. }: &Finding) -> Option<String> {
        let all = effect.region.cases.iter().filter_map(|case| self.signs(row, case, *variant));
        let way = if effect.change.value > 0.0 { Sign::Above } else { Sign::Below };
        let is_alone = effect.region.cases.len() == 1;
        let all: Vec<&Signs> = all.filter(|signs| is_alone || signs.sign == way).collect();
        let with = |verdict| all.iter().filter(|signs| signs.verdict() == verdict).count();
        let tables = counted(all.first()?.signs.iter().sum::<u64>(), "other plausible table");
        let held = format!("{} of {tables}", grouped(all[0].count(way)));
        Some(match (with(SignVerdict::Depends), with(SignVerdict::Holds)) {
            (1, _) if is_alone => {
                let (verb, other) = (
                    verb(&effect.change),
                    if way == Sign::Above { Sign::Below } else { Sign::Above },
                );
                let rest = [(other, "goes the other way"), (Sign::Zero, "does not change")];
                let rest = rest.iter().filter(|(sign, _)| all[0].count(*sign) > 0);
                let rest = rest
                    .map(|(sign, words)| format!("{words} on {}", grouped(all[0].count(*sign))));
                let ways: Vec<String> =
                    [format!("{verb} on {held}")].into_iter().chain(rest).collect();
                format!(" That depends on the table: it {}.", listed(&ways))
            }
            (0, holds) if holds == all.len() => format!(" That holds on {held}."),
            (0, _) => " On some other tables it is unclear.".to_owned(),
            (some, _) => format!(
                " That depends on the table in {} of the {} that show it.",
                grouped(some),
                counted(all.len(), "case")
            ),
        })
    }

    fn beyond_luck(&self) -> String {
        self.results.trials.map(|_| format!(" by more than {LUCK}")).unwrap_or_default()
    }

    /// For a variant that moves no row.
    fn no_finding(&self, variant: usize) -> String {
        let (mut moved, mut is_same): (Vec<&str>, _) = (Vec::new(), true);
        for case in &self.results.cases {
            let sides = [&case.variants[0], &case.variants[variant]];
            for (own, other) in [(sides[1], sides[0]), (sides[0], sides[1])] {
                for (place, measure) in own.measures.iter().enumerate() {
                    let partner = other.measure_near(place, &measure.metric.name);
                    is_same &= partner.is_some_and(|partner| is_spread_alike(measure, partner));
                    let is_alone = partner
                        .is_none_or(|own| own.estimate.is_some() != measure.estimate.is_some());
                    let is_real = measure
                        .difference
                        .is_some_and(|own| own.is_real_among(self.results.cases.len()));
                    if (is_alone || is_real) && !moved.contains(&&*measure.metric.name) {
                        moved.push(&measure.metric.name);
                    }
                }
            }
        }
        let what = if self.results.chosen_metrics { "in the chosen metrics" } else { "here" };
        let mut differences = self.results.perturbation.iter().flat_map(|found| &found.differences);
        let depends = differences
            .any(|own| own.variant == variant && own.whole.verdict() == SignVerdict::Depends);
        let elsewhere =
            if depends { " That depends on the table: on some others it does." } else { "" };
        match is_same {
            _ if !moved.is_empty() => {
                format!("Differs only in {}, which the files have.", listed(&moved))
            }
            true => format!("Changes nothing {what}.{elsewhere}"),
            false => {
                format!("Changes no chance or average {what}{}.{elsewhere}", self.beyond_luck())
            }
        }
    }
}

fn is_spread_alike(one: &Measure, other: &Measure) -> bool {
    one.shares.len() == other.shares.len()
        && one
            .shares
            .iter()
            .zip(&other.shares)
            .all(|(a, b)| a.value == b.value && (a.probability - b.probability).abs() < 1e-12)
}

fn verb(change: &Figure) -> &'static str {
    if change.value < 0.0 { "falls" } else { "rises" }
}

/// To go before "of the trials". `none` claims no more than was seen.
pub fn share(figure: &Figure) -> String {
    match figure.short() {
        _ if figure.is_certain() && figure.trials.is_none() => figure.given(),
        _ if figure.is_certain() => if figure.value > 0.0 { "all" } else { "none" }.into(),
        text => text.replace("always", "all").replace("never", "none"),
    }
}
