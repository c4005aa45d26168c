//! The designer's targets, and whether they are met.

use super::{Overview, Row};
use crate::model::{
    Bounds, Figure, Judgment, Kind, Measure, POOLED, ROUNDING, Results, Target, Verdict,
    capitalized, counted, for_count, grouped,
};
use crate::report::document::Block;

/// The most cases that are listed for one target.
const LISTED: usize = 40;

pub fn verdict_word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Met => "met",
        Verdict::TooClose => "too close to call",
        Verdict::Missed => "missed",
    }
}

/// A sentence for each target, those missed first. Of many cases it tells the worst, and lists all
/// that miss.
pub fn target_blocks(overview: &Overview) -> Vec<Block> {
    let groups = overview.results.judgments.chunk_by(|a, b| a.target == b.target);
    let mut told: Vec<_> = groups
        .filter_map(|group| Some((sentence(overview, group)?, misses(overview, group))))
        .collect();
    told.sort_by_key(|&((verdict, _), _)| std::cmp::Reverse(verdict));
    let items = told.into_iter().map(|((_, sentence), misses)| (sentence, misses));
    let items: Vec<_> = items.collect();
    (!items.is_empty()).then_some(Block::Outline(items)).into_iter().collect()
}

fn sentence(overview: &Overview, group: &[Judgment]) -> Option<(Verdict, String)> {
    let by_badness = |a: &&Judgment, b: &&Judgment| {
        a.verdict.cmp(&b.verdict).then(excess(a).total_cmp(&excess(b)))
    };
    let worst = group.iter().rev().max_by(by_badness)?;
    let Judgment { target, measure, verdict, .. } = worst;
    let lead = if group.len() > 1 {
        tally(overview, group, *verdict)
    } else {
        capitalized(verdict_word(*verdict))
    };
    let variant = overview.variant_of(worst);
    let (metric, wanted) = (Row::whole(&measure.metric).name(), overview.wanted(worst));
    // The rows may give it for each time that its step is played, and a target does not.
    let is_total = measure.occasions.is_some_and(|times| (times - 1.0).abs() > ROUNDING);
    let wanted = if is_total { wanted + ", counting every trial" } else { wanted };
    let (found, place, by) =
        (found(overview, worst), overview.whereabouts(worst), by_how_much(worst));
    let place = if place.is_empty() { place } else { format!(" {place}") };
    let by = by.map(|by| format!(", {by}")).unwrap_or_default();
    let found = match group.len() {
        _ if target.axis.is_some() && group.iter().all(|own| own.value() == Some(0.0)) => {
            "it never falls or rises".into()
        }
        1 => format!("it {found}{place}{by}"),
        _ => format!("the worst is{place}: there it {found}{by}"),
    };
    let mut text = format!("{lead}: under {variant}, {metric} should {wanted}; {found}.");
    if *verdict == Verdict::TooClose && overview.results.trials.is_some() {
        text += " To settle it, use --exact, or more --trials.";
    } else if *verdict == Verdict::TooClose {
        text += " It never can hold, so check its `given`.";
    }
    Some((*verdict, text))
}

/// A line for each case that misses, unless the sentence has told of the only one.
fn misses(overview: &Overview, group: &[Judgment]) -> Vec<String> {
    let missed: Vec<_> = group.iter().filter(|own| own.verdict == Verdict::Missed).collect();
    let line = |own: &&Judgment| {
        let by = by_how_much(own).map(|by| format!(", {by}")).unwrap_or_default();
        format!("{} it {}{by}", overview.whereabouts(own), found(overview, own))
    };
    let mut lines: Vec<String> =
        missed.iter().filter(|_| missed.len() > 1).take(LISTED).map(line).collect();
    if missed.len() > LISTED {
        lines.push(format!(
            "and {} more, which --xlsx and --format json list",
            grouped(missed.len() - LISTED)
        ));
    }
    lines
}

