//! One row across cases that have no order: a line for each, and a mark for each variant.

use super::bars::{AXIS, NAME, name_line};
use super::canvas::{self, Key, WIDTH, distinct};
use super::card::Card;
use super::palette::{Mark, RULE, TRACK};
use super::scale::{Scale, value_text};
use super::words::CaseView;
use crate::report::overview::{Overview, Row};

/// The most cases in one chart.
pub const LINES: usize = 40;

pub fn variant_key(overview: &Overview, variants: impl IntoIterator<Item = usize>) -> Key {
    let names = distinct(&overview.variants(), Key::ROOM);
    Key::new(variants.into_iter().map(|v| (names[v].clone(), Mark::of_variant(v))))
}

/// How many variants get a mark.
pub fn marked(overview: &Overview) -> usize {
    overview.variants().len().min(Mark::DISTINCT)
}

pub fn dots(overview: &Overview, row: &Row, lines: &[(String, CaseView)]) -> Card {
    // Each variant has its own height on the line, so that equal values do not hide one another.
    const STEP: i32 = 6;
    let variants = marked(overview);
    let key = variant_key(overview, 0..variants);
    let readings: Vec<_> = lines.iter().map(|(_, view)| view.read(row)).collect();
    let figures = readings.iter().flat_map(|case| &case[..variants]).filter_map(|r| r.figure);
    let scale = Scale::covering(figures.map(|figure| figure.value), (6, WIDTH - 6));
    let ticks = scale.ticks(|value| value_text(value, row.is_chance));
    let band = STEP * (variants as i32 - 1) + 12;
    let pitch = NAME + band + 2;
    let bottom = key.height + pitch * lines.len() as i32;
    let (names, absence) =
        (Vec::from_iter(lines.iter().map(|(name, _)| name.as_str())), row.absence());
    let svg = canvas::draw(&row.title(), bottom + AXIS, |canvas| {
        canvas.key(&key);
        for (line, ((name, view), readings)) in lines.iter().zip(&readings).enumerate() {
            let top = key.height + pitch * line as i32;
            let is_blank = readings.iter().all(|reading| reading.figure.is_none());
            name_line(canvas, top, &names, line, if is_blank { &absence } else { "" });
            let words = [vec![name.clone()], view.by_variant(row, readings, variants)].concat();
            canvas.spot((0, top), (WIDTH, top + pitch), &words);
            let top = top + NAME;
            canvas.rect((0, top), (WIDTH, top + band), TRACK);
            for x in ticks.iter().map(|(value, _)| scale.at(*value)) {
                canvas.line(&[(x, top), (x, top + band)], RULE, 1);
            }
            for (variant, reading) in readings.iter().enumerate().take(variants) {
                let Some(figure) = reading.figure else { continue };
                let at = (scale.at(figure.value), top + 6 + STEP * variant as i32);
                canvas.mark(at, Mark::of_variant(variant));
            }
        }
        for (value, text) in &ticks {
            canvas.tick(text, (scale.at(*value), bottom + AXIS / 2));
        }
    });
    Card::of(row, "", svg)
}
