//! The designer's targets, and whether they are met.

use super::{Overview, Row};
use crate::model::{
    Figure, Judgment, Kind, POOLED, ROUNDING, Target, Verdict, capitalized, counted, for_count,
    grouped,
};

pub fn verdict_word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Met => "met",
        Verdict::TooClose => "too close to call",
        Verdict::Missed => "missed",
    }
}

/// One for each target, those missed first. Of many cases it tells the worst.
pub fn target_sentences(overview: &Overview) -> Vec<String> {
    let mut groups: Vec<Vec<&Judgment>> = Vec::new();
    for judgment in &overview.results.judgments {
        match groups.iter_mut().find(|group| group[0].target == judgment.target) {
            Some(group) => group.push(judgment),
            None => groups.push(vec![judgment]),
        }
    }
    let mut sentences: Vec<_> =
        groups.iter().filter_map(|group| sentence(overview, group)).collect();
    sentences.sort_by_key(|&(verdict, _)| std::cmp::Reverse(verdict));
    sentences.into_iter().map(|(_, sentence)| sentence).collect()
}

fn sentence(overview: &Overview, group: &[&Judgment]) -> Option<(Verdict, String)> {
    let by_badness = |a: &&&Judgment, b: &&&Judgment| {
        a.verdict.cmp(&b.verdict).then(excess(a).total_cmp(&excess(b)))
    };
    let worst = group.iter().rev().max_by(by_badness)?;
    let Judgment { target, measure, verdict, case } = worst;
    let is_chance = measure.metric.kind == Kind::Chance;

    let lead = if group.len() > 1 {
        tally(overview, group, *verdict)
    } else {
        capitalized(verdict_word(*verdict))
    };
    let found = measure.estimate.map_or("has no value, as its condition never held".into(), |e| {
        let trials = overview.results.trials.map(|trials| measure.trials.unwrap_or(trials));
        let figure = Figure { value: e.mean, std_error: e.std_error, is_chance, trials };
        let bounds: Vec<f64> = target.min.into_iter().chain(target.max).collect();
        let interval = e.interval.filter(|_| *verdict == Verdict::TooClose);
        let range = interval.map(|ends| format!(" (95% interval {})", figure.range(ends)));
        let stated = if figure.is_certain() {
            figure.stated()
        } else {
            format!("is {}", figure.apart_from(&bounds))
        };
        stated + &range.unwrap_or_default()
    });
    let case = &overview.results.cases[*case];
    let mut place = String::new();
    if overview.results.named_cases {
        place += &match &*case.name {
            POOLED => " in all cases together".into(),
            name => format!(" in the case {name}"),
        };
    }
    if !case.point.is_empty() {
        place += &format!(" where {}", overview.place(case));
    }

    let rules =
        case.variants.iter().map(|own| &own.rules).find(|own| own.name == target.variant)?;
    let (variant, wanted) = (&rules.label, wanted(target, is_chance));
    let metric = Row::whole(&measure.metric).name();
    // The rows may give it for each time that its step is played, and a target does not.
    let is_total = measure.occasions.is_some_and(|times| (times - 1.0).abs() > ROUNDING);
    let wanted = if is_total { wanted + ", counting every trial" } else { wanted };
    let found = match group.len() {
        1 => format!("it {found}{place}"),
        _ => format!("the worst is{place}: there it {found}"),
    };
    let mut text = format!("{lead}: under {variant}, {metric} should be {wanted}; {found}.");
    if *verdict == Verdict::TooClose && overview.results.trials.is_some() {
        text += " To settle it, use --exact, or more --trials.";
    } else if *verdict == Verdict::TooClose {
        text += " It never can hold, so check its `given`.";
    }
    Some((*verdict, text))
}

/// `2 of 8 cases miss the target`
fn tally(overview: &Overview, group: &[&Judgment], verdict: Verdict) -> String {
    let results = overview.results;
    let is_pooled = |own: &&Judgment| results.named_cases && results.cases[own.case].name == POOLED;
    let (pooled, played): (Vec<&Judgment>, Vec<_>) = group.iter().copied().partition(is_pooled);
    let alike = played.iter().filter(|judgment| judgment.verdict == verdict).count();
    let what = match verdict {
        Verdict::Met => for_count(alike, "meets the target", "meet the target"),
        Verdict::TooClose => for_count(alike, "is too close to call", "are too close to call"),
        Verdict::Missed => for_count(alike, "misses the target", "miss the target"),
    };
    let together = match verdict {
        _ if pooled.iter().all(|own| own.verdict != verdict) => "",
        Verdict::Met => "",
        Verdict::TooClose => ", as are the cases taken together",
        Verdict::Missed => ", as do the cases taken together",
    };
    match alike {
        0 => format!("Taken together, the cases {what}"),
        _ => format!("{} of {} {what}{together}", grouped(alike), counted(played.len(), "case")),
    }
}

/// How far the mean is outside its target; inside it is negative.
fn excess(judgment: &Judgment) -> f64 {
    let Some(estimate) = judgment.measure.estimate else { return f64::NEG_INFINITY };
    let below = judgment.target.min.map(|min| min - estimate.mean);
    let above = judgment.target.max.map(|max| estimate.mean - max);
    below.into_iter().chain(above).fold(f64::NEG_INFINITY, f64::max)
}

fn wanted(target: &Target, is_chance: bool) -> String {
    let words = |bound: Option<f64>| bound.map(|bound| Figure::exact(bound, is_chance).given());
    match (words(target.min), words(target.max)) {
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, Some(max)) => format!("at most {max}"),
        (None, None) => "anything".to_owned(),
    }
}
