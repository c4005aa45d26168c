//! From values to pixels, and the numbers that mark an axis.

use super::canvas::width_of;
use crate::model::Figure;

#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    /// Where `low` and `high` are.
    pub pixels: (i32, i32),
}

impl Scale {
    /// Reaches from 0 to round numbers beyond all `values`.
    pub fn covering(values: impl IntoIterator<Item = f64>, pixels: (i32, i32)) -> Scale {
        let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        let (low, high) = values.into_iter().fold((0.0, 0.0), widen);
        if low == high {
            return Scale { low: 0.0, high: 1.0, pixels };
        }
        let step = round_up((high - low) / 5.0);
        // A chance of 1 plus rounding must not stretch the axis to 120%.
        let outward = |end: f64| (end / step - 1e-9).ceil().max(0.0) * step;
        Scale { low: 0.0 - outward(-low), high: outward(high), pixels }
    }

    pub fn at(&self, value: f64) -> i32 {
        let (share, (from, to)) = ((value - self.low) / (self.high - self.low), self.pixels);
        // Rounding must not cost a pixel.
        let length = f64::from(to - from);
        from + (length * share + 1e-3 * length.signum()) as i32
    }

    /// As many round values as have room side by side, each with its text.
    pub fn ticks(&self, text: impl Fn(f64) -> String) -> Vec<(f64, String)> {
        let widest = width_of(&text(self.low)).max(width_of(&text(self.high)));
        let room = (self.pixels.1 - self.pixels.0).abs() / (widest + 22);
        self.round_values(room.clamp(2, 7) as usize).map(|value| (value, text(value))).collect()
    }

    pub fn round_values(&self, most: usize) -> impl Iterator<Item = f64> + use<> {
        let step = round_up((self.high - self.low) / (most - 1) as f64);
        let (first, last) = ((self.low / step - 1e-9).ceil(), (self.high / step + 1e-9).floor());
        (first as i64..=last as i64).map(move |count| count as f64 * step)
    }
}

/// The least of 1, 2 and 5 times a power of ten that reaches a positive `size`.
pub fn round_up(size: f64) -> f64 {
    let unit = 10_f64.powf(size.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|step| step * unit);
    steps.find(|&step| step >= size * (1.0 - 1e-9)).unwrap_or(10.0 * unit)
}

/// `20%`, `2.5`.
pub fn value_text(value: f64, is_chance: bool) -> String {
    Figure::exact(value, is_chance).given()
}

/// `+20`, `0`, `-2.5`: in points, for a chance.
pub fn change_text(value: f64, is_chance: bool) -> String {
    let sign = if value > 0.0 { "+" } else { "" };
    format!("{sign}{}", value_text(value, is_chance).trim_end_matches('%'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(values: &[f64]) -> Vec<String> {
        let scale = Scale::covering(values.iter().copied(), (0, 330));
        scale.round_values(6).map(|value| value_text(value, true)).collect()
    }

    #[test]
    fn an_axis_starts_at_0_and_has_round_numbers() {
        assert_eq!(ticks(&[0.3, 1.0 + 1e-15]), ["0%", "20%", "40%", "60%", "80%", "100%"]);
        assert_eq!(ticks(&[-0.22, 0.17]), ["-30%", "-20%", "-10%", "0%", "10%", "20%"]);
        assert_eq!(ticks(&[0.00029]), ["0%", "0.01%", "0.02%", "0.03%"]);
        assert_eq!(ticks(&[]).len(), 6);
    }
}
