//! One chart's SVG. Every chart is as wide as a phone, and a wider page sets them side by side.

use askama::filters::escape;

use super::palette::{Color, MUTED, Mark, Shape};
use crate::model::printable;
use crate::report::escape::ForPage;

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
    let Ok(escaped) = escape(printable(text), ForPage);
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

    /// As [`Canvas::text`], for a label of a map's key, which the script changes with the scale.
    pub fn level(&mut self, text: &str, at: Point, align: Align) {
        self.svg += "<g class=\"level\">";
        self.text(text, at, align, MUTED);
        self.svg += "</g>";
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
    /// For one name.
    pub const ROOM: i32 = WIDTH - 14;

    pub fn new(entries: impl IntoIterator<Item = (String, Mark)>) -> Key {
        let (mut key, mut x, mut y) = (Key::default(), 0, 8);
        let (names, marks): (Vec<String>, Vec<Mark>) = entries.into_iter().unzip();
        for (name, mark) in distinct(&names, Key::ROOM).into_iter().zip(marks) {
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
    let half = (room - 12) / 2;
    let (start, end) = (within(text.chars(), half), within(text.chars().rev(), half));
    start.into_iter().chain(['…']).chain(end.into_iter().rev()).collect()
}

/// Each of `names` [`fitted`], with those that would then look alike cut where they differ.
pub fn distinct(names: &[impl AsRef<str>], room: i32) -> Vec<String> {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    let twins = |short: &[String], at: usize| -> Vec<&str> {
        let alike = (0..names.len())
            .filter(|&other| short[other] == short[at] && names[other] != names[at]);
        alike.map(|other| names[other]).collect()
    };
    let short: Vec<String> = names.iter().map(|name| fitted(name, room)).collect();
    let recut = |at: usize| {
        let name = names[at];
        let shared =
            |other: &str| name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
        let Some(shared) = twins(&short, at).into_iter().map(shared).max() else {
            return short[at].clone();
        };
        let head: String = within(name.chars(), room / 3).into_iter().collect();
        let rest: String = name.chars().skip(shared.saturating_sub(3)).collect();
        format!("{head}…{}", fitted(&rest, room - width_of(&head) - 12))
    };
    let short: Vec<String> = (0..names.len()).map(recut).collect();
    let numbered = |at: usize| match twins(&short, at).is_empty() {
        true => short[at].clone(),
        false => format!("{} ({})", fitted(names[at], room - 28), at + 1),
    };
    (0..names.len()).map(numbered).collect()
}

fn within(letters: impl Iterator<Item = char>, room: i32) -> Vec<char> {
    let mut left = f64::from(room);
    let fits = |&letter: &char| {
        left -= letter_width(letter);
        left >= 0.0
    };
    letters.take_while(fits).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_only_in_the_middle_stay_apart() {
        let (start, end) =
            ("the rules of the second printing with", "and all of the optional rules in the back");
        let names = ["fog", "rain", "rain and mud"].map(|own| format!("{start} {own} {end}"));
        for room in [60, 100, 200] {
            let short = distinct(&names, room);
            assert!(
                short[0] != short[1] && short[1] != short[2] && short[0] != short[2],
                "{short:?}"
            );
            assert!(short.iter().all(|name| width_of(name) <= room + 4), "{short:?}");
        }
        assert!(distinct(&names, 200)[0].contains("fog"));
        assert_eq!(distinct(&["smith", "smith"], 200), ["smith", "smith"]);
    }
}
