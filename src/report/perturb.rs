//! How far each difference rests on the stand-ins, in sentences and as a table.

use std::collections::HashSet;
use std::io;

use super::document::{Block, Cell, Grid, Group, Line};
use super::overview::{self, Overview, Row};
use super::rows::{Keys, ResultTable, RowSink, Type, Value, ends, stand_ins};
use crate::model::{
    Figure, Kind, POOLED, Perturbation, Results, Robustness, Sign, SignVerdict, counted, for_count,
    grouped, listed,
};

pub const TITLE: &str = "On other plausible tables";

pub fn blocks(overview: &Overview) -> Vec<Block> {
    let Some(summary) = summary(overview) else { return Vec::new() };
    let mut blocks = vec![Block::Heading(TITLE.to_owned()), Block::Paragraph(summary)];
    blocks.extend(grid(overview).map(Block::Grid));
    let findings = findings(overview);
    blocks.extend((!findings.is_empty()).then_some(Block::Bullets(findings)));
    blocks
}

/// What was redrawn, and within what bounds, or why nothing was. `None` if it was not asked for.
pub fn summary(overview: &Overview) -> Option<String> {
    let found = overview.results.perturbation.as_ref()?;
    let (draws, unchanged) = (counted(found.draws, "time"), listed(&found.unchanged));
    let stand_ins = overview::stand_ins(overview.results).len();
    let how = match (found.sampled, counted(found.trials, "trial")) {
        (0, _) => "each solved exactly".to_owned(),
        (all, trials) if all == found.draws => format!("each sampled with {trials}"),
        (some, trials) => format!("{} sampled with {trials}, the rest exact", grouped(some)),
    };
    let redrawn = format!("The stand-ins were redrawn {draws} ({how}). {}", found.bounds);
    Some(match found.unchanged.len() {
        _ if stand_ins == 0 => "No stand-in table is in use, so there is nothing to redraw.".into(),
        _ if overview.variants().len() == 1 => {
            "With one variant there is no difference to try on other tables.".into()
        }
        _ if found.draws == 0 => "No redrawing of the stand-ins was played.".into(),
        0 => redrawn,
        all if all == stand_ins => {
            format!("No redrawing changed {unchanged}, so no difference was put to the test.")
        }
        _ => format!("{redrawn} No redrawing changed {unchanged}."),
    })
}

/// The differences that the overview tells of, without those that are 0 on every table.
fn told<'a>(overview: &Overview<'a>) -> Vec<&'a Robustness> {
    let results = overview.results;
    let shown: HashSet<&str> = overview.rows().map(|row| row.metric.name.as_str()).collect();
    let is_told = |row: &&Robustness| {
        let has_row = row.metric.headline || shown.contains(row.metric.name.as_str());
        (results.chosen_metrics || has_row)
            && (!results.named_cases || results.cases[row.case].name == POOLED)
            && row.verdict() != SignVerdict::NoDifference
    };
    results.perturbation.iter().flat_map(|found| &found.differences).filter(is_told).collect()
}

/// How many differences hold, then the largest that do and that do not, in sentences.
pub fn findings(overview: &Overview) -> Vec<String> {
    const EACH: usize = 3;
    if overview.results.perturbation.as_ref().is_none_or(|found| found.differences.is_empty()) {
        return Vec::new();
    }
    let mut rows = told(overview);
    if rows.is_empty() {
        return vec!["No difference in these figures was found on any table.".into()];
    }
    let size = |row: &Robustness| match (row.verdict(), row.range) {
        (SignVerdict::Depends, Some((low, high))) => high - low,
        _ => row.ours.value.abs(),
    };
    rows.sort_by_key(|row| (row.metric.kind != Kind::Chance, -(size(row) * 1e6).round() as i128));
    let with = |verdict| rows.iter().filter(move |row| row.verdict() == verdict);
    let kinds = [
        (SignVerdict::Holds, "the same sign on every table"),
        (SignVerdict::Depends, "a sign that depends on the table"),
        (SignVerdict::Unclear, "a sign that noise hides on some (more --trials would tell)"),
    ];
    let counts = kinds.map(|(verdict, words)| (with(verdict).count(), words));
    let counts = counts.into_iter().filter(|&(count, _)| count > 0).map(|(count, words)| {
        format!("{} {} {words}", grouped(count), for_count(count, "has", "have"))
    });
    let (all, counts) = (counted(rows.len(), "difference"), counts.collect::<Vec<_>>());
    let mut sentences = vec![format!("Of {all}, {}. perturb.csv has them all.", listed(&counts))];
    for verdict in [SignVerdict::Holds, SignVerdict::Depends] {
        let mut seen = HashSet::new();
        let largest = with(verdict).filter(|row| seen.insert(&row.metric.name)).take(EACH);
        sentences.extend(largest.map(|row| sentence(overview, row)));
    }
    sentences
}

