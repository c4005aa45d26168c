//! Charts with a line for each variant. The name stands over its bar, so any number of variants
//! can be told apart without color.

use super::canvas::{self, Align, Canvas, Key, WIDTH, distinct, fitted, width_of};
use super::card::{Card, caption};
use super::palette::{BLUE, Color, GRAY, INK, MUTED, Mark, RULE, TRACK, VERMILION, legible_on};
use super::scale::{Scale, change_text};
use super::words::CaseView;
use crate::model::Figure;
use crate::report::overview::{Row, RowFigure};

/// The height of the line that names a variant.
pub const NAME: i32 = 19;
/// The height of an axis' numbers.
pub const AXIS: i32 = 18;
const GAP: i32 = 4;

/// Writes the name at the place `at` among `names`, and `aside` across from it.
pub fn name_line(canvas: &mut Canvas, top: i32, names: &[&str], at: usize, aside: &str) {
    let (y, room) = (top + NAME / 2, WIDTH - 8 - width_of(aside));
    let short = (width_of(names[at]) > room).then(|| distinct(names, room).swap_remove(at));
    canvas.text(short.as_deref().unwrap_or(names[at]), (0, y), Align::Left, INK);
    if !aside.is_empty() {
        canvas.text(aside, (WIDTH, y), Align::Right, MUTED);
    }
}

fn value(reading: &RowFigure) -> f64 {
    reading.figure.map_or(0.0, |figure| figure.value)
}

/// A row, and its color in a chart that it shares.
pub type Part<'a> = (&'a Row, Color);

fn key_of(parts: &[Part]) -> Vec<(String, Mark)> {
    parts.iter().map(|(row, color)| (row.label(), Mark::swatch(*color))).collect()
}

/// One bar for each variant, split among `parts`, which exclude one another.
pub fn stacked(view: CaseView, heading: String, parts: &[Part]) -> Card {
    const BAR: i32 = 20;
    const OTHER: &str = "anything else";
    let names = view.overview.variants();
    let readings: Vec<Vec<RowFigure>> = parts.iter().map(|(row, _)| view.read(row)).collect();
    let rest = |variant: usize| {
        let taken: Option<f64> = readings.iter().map(|r| Some(r[variant].figure?.value)).sum();
        taken.map(|taken| 1.0 - taken).filter(|&rest| rest > 1e-9)
    };
    let has_rest = (0..names.len()).any(|variant| rest(variant).is_some());
    let other = has_rest.then(|| (OTHER.to_owned(), Mark::swatch(RULE)));
    let key = Key::new(key_of(parts).into_iter().chain(other));
    let scale = Scale { low: 0.0, high: 1.0, pixels: (0, WIDTH) };
    let (pitch, absence) = (NAME + BAR + GAP, parts[0].0.absence());
    let svg = canvas::draw(&heading, key.height + pitch * names.len() as i32, |canvas| {
        canvas.key(&key);
        for (variant, name) in names.iter().enumerate() {
            let top = key.height + pitch * variant as i32;
            let is_blank = readings.iter().all(|row| row[variant].figure.is_none());
            name_line(canvas, top, &names, variant, if is_blank { &absence } else { "" });
            let (top, bottom, mut sum) = (top + NAME, top + NAME + BAR, 0.0);
            canvas.rect((0, top), (WIDTH, bottom), if is_blank { TRACK } else { RULE });
            for (&(row, color), readings) in parts.iter().zip(&readings) {
                let reading = &readings[variant];
                let Some(figure) = reading.figure.filter(|f| f.value > 0.0) else { continue };
                let left = scale.at(sum).min(WIDTH - 2);
                sum += figure.value;
                let right = scale.at(sum).max(left + 1);
                canvas.rect((left, top), (right, bottom), color);
                let text = figure.short();
                if width_of(&text) < right - left {
                    let middle = ((left + right) / 2, top + BAR / 2);
                    canvas.text(&text, middle, Align::Center, legible_on(color));
                }
                canvas.spot((left, top), (right, bottom), &view.in_full(row, variant, reading));
            }
            if let Some((rest, beside)) = rest(variant).zip(readings[0][variant].figure) {
                let figure = Figure::share(rest, beside.trials.map(|trials| trials as f64));
                let lines = [(*name).to_owned(), format!("{OTHER}: {figure}")];
                canvas.spot((scale.at(sum).min(WIDTH - 1), top), (WIDTH, bottom), &lines);
            }
        }
    });
    Card { title: heading, caption: caption(parts[0].0.basis(), ""), svg }
}

