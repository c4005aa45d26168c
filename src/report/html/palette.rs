//! Colors that stay apart for color-blind readers.

use std::fmt;

/// Red, green and blue, as CSS writes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(u32);

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06X}", self.0)
    }
}

pub const INK: Color = Color(0x1F262E);
pub const MUTED: Color = Color(0x5C6670);
pub const GRAY: Color = Color(0xB4BBC2);
pub const RULE: Color = Color(0xDDE1E5);
pub const TRACK: Color = Color(0xF0F2F4);
pub const WHITE: Color = Color(0xFFFFFF);

// Okabe and Ito, "Color Universal Design".
pub const BLUE: Color = Color(0x0072B2);
pub const VERMILION: Color = Color(0xD55E00);
const ORANGE: Color = Color(0xE69F00);
const GREEN: Color = Color(0x009E73);
const PINK: Color = Color(0xCC79A7);
const SKY: Color = Color(0x56B4E9);
const YELLOW: Color = Color(0xF0E442);

/// The most parts in one chart.
pub const PARTS: usize = 7;

/// The first and the last part oppose one another, as the first and last outcomes tend to.
pub fn part(place: usize, count: usize) -> Color {
    let others = [BLUE, SKY, YELLOW, GREEN, PINK, ORANGE];
    if place > 0 && place + 1 == count { VERMILION } else { others[place] }
}

/// After ColorBrewer's YlGn (Cynthia Brewer), from light to dark.
pub const SEQUENTIAL: [Color; 10] = [
    Color(0xFFFFE5),
    Color(0xF8FCBE),
    Color(0xE0F3A8),
    Color(0xBCE395),
    Color(0x90D083),
    Color(0x60BA6C),
    Color(0x379E54),
    Color(0x1A7D40),
    Color(0x006435),
    Color(0x004529),
];

/// ColorBrewer's RdBu, from lower to higher. The middle is no difference.
pub const DIVERGING: [Color; 11] = [
    Color(0x053061),
    Color(0x2166AC),
    Color(0x4393C3),
    Color(0x92C5DE),
    Color(0xD1E5F0),
    Color(0xF7F7F7),
    Color(0xFDDBC7),
    Color(0xF4A582),
    Color(0xD6604D),
    Color(0xB2182B),
    Color(0x67001F),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Circle,
    Square,
    Triangle,
    Diamond,
}

/// What stands for a series in a chart and in its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub color: Color,
    pub shape: Shape,
}

impl Mark {
    /// This many variants have a mark of their own.
    pub const DISTINCT: usize = 25;
    /// This many in a row differ in color, from one another and from the baseline.
    pub const COLORS: usize = 6;

    pub fn of_variant(variant: usize) -> Mark {
        let colors: [_; Mark::COLORS] = [BLUE, ORANGE, GREEN, VERMILION, SKY, PINK];
        let shapes = [Shape::Square, Shape::Triangle, Shape::Diamond, Shape::Circle];
        let Some(other) = variant.checked_sub(1) else {
            return Mark { color: INK, shape: Shape::Circle };
        };
        let (round, place) = (other / Mark::COLORS, other % Mark::COLORS);
        Mark { color: colors[place], shape: shapes[(place + round) % shapes.len()] }
    }

    pub fn swatch(color: Color) -> Mark {
        Mark { color, shape: Shape::Square }
    }
}

/// A color for text on `ground`.
pub fn legible_on(ground: Color) -> Color {
    let [_, red, green, blue] = ground.0.to_be_bytes();
    let luma = 0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue);
    if luma < 130.0 { WHITE } else { INK }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_variants_share_a_mark() {
        let marks: Vec<Mark> = (0..Mark::DISTINCT).map(Mark::of_variant).collect();
        assert!((1..marks.len()).all(|at| !marks[..at].contains(&marks[at])));
    }
}