/// `Under smith, "killed" for keith is lower (-22.2 points): holds in 200 of 200 plausible ...`
pub fn sentence(overview: &Overview, row: &Robustness) -> String {
    let what = match row.sign {
        Sign::Above => format!("is higher ({})", ours(row).change()),
        Sign::Below => format!("is lower ({})", ours(row).change()),
        Sign::Zero => "is no different on our tables".to_owned(),
        Sign::Unclear => "differs by no more than noise".to_owned(),
    };
    let place = overview.place(&overview.results.cases[row.case]);
    let place = if place.is_empty() { place } else { format!(" where {place}") };
    let ends = [Sign::Above, Sign::Below, Sign::Zero, Sign::Unclear].into_iter();
    let ends = ends.zip(["higher", "lower", "no different", "unclear"]);
    let ends = ends.filter(|&(sign, _)| row.count(sign) > 0);
    let ends: Vec<_> =
        ends.map(|(s, word)| format!("{word} in {}", grouped(row.count(s)))).collect();
    let verdict = match row.verdict() {
        SignVerdict::Holds => format!("holds in {} plausible tables", held(row)),
        SignVerdict::Depends => format!("depends on the table ({})", ends.join(", ")),
        SignVerdict::Unclear => format!("is unclear on other tables ({})", ends.join(", ")),
        SignVerdict::NoDifference => "is so on every table".to_owned(),
    };
    let unit = if row.metric.kind == Kind::Chance { " points" } else { "" };
    let range = range(row).map(|[low, high]| format!(", from {low} to {high}{unit}"));
    format!(
        "Under {}, {} {what}{place}. That {verdict}{}.",
        overview.variants()[row.variant],
        Row::whole(&row.metric).name(),
        range.unwrap_or_default()
    )
}

/// Every difference that the overview tells of, if it has one case and they are not too many.
pub fn grid(overview: &Overview) -> Option<Grid> {
    const MOST: usize = 80;
    let rows = told(overview);
    if overview.cases.len() > 1 || rows.is_empty() || rows.len() > MOST {
        return None;
    }
    let line = |row: &&Robustness| {
        let own = if row.sign == Sign::Unclear { "noise".to_owned() } else { signed(ours(row)) };
        let [low, high] = range(row).unwrap_or_default();
        let verdict = match (row.verdict(), row.sign) {
            (SignVerdict::Holds, _) => format!("holds in {}", held(row)),
            (SignVerdict::Unclear, Sign::Above | Sign::Below) => format!("clear in {}", held(row)),
            (verdict, _) => verdict_words(verdict).to_owned(),
        };
        let cells = [own, low, high, verdict].map(Cell::from).into();
        Line { label: Row::whole(&row.metric).name(), cells, ..Line::default() }
    };
    let names = overview.variants();
    let groups = rows.chunk_by(|a, b| a.variant == b.variant).map(|rows| Group {
        heading: format!("{} minus {}", names[rows[0].variant], names[0]),
        lines: rows.iter().map(line).collect(),
    });
    let header = ["for each trial", "our tables", "lowest", "highest", "its sign"];
    Some(Grid { header: header.map(String::from).into(), repeated: 0, groups: groups.collect() })
}

/// `200 of 200`
fn held(row: &Robustness) -> String {
    format!("{} of {}", grouped(row.count(row.sign)), grouped(row.signs.iter().sum::<u64>()))
}

fn verdict_words(verdict: SignVerdict) -> &'static str {
    match verdict {
        SignVerdict::Holds => "holds",
        SignVerdict::Depends => "depends on the table",
        SignVerdict::Unclear => "unclear",
        SignVerdict::NoDifference => "no difference",
    }
}

fn ours(row: &Robustness) -> Figure {
    let is_chance = row.metric.kind == Kind::Chance;
    Figure { std_error: row.ours.std_error, ..Figure::exact(row.ours.value, is_chance) }
}

fn range(row: &Robustness) -> Option<[String; 2]> {
    let end = |value| signed(Figure { value, std_error: Some(row.noise), ..ours(row) });
    row.range.map(|(low, high)| [end(low), end(high)])
}

/// As [`Figure::signed`], for a difference that may be none.
pub fn signed(figure: Figure) -> String {
    if figure.value == 0.0 { "0".to_owned() } else { figure.signed() }
}

pub fn json(found: &Perturbation) -> serde_json::Value {
    serde_json::json!({
        "draws": found.draws,
        "sampled_draws": found.sampled,
        "trials": (found.sampled > 0).then_some(found.trials),
        "bounds": found.bounds,
        "unchanged_stand_ins": found.unchanged,
    })
}

pub const TABLE: ResultTable = ResultTable {
    name: "perturb",
    headings: &[
        ("baseline", Type::Text),
        ("variant", Type::Text),
        ("metric", Type::Text),
        ("difference", Type::Number),
        ("lowest", Type::Number),
        ("highest", Type::Number),
        ("draws", Type::Integer),
        ("holds", Type::Integer),
        ("positive", Type::Integer),
        ("negative", Type::Integer),
        ("zero", Type::Integer),
        ("unclear", Type::Integer),
        ("verdict", Type::Text),
        ("stand_ins", Type::Text),
    ],
    rows,
};

fn rows(results: &Results, keys: &Keys, sink: &mut RowSink) -> io::Result<()> {
    let Some(found) = &results.perturbation else { return Ok(()) };
    for row in &found.differences {
        let case = &results.cases[row.case];
        let sides = [&case.variants[0], &case.variants[row.variant]];
        let stand_ins = stand_ins(&sides);
        let holds = (row.sign != Sign::Unclear).then(|| row.count(row.sign));
        let mut values = keys.values(results, case);
        values.extend(sides.map(|side| Value::Text(&side.rules.name)));
        values.extend([Value::Text(&row.metric.name), Some(row.ours.value).into()]);
        values.extend(ends(row.range));
        values.extend([Some(found.draws), holds].map(Value::from));
        values.extend(row.signs.map(|count| Value::from(Some(count))));
        let verdict = match row.verdict() {
            SignVerdict::NoDifference if found.sampled > 0 => "no difference seen",
            verdict => verdict_words(verdict),
        };
        values.extend([verdict, &stand_ins].map(Value::Text));
        sink(&values)?;
    }
    Ok(())
}
