//! A sweep's charts: a panel for each metric and named case, and selectors to choose among them.

mod curves;
mod heat;
mod lattice;
mod shades;

use std::cmp::Reverse;

use askama::Template;
use serde_json::json;

use super::card::{Card, Section, caption, left_out};
use super::dots::{dots, marked};
use super::words::CaseView;
use crate::model::{CaseResult, POOLED, listed};
use crate::report::document::Block;
use crate::report::overview::{LUCK, Overview, Row};
use heat::Map;
use lattice::{Dimension, Lattice};

/// With the rest of the page, these keep it under 5 MB and quick to lay out.
const BYTES: usize = 3_000_000;
const CHARTS: usize = 400;
const METRICS: usize = 30;
/// The most metrics whose curves are all shown at first.
const AT_ONCE: usize = 8;

/// One metric in one named case.
#[derive(Default, Template)]
#[template(path = "panel.html", config = "src/report/askama.toml")]
struct Panel {
    metric: usize,
    case: usize,
    /// Over heat maps, whose own titles name the variants.
    heading: String,
    /// Names the variants whose maps would be blank.
    note: Option<String>,
    /// Each with the variant that it is shown for, and whether it shows when none is chosen.
    cards: Vec<(Card, Option<usize>, bool)>,
    /// JSON: the values and the differences behind heat maps.
    data: Option<(String, String)>,
}

/// An axis that is not drawn.
struct Selector<'a> {
    name: &'a str,
    labels: Vec<String>,
    chosen: usize,
    /// The points from one of its values to the next.
    stride: usize,
}

#[derive(Template)]
#[template(path = "sweep.html", config = "src/report/askama.toml")]
struct Sweep<'a> {
    /// Those drawn, each with its place among the overview's rows.
    metrics: Vec<(usize, String)>,
    /// The metric that is shown at first, if not all are.
    opening: Option<usize>,
    cases: Vec<&'a str>,
    /// Empty unless there are heat maps.
    variants: Vec<&'a str>,
    sides: &'a [Dimension<'a>],
    selectors: Vec<Selector<'a>>,
    panels: String,
}

