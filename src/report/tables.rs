//! The tables of a run: their columns and their rows, for every format.

use std::io;

use super::overview::verdict_word;
use super::rows::Type::{Integer, Number, Text};
use super::rows::{Keys, ResultTable, RowSink, Value, ends, stand_ins};
use super::{perturb, perverse};
use crate::model::{CaseResult, Measure, Results};

/// The tables that are written as files.
pub fn of_files(results: &Results) -> impl Iterator<Item = ResultTable> {
    [SUMMARY, COMPARISON, DISTRIBUTION].into_iter().chain(of_studies(results))
}

/// The tables that only some runs have.
pub fn of_studies(results: &Results) -> impl Iterator<Item = ResultTable> {
    let perverse = results.perversity.as_ref().map(|_| perverse::TABLE);
    perverse.into_iter().chain(results.perturbation.as_ref().map(|_| perturb::TABLE))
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
    rows: |run, keys, sink| keys.each_case(run, sink, |case, sink| summary(run, case, sink)),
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
    rows: |run, keys, sink| keys.each_case(run, sink, comparison),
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
    rows: |run, keys, sink| keys.each_case(run, sink, distribution),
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
    rows: expectations,
};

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

fn expectations(results: &Results, keys: &Keys, sink: &mut RowSink) -> io::Result<()> {
    for judgment in &results.judgments {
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
        sink(&row)?;
    }
    Ok(())
}

fn mean(measure: &Measure) -> Value<'static> {
    measure.estimate.map(|estimate| estimate.mean).into()
}
