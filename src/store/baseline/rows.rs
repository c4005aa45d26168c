//! Reads a baseline's figures, and refuses any that do not add up or are not its manifest's.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::str::FromStr;

use super::damaged;
use super::manifest::BaselineManifest;
use crate::model::{Fault, POOLED, Place, Share, grouped, same};
use crate::report::escape::from_spreadsheet;
use crate::report::rows::Keys;
use crate::report::tables;
use crate::study::drift::{Key, Series, Snapshot, case_label};

pub fn read(file: File, path: &Path, stored: &BaselineManifest) -> Result<Snapshot, Fault> {
    let whole = |why: String| damaged(Place::file(path), why);
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(file);
    let columns = columns(stored);
    let header = reader.headers().map_err(|error| whole(error.to_string()))?;
    if !header.iter().map(from_spreadsheet).eq(columns.iter().copied()) {
        return Err(whole(format!("by its manifest, its columns should be {}", columns.join(","))));
    }
    let mut list = SeriesList { stored, series: Vec::new(), places: HashMap::new(), last: None };
    let mut record = csv::StringRecord::new();
    while reader.read_record(&mut record).map_err(|error| whole(error.to_string()))? {
        let cells: Vec<&str> = record.iter().collect();
        let added = match cells.split_last_chunk() {
            _ if cells.iter().all(|cell| cell.trim().is_empty()) => Ok(()),
            Some((names, figures)) if cells.len() == columns.len() => list.add(names, figures),
            _ => Err(format!("the row does not have {} cells", columns.len())),
        };
        added.map_err(|why| {
            let row = record.position().map_or(0, |position| position.record() + 1);
            damaged(Place::spot(path, format!(", row {row}"), None), why)
        })?;
    }
    list.finish().map_err(whole)
}

fn columns(stored: &BaselineManifest) -> Vec<&str> {
    let name = |&(name, _): &(&'static str, _)| name;
    let axes = stored.manifest.axes.iter().map(|axis| &*axis.key);
    Keys::FIRST
        .iter()
        .map(name)
        .chain(axes)
        .chain(tables::DISTRIBUTION.headings.iter().map(name))
        .collect()
}

/// The series so far.
struct SeriesList<'a> {
    stored: &'a BaselineManifest,
    series: Vec<Series>,
    places: HashMap<Key, usize>,
    /// The cells that named the last row's series, and its place. The next is usually the same.
    last: Option<(Vec<String>, usize)>,
}