/// `None` if nothing is swept. It opens on `focus`: the row and the case of the largest difference.
pub fn section(overview: &Overview, focus: Option<(&Row, &CaseResult)>) -> Option<Section> {
    let lattice = Lattice::of(overview)?;
    let (sides, others) = lattice.dimensions.split_at(lattice.dimensions.len().min(2));
    let is_map = sides.len() == 2;
    let size = sides.iter().map(|side| side.values.len()).product();
    let views = |name: Option<&str>| -> Vec<Option<CaseView>> {
        let view = |case| CaseView { overview, case, among: overview.cases.len() };
        lattice.cases(name).into_iter().map(|case| case.map(view)).collect()
    };
    let names = case_names(overview);
    let first = views(names.first().copied());
    let start = focus.map_or(0, |focus| size * opening_slice(overview, focus, &first, size));
    let selectors = selectors(others, size, start);

    // What the page opens with is drawn first, and so is never left out.
    let all: Vec<&Row> = overview.rows().collect();
    let opening = focus.and_then(|(row, _)| all.iter().position(|&own| std::ptr::eq(own, row)));
    let mut rows: Vec<(usize, &Row)> = all.iter().copied().enumerate().collect();
    rows.sort_by_key(|&(at, row)| (Some(at) != opening, !row.is_result, !row.metric.headline));

    let panel = |metric: usize, case: usize, views: &[Option<CaseView>]| {
        let panel = match sides {
            [across, up] => maps(overview, all[metric], &Map { across, up, start }, views),
            _ => lines(overview, all[metric], &sides[0], views),
        };
        (panel.cards.len(), Panel { metric, case, ..panel }.to_string())
    };
    let odds = |case, views: &[_]| if is_map { odds(case, views) } else { String::new() };
    let mut room = Room { bytes: 0, charts: 0 };

    let panels = rows.iter().take(METRICS).map(|&(metric, _)| (metric, panel(metric, 0, &first)));
    let mut panels: Vec<_> = panels.take_while(|(_, panel)| room.takes(panel)).collect();
    panels.sort_by_key(|(metric, _)| *metric);
    let drawn: Vec<usize> = panels.iter().map(|(metric, _)| *metric).collect();
    let mut panels: String = panels.into_iter().map(|(_, (_, markup))| markup).collect();
    panels += &odds(0, &first);
    let mut cases = names.len().min(1);
    for (case, name) in names.iter().enumerate().skip(1) {
        let views = views(Some(name));
        let own = drawn
            .iter()
            .map(|&metric| panel(metric, case, &views))
            .chain([(0, odds(case, &views))]);
        let own: Option<String> = own.map(|panel| room.takes(&panel).then_some(panel.1)).collect();
        let Some(own) = own else { break };
        (panels, cases) = (panels + &own, case + 1);
    }

    let variants = overview.variants();
    let undrawn = (0..all.len()).filter(|at| !drawn.contains(at)).map(|at| all[at].title());
    let notes = [
        lattice.thinning(),
        left_out(&undrawn.collect::<Vec<_>>(), "metric"),
        left_out(&names[cases..], "named case"),
        left_out(&variants[marked(overview)..], "variant"),
    ];
    let sweep = Sweep {
        metrics: drawn.iter().map(|&at| (at, all[at].title())).collect(),
        opening: opening.or(drawn.first().copied()).filter(|_| is_map || drawn.len() > AT_ONCE),
        cases: names[..cases].to_vec(),
        variants: if is_map { variants[..marked(overview)].to_vec() } else { Vec::new() },
        sides,
        selectors,
        panels,
    };
    Some(Section {
        heading: format!("By {}", listed(&sides.iter().map(|side| side.name).collect::<Vec<_>>())),
        lead: lead(overview, is_map),
        charts: if drawn.is_empty() { String::new() } else { sweep.to_string() },
        blocks: notes.into_iter().flatten().map(Block::Paragraph).collect(),
    })
}

/// What the panels have taken so far.
struct Room {
    bytes: usize,
    charts: usize,
}

impl Room {
    fn takes(&mut self, (charts, markup): &(usize, String)) -> bool {
        let is_first = self.bytes == 0;
        *self = Room { bytes: self.bytes + markup.len(), charts: self.charts + charts };
        is_first || (self.bytes <= BYTES && self.charts <= CHARTS)
    }
}

/// The pooled case, then the others. Empty without named cases.
fn case_names<'a>(overview: &Overview<'a>) -> Vec<&'a str> {
    let cases = &overview.results.cases;
    let at_first_point = cases.iter().take_while(|case| case.point == cases[0].point);
    let named = at_first_point.filter(|_| overview.results.named_cases);
    let mut names: Vec<&str> = named.map(|case| case.name.as_str()).collect();
    names.sort_by_key(|&name| name != POOLED);
    names
}

/// Of the slices of `size` points, one where the most variants differ, so that no map opens blank
/// without need. Among those, the nearest to the `focus`.
fn opening_slice(
    overview: &Overview,
    (row, focus): (&Row, &CaseResult),
    views: &[Option<CaseView>],
    size: usize,
) -> usize {
    let rank = |slice: &[Option<CaseView>]| {
        let differs = |&variant: &usize| {
            slice
                .iter()
                .flatten()
                .any(|view| view.change(&overview.read(row, view.case, variant)).is_some())
        };
        let distance = |view: &CaseView| -> usize {
            view.case.point.iter().zip(&focus.point).map(|(a, b)| a.abs_diff(*b)).sum()
        };
        (
            Reverse((1..marked(overview)).filter(differs).count()),
            slice.iter().flatten().map(distance).min(),
        )
    };
    views.chunks(size).enumerate().min_by_key(|(_, slice)| rank(slice)).map_or(0, |(at, _)| at)
}

