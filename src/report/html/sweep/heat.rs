//! A sweep over two axes, as a map of shaded cells.

use askama::Template;

use super::lattice::Dimension;
use super::shades::Shading;
use crate::report::html::canvas::{self, Align, Canvas, Point, WIDTH, fitted, width_of};
use crate::report::html::palette::{Color, GRAY, INK, MUTED};

const TOP: i32 = 20;

/// The cells, one unit square each. A path for each shade is a tenth the size of
/// rectangles, and the script can swap it for another slice's.
#[derive(Template)]
#[template(path = "cells.html", config = "src/report/askama.toml")]
struct Cells<'a> {
    corner: Point,
    size: Point,
    counts: (usize, usize),
    kind: &'a str,
    variant: usize,
    /// Each color, with its outline.
    paths: Vec<(String, String)>,
    /// The top of the sample of a blank cell in the key, if there are any.
    sample: Option<i32>,
}

pub struct Map<'a> {
    pub across: &'a Dimension<'a>,
    pub up: &'a Dimension<'a>,
    /// The point at its lower left.
    pub start: usize,
}

impl Map<'_> {
    /// `kind` names the shading for the script.
    pub fn draw(&self, name: &str, kind: &str, shading: &Shading, variant: usize) -> String {
        let (columns, rows) = (self.across.labels(), self.up.labels());
        let rows: Vec<String> = rows.iter().map(|label| fitted(label, 100)).collect();
        let left = rows.iter().map(|label| width_of(label)).max().unwrap_or(0) + 7;
        let size = (WIDTH - 1 - left, (30 * rows.len() as i32).min(260));
        let bottom = TOP + size.1;
        let middle = |at: usize, count: usize, length: i32| {
            length * (2 * at as i32 + 1) / (2 * count as i32)
        };
        let height = bottom + if shading.has_blanks() { 90 } else { 72 };
        canvas::draw(name, height, |canvas| {
            canvas.text(&fitted(self.up.name, WIDTH), (0, 8), Align::Left, INK);
            for at in labeled(self.up, size.1 / 20) {
                let y = bottom - middle(at, rows.len(), size.1);
                canvas.line(&[(left - 4, y), (left, y)], GRAY, 1);
                canvas.text(&rows[at], (left - 6, y), Align::Right, MUTED);
            }
            let widest = columns.iter().map(|label| width_of(label)).max().unwrap_or(0).min(80);
            let shown = labeled(self.across, size.0 / (widest + 12));
            for &at in &shown {
                let x = left + middle(at, columns.len(), size.0);
                canvas.line(&[(x, bottom), (x, bottom + 4)], GRAY, 1);
                let label = fitted(&columns[at], size.0 / shown.len() as i32 - 4);
                canvas.tick(&label, (x, bottom + 13));
            }
            let axis = fitted(self.across.name, size.0);
            canvas.text(&axis, (left + size.0 / 2, bottom + 29), Align::Center, INK);
            key(canvas, shading, (left, bottom + 42));
            let (counts, paths) = ((columns.len(), rows.len()), self.paths(shading, variant));
            let (corner, sample) = ((left, TOP), shading.has_blanks().then_some(bottom + 74));
            canvas.svg += &Cells { corner, size, counts, kind, variant, paths, sample }.to_string();
        })
    }

    fn paths(&self, shading: &Shading, variant: usize) -> Vec<(String, String)> {
        let (columns, rows) = (self.across.values.len(), self.up.values.len());
        let mut outlines = vec![String::new(); shading.colors.len()];
        for row in 0..rows {
            let first = self.start + row * columns;
            let shades: Vec<_> = (0..columns).map(|x| shading.shade(variant, first + x)).collect();
            let (mut x, y) = (0, rows - 1 - row);
            for run in shades.chunk_by(|a, b| a == b) {
                if let Some(shade) = run[0] {
                    outlines[shade] += &format!("M{x} {y}h{}v1H{x}", run.len());
                }
                x += run.len();
            }
        }
        shading.colors.iter().map(Color::to_string).zip(outlines).collect()
    }
}

/// At `most` places that get a label: round numbers, if those are evenly spaced.
fn labeled(dimension: &Dimension, most: i32) -> Vec<usize> {
    let (count, most) = (dimension.values.len(), most.max(1) as usize);
    let numbers = dimension.numbers().unwrap_or_default();
    let multiples = |step: i64| -> Vec<usize> {
        (0..numbers.len()).filter(|&at| numbers[at] % step == 0).collect()
    };
    let is_even = |places: &Vec<usize>| {
        (3..=most).contains(&places.len())
            && places.windows(2).all(|pair| (pair[1] - pair[0]) * most >= count)
    };
    let steps = [1, 10, 100, 1_000].into_iter().flat_map(|unit| [unit, 2 * unit, 5 * unit]);
    let round = steps.map(multiples).find(is_even).filter(|_| count > most);
    round.unwrap_or_else(|| (0..count).step_by(count.div_ceil(most)).collect())
}

fn key(canvas: &mut Canvas, shading: &Shading, (left, top): Point) {
    let edge = |at: usize| left + (WIDTH - 1 - left) * at as i32 / shading.colors.len() as i32;
    for (at, &color) in shading.colors.iter().enumerate() {
        canvas.rect((edge(at), top), (edge(at + 1), top + 10), color);
    }
    let [start, middle, end] = &shading.labels;
    canvas.text(start, (left, top + 20), Align::Left, MUTED);
    canvas.text(middle, ((left + WIDTH) / 2, top + 20), Align::Center, MUTED);
    canvas.text(end, (WIDTH - 1, top + 20), Align::Right, MUTED);
    if shading.has_blanks() {
        canvas.text(shading.blank, (left + 17, top + 38), Align::Left, MUTED);
    }
}
