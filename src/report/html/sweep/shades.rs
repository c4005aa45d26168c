//! One metric over a whole lattice: each cell's text and size, and the scale of each map. The
//! page's script only looks these up, so that no number is worded or judged twice.

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::json;

use crate::model::Figure;
use crate::report::escape::directed;
use crate::report::html::palette::{Color, DIVERGING, ONE_SIDED, SEQUENTIAL};
use crate::report::html::scale::{Scale, change_text, value_text};
use crate::report::html::words::CaseView;
use crate::report::overview::{Row, RowFigure};

/// The values of every variant, or their differences.
pub struct Shading {
    pub colors: &'static [Color],
    /// What a cell with no shade means, and one that has the color [`ONE_SIDED`].
    pub blank: String,
    pub one_sided: String,
    entries: Shared<(String, Paint)>,
    /// For each variant, each point's index into `entries`.
    cells: Vec<Vec<u32>>,
    keys: Shared<Key>,
    /// For each variant, each slice's index into `keys`. A slice is the points of one map.
    scales: Vec<Vec<u32>>,
    slice: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(untagged)]
enum Paint {
    Size(f64),
    /// With no size: whether the other variant of a comparison has a figure.
    Missing(bool),
}

/// A map's scale.
#[derive(Serialize)]
pub struct Key {
    /// A cell's color is the number of these that are below its size.
    edges: Vec<f64>,
    /// Under the key's start, middle and end.
    pub labels: [String; 3],
}

/// Things that are stored once for each text that they show.
struct Shared<T> {
    all: Vec<T>,
    places: FxHashMap<String, u32>,
}

impl<T> Shared<T> {
    fn new() -> Self {
        Shared { all: Vec::new(), places: FxHashMap::default() }
    }

    fn place(&mut self, text: String, make: impl FnOnce(&str) -> T) -> u32 {
        *self.places.entry(text).or_insert_with_key(|text| {
            self.all.push(make(text));
            self.all.len() as u32 - 1
        })
    }
}

impl Shading {
    fn new(colors: &'static [Color], row: &Row, variants: usize, slice: usize) -> Self {
        Shading {
            colors,
            blank: row.absence(),
            one_sided: format!("{} under only one of the two", row.occasion()),
            entries: Shared::new(),
            cells: vec![Vec::new(); variants],
            keys: Shared::new(),
            scales: vec![Vec::new(); variants],
            slice,
        }
    }

    fn push(&mut self, variant: usize, text: String, paint: Paint) {
        self.cells[variant].push(self.entries.place(text, |text| (directed(text), paint)));
    }

    fn paints(&self, variant: usize) -> impl Iterator<Item = Paint> {
        self.cells[variant].iter().map(|&entry| self.entries.all[entry as usize].1)
    }

    /// Gives each of a variant's maps a key for the sizes that the variants `shown` have there.
    fn scale(&mut self, variant: usize, shown: &[usize], key: impl Fn(Vec<f64>) -> Key) {
        for first in (0..self.cells[variant].len()).step_by(self.slice) {
            let cells = shown.iter().flat_map(|&own| &self.cells[own][first..first + self.slice]);
            let sizes = cells.filter_map(|&entry| match self.entries.all[entry as usize].1 {
                Paint::Size(size) => Some(size),
                Paint::Missing(_) => None,
            });
            let key = key(sizes.collect());
            self.scales[variant].push(self.keys.place(key.labels.join(" "), |_| key));
        }
    }

    /// Of the map that has `point`, when `variant` is chosen.
    pub fn key(&self, variant: usize, point: usize) -> &Key {
        &self.keys.all[self.scales[variant][point / self.slice] as usize]
    }

    /// The colors, then that of a one-sided cell.
    pub fn fills(&self) -> impl Iterator<Item = String> {
        self.colors.iter().chain([&ONE_SIDED]).map(Color::to_string)
    }

    /// An index into [`Shading::fills`], unless the cell is blank.
    pub fn shade(&self, key: &Key, variant: usize, point: usize) -> Option<usize> {
        match self.entries.all[self.cells[variant][point] as usize].1 {
            Paint::Size(size) => Some(key.edges.partition_point(|&edge| edge < size)),
            Paint::Missing(is_one_sided) => is_one_sided.then_some(self.colors.len()),
        }
    }

    pub fn has_blanks(&self, variant: usize) -> bool {
        self.paints(variant).any(|paint| paint == Paint::Missing(false))
    }

    pub fn has_one_sided(&self, variant: usize) -> bool {
        self.paints(variant).any(|paint| paint == Paint::Missing(true))
    }