impl SeriesList<'_> {
    fn add(&mut self, names: &[&str], figures: &[&str; 3]) -> Result<(), String> {
        let at = match &self.last {
            Some((last, at)) if last == names => *at,
            _ => {
                let (key, is_pooled) = self.key(names)?;
                let at = self.place(key, is_pooled);
                self.last = Some((names.iter().map(|&name| name.to_owned()).collect(), at));
                at
            }
        };
        let [value, count, probability] = figures.map(str::trim);
        let series = &mut self.series[at];
        let has_counts = self.stored.manifest.trials.is_some() && !series.is_pooled;
        if has_counts == count.is_empty() {
            let has = if has_counts { "a" } else { "no" };
            return Err(format!("by its manifest, the row should have {has} count"));
        }
        let share = Share {
            value: number(value, "value")?,
            count: has_counts.then(|| number(count, "count")).transpose()?,
            probability: number(probability, "probability")?,
        };
        if !(0.0..=1.0).contains(&share.probability) {
            return Err(format!("`{probability}` is not a probability"));
        }
        series.shares.push(share);
        Ok(())
    }

    /// The series that a row's first cells name, and whether it is pooled.
    fn key(&self, names: &[&str]) -> Result<(Key, bool), String> {
        let BaselineManifest { manifest, baseline } = self.stored;
        let names: Vec<&str> = names.iter().map(|name| from_spreadsheet(name)).collect();
        let [scenario, case, ref point @ .., variant, metric] = names[..] else {
            unreachable!("the row has every column")
        };
        if scenario.replace('\r', "") != manifest.scenario.replace('\r', "") {
            let own = &manifest.scenario;
            return Err(format!("the row is of `{scenario}`, but its manifest is of `{own}`"));
        } else if !manifest.variants.iter().any(|known| same(&known.name, variant)) {
            return Err(format!("its manifest has no variant `{variant}`"));
        }
        let name = baseline.named_cases.then_some(case);
        let point = manifest.axes.iter().zip(point).map(|(axis, &at)| (&*axis.key, at.to_owned()));
        let case = case_label(name, point);
        Ok((Key { case, variant: variant.into(), metric: metric.into() }, name == Some(POOLED)))
    }

    fn place(&mut self, key: Key, is_pooled: bool) -> usize {
        *self.places.entry(key.clone()).or_insert_with(|| {
            let shares = Vec::new();
            self.series.push(Series { key, is_chance: false, is_pooled, holds: 1.0, shares });
            self.series.len() - 1
        })
    }

    fn finish(mut self) -> Result<Snapshot, String> {
        let BaselineManifest { manifest, baseline } = self.stored;
        for given in &baseline.given {
            let [case, variant, metric] =
                [&given.case, &given.variant, &given.metric].map(|name| name.as_str().into());
            let at = self.place(Key { case, variant, metric }, given.pooled);
            self.series[at].holds = given.holds;
        }
        for series in &mut self.series {
            series.shares.sort_by_key(|share| share.value);
            check(series, manifest.trials).map_err(|why| {
                let Key { case, variant, metric } = &series.key;
                let case = if case.is_empty() { String::new() } else { format!(" in case {case}") };
                format!("for {metric} under {variant}{case}, {why}")
            })?;
        }
        if self.series.len() < baseline.distributions {
            let [found, written] = [self.series.len(), baseline.distributions].map(grouped);
            return Err(format!(
                "rows are missing, for it has {found} of its {written} distributions"
            ));
        }
        Ok(Snapshot { dice: self.stored.dice(), series: self.series })
    }
}

fn number<T: FromStr>(cell: &str, column: &str) -> Result<T, String> {
    cell.parse().map_err(|_| format!("`{cell}` is not a {column}"))
}

fn check(series: &Series, trials: Option<u64>) -> Result<(), String> {
    /// Where there are counts, the probabilities are only for people to read.
    const SLACK: f64 = 1e-6;
    const ROUNDING: f64 = 1e-9;
    let shares = &series.shares;
    if let Some(twins) = shares.windows(2).find(|two| two[0].value == two[1].value) {
        return Err(format!("the value {} has two rows", twins[0].value));
    } else if series.holds == 0.0 && shares.is_empty() {
        return Ok(());
    } else if series.holds == 0.0 {
        return Err("its manifest says that there are no rows".into());
    }
    let Some(trials) = trials.filter(|_| !series.is_pooled) else {
        let sum: f64 = shares.iter().map(|share| share.probability).sum();
        let is_whole = (sum - 1.0).abs() <= ROUNDING;
        let why = || format!("the probabilities add up to {}, not 1", sum.abs());
        return if is_whole { Ok(()) } else { Err(why()) };
    };
    let trials = (series.holds * trials as f64).round();
    let counts = || shares.iter().map(|share| share.count.unwrap_or(0));
    let sum = counts().fold(0, u64::saturating_add);
    if sum != trials as u64 || sum == 0 {
        let (sum, trials) = (grouped(sum), grouped(trials as u64));
        return Err(format!("the counts add up to {sum}, not to the {trials} trials"));
    }
    let is_off =
        |&(share, count): &(&Share, u64)| (share.probability - count as f64 / trials).abs() > SLACK;
    shares.iter().zip(counts()).find(is_off).map_or(Ok(()), |(share, _)| {
        Err(format!("the count and the probability of the value {} disagree", share.value))
    })
}
