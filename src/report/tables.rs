//! The tables of a run: their columns and their rows, for every format.

use std::io;

use super::overview::verdict_word;
use super::rows::Type::{Integer, Number, Text};
use super::rows::{Keys, ResultTable, RowSink, Rows, Value, ends, stand_ins};
use super::{choices, perturb, perverse};
use crate::model::{CaseResult, Measure, Results, VariantResult};

/// The tables that are written as files.
pub fn of_files(results: &Results) -> Vec<Rows<'_>> {
    let rows = |table: ResultTable| table.of(std::slice::from_ref(results));
    let usual = [rows(SUMMARY), wide(results), rows(COMPARISON), rows(DISTRIBUTION)];
    usual.into_iter().chain(of_studies(results).map(rows)).chain(choices::rows(results)).collect()
}

/// The tables that only some runs have.
pub fn of_studies(results: &Results) -> impl Iterator<Item = ResultTable> {
    let perverse = results.perversity.as_ref().map(|_| perverse::TABLE);
    perverse.into_iter().chain(results.perturbation.as_ref().map(|_| perturb::TABLE))
}

/// Those of the files, and the targets.
pub fn of_workbook(results: &Results) -> Vec<Rows<'_>> {
    let targets =
        (!results.judgments.is_empty()).then(|| EXPECTATIONS.of(std::slice::from_ref(results)));
    of_files(results).into_iter().chain(targets).collect()
}

pub const SUMMARY: ResultTable = ResultTable {
    name: "summary",
    headings: &[
        ("variant", Text),
        ("metric", Text),
        ("kind", Text),
        ("mean", Number),
        ("std_dev", Number),
        ("std_error", Number),
        ("ci_low", Number),
        ("ci_high", Number),
        ("trials", Integer),
        ("method", Text),
        ("stand_ins", Text),
    ],
    sizes: |run| sizes(run, |_| 1),
    rows: |run, case, keys, sink| {
        keys.in_case(run, case, sink, |case, sink| summary(run, case, sink))
    },
};

pub const COMPARISON: ResultTable = ResultTable {
    name: "comparison",
    headings: &[
        ("baseline", Text),
        ("variant", Text),
        ("metric", Text),
        ("baseline_mean", Number),
        ("variant_mean", Number),
        ("difference", Number),
        ("std_error", Number),
        ("ci_low", Number),
        ("ci_high", Number),
        ("p_value", Number),
        ("p_adjusted", Number),
        ("stand_ins", Text),
    ],
    sizes: |run| sizes(run, |own| own.difference.iter().len()),
    rows: |run, case, keys, sink| keys.in_case(run, case, sink, comparison),
};

pub const DISTRIBUTION: ResultTable = ResultTable {
    name: "distribution",
    headings: &[
        ("variant", Text),
        ("metric", Text),
        ("value", Integer),
        ("count", Integer),
        ("probability", Number),
    ],
    sizes: |run| sizes(run, |own| own.shares.len()),
    rows: |run, case, keys, sink| keys.in_case(run, case, sink, distribution),
};

pub const EXPECTATIONS: ResultTable = ResultTable {
    name: "expectations",
    headings: &[
        ("variant", Text),
        ("metric", Text),
        ("min", Number),
        ("max", Number),
        ("mean", Number),
        ("ci_low", Number),
        ("ci_high", Number),
        ("verdict", Text),
        ("missed_by", Number),
        ("rises_with", Text),
        ("falls_with", Text),
    ],
    sizes: |run| vec![1; run.judgments.len()],
    rows: expectation,
};

pub const WIDE: &str = "wide";

/// The means of `summary`, with a column for each variant.
fn wide(results: &Results) -> Rows<'_> {
    let keys = Keys::new(&results.axes);
    let mut headings = keys.headings(&[("metric", Text), ("kind", Text)]);
    let last = ("stand_ins".into(), Text);
    let names: Vec<&String> = results.cases[0].variants.iter().map(|own| &own.rules.name).collect();
    for &name in &names {
        let is_taken = |column: &String| {
            headings.iter().chain([&last]).any(|(own, _)| own == column)
                || column != name && names.contains(&column)
        };
        let mut column = name.clone();
        while is_taken(&column) {
            column += ".mean";
        }
        headings.push((column, Number));
    }
    headings.push(last);
    let sizes = results.cases.iter().map(|case| case.variants[0].measures.len()).collect();
    Rows::new(WIDE, headings, sizes, move |case, sink| {
        keys.in_case(results, case, sink, side_by_side)
    })
}