/// For the axes that are not drawn, on maps of `size` points, showing the one at `start`.
fn selectors<'a>(others: &[Dimension<'a>], size: usize, start: usize) -> Vec<Selector<'a>> {
    let mut next = size;
    let selector = |dimension: &Dimension<'a>| {
        let (stride, count) = (next, dimension.values.len());
        next *= count;
        Selector {
            name: dimension.name,
            labels: dimension.labels(),
            chosen: start / stride % count,
            stride,
        }
    };
    others.iter().map(selector).collect()
}

fn lead(overview: &Overview, is_map: bool) -> String {
    let (variants, is_sampled) = (overview.variants(), overview.results.trials.is_some());
    let mut lead = Vec::new();
    if variants.len() > 1 && is_map {
        let same = if is_sampled { "the same, or too close to tell" } else { "the same" };
        lead.push(format!(
            "Red is higher than under {}, blue lower, white {same}. Each map has its own scale.",
            variants[0]
        ));
    } else if variants.len() > 1 && is_sampled {
        lead.push(format!("A difference that could be {LUCK} is drawn as 0."));
    }
    if overview.results.named_cases {
        lead.push(format!("The case \"{POOLED}\" is the named ones together, by their weights."));
    }
    lead.join(" ")
}

fn lines(overview: &Overview, row: &Row, axis: &Dimension, views: &[Option<CaseView>]) -> Panel {
    fn played<'a, T>(values: Vec<T>, views: &[Option<CaseView<'a>>]) -> Vec<(T, CaseView<'a>)> {
        values.into_iter().zip(views).filter_map(|(value, view)| Some((value, (*view)?))).collect()
    }
    let cards = match axis.numbers().map(|numbers| played(numbers, views)) {
        Some(points) if points.is_empty() => Vec::new(),
        Some(points) => curves::curves(overview, row, axis.name, &points),
        None => vec![dots(
            overview,
            row,
            &played(
                axis.labels().iter().map(|label| format!("{} = {label}", axis.name)).collect(),
                views,
            ),
        )],
    };
    Panel { cards: cards.into_iter().map(|card| (card, None, true)).collect(), ..Panel::default() }
}

/// The baseline, then each variant's own map and its difference.
fn maps(overview: &Overview, row: &Row, map: &Map, views: &[Option<CaseView>]) -> Panel {
    let names = &overview.variants()[..marked(overview)];
    let slice = map.across.values.len() * map.up.values.len();
    let (values, changes) = shades::shade(row, views, names, slice);
    let (mut cards, mut same) = (Vec::new(), Vec::new());
    for (variant, &name) in names.iter().enumerate() {
        let is_compared = changes.has_sizes(variant);
        let svg = map.draw(name, "values", &values, variant, if is_compared { variant } else { 0 });
        let own = Card { title: name.to_owned(), caption: caption(row.basis(), ""), svg };
        cards.push((own, Some(variant).filter(|&variant| variant > 0), !is_compared));
        if is_compared {
            let (title, departs) =
                (format!("{name} against {}", names[0]), changes.departs(variant));
            let svg = map.draw(&title, "changes", &changes, variant, variant);
            cards.push((Card { title, ..Card::of_changes(row, svg) }, Some(variant), departs));
            same.extend((!departs).then_some(name));
        }
    }
    let note = (!same.is_empty()).then(|| format!("No difference found under {}.", listed(&same)));
    let data = Some((values.json(), changes.json()));
    Panel { heading: row.title(), note, cards, data, ..Panel::default() }
}

/// The odds at each point of the maps of one named case, for the script. Empty if there are none.
fn odds(case: usize, views: &[Option<CaseView>]) -> String {
    let odds: Vec<_> =
        views.iter().map(|view| Some(view.as_ref()?.case.odds?.to_string())).collect();
    let json =
        odds.iter().any(Option::is_some).then(|| shades::for_script(json!(odds).to_string()));
    json.map(|json| format!(r#"<script type="application/json" id="odds-{case}">{json}</script>"#))
        .unwrap_or_default()
}
