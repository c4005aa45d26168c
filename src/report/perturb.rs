//! How far each difference rests on the stand-ins, in sentences and as a table.

use std::collections::{HashMap, HashSet};
use std::io;

use super::document::{Block, Cell, Grid, Group, Line};
use super::overview::{self, LUCK, Overview, Row};
use super::rows::{Keys, ResultTable, RowSink, Type, Value, ends, stand_ins};
use crate::model::{
    CaseResult, Digits, Figure, POOLED, Perturbation, Results, Robustness, Sign, SignVerdict,
    Signs, counted, for_count, grouped, listed,
};

/// The most rows in the table of differences.
const ROWS: usize = 80;

pub fn blocks(overview: &Overview) -> Vec<Block> {
    let Some(summary) = summary(overview) else { return Vec::new() };
    let mut blocks =
        vec![Block::Heading("On other plausible tables".into()), Block::Paragraph(summary)];
    if overview.results.perturbation.as_ref().is_some_and(|found| !found.differences.is_empty()) {
        let told = told(overview);
        let has_room = overview.cases.len() == 1 && told.len() <= ROWS;
        blocks.extend((has_room && !told.is_empty()).then(|| Block::Grid(grid(overview, &told))));
        blocks.push(Block::Bullets(findings(overview, told, has_room)));
    }
    blocks
}

/// What was redrawn, and within what bounds, or why nothing was. `None` if it was not asked for.
fn summary(overview: &Overview) -> Option<String> {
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

/// One difference, on the basis of its row.
struct Told<'a> {
    row: Row,
    case: &'a CaseResult,
    variant: usize,
    signs: &'a Signs,
}

impl Told<'_> {
    fn figure(&self, value: f64, std_error: Option<f64>) -> Figure {
        Figure { std_error, ..Figure::exact(value, self.row.is_chance) }
    }

    fn ours(&self) -> Figure {
        self.figure(self.signs.ours.value, self.signs.ours.std_error)
    }

    fn range(&self) -> Option<[Figure; 2]> {
        self.signs
            .range
            .map(|ends| <[f64; 2]>::from(ends).map(|end| self.figure(end, Some(self.signs.noise))))
    }

    fn name(&self) -> String {
        self.row.name() + &self.row.basis().map(|basis| format!(", {basis}")).unwrap_or_default()
    }
}

/// The differences that the overview tells of, or would on another table. Not those that are 0 on all.
fn told<'a>(overview: &Overview<'a>) -> Vec<Told<'a>> {
    let results = overview.results;
    let rows: HashMap<&str, &Row> =
        overview.rows().map(|row| (row.metric.name.as_str(), row)).collect();
    let tell = |own: &'a Robustness| {
        let (case, is_wanted) =
            (&results.cases[own.case], results.chosen_metrics || own.metric.headline);
        let row = rows.get(&*own.metric.name).map(|&row| row.clone());
        let row =
            row.or_else(|| (own.is_reported && is_wanted).then(|| Row::whole(&own.metric)))?;
        let signs = if row.per_occasion { own.each.as_ref()? } else { &own.whole };
        let speaks = !results.named_cases || case.name == POOLED;
        (speaks && signs.verdict() != SignVerdict::NoDifference).then_some(Told {
            row,
            case,
            variant: own.variant,
            signs,
        })
    };
    results.perturbation.iter().flat_map(|found| &found.differences).filter_map(tell).collect()
}

/// How many differences hold, then the widest that do not, in sentences.
fn findings(overview: &Overview, mut told: Vec<Told>, has_table: bool) -> Vec<String> {
    const EXAMPLES: usize = 3;
    if told.is_empty() {
        return vec!["No difference in these figures was found on any table.".into()];
    }
    let width = |own: &Told| own.signs.range.map_or(0.0, |(low, high)| high - low);
    told.sort_by_key(|own| (!own.row.is_chance, -(width(own) * 1e6).round() as i128));
    let with = |verdict| told.iter().filter(move |own| own.signs.verdict() == verdict);
    let unclear =
        match overview.results.perturbation.as_ref().is_some_and(|found| found.sampled > 0) {
            true => format!("lost in {LUCK} on some (more --trials would tell)"),
            false => "unclear on some, where there was nothing to count".to_owned(),
        };
    let kinds = [
        (SignVerdict::Holds, ["goes", "go"], "the same way on every table"),
        (SignVerdict::Depends, ["depends", "depend"], "on the table"),
        (SignVerdict::Unclear, ["is", "are"], &unclear),
    ];
    let counts = kinds.into_iter().filter_map(|(verdict, [one, several], words)| {
        let count = Some(with(verdict).count()).filter(|&count| count > 0)?;
        Some(format!("{} {} {words}", grouped(count), for_count(count, one, several)))
    });
    let (all, counts) = (counted(told.len(), "difference"), listed(&counts.collect::<Vec<_>>()));
    let file = overview.results.formats.table(TABLE.name);
    let rest = if has_table {
        format!("{file} has them all")
    } else {
        format!("Their table is left out for its size: {file} has it")
    };
    let mut seen = HashSet::new();
    let widest = with(SignVerdict::Depends)
        .filter(|own| seen.insert(&own.row.metric.name))
        .take(if has_table { EXAMPLES } else { 1 });
    [format!("Of {all}, {counts}. {rest}.")]
        .into_iter()
        .chain(widest.map(|own| sentence(overview, own)))
        .collect()
}

