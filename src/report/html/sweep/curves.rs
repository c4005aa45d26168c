//! A sweep over one number: a curve for each variant, and another for its difference.

use crate::report::html::canvas::{self, Align, Point, WIDTH, fitted, width_of};
use crate::report::html::card::Card;
use crate::report::html::dots::{marked, variant_key};
use crate::report::html::palette::{GRAY, INK, MUTED, Mark, RULE};
use crate::report::html::scale::{Scale, change_text, value_text};
use crate::report::html::words::CaseView;
use crate::report::overview::{Overview, Row};

const HEIGHT: i32 = 170;

/// A variant, and its height at each point if it has one.
type Curve = (usize, Vec<Option<f64>>);

struct Plot<'a> {
    overview: &'a Overview<'a>,
    row: &'a Row,
    axis: &'a str,
    xs: Vec<f64>,
    /// What each point tells the pointer.
    words: Vec<Vec<String>>,
}

/// `points` are in rising order, and not empty.
pub fn curves(overview: &Overview, row: &Row, axis: &str, points: &[(i64, CaseView)]) -> Vec<Card> {
    let (names, variants) = (overview.variants(), marked(overview));
    let readings: Vec<_> = points.iter().map(|(_, view)| view.read(row)).collect();
    let each = || points.iter().zip(&readings);
    let words = each().map(|((x, view), readings)| {
        let odds = view.case.odds.map(|odds| format!(" (odds {odds})")).unwrap_or_default();
        [vec![format!("{axis} = {x}{odds}")], view.by_variant(row, readings, variants)].concat()
    });
    let xs = points.iter().map(|(x, _)| *x as f64).collect();
    let plot = Plot { overview, row, axis, xs, words: words.collect() };

    let values = |v: usize| (v, readings.iter().map(|r| Some(r[v].figure?.value)).collect());
    let changes = |variant: usize| {
        let heights = each().map(|((_, view), readings)| {
            let reading = &readings[variant];
            reading.difference.map(|_| view.change(reading).map_or(0.0, |change| change.value))
        });
        (variant, heights.collect())
    };
    let differs = |(_, heights): &Curve| heights.iter().flatten().any(|&height| height != 0.0);
    // More curves than colors would be a tangle, so further variants get further charts.
    let mut cards = Vec::new();
    for first in (1..variants.max(2)).step_by(Mark::COLORS) {
        let others = || first..variants.min(first + Mark::COLORS);
        let values: Vec<Curve> = [0].into_iter().chain(others()).map(values).collect();
        let mut card = Card::of(row, "", plot.draw(&values, value_text));
        let (changes, same): (Vec<Curve>, Vec<Curve>) = others().map(changes).partition(differs);
        if !changes.is_empty() {
            let title = format!("{}, against {}", card.title, names[0]);
            cards.push(card);
            card = Card { title, ..Card::of_changes(row, plot.draw(&changes, change_text)) };
        }
        let compared = same.iter().filter(|(_, heights)| heights.iter().any(Option::is_some));
        card.note_same(&compared.map(|(variant, _)| names[*variant]).collect::<Vec<_>>());
        cards.push(card);
    }
    cards
}

impl Plot<'_> {
    fn draw(&self, curves: &[Curve], text: fn(f64, bool) -> String) -> String {
        let key = variant_key(self.overview, curves.iter().map(|(variant, _)| *variant));
        let (top, bottom) = (key.height + 6, key.height + 6 + HEIGHT);
        let heights = curves.iter().flat_map(|(_, heights)| heights).flatten().copied();
        let up = Scale::covering(heights, (bottom, top));
        let levels: Vec<_> = up.round_values(7).map(|y| (y, text(y, self.row.is_chance))).collect();
        let left = levels.iter().map(|(_, text)| width_of(text)).max().unwrap_or(0) + 6;
        let (low, high) = (self.xs[0], self.xs[self.xs.len() - 1]);
        let across = Scale { low, high: high.max(low + 1.0), pixels: (left + 5, WIDTH - 6) };
        let xs: Vec<i32> = self.xs.iter().map(|&x| across.at(x)).collect();
        canvas::draw(&self.row.title(), bottom + 38, |canvas| {
            canvas.key(&key);
            for (level, text) in &levels {
                let (y, color) = (up.at(*level), if *level == 0.0 { GRAY } else { RULE });
                canvas.line(&[(left, y), (WIDTH, y)], color, 1);
                canvas.text(text, (left - 5, y), Align::Right, MUTED);
            }
            let ticks = across.ticks(|x| value_text(x, false));
            for (x, text) in ticks.iter().filter(|(x, _)| x.fract() == 0.0) {
                canvas.line(&[(across.at(*x), bottom), (across.at(*x), bottom + 4)], GRAY, 1);
                canvas.tick(text, (across.at(*x), bottom + 13));
            }
            let name = fitted(self.axis, WIDTH - left);
            canvas.text(&name, ((left + WIDTH) / 2, bottom + 30), Align::Center, INK);

            let points = |heights: &[Option<f64>]| -> Vec<Option<Point>> {
                xs.iter().zip(heights).map(|(&x, y)| y.map(|y| (x, up.at(y)))).collect()
            };
            // The baseline is wider, so that it shows under a variant that equals it.
            for (variant, heights) in curves {
                let width = if *variant == 0 { 4 } else { 2 };
                for run in points(heights).split(Option::is_none).filter(|run| run.len() > 1) {
                    let run: Vec<Point> = run.iter().flatten().copied().collect();
                    canvas.line(&run, Mark::of_variant(*variant).color, width);
                }
            }
            // Variants take turns to have a mark, for the same reason. A lone point needs its own.
            let turns = (curves.len() * (xs.len() / 14).max(1)).min(xs.len()).max(1);
            for (place, (variant, heights)) in curves.iter().enumerate() {
                let (points, turn) = (points(heights), place * (turns / curves.len()).max(1));
                let has = |at: usize| points.get(at).is_some_and(Option::is_some);
                for (at, point) in points.iter().enumerate() {
                    let is_alone = !has(at.wrapping_sub(1)) && !has(at + 1);
                    if let Some(point) = point.filter(|_| is_alone || at % turns == turn % turns) {
                        canvas.mark(point, Mark::of_variant(*variant));
                    }
                }
            }
            for (at, words) in self.words.iter().enumerate() {
                let halfway = |other: usize| xs.get(other).map(|x| (x + xs[at]) / 2);
                let from = halfway(at.wrapping_sub(1)).unwrap_or(left);
                canvas.spot((from, top), (halfway(at + 1).unwrap_or(WIDTH), bottom), words);
            }
        })
    }
}
