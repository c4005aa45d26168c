//! An attribution as a designer reads it: the largest differences first, each with its parts.

use std::collections::HashSet;

use crate::model::{Figure, Kind, Measure, POOLED, counted, grouped, listed};
use crate::report::comparison;
use crate::report::document::{Block, Cell, Document, Grid, Group, Line};
use crate::report::overview::{LUCK, Overview, Row};
use crate::report::perturb::signed;
use crate::scenario::SET;
use crate::study::why::{Attribution, Basis, Change, Effect, Explained, Lever, Part, Split};

/// Headlines that are shown; metrics that the user chose get five times the room.
const SHOWN: usize = 10;

/// One metric in one case.
struct Entry<'a> {
    case: &'a Explained,
    split: &'a Split,
    parts: &'a [Part],
    /// The baseline's and the variant's.
    measures: [&'a Measure; 2],
}

pub fn document(found: &Attribution) -> Document {
    let (results, overview) = (&found.results, Overview::new(&found.results));
    let names = overview.variants();
    let mut document = comparison::opening(results);
    if let Some(Block::Title(title)) = document.0.first_mut() {
        *title += &format!(": why {} differs from {}", names[1], names[0]);
    }
    let is_pooled = |case: &&Explained| results.cases[case.case].name == POOLED;
    let has_pool = results.named_cases && found.cases.iter().any(|case| is_pooled(&case));
    let cases: Vec<_> = found.cases.iter().filter(|case| !has_pool || is_pooled(case)).collect();
    document.push(Block::Paragraph(method(found)));

    let mut entries = entries(found, &cases);
    let room = if results.chosen_metrics { 5 * SHOWN } else { SHOWN };
    let left_out = entries.split_off(room.min(entries.len()));
    document.0.extend(scope(found, &overview, &cases));
    if !entries.is_empty() {
        document.push(Block::Grid(grid(&overview, &entries, cases.len() > 1)));
        document.push(Block::Paragraph(notes(&entries, &left_out)));
    }
    document.0.extend(unsplit(found, &cases).map(Block::Paragraph));
    let (acting, idle) = levers(found);
    if !acting.is_empty() {
        let told = acting.into_iter().map(meaning).collect();
        document.0.extend([Block::Heading("Settings that act".into()), Block::Bullets(told)]);
    }
    if !idle.is_empty() {
        let heading = Block::Heading("Settings that do nothing here".into());
        document.0.extend([heading, Block::Paragraph(idleness(found, &idle))]);
    }
    document
}

/// The least thorough of any case.
fn basis(found: &Attribution) -> Basis {
    found.cases.iter().map(|case| case.basis).max().unwrap_or(Basis::EveryMix)
}

fn method(found: &Attribution) -> String {
    let changes = found.cases.iter().flat_map(|case| &case.levers).flat_map(|lever| &lever.0);
    let count = changes.map(|change| &change.key).collect::<HashSet<_>>().len();
    let how = match basis(found) {
        Basis::EveryMix => "Every mix of them was played.".to_owned(),
        Basis::Narrowed { orders } => format!(
            "{} sampled orders showed which of them act, and every mix of those was played.",
            grouped(orders)
        ),
        Basis::Sampled { orders } => format!(
            "The parts are estimated from {} sampled orders; more --orders narrows them.",
            grouped(orders)
        ),
    };
    format!(
        "The two differ in {}. A setting's part is what it adds, on average over the orders in which they could be taken up, so the parts add up to the whole. {how}",
        counted(count, "setting")
    )
}

/// Which cases the table speaks of, if there is a choice.
fn scope(found: &Attribution, overview: &Overview, cases: &[&Explained]) -> Option<Block> {
    let results = &found.results;
    if let [case] = cases {
        let case = &results.cases[case.case];
        let name = match case.name.as_str() {
            POOLED => "All cases, by their weights".to_owned(),
            name => format!("Case {name}"),
        };
        let place =
            if case.point.is_empty() { "".into() } else { format!(": {}", overview.place(case)) };
        return (results.cases.len() > 1).then(|| Block::Heading(name + &place));
    }
    let (explained, all) = (grouped(cases.len()), grouped(overview.cases.len()));
    let rest = if explained == all {
        format!("why.csv has all {all} points of the sweep")
    } else {
        format!(
            "why.csv has these {explained} of the sweep's {all} points, and --every-case explains all"
        )
    };
    Some(Block::Paragraph(format!(
        "Each metric is shown where it differs most. {rest}. --case picks another."
    )))
}

