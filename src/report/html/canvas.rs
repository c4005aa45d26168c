//! One chart's SVG. Every chart is as wide as a phone, and a wider page sets them side by side.

use askama::filters::{Html, escape};

use super::palette::{Color, MUTED, Mark, Shape};
use crate::model::printable;

pub const WIDTH: i32 = 330;
/// Pixels that a letter takes, about. Without a font, text cannot be measured.
const LETTER: f64 = 6.3;

pub type Point = (i32, i32);

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Center,
    Right,
}

#[derive(Default)]
pub struct Canvas {
    /// Elements, each drawn over those before it.
    pub svg: String,
    /// The parts that tell their values to the pointer, which go over all else.
    spots: String,
}

/// An `<svg>` element, with a `description` for those who cannot see it.
pub fn draw(description: &str, height: i32, paint: impl FnOnce(&mut Canvas)) -> String {
    let mut canvas = Canvas::default();
    paint(&mut canvas);
    let (Canvas { svg, spots }, label) = (canvas, escaped(description));
    format!(
        "<svg class=\"chart\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" aria-label=\"{label}\">\
         {svg}<g class=\"spots\">{spots}</g></svg>"
    )
}

fn escaped(text: &str) -> String {
    let Ok(escaped) = escape(printable(text), Html);
    escaped.to_string()
}

fn bounds((left, top): Point, (right, bottom): Point) -> String {
    let (width, height) = ((right - left).max(1), bottom - top);
    format!(r#"x="{left}" y="{top}" width="{width}" height="{height}""#)
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

impl Canvas {
    fn add(&mut self, element: String) {
        self.svg.extend(["\n", &element]);
    }

    pub fn rect(&mut self, corner: Point, opposite: Point, color: Color) {
        self.add(format!(r#"<rect {} fill="{color}"/>"#, bounds(corner, opposite)));
    }

    pub fn line(&mut self, points: &[Point], color: Color, width: u32) {
        let stroke = format!(r#"fill="none" stroke="{color}" stroke-width="{width}""#);
        self.add(format!(r#"<polyline {stroke} points="{}"/>"#, listed(points)));
    }

    pub fn mark(&mut self, (x, y): Point, Mark { color, shape }: Mark) {
        let polygon = |corners: &[Point]| format!(r#"polygon points="{}""#, listed(corners));
        let element = match shape {
            Shape::Circle => format!(r#"circle cx="{x}" cy="{y}" r="4""#),
            Shape::Square => format!("rect {}", bounds((x - 4, y - 4), (x + 4, y + 4))),
            Shape::Triangle => polygon(&[(x, y - 5), (x + 5, y + 4), (x - 5, y + 4)]),
            Shape::Diamond => polygon(&[(x, y - 5), (x + 5, y), (x, y + 5), (x - 5, y)]),
        };
        self.add(format!(r#"<{element} fill="{color}"/>"#));
    }

    /// `y` is halfway up the letters.
    pub fn text(&mut self, text: &str, (x, y): Point, align: Align, color: Color) {
        let anchor = ["start", "middle", "end"][align as usize];
        let place = format!(r#"x="{x}" y="{y}" dy="0.5ex" text-anchor="{anchor}""#);
        self.add(format!(r#"<text {place} fill="{color}">{}</text>"#, escaped(text)));
    }

    /// A number on an axis, centered on `x` as far as the chart's edges allow.
    pub fn tick(&mut self, text: &str, (x, y): Point) {
        let half = (width_of(text) / 2 + 1).min(WIDTH / 2);
        self.text(text, (x.clamp(half, WIDTH - half), y), Align::Center, MUTED);
    }

    pub fn key(&mut self, key: &Key) {
        for (name, mark, (x, y)) in &key.entries {
            self.mark((x + 5, *y), *mark);
            self.text(name, (x + 14, *y), Align::Left, MUTED);
        }
    }

    /// Shows `lines` to a pointer between two corners.
    pub fn spot(&mut self, corner: Point, opposite: Point, lines: &[String]) {
        let words = lines.iter().map(|line| escaped(line)).collect::<Vec<_>>().join("\n");
        self.spots +=
            &format!("\n<rect {}><title>{words}</title></rect>", bounds(corner, opposite));
    }
}

/// Says what each mark stands for, at the top of a chart.
#[derive(Default)]
pub struct Key {
    entries: Vec<(String, Mark, Point)>,
    pub height: i32,
}

impl Key {
    pub fn new(entries: impl IntoIterator<Item = (String, Mark)>) -> Key {
        let (mut key, mut x, mut y) = (Key::default(), 0, 8);
        for (name, mark) in entries {
            let name = fitted(&name, WIDTH - 14);
            let width = 14 + width_of(&name);
            if x > 0 && x + width > WIDTH {
                (x, y) = (0, y + 17);
            }
            key.entries.push((name, mark, (x, y)));
            (x, key.height) = (x + width + 8, y + 14);
        }
        key
    }
}

fn letter_width(letter: char) -> f64 {
    match letter {
        '\u{2E80}'.. => 2.0 * LETTER,
        'A'..='Z' | '%' | 'm' | 'w' => 1.5 * LETTER,
        'i' | 'j' | 'l' | 't' | 'f' | 'r' | ' ' | '.' | ',' | '-' | '\'' => 0.65 * LETTER,
        _ => 1.06 * LETTER,
    }
}

pub fn width_of(text: &str) -> i32 {
    text.chars().map(letter_width).sum::<f64>().ceil() as i32
}

/// Cut in the middle if it is wider than `room`, since long names often differ only at the end.
pub fn fitted(text: &str, room: i32) -> String {
    if width_of(text) <= room {
        return text.to_owned();
    }
    let half = |letters: &mut dyn Iterator<Item = char>| -> Vec<char> {
        let mut left = f64::from(room - 12) / 2.0;
        let fits = |&letter: &char| {
            left -= letter_width(letter);
            left >= 0.0
        };
        letters.take_while(fits).collect()
    };
    let (start, end) = (half(&mut text.chars()), half(&mut text.chars().rev()));
    start.into_iter().chain(['…']).chain(end.into_iter().rev()).collect()
}
