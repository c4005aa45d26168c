//! One metric over a whole lattice, as the shade and the text of each cell. The page's script
//! only looks these up, so that no number is worded or judged twice.

use rustc_hash::FxHashMap;
use serde_json::json;

use crate::model::Figure;
use crate::report::html::palette::{Color, DIVERGING, SEQUENTIAL};
use crate::report::html::scale::{Scale, change_text, value_text};
use crate::report::html::words::{CaseView, NO_VALUE};
use crate::report::overview::{Row, RowFigure};

/// The values of every variant, or their differences.
pub struct Shading {
    pub colors: &'static [Color],
    /// Under the key's start, middle and end.
    pub labels: [String; 3],
    /// What a cell with no shade means.
    pub blank: &'static str,
    /// Each distinct cell: its text, and its index into `colors` unless it is blank.
    entries: Vec<(String, Option<usize>)>,
    known: FxHashMap<(String, Option<usize>), u32>,
    /// For each variant, each point's index into `entries`.
    cells: Vec<Vec<u32>>,
}

impl Shading {
    fn new(
        colors: &'static [Color],
        labels: [String; 3],
        blank: &'static str,
        variants: usize,
    ) -> Self {
        let (entries, known) = Default::default();
        Shading { colors, labels, blank, entries, known, cells: vec![Vec::new(); variants] }
    }

    fn push(&mut self, variant: usize, text: String, shade: Option<usize>) {
        let index = self.known.entry((text, shade)).or_insert_with_key(|entry| {
            self.entries.push(entry.clone());
            self.entries.len() as u32 - 1
        });
        self.cells[variant].push(*index);
    }

    pub fn shade(&self, variant: usize, point: usize) -> Option<usize> {
        self.entries[self.cells[variant][point] as usize].1
    }

    pub fn has_blanks(&self) -> bool {
        self.entries.iter().any(|(_, shade)| shade.is_none())
    }

    pub fn is_blank(&self, variant: usize) -> bool {
        (0..self.cells[variant].len()).all(|point| self.shade(variant, point).is_none())
    }

    /// Whether a variant has any shade but the middle one.
    pub fn departs(&self, variant: usize) -> bool {
        let mut shades = (0..self.cells[variant].len()).filter_map(|at| self.shade(variant, at));
        shades.any(|shade| shade != self.colors.len() / 2)
    }

    /// Safe inside a `<script>` element.
    pub fn json(&self) -> String {
        let colors: Vec<String> = self.colors.iter().map(Color::to_string).collect();
        let row = |cells: &Vec<u32>| format!("{cells:?}").replace(' ', "");
        let cells = self.cells.iter().map(row).collect::<Vec<_>>().join(",");
        let (colors, entries) = (json!(colors), json!(self.entries));
        let entries = entries.to_string().replace('<', "\\u003c");
        format!(r#"{{"colors":{colors},"entries":{entries},"cells":[{cells}]}}"#)
    }
}

/// The values and the differences of the first `variants`, each on one scale for all.
pub fn shade(row: &Row, views: &[Option<CaseView>], variants: usize) -> (Shading, Shading) {
    let read = |view: &Option<CaseView>| {
        let mut readings = view.map(|view| view.read(row)).unwrap_or_default();
        readings.resize(variants, RowFigure::default());
        let change = |reading: RowFigure| (reading, view.and_then(|view| view.change(&reading)));
        readings.into_iter().map(change).collect()
    };
    let points: Vec<Vec<(RowFigure, Option<Figure>)>> = views.iter().map(read).collect();
    let all = || points.iter().flatten();
    let Scale { low, high, .. } =
        Scale::covering(all().filter_map(|(reading, _)| Some(reading.figure?.value)), (0, 1));
    let sizes = all().filter_map(|(_, change)| change.map(|change| change.value.abs()));
    let reach = Scale::covering(sizes, (0, 1)).high;

    let labels = [low, low.midpoint(high), high].map(|value| value_text(value, row.is_chance));
    let mut values = Shading::new(&SEQUENTIAL, labels, NO_VALUE, variants);
    let labels = [-reach, 0.0, reach].map(|value| change_text(value, row.is_chance));
    let mut changes = Shading::new(&DIVERGING, labels, "nothing to compare", variants);
    let middle = DIVERGING.len() / 2;
    for point in &points {
        for (variant, (reading, change)) in point.iter().enumerate() {
            let text = reading.figure.map_or(NO_VALUE.to_owned(), |figure| figure.short());
            let share = reading.figure.map(|figure| (figure.value - low) / (high - low));
            values.push(variant, text, share.map(|share| step(share, SEQUENTIAL.len())));
            let (text, shade) = match change {
                _ if variant == 0 => continue,
                Some(change) => {
                    let away = 1 + step(change.value.abs() / reach, middle);
                    let shade = if change.value < 0.0 { middle - away } else { middle + away };
                    (change.change(), Some(shade))
                }
                None => {
                    (CaseView::no_change(reading).to_owned(), reading.difference.map(|_| middle))
                }
            };
            changes.push(variant, text, shade);
        }
    }
    (values, changes)
}

/// Which of `steps` equal parts of 0 to 1 holds `share`. Rounding must not speckle a plateau that
/// lies on an edge.
fn step(share: f64, steps: usize) -> usize {
    ((share * steps as f64 + 1e-9) as usize).min(steps - 1)
}