/// Each metric that any setting moves, where it differs most: chances from the largest down,
/// then amounts likewise.
fn entries<'a>(found: &'a Attribution, cases: &[&'a Explained]) -> Vec<Entry<'a>> {
    let entry = |case: &'a Explained, split: &'a Split| {
        let parts = split.parts.as_deref().filter(|parts| parts.iter().any(|part| part.acts))?;
        let of =
            |side: usize| found.results.cases[case.case].variants[side].measure(&split.metric.name);
        Some(Entry { case, split, parts, measures: [of(0)?, of(1)?] })
    };
    let splits = cases.iter().flat_map(|&case| case.splits.iter().map(move |split| (case, split)));
    let mut entries: Vec<Entry> = splits.filter_map(|(case, split)| entry(case, split)).collect();
    entries.sort_by_key(|entry| {
        let whole = entry.parts.iter().map(|part| part.share.value).sum();
        (entry.split.metric.kind != Kind::Chance, by_size(whole))
    });
    let mut seen = HashSet::new();
    entries.retain(|entry| seen.insert(&entry.split.metric.name));
    // The largest amounts deserve a place however many chances there are.
    let amounts = entries.partition_point(|entry| entry.split.metric.kind == Kind::Chance);
    if amounts > SHOWN - 3 && !found.results.chosen_metrics {
        let lifted = (entries.len() - amounts).min(3);
        entries[SHOWN - 3..amounts + lifted].rotate_right(lifted);
    }
    entries
}

/// Sorts the largest first, and leaves exact ties as they are, whatever their rounding.
fn by_size(value: f64) -> i128 {
    -(value.abs() * 1e9).round() as i128
}

fn grid(overview: &Overview, entries: &[Entry], says_where: bool) -> Grid {
    let parts = || entries.iter().flat_map(|entry| entry.parts);
    let has_noise = parts().any(|part| part.share.std_error.is_some_and(|error| error > 0.0));
    let group = |entry: &Entry| {
        let is_chance = entry.split.metric.kind == Kind::Chance;
        let acting = entry.case.levers.iter().zip(entry.parts).filter(|(_, part)| part.acts);
        let mut acting: Vec<_> = acting.collect();
        acting.sort_by_key(|(_, part)| by_size(part.share.value));
        let lines = acting.into_iter().map(|(lever, part)| {
            let mut cells = vec![told(part.share, is_chance), told(part.alone, is_chance)];
            if has_noise {
                cells.insert(1, interval(part.share, is_chance));
            }
            let cells = cells.into_iter().map(Cell::from).collect();
            Line { label: label(lever), cells, ..Line::default() }
        });
        Group { heading: heading(overview, entry, says_where), lines: lines.collect() }
    };
    let header = ["", "part of the change", "95% sure within", "alone"].into_iter();
    let header = header.filter(|name| has_noise || !name.starts_with("95")).map(String::from);
    Grid {
        header: header.collect(),
        repeated: 0,
        groups: entries.iter().map(group).collect(),
        is_dense: false,
    }
}

/// `"killed" for keith: 33.3% to 11.1% (-22.2 points)`
fn heading(overview: &Overview, entry: &Entry, says_where: bool) -> String {
    let row = Row::whole(&entry.split.metric);
    let case = &overview.results.cases[entry.case.case];
    let [before, after] = [0, 1].map(|side| overview.read(&row, case, side));
    let change = match (after.change(), entry.measures[1].difference) {
        (Some(change), _) => change.change(),
        (None, Some(difference)) if difference.value == 0.0 => "no difference".to_owned(),
        (None, _) => "no clear difference".to_owned(),
    };
    let [before, after] = [before, after].map(|side| side.figure.map(|figure| figure.short()));
    let place = if says_where { format!(" where {}", overview.place(case)) } else { String::new() };
    let (before, after) = (before.unwrap_or_default(), after.unwrap_or_default());
    format!("{}{place}: {before} to {after} ({change})", row.name())
}

fn is_unclear(Effect { value, interval, .. }: Effect) -> bool {
    value != 0.0 && interval.is_none_or(|(low, high)| low <= 0.0 && high >= 0.0)
}

fn told(effect @ Effect { value, std_error, .. }: Effect, is_chance: bool) -> String {
    if is_unclear(effect) {
        return "unclear".to_owned();
    }
    signed(Figure { std_error, ..Figure::exact(value, is_chance) })
}

fn interval(effect: Effect, is_chance: bool) -> String {
    let ends = effect.interval.filter(|(low, high)| low < high);
    let range = ends.map(|ends| Figure::exact(effect.value, is_chance).range(ends));
    range.unwrap_or_default().replace('%', "")
}

fn notes(entries: &[Entry], left_out: &[Entry]) -> String {
    let mut notes = vec![
        "Parts of a chance are in points. \"Alone\" is the baseline with just that setting changed."
            .to_owned(),
    ];
    let mut figures =
        entries.iter().flat_map(|entry| entry.parts).flat_map(|part| [part.share, part.alone]);
    if figures.any(is_unclear) {
        notes.push(format!("\"Unclear\" could be {LUCK}."));
    }
    let measures = || entries.iter().flat_map(|entry| entry.measures);
    if measures().any(|own| own.occasions.is_some_and(|times| (times - 1.0).abs() > 1e-9)) {
        notes.push(
            "A step's figures are totals for each trial, however often it took place.".into(),
        );
    }
    if !left_out.is_empty() {
        let more = counted(left_out.len(), "more metric");
        notes.push(format!("why.csv has {more} that these settings move; --metrics chooses."));
    }
    notes.join(" ")
}

fn unsplit(found: &Attribution, cases: &[&Explained]) -> Option<String> {
    let splits = cases.iter().flat_map(|case| &case.splits).filter(|split| split.parts.is_none());
    let mut seen = HashSet::new();
    let (ratios, others): (Vec<_>, Vec<_>) = splits
        .map(|own| &own.metric)
        .filter(|own| seen.insert(&own.name))
        .partition(|own| own.is_ratio);
    let held = if found.results.trials.is_some() { "held in no trial" } else { "never holds" };
    let reasons = [
        (
            others,
            format!(
                "Under some mix of the settings there is no mean, as the metric does not exist or its `given` {held}."
            ),
        ),
        (ratios, "A ratio is not split, but its `.numerator` and `.denominator` are.".into()),
    ];
    let told = reasons.iter().filter(|(all, _)| !all.is_empty()).map(|(all, why)| {
        format!("Not split: {}. {why}", listed(&Vec::from_iter(all.iter().map(|own| &own.name))))
    });
    told.reduce(|first, second| format!("{first} {second}"))
}

/// Those that act in any case, and the others. None is called idle unless something was split.
fn levers(found: &Attribution) -> (Vec<&Lever>, Vec<&Lever>) {
    let is_tried = |case: &&Explained| case.splits.iter().any(|split| split.parts.is_some());
    let mut seen = HashSet::new();
    let [acting, idle] = [true, false].map(|acts| {
        let levers = found.cases.iter().filter(is_tried).flat_map(|case| {
            case.levers.iter().enumerate().filter(move |&(lever, _)| case.acts(lever) == acts)
        });
        levers.map(|(_, lever)| lever).filter(|lever| seen.insert(keys(lever))).collect()
    });
    (acting, idle)
}

fn idleness(found: &Attribution, idle: &[&Lever]) -> String {
    let orders = match basis(found) {
        Basis::EveryMix => "in any order".to_owned(),
        Basis::Narrowed { orders } | Basis::Sampled { orders } => {
            format!("in any of the {} orders tried", grouped(orders))
        }
    };
    let dice = if found.results.trials.is_some() { " on these dice," } else { "" };
    let metrics = if found.results.chosen_metrics { "chosen" } else { "headline" };
    let names: Vec<String> = idle.iter().map(|lever| keys(lever)).collect();
    format!("These change no {metrics} metric{dice} {orders}: {}.", names.join(", "))
}

fn key(change: &Change) -> &str {
    change.key.strip_prefix(SET).unwrap_or(&change.key)
}

fn keys(Lever(changes): &Lever) -> String {
    changes.iter().map(key).collect::<Vec<_>>().join(" + ")
}

/// `loss_basis = enemy`, `column_shift`, `no counterattack`.
fn label(lever: &Lever) -> String {
    const LONGEST: usize = 20;
    let [change] = &lever.0[..] else { return keys(lever) };
    match (key(change), change.values[1].as_deref()) {
        (key, None) => format!("{key} left alone"),
        (key, Some("true")) => key.to_owned(),
        (key, Some(value)) if value.len() <= LONGEST => format!("{key} = {value}"),
        (key, Some(_)) => key.to_owned(),
    }
}

fn meaning(lever: &Lever) -> String {
    let [change] = &lever.0[..] else {
        return format!("{}: these are not valid apart, so they share one part.", keys(lever));
    };
    let [before, after] = change.values.each_ref().map(|value| value.as_deref().unwrap_or("unset"));
    let meaning = change.meaning.as_ref().map(|meaning| format!(": {meaning}")).unwrap_or_default();
    format!("{} (from {before} to {after}){meaning}.", key(change))
}
