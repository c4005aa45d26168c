//! Numbers that need not be whole, as tables print them: `1.5`, `.5`, `1½`, `1 1/2`.

/// Exact, so that a ratio reaches a column just when a player finds that it does.
pub type Fraction = num_rational::Ratio<i128>;

const SIGNS: [(char, &str); 7] = [
    ('½', " 1/2"),
    ('⅓', " 1/3"),
    ('⅔', " 2/3"),
    ('¼', " 1/4"),
    ('¾', " 3/4"),
    ('⅕', " 1/5"),
    ('⅛', " 1/8"),
];

/// Decimals past these are dropped, so that no product of a few fractions overflows.
const DECIMALS: usize = 6;

/// Reads a number with no sign, of at most six digits before its point or comma.
pub fn fraction(text: &str) -> Option<Fraction> {
    let text = SIGNS.iter().fold(text.to_owned(), |text, (sign, long)| text.replace(*sign, long));
    let digits = |text: &str, most: usize| {
        let is_plain = text.len() <= most && text.bytes().all(|byte| byte.is_ascii_digit());
        is_plain.then(|| text.parse::<i128>().unwrap_or(0))
    };
    if let Some((rest, under)) = text.split_once('/') {
        let (units, over) = rest.rsplit_once(' ').unwrap_or(("", rest));
        let [over, under] = [over, under].map(|text| digits(text, 3).filter(|&number| number > 0));
        return Some(Fraction::new(over?, under?) + digits(units.trim(), 6)?);
    }
    let (units, decimals) = text.split_once(['.', ',']).unwrap_or((&text, ""));
    // `1,000` is a thousand to some and one to others.
    let is_unclear = text.contains(',') && decimals.len() == 3 || decimals == "000";
    digits(decimals, 20)
        .filter(|_| !is_unclear && !text.ends_with(['.', ',']) && !text.is_empty())?;
    let decimals = &decimals[..decimals.len().min(DECIMALS)];
    let part = Fraction::new(digits(decimals, DECIMALS)?, 10_i128.pow(decimals.len() as u32));
    Some(part + digits(units, 6)?)
}

pub fn approximate(number: Fraction) -> f64 {
    *number.numer() as f64 / *number.denom() as f64
}

/// To at most three decimals.
pub fn decimal(number: Fraction) -> String {
    approximate((number * 1000).round() / 1000).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_printed_form_is_read() {
        for text in ["1.5", "1,5", "1.50", "1½", "1 ½", "1 1/2", "3/2"] {
            assert_eq!(fraction(text), Some(Fraction::new(3, 2)), "{text}");
        }
        assert_eq!([".25", "¼", "0,25"].map(fraction), [Some(Fraction::new(1, 4)); 3]);
        let bad =
            ["", ".", "1.", "-1", "1/0", "/2", "1,000", "1.2.3", "½½", "1e3", "1 2", "1234567"];
        assert_eq!(bad.map(fraction), [None; 12]);
    }
}