/// For bars of `rows`, with room for a figure at the end of the longest.
pub fn scale_of<'a>(view: CaseView, rows: impl IntoIterator<Item = &'a Row>) -> Scale {
    let values = rows.into_iter().flat_map(|row| view.read(row)).map(|reading| value(&reading));
    Scale::covering(values, (0, WIDTH - 66))
}

/// For each variant, a bar for each of `parts`.
pub fn grouped(view: CaseView, heading: String, parts: &[Part], scale: Scale) -> Card {
    const BAR: i32 = 13;
    let names = view.overview.variants();
    let readings: Vec<Vec<RowFigure>> = parts.iter().map(|(row, _)| view.read(row)).collect();
    let key = if parts.len() > 1 { Key::new(key_of(parts)) } else { Key::default() };
    let heading = if let [(row, _)] = parts { row.title() } else { heading };
    // Where none of several things happens, one word will do.
    let word_for = |variant: usize| {
        let is_nil = |row: &Vec<RowFigure>| row[variant].figure.is_some_and(|f| f.value == 0.0);
        readings[0][variant].figure.filter(|_| parts.len() > 1 && readings.iter().all(is_nil))
    };
    let bars = |variant| if word_for(variant).is_some() { 0 } else { parts.len() as i32 };
    let height: i32 = (0..names.len()).map(|variant| NAME + BAR * bars(variant) + GAP).sum();
    let svg = canvas::draw(&heading, key.height + height, |canvas| {
        canvas.key(&key);
        let mut top = key.height - GAP;
        for variant in 0..names.len() {
            let word = word_for(variant).map(|figure| figure.short());
            name_line(canvas, top + GAP, &names, variant, word.as_deref().unwrap_or_default());
            top += GAP + NAME;
            if word.is_some() {
                continue;
            }
            for (&(row, color), readings) in parts.iter().zip(&readings) {
                let reading = &readings[variant];
                let (zero, end) = (scale.at(0.0), scale.at(value(reading)));
                let (left, right) = (zero.min(end), zero.max(end).max(zero.min(end) + 1));
                let is_nil = value(reading) == 0.0;
                canvas.rect((left, top), (right, top + BAR - 2), if is_nil { GRAY } else { color });
                let text = reading.figure.map_or(row.absence(), |figure| {
                    let full = figure.rarity().map(|_| figure.to_string());
                    let fits = |full: &String| right + 5 + width_of(full) < WIDTH;
                    full.filter(fits).unwrap_or_else(|| figure.short())
                });
                let ink = if is_nil { MUTED } else { INK };
                canvas.text(&text, (right + 5, top + BAR / 2), Align::Left, ink);
                canvas.spot((0, top), (WIDTH, top + BAR), &view.in_full(row, variant, reading));
                top += BAR;
            }
        }
    });
    Card { title: heading, caption: caption(parts[0].0.basis(), ""), svg }
}

/// For the real differences in `rows`, and their intervals.
pub fn scale_of_changes<'a>(view: CaseView, rows: impl IntoIterator<Item = &'a Row>) -> Scale {
    let readings = rows.into_iter().flat_map(|row| view.read(row));
    let real = readings.filter_map(|reading| view.change(&reading).and(reading.difference));
    let ends = real.flat_map(|difference| {
        let (low, high) = difference.interval.unwrap_or_default();
        [difference.value, low, high]
    });
    Scale::covering(ends, (1, WIDTH - 1))
}