/// For each case, given the rows of a measure.
fn sizes(results: &Results, rows: fn(&Measure) -> usize) -> Vec<usize> {
    let of_case =
        |case: &CaseResult| case.variants.iter().flat_map(VariantResult::reported).map(rows).sum();
    results.cases.iter().map(of_case).collect()
}

fn side_by_side(case: &CaseResult, sink: &mut RowSink) -> io::Result<()> {
    let stand_ins = stand_ins(&case.variants.iter().collect::<Vec<_>>());
    for (index, variant) in case.variants.iter().enumerate() {
        for (place, measure) in variant.measures.iter().enumerate() {
            let metric = &measure.metric;
            let all = case.variants.iter().map(|own| own.measure_near(place, &metric.name));
            if all.clone().take(index).any(|earlier| earlier.is_some()) {
                continue;
            }
            let means = all.map(|own| own.map_or(Value::Null, mean));
            let names = [&metric.name, metric.kind.name()].map(Value::Text);
            sink(
                &names
                    .into_iter()
                    .chain(means)
                    .chain([Value::Text(&stand_ins)])
                    .collect::<Vec<_>>(),
            )?;
        }
    }
    Ok(())
}

fn summary(results: &Results, case: &CaseResult, sink: &mut RowSink) -> io::Result<()> {
    for variant in &case.variants {
        let stand_ins = stand_ins(&[variant]);
        for measure in &variant.measures {
            let estimate = measure.estimate.as_ref();
            let [low, high] = ends(estimate.and_then(|estimate| estimate.interval));
            sink(&[
                Value::Text(&variant.rules.name),
                Value::Text(&measure.metric.name),
                Value::Text(measure.metric.kind.name()),
                mean(measure),
                estimate.and_then(|estimate| estimate.std_dev).into(),
                estimate.and_then(|estimate| estimate.std_error).into(),
                low,
                high,
                measure.trials.into(),
                Value::Text(results.method.name()),
                Value::Text(&stand_ins),
            ])?;
        }
    }
    Ok(())
}

fn comparison(case: &CaseResult, sink: &mut RowSink) -> io::Result<()> {
    let Some((baseline, variants)) = case.variants.split_first() else { return Ok(()) };
    for variant in variants {
        let stand_ins = stand_ins(&[baseline, variant]);
        for (place, measure) in variant.measures.iter().enumerate() {
            let Some(before) = baseline.measure_near(place, &measure.metric.name) else { continue };
            let difference = measure.difference.as_ref();
            let [low, high] = ends(difference.and_then(|difference| difference.interval));
            sink(&[
                Value::Text(&baseline.rules.name),
                Value::Text(&variant.rules.name),
                Value::Text(&measure.metric.name),
                mean(before),
                mean(measure),
                difference.map(|difference| difference.value).into(),
                difference.and_then(|difference| difference.std_error).into(),
                low,
                high,
                difference.and_then(|difference| difference.p_value).into(),
                difference.and_then(|difference| difference.p_adjusted).into(),
                Value::Text(&stand_ins),
            ])?;
        }
    }
    Ok(())
}

fn distribution(case: &CaseResult, sink: &mut RowSink) -> io::Result<()> {
    for variant in &case.variants {
        for measure in &variant.measures {
            for share in &measure.shares {
                sink(&[
                    Value::Text(&variant.rules.name),
                    Value::Text(&measure.metric.name),
                    Value::Integer(share.value),
                    share.count.into(),
                    Value::Number(share.probability),
                ])?;
            }
        }
    }
    Ok(())
}

fn expectation(results: &Results, index: usize, keys: &Keys, sink: &mut RowSink) -> io::Result<()> {
    let judgment = &results.judgments[index];
    let (target, measure) = (&judgment.target, &judgment.measure);
    let [low, high] = ends(measure.estimate.and_then(|estimate| estimate.interval));
    let mut row = keys.values(results, &results.cases[judgment.case]);
    row.extend([Value::Text(&target.variant), Value::Text(&target.metric)]);
    let bounds = [target.bounds.min, target.bounds.max];
    row.extend(bounds.map(|own| Value::from(own.filter(|_| target.axis.is_none()))));
    row.extend([mean(measure), low, high, Value::Text(verdict_word(judgment.verdict))]);
    row.push(judgment.missed_by().into());
    let axis = |bound: Option<f64>| bound.and(target.axis).map(|axis| &*results.axes[axis].key);
    row.extend(bounds.map(|own| axis(own).map_or(Value::Null, Value::Text)));
    sink(&row)
}

fn mean(measure: &Measure) -> Value<'static> {
    measure.estimate.map(|estimate| estimate.mean).into()
}
