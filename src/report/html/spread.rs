//! How an amount is spread: a histogram for each variant, all on one scale.

use super::bars::{AXIS, NAME, name_line};
use super::canvas::{self, Align, WIDTH, width_of};
use super::card::{Card, caption};
use super::palette::{BLUE, GRAY, MUTED, legible_on};
use super::scale::{Scale, round_up, value_text};
use super::words::CaseView;
use crate::model::{Figure, Kind, Measure};
use crate::report::overview::Row;

const MOST_BINS: f64 = 32.0;
const TALLEST: i32 = 28;

/// Whole numbers from `first`, `width` to a bin.
struct Bins {
    first: i64,
    width: i64,
    count: usize,
}

impl Bins {
    fn covering(measures: &[Option<&Measure>]) -> Bins {
        let values = || measures.iter().flatten().flat_map(|m| &m.shares).map(|share| share.value);
        let (low, high) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
        let low = if (1..=high / 2).contains(&low) { 0 } else { low };
        let width = round_up(((high - low + 1) as f64 / MOST_BINS).max(1.0)).round() as i64;
        let first = low.div_euclid(width) * width;
        Bins { first, width, count: ((high - first) / width + 1).max(6) as usize }
    }

    /// Over the trials in which it counts, which are `counted` of all. In the others it is 0.
    fn fill(&self, measure: &Measure, counted: f64) -> Vec<f64> {
        let mut chances = vec![0.0; self.count];
        for share in measure.shares.iter().filter(|_| counted > 0.0) {
            let mut chance = share.probability;
            if share.value == 0 && counted < 1.0 {
                chance = Some(chance - (1.0 - counted)).filter(|&c| c > 1e-14).unwrap_or(0.0);
            }
            chances[((share.value - self.first) / self.width) as usize] += chance / counted;
        }
        chances
    }

    fn name(&self, bin: usize) -> String {
        let low = self.first + bin as i64 * self.width;
        if self.width == 1 { low.to_string() } else { format!("{low} to {}", low + self.width - 1) }
    }
}

/// Whether no trial has two of the row's occasions. Only then do the totals of trials tell how
/// it is spread in one.
fn comes_at_most_once(view: CaseView, row: &Row) -> bool {
    // The count itself may not have been kept, but any chance that is counted by it tells as well.
    let tells = |Measure { metric, .. }: &Measure| {
        let is_count = row.metric.per.as_ref() == Some(&metric.name);
        metric.kind == Kind::Chance && (is_count || metric.per == row.metric.per)
    };
    let mut variants = view.case.variants.iter().filter(|v| v.measure(&row.metric.name).is_some());
    variants.all(|variant| variant.reported().any(tells))
}

pub fn histograms(view: CaseView, row: &Row) -> Card {
    let (names, readings) = (view.overview.variants(), view.read(row));
    let measures: Vec<_> = (0..names.len()).map(|v| row.measure(view.case, v)).collect();
    let bins = Bins::covering(&measures);
    let has_basis = row.per_occasion;
    let is_total = has_basis && !comes_at_most_once(view, row);
    let counted = |m: &Measure| m.occasions.filter(|_| has_basis && !is_total).unwrap_or(1.0);
    let fill = |measure: &Option<&Measure>| measure.map(|m| bins.fill(m, counted(m)));
    let chances: Vec<Vec<f64>> = measures.iter().map(|m| fill(m).unwrap_or_default()).collect();
    let peak = chances.iter().flatten().copied().fold(f64::MIN_POSITIVE, f64::max);

    let (first, width) = (bins.first as f64, bins.width as f64);
    let high = first + width * bins.count as f64 - 0.5;
    let scale = Scale { low: first - 0.5, high, pixels: (0, WIDTH) };
    let edge = |bin: usize| scale.at(scale.low + width * bin as f64);
    let pitch = NAME + TALLEST + 8;
    let bottom = pitch * names.len() as i32;
    let svg = canvas::draw(&row.title(), bottom + AXIS - 4, |canvas| {
        for (variant, name) in names.iter().enumerate() {
            let (top, measure) = (pitch * variant as i32, measures[variant]);
            let mut mean = readings[variant].figure;
            if let Some((figure, total)) = mean.zip(measure.and_then(|m| m.estimate))
                && is_total
            {
                mean = Some(Figure { value: total.mean, std_error: total.std_error, ..figure });
            }
            let aside = mean.map_or(row.absence(), |mean| format!("average {}", mean.short()));
            name_line(canvas, top, &names, variant, &aside);
            let words = &view.in_full(row, variant, &readings[variant]);
            canvas.spot((0, top), (WIDTH, top + NAME), words);
            let floor = top + NAME + TALLEST;
            canvas.line(&[(0, floor), (WIDTH, floor)], GRAY, 1);
            let Some(measure) = measure else { continue };
            for (bin, &chance) in chances[variant].iter().enumerate().filter(|(_, c)| **c > 0.0) {
                let (left, right) = (edge(bin), edge(bin + 1));
                let height = ((chance / peak * f64::from(TALLEST)).round() as i32).max(1);
                canvas.rect((left + 1, floor - height), (right - 1, floor), BLUE);
                let share =
                    Figure::share(chance, measure.trials.map(|n| n as f64 * counted(measure)));
                let text = share.short();
                if width_of(&text) < right - left - 2 {
                    let (y, ink) = if height > 13 { (7, legible_on(BLUE)) } else { (-6, MUTED) };
                    let at = ((left + right) / 2, floor - height + y);
                    canvas.text(&text, at, Align::Center, ink);
                }
                let lines = [(*name).to_owned(), format!("{}: {share}", bins.name(bin))];
                canvas.spot((left, top + NAME), (right, floor + 4), &lines);
            }
        }
        let whole = |value: f64| value_text(value.round(), false);
        let room = WIDTH / (width_of(&whole(scale.low)).max(width_of(&whole(high))) + 12);
        for value in scale.round_values(room.max(2) as usize).filter(|value| value.fract() == 0.0) {
            canvas.tick(&whole(value), (scale.at(value), bottom + AXIS / 2 - 4));
        }
    });
    let basis = if is_total { Some("total in a trial".to_owned()) } else { row.basis() };
    Card { title: row.title(), caption: caption(basis, ""), svg }
}