/// `+4.2 (4.1 to 4.4)`. The ends have the figure's own digits, rounded outward, so that it never
/// seems to lie outside them.
fn with_interval(change: Figure, interval: Option<(f64, f64)>) -> String {
    let text = change.signed();
    let Some((low, high)) = interval.filter(|_| text.ends_with(|last: char| last.is_ascii_digit()))
    else {
        return text;
    };
    let decimals = text.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let step = 10_f64.powi(decimals as i32);
    let steps = if change.is_chance { 100.0 * step } else { step };
    let (low, high) = ((low * steps).floor() / step + 0.0, (high * steps).ceil() / step + 0.0);
    format!("{text} ({low:.decimals$} to {high:.decimals$})")
}

/// Each variant's difference from the baseline. Noise gets its interval, but no bar.
pub fn differences(view: CaseView, row: &Row, scale: Scale) -> Card {
    const BAR: i32 = 12;
    let (names, readings) = (view.overview.variants(), view.read(row));
    let is_same = |&variant: &usize| readings[variant].difference.is_some_and(|d| d.value == 0.0);
    let (same, others): (Vec<usize>, Vec<usize>) = (1..names.len()).partition(is_same);
    let pitch = NAME + BAR + GAP;
    let bottom = pitch * others.len() as i32;
    let at = |value: f64| scale.at(value.clamp(scale.low, scale.high));
    let svg = canvas::draw(&row.title(), bottom + AXIS, |canvas| {
        for (line, &variant) in others.iter().enumerate() {
            let (top, reading) = (pitch * line as i32, &readings[variant]);
            let interval = reading.difference.and_then(|difference| difference.interval);
            let (change, interval) = (view.change(reading), interval.filter(|(a, b)| a < b));
            let aside = change.map(|change| with_interval(change, interval));
            let absence = reading.figure.is_none().then(|| row.absence());
            let aside = &aside.or(absence).unwrap_or_else(|| {
                fitted(&CaseView::no_change(row, &names, &readings, variant), WIDTH * 2 / 3)
            });
            name_line(canvas, top, &names, variant, aside);
            let mut lines = view.in_full(row, variant, reading);
            let range = interval.map(|ends| Figure::exact(0.0, row.is_chance).range(ends));
            lines.extend(range.map(|range| {
                format!("the change is 95% sure to be from {}", range.replace('%', ""))
            }));
            canvas.spot((0, top), (WIDTH, top + pitch), &lines);

            let (top, middle, zero) = (top + NAME, top + NAME + BAR / 2, at(0.0));
            canvas.rect((0, top), (WIDTH, top + BAR), TRACK);
            match change.map(|change| change.value) {
                Some(rise) if rise > 0.0 => {
                    canvas.rect((zero, top), (at(rise).max(zero + 2), top + BAR), VERMILION);
                }
                Some(fall) => canvas.rect((at(fall).min(zero - 2), top), (zero, top + BAR), BLUE),
                None => {}
            }
            canvas.line(&[(zero, top - 1), (zero, top + BAR + 1)], MUTED, 1);
            if let Some((low, high)) = interval.map(|(low, high)| (at(low), at(high))) {
                let cap = |x| [(x, middle), (x, middle - 3), (x, middle + 3), (x, middle)];
                let color = if change.is_some() { INK } else { MUTED };
                canvas.line(&[cap(low), cap(high)].concat(), color, 1);
            }
        }
        for (value, text) in scale.ticks(|value| change_text(value, row.is_chance)) {
            canvas.tick(&text, (scale.at(value), bottom + AXIS / 2));
        }
    });
    let mut card = Card::of_changes(row, svg);
    if let Some(before) = readings[0].figure {
        card.caption += &format!("; {}: {}", names[0], before.short());
    }
    card.note_same(&same.iter().map(|&variant| names[variant]).collect::<Vec<_>>());
    card
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_holds_the_figure_as_it_is_printed() {
        let change = |value| Figure::exact(value, true);
        assert_eq!(with_interval(change(0.04249), Some((0.04241, 0.04257))), "+4.2 (4.2 to 4.3)");
        assert_eq!(with_interval(change(-0.031), Some((-0.0615, -0.0005))), "-3.1 (-6.2 to 0.0)");
        assert_eq!(with_interval(change(0.5), None), "+50.0");
    }
}
