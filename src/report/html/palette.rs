//! Colors that stay apart for color-blind readers.

use std::fmt;

use Color::{Fixed, Themed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Red, green and blue, as CSS writes them.
    Fixed(u32),
    /// One of the page's own, which follow dark mode and forced colors.
    Themed(&'static str),
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fixed(color) => write!(f, "#{color:06X}"),
            Themed(name) => write!(f, "var(--{name})"),
        }
    }
}

pub const INK: Color = Themed("ink");
pub const MUTED: Color = Themed("muted");
pub const GRAY: Color = Themed("gray");
pub const RULE: Color = Themed("rule");
pub const TRACK: Color = Themed("track");
/// A map's cell that only one of two variants has a figure for.
pub const ONE_SIDED: Color = Fixed(0x8A9199);

// Okabe and Ito, "Color Universal Design".
pub const BLUE: Color = Fixed(0x0072B2);
pub const VERMILION: Color = Fixed(0xD55E00);
const ORANGE: Color = Fixed(0xE69F00);
const GREEN: Color = Fixed(0x009E73);
const PINK: Color = Fixed(0xCC79A7);
const SKY: Color = Fixed(0x56B4E9);
const YELLOW: Color = Fixed(0xF0E442);

/// The most parts in one chart.
pub const PARTS: usize = 7;

/// The first and the last part oppose one another, as the first and last outcomes tend to.
pub fn part(place: usize, count: usize) -> Color {
    let others = [BLUE, SKY, YELLOW, GREEN, PINK, ORANGE];
    if place > 0 && place + 1 == count { VERMILION } else { others[place] }
}

/// After ColorBrewer's YlGn (Cynthia Brewer), from light to dark.
pub const SEQUENTIAL: [Color; 10] = [
    Fixed(0xFFFFE5),
    Fixed(0xF8FCBE),
    Fixed(0xE0F3A8),
    Fixed(0xBCE395),
    Fixed(0x90D083),
    Fixed(0x60BA6C),
    Fixed(0x379E54),
    Fixed(0x1A7D40),
    Fixed(0x006435),
    Fixed(0x004529),
];

/// ColorBrewer's RdBu, from lower to higher. The middle is no difference.
pub const DIVERGING: [Color; 11] = [
    Fixed(0x053061),
    Fixed(0x2166AC),
    Fixed(0x4393C3),
    Fixed(0x92C5DE),
    Fixed(0xD1E5F0),
    Fixed(0xF7F7F7),
    Fixed(0xFDDBC7),
    Fixed(0xF4A582),
    Fixed(0xD6604D),
    Fixed(0xB2182B),
    Fixed(0x67001F),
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
    let Fixed(ground) = ground else { return INK };
    let [_, red, green, blue] = ground.to_be_bytes();
    let luma = 0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue);
    Fixed(if luma < 115.0 { 0xFFFFFF } else { 0x000000 })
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