    pub fn has_sizes(&self, variant: usize) -> bool {
        self.paints(variant).any(|paint| matches!(paint, Paint::Size(_)))
    }

    /// Whether a variant's differences show anything.
    pub fn departs(&self, variant: usize) -> bool {
        self.paints(variant)
            .any(|paint| ![Paint::Size(0.0), Paint::Missing(false)].contains(&paint))
    }

    pub fn json(&self) -> String {
        let Shading { entries, cells, keys, scales, .. } = self;
        let (entries, keys) = (json!(entries.all), json!(keys.all));
        let whole = |lists: &[Vec<u32>]| format!("{lists:?}").replace(' ', "");
        let (cells, scales) = (whole(cells), whole(scales));
        for_script(format!(
            r#"{{"entries":{entries},"cells":{cells},"keys":{keys},"scales":{scales}}}"#
        ))
    }
}

/// JSON that is safe inside a `<script>` element.
pub fn for_script(json: String) -> String {
    json.replace('<', "\\u003c")
}

/// The values and the differences of the variants `names`, on maps of `slice` points each.
pub fn shade(
    row: &Row,
    views: &[Option<CaseView>],
    names: &[&str],
    slice: usize,
) -> (Shading, Shading) {
    let variants = names.len();
    let mut values = Shading::new(&SEQUENTIAL, row, variants, slice);
    let mut changes = Shading::new(&DIVERGING, row, variants, slice);
    for view in views {
        let mut readings = view.map(|view| view.read(row)).unwrap_or_default();
        readings.resize(variants, RowFigure::default());
        for (variant, reading) in readings.iter().enumerate() {
            let paint = |figure: Figure| Paint::Size(six_digits(figure.value));
            match reading.figure {
                Some(figure) => values.push(variant, figure.short(), paint(figure)),
                None => values.push(variant, row.absence(), Paint::Missing(false)),
            }
            match view.and_then(|view| view.change(reading)) {
                _ if variant == 0 => {}
                Some(change) => changes.push(variant, change.change(), paint(change)),
                None => {
                    let is_one_sided = reading.figure.is_some() != readings[0].figure.is_some();
                    let paint = reading
                        .difference
                        .map_or(Paint::Missing(is_one_sided), |_| Paint::Size(0.0));
                    changes.push(
                        variant,
                        CaseView::no_change(row, names, &readings, variant),
                        paint,
                    );
                }
            }
        }
    }
    // With no variant chosen, the baseline stands beside those that cannot be compared with it.
    let usual: Vec<usize> = (0..variants).filter(|&variant| !changes.has_sizes(variant)).collect();
    values.scale(0, &usual, |sizes| of_values(sizes, row.is_chance));
    for variant in 1..variants {
        values.scale(variant, &[0, variant], |sizes| of_values(sizes, row.is_chance));
        changes.scale(variant, &[variant], |sizes| of_changes(sizes, row.is_chance));
    }
    (values, changes)
}

/// Short in JSON, and rounding does not speckle a plateau that lies on an edge.
fn six_digits(size: f64) -> f64 {
    format!("{size:.5e}").parse().unwrap_or(size)
}

fn of_values(sizes: Vec<f64>, is_chance: bool) -> Key {
    let Scale { low, high, .. } = Scale::covering(sizes, (0, 1));
    let steps = SEQUENTIAL.len();
    let edge = |step: usize| six_digits(low + (high - low) * step as f64 / steps as f64);
    let labels = [low, low.midpoint(high), high].map(|value| value_text(value, is_chance));
    Key { edges: (1..steps).map(edge).collect(), labels }
}

/// The largest twentieth of the changes may pass the key's ends, so that a few odd cells do not
/// make the rest one color.
fn of_changes(mut sizes: Vec<f64>, is_chance: bool) -> Key {
    sizes.retain(|&size| size != 0.0);
    sizes.sort_by(|a, b| b.abs().total_cmp(&a.abs()));
    let reach = Scale::covering(sizes.get(sizes.len() / 20).map(|size| size.abs()), (0, 1)).high;
    let steps = DIVERGING.len() / 2;
    let edge = |step: usize| six_digits(reach * step as f64 / steps as f64).max(1e-300);
    let edges = (0..steps).rev().map(|step| -edge(step)).chain((0..steps).map(edge));
    let end = |way: f64| {
        let is_passed = sizes.iter().any(|size| way * size > reach * (1.0 + 1e-6));
        change_text(way * reach, is_chance) + if is_passed { " or more" } else { "" }
    };
    let labels = match sizes.is_empty() {
        true => ["", "no difference here", ""].map(String::from),
        false => [end(-1.0), "0".into(), end(1.0)],
    };
    Key { edges: edges.collect(), labels }
}
