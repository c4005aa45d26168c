//! A sweep over two axes, as a map of shaded cells.

use askama::Template;

use super::lattice::Dimension;
use super::shades::{Key, Shading};
use crate::report::html::canvas::{self, Align, Canvas, Point, WIDTH, distinct, fitted, width_of};
use crate::report::html::palette::{GRAY, INK, MUTED, ONE_SIDED};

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
    /// `kind` names the shading for the script. The scale is that for the variant `chosen`.
    pub fn draw(
        &self,
        name: &str,
        kind: &str,
        shading: &Shading,
        variant: usize,
        chosen: usize,
    ) -> String {
        let scale = shading.key(chosen, self.start);
        let (has_blanks, has_one_sided) =
            (shading.has_blanks(variant), shading.has_one_sided(variant));
        let (columns, rows) = (self.across.labels(), self.up.labels());
        let rows = distinct(&rows, 100);
        let left = rows.iter().map(|label| width_of(label)).max().unwrap_or(0) + 7;
        let size = (WIDTH - 1 - left, (30 * rows.len() as i32).min(260));
        let bottom = TOP + size.1;
        let middle = |at: usize, count: usize, length: i32| {
            length * (2 * at as i32 + 1) / (2 * count as i32)
        };
        let height = bottom + 72 + 18 * (i32::from(has_blanks) + i32::from(has_one_sided));
        canvas::draw(name, height, |canvas| {
            let axes = distinct(&[self.up.name, self.across.name], size.0);
            canvas.text(&axes[0], (0, 8), Align::Left, INK);
            for at in labeled(self.up, size.1 / 20) {
                let y = bottom - middle(at, rows.len(), size.1);
                canvas.line(&[(left - 4, y), (left, y)], GRAY, 1);
                canvas.text(&rows[at], (left - 6, y), Align::Right, MUTED);
            }
            let widest = columns.iter().map(|label| width_of(label)).max().unwrap_or(0).min(80);
            let shown = labeled(self.across, size.0 / (widest + 12));
            let short = distinct(&columns, size.0 / shown.len() as i32 - 4);
            for &at in &shown {
                let x = left + middle(at, columns.len(), size.0);
                canvas.line(&[(x, bottom), (x, bottom + 4)], GRAY, 1);
                canvas.tick(&short[at], (x, bottom + 13));
            }
            canvas.text(&axes[1], (left + size.0 / 2, bottom + 29), Align::Center, INK);
            key(canvas, shading, scale, (left, bottom + 42));
            let mut top = bottom + 74;
            for (is_there, meaning) in
                [(has_blanks, &shading.blank), (has_one_sided, &shading.one_sided)]
            {
                if is_there {
                    canvas.text(&fitted(meaning, WIDTH - 17), (17, top + 6), Align::Left, MUTED);
                    top += 18;
                }
            }
            if has_one_sided {
                canvas.rect((0, top - 18), (12, top - 6), ONE_SIDED);
            }
            let (counts, paths) =
                ((columns.len(), rows.len()), self.paths(shading, scale, variant));
            let (corner, sample) = ((left, TOP), has_blanks.then_some(bottom + 74));
            canvas.svg += &Cells { corner, size, counts, kind, variant, paths, sample }.to_string();
        })
    }

    fn paths(&self, shading: &Shading, scale: &Key, variant: usize) -> Vec<(String, String)> {
        let (columns, rows) = (self.across.values.len(), self.up.values.len());
        let mut outlines = vec![String::new(); shading.fills().count()];
        for row in 0..rows {
            let first = self.start + row * columns;
            let shades: Vec<_> =
                (0..columns).map(|x| shading.shade(scale, variant, first + x)).collect();
            let (mut x, y) = (0, rows - 1 - row);
            for run in shades.chunk_by(|a, b| a == b) {
                if let Some(shade) = run[0] {
                    outlines[shade] += &format!("M{x} {y}h{}v1H{x}", run.len());
                }
                x += run.len();
            }
        }
        shading.fills().zip(outlines).collect()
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

fn key(canvas: &mut Canvas, shading: &Shading, scale: &Key, (left, top): Point) {
    let edge = |at: usize| left + (WIDTH - 1 - left) * at as i32 / shading.colors.len() as i32;
    for (at, &color) in shading.colors.iter().enumerate() {
        canvas.rect((edge(at), top), (edge(at + 1), top + 10), color);
    }
    let [start, middle, end] = &scale.labels;
    canvas.level(start, (left, top + 20), Align::Left);
    canvas.level(middle, ((left + WIDTH) / 2, top + 20), Align::Center);
    canvas.level(end, (WIDTH - 1, top + 20), Align::Right);
}