impl Overview<'_> {
    /// The name of the target's variant, as it was typed.
    pub fn variant_of(&self, judgment: &Judgment) -> &str {
        let mut all = self.results.cases[judgment.case].variants.iter().map(|own| &own.rules);
        all.find(|own| own.name == judgment.target.variant).map_or("", |own| &own.label)
    }

    /// To follow "should": `be at most 5%`, `rise with size`.
    pub fn wanted(&self, judgment: &Judgment) -> String {
        let Target { bounds: Bounds { min, max }, is_near, axis, .. } = judgment.target;
        let is_chance = judgment.measure.metric.kind == Kind::Chance;
        let words = |bound: f64| Figure::exact(bound, is_chance).given();
        match (min, max, axis) {
            (.., Some(axis)) => format!(
                "{} with {}",
                if min.is_some() { "rise" } else { "fall" },
                self.axis_names()[axis]
            ),
            (Some(min), Some(max), _) if is_near => {
                format!(
                    "be {} ± {}",
                    words((min + max) / 2.0),
                    words((max - min) / 2.0).trim_end_matches('%')
                )
            }
            (Some(min), Some(max), _) => format!("be {} to {}", words(min), words(max)),
            (Some(min), ..) => format!("be at least {}", words(min)),
            (_, max, _) => format!("be at most {}", words(max.unwrap_or_default())),
        }
    }

    /// `in the case 2:1`, `where size = 8`; empty if there is one case.
    pub fn whereabouts(&self, judgment: &Judgment) -> String {
        let (results, mut parts) = (self.results, Vec::new());
        let case = &results.cases[judgment.case];
        parts.extend(results.named_cases.then(|| match &*case.name {
            POOLED => "in all cases together".into(),
            name => format!("in the case {name}"),
        }));
        if let Some(((earlier, _), axis)) = judgment.earlier.as_ref().zip(judgment.target.axis) {
            let [from, to] = [&results.cases[*earlier], case]
                .map(|own| &results.axes[axis].values[own.point[axis]]);
            let mut others = self.settings(case);
            others.remove(axis);
            parts.extend((!others.is_empty()).then(|| format!("where {},", others.join(", "))));
            parts.push(format!("as {} goes from {from} to {to}", self.axis_names()[axis]));
        } else if !case.point.is_empty() {
            parts.push(format!("where {}", self.place(case)));
        }
        parts.join(" ")
    }
}

/// Whether it is of the named cases taken together.
pub fn is_pooled(results: &Results, judgment: &Judgment) -> bool {
    results.named_cases && results.cases[judgment.case].name == POOLED
}

/// The mean, if there is one.
pub fn mean_figure(measure: &Measure) -> Option<Figure> {
    let (is_chance, trials) = (measure.metric.kind == Kind::Chance, measure.trials);
    measure.estimate.map(|own| Figure {
        value: own.mean,
        std_error: own.std_error,
        is_chance,
        trials,
    })
}

/// To follow "it": `is 16.7%`, `goes from 50.0% to 33.3%`.
fn found(overview: &Overview, judgment: &Judgment) -> String {
    let Judgment { target, measure, verdict, earlier, .. } = judgment;
    let Some(mut figure) = mean_figure(measure).filter(|_| judgment.value().is_some()) else {
        let why =
            if measure.metric.is_ratio { "it divides by 0" } else { "its condition never held" };
        return format!("has no value, as {why}");
    };
    figure.trials = overview.results.trials.map(|trials| measure.trials.unwrap_or(trials));
    if let Some(before) = earlier.as_ref().and_then(|(_, own)| mean_figure(own)) {
        return match before.value == figure.value {
            true => format!("stays at {}", figure.apart_from(&[])),
            false => format!(
                "goes from {} to {}",
                before.apart_from(&[figure.value]),
                figure.apart_from(&[before.value])
            ),
        };
    }
    let bounds: Vec<f64> = target.bounds.ends();
    let interval =
        measure.estimate.and_then(|own| own.interval).filter(|_| *verdict == Verdict::TooClose);
    let range = interval.map(|ends| format!(" (95% interval {})", figure.range(ends)));
    let stated = if figure.is_certain() {
        figure.stated()
    } else {
        format!("is {}", figure.apart_from(&bounds))
    };
    stated + &range.unwrap_or_default()
}

/// `5.0 points too low`, if it is missed.
pub fn by_how_much(judgment: &Judgment) -> Option<String> {
    let by = judgment.missed_by().filter(|_| judgment.verdict == Verdict::Missed)?;
    let size = Figure { value: by, ..mean_figure(&judgment.measure)? }.change();
    let way = match judgment.target.bounds.min {
        _ if judgment.earlier.is_some() => "the wrong way",
        Some(min) if judgment.value()? < min => "too low",
        _ => "too high",
    };
    Some(format!("{} {way}", size.trim_start_matches('+')))
}

/// `2 of 8 cases miss the target`
fn tally(overview: &Overview, group: &[Judgment], verdict: Verdict) -> String {
    let (pooled, played): (Vec<&Judgment>, Vec<_>) =
        group.iter().partition(|own| is_pooled(overview.results, own));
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
    let noun = if group[0].earlier.is_some() { "step" } else { "case" };
    match alike {
        0 => format!("Taken together, the cases {what}"),
        _ => format!("{} of {} {what}{together}", grouped(alike), counted(played.len(), noun)),
    }
}

/// How far the value is outside its target; inside it is negative.
fn excess(judgment: &Judgment) -> f64 {
    let Some(value) = judgment.value() else { return f64::NEG_INFINITY };
    let Bounds { min, max } = judgment.target.bounds;
    min.map(|min| min - value)
        .into_iter()
        .chain(max.map(|max| value - max))
        .fold(f64::NEG_INFINITY, f64::max)
}