/// For one that depends on the table.
fn sentence(overview: &Overview, told: &Told) -> String {
    let what = match told.signs.sign {
        Sign::Above => format!("is higher ({})", told.ours().change()),
        Sign::Below => format!("is lower ({})", told.ours().change()),
        Sign::Zero => "is no different on our tables".to_owned(),
        Sign::Unclear => format!("differs by no more than {LUCK}"),
    };
    let place = overview.place(told.case);
    let place = if place.is_empty() { place } else { format!(" where {place}") };
    let ends = [Sign::Above, Sign::Below, Sign::Zero, Sign::Unclear].into_iter();
    let ends = ends
        .zip(["higher", "lower", "no different", "unclear"])
        .filter(|&(sign, _)| told.signs.count(sign) > 0);
    let ends: Vec<_> =
        ends.map(|(sign, word)| format!("{word} on {}", grouped(told.signs.count(sign)))).collect();
    let unit = if told.row.is_chance { " points" } else { "" };
    let range =
        told.range().map(|[low, high]| format!(", from {} to {}{unit}", signed(low), signed(high)));
    format!(
        "Under {}, {} {what}{place}. That depends on the table ({}){}.",
        overview.variants()[told.variant],
        told.name(),
        ends.join(", "),
        range.unwrap_or_default()
    )
}

fn grid(overview: &Overview, told: &[Told]) -> Grid {
    let digits = Digits::of(
        told.iter()
            .flat_map(|own| [own.ours()].into_iter().chain(own.range().into_iter().flatten())),
    );
    let even = |figure: Figure| digits.signed(figure, figure);
    let line = |own: &Told| {
        let Signs { sign, signs, .. } = own.signs;
        let ours = if *sign == Sign::Unclear { "unclear".to_owned() } else { even(own.ours()) };
        let [low, high] = own.range().map(|ends| ends.map(even)).unwrap_or_default();
        let held = format!(
            "{} of {}",
            grouped(own.signs.count(*sign)),
            grouped(signs.iter().sum::<u64>())
        );
        let verdict = match (own.signs.verdict(), sign) {
            (SignVerdict::Holds, _) => format!("holds on {held}"),
            (SignVerdict::Unclear, Sign::Above | Sign::Below) => format!("clear on {held}"),
            (verdict, _) => verdict_words(verdict).to_owned(),
        };
        Line {
            label: own.name(),
            cells: [ours, low, high, verdict].map(Cell::from).into(),
            indented: false,
        }
    };
    let names = overview.variants();
    let groups = told.chunk_by(|a, b| a.variant == b.variant).map(|own| Group {
        heading: format!("From {} to {}", names[0], names[own[0].variant]),
        lines: own.iter().map(line).collect(),
    });
    let header = ["the change", "on our tables", "lowest", "highest", "which way it goes"];
    Grid { header: header.map(String::from).into(), groups: groups.collect(), ..Grid::default() }
}

fn verdict_words(verdict: SignVerdict) -> &'static str {
    match verdict {
        SignVerdict::Holds => "holds",
        SignVerdict::Depends => "depends on the table",
        SignVerdict::Unclear => "unclear",
        SignVerdict::NoDifference => "no difference",
    }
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
    sizes: |run| vec![1; run.perturbation.as_ref().map_or(0, |found| found.differences.len())],
    rows: row,
};

fn row(results: &Results, index: usize, keys: &Keys, sink: &mut RowSink) -> io::Result<()> {
    let Some(found) = &results.perturbation else { return Ok(()) };
    let own = &found.differences[index];
    if !own.is_reported {
        return Ok(());
    }
    let (case, row) = (&results.cases[own.case], &own.whole);
    let sides = [&case.variants[0], &case.variants[own.variant]];
    let stand_ins = stand_ins(&sides);
    let holds = (row.sign != Sign::Unclear).then(|| row.count(row.sign));
    let mut values = keys.values(results, case);
    values.extend(sides.map(|side| Value::Text(&side.rules.name)));
    values.extend([Value::Text(&own.metric.name), Some(row.ours.value).into()]);
    values.extend(ends(row.range));
    values.extend([Some(found.draws), holds].map(Value::from));
    values.extend(row.signs.map(|count| Value::from(Some(count))));
    let verdict = match row.verdict() {
        SignVerdict::NoDifference if found.sampled > 0 => "no difference seen",
        verdict => verdict_words(verdict),
    };
    values.extend([verdict, &stand_ins].map(Value::Text));
    sink(&values)
}
