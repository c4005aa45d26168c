//! Tells a cell's codes apart by their looks alone, before any is defined.

use super::{halves, has_two_numbers};
use crate::table::is_dash;

/// What looks like one code.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub code: String,
    /// The word that it is part of.
    pub word: String,
    pub is_beside_slash: bool,
    /// Nothing but a number or signs comes before it, in the cell or on its side of the slash.
    pub opens: bool,
}

impl Chunk {
    pub fn whole(cell: &str) -> Chunk {
        Chunk { code: cell.into(), word: cell.into(), is_beside_slash: false, opens: true }
    }
}

/// Whether a cell is such as `1/2 DE`: half of an elimination or an exchange.
pub fn is_half_of(cell: &str) -> bool {
    let rest = cell.strip_prefix("1/2").map(|rest| rest.trim().to_lowercase());
    rest.is_some_and(|rest| ["ae", "de", "e", "ex"].contains(&&*rest) || rest.ends_with("elim"))
}

/// Whether under half of the results have a slash. On a fire table, those are then unlikely to
/// be pairs.
pub fn has_few_slashes(cells: &[&str]) -> bool {
    let results = cells.iter().filter(|cell| !is_dash(cell));
    2 * results.clone().filter(|cell| cell.contains('/')).count() < results.count()
}

/// Whether a number at the start of a cell may be other than a loss: `2 hits`, `2MC`, `4(2)`, `2 0`.
fn is_one_code(cell: &str) -> bool {
    let rest = cell.trim_start_matches(|c: char| c.is_ascii_digit());
    let word =
        rest.strip_prefix(' ').filter(|word| word.contains(char::is_lowercase)).unwrap_or(rest);
    let is_word = word.chars().take_while(|c| c.is_alphabetic()).count() > 1;
    let is_number =
        rest.trim_start().strip_prefix('(').is_some_and(|rest| rest.starts_with(char::is_numeric));
    rest.len() < cell.len() && !cell.contains('/') && (is_word || is_number)
}

pub fn chunks(cell: &str) -> Vec<Chunk> {
    if is_half_of(cell) || is_one_code(cell) || has_two_numbers(cell) {
        return vec![Chunk::whole(cell)];
    }
    // A remark in brackets is one code.
    let brackets = cell.find('(').zip(cell.rfind(')')).filter(|(open, close)| open < close);
    let remark = brackets.map(|(open, close)| &cell[open..=close]);
    let rest = remark.map_or(cell.to_owned(), |remark| cell.replace(remark, " "));
    let parts = halves(&rest).map_or(vec![&*rest], Vec::from);
    let is_beside_slash = parts.len() == 2;
    let mut found = Vec::new();
    for part in parts {
        let mut opens = true;
        for word in words(part.trim()) {
            for code in codes(&word).into_iter().filter(|code| !is_dash(code)) {
                found.push(Chunk { code: code.into(), word: word.clone(), is_beside_slash, opens });
                opens &= !code.contains(char::is_alphabetic);
            }
        }
    }
    found.extend(remark.map(|code| Chunk { is_beside_slash, opens: false, ..Chunk::whole(code) }));
    found
}

/// A phrase such as `D back 2` is one word, and so is `D 1`.
fn words(text: &str) -> Vec<String> {
    let is_long = |word: &str| {
        let mut runs = word.split(|c: char| !c.is_alphabetic());
        runs.any(|run| {
            run.chars().count() > 3 && run.contains(char::is_lowercase)
                || run.eq_ignore_ascii_case("elim")
        })
    };
    let mut all: Vec<String> = Vec::new();
    let is_decimal = text.chars().all(|c| c.is_ascii_digit() || c == ',');
    for phrase in text.split(|c| !is_decimal && [',', ';', '&'].contains(&c)).map(str::trim) {
        if is_long(phrase) && !phrase.starts_with(char::is_numeric) {
            all.push(phrase.into());
            continue;
        }
        for (at, word) in phrase.split_whitespace().enumerate() {
            match all.last_mut() {
                Some(last)
                    if at > 0
                        && last.ends_with(char::is_alphabetic)
                        && word.parse::<u16>().is_ok() =>
                {
                    last.extend([" ", word]);
                }
                _ => all.push(word.into()),
            }
        }
    }
    all
}

/// Each is a number, a run of one sign, or letters with the number after them: `DL1`, `m-2`.
fn codes(word: &str) -> Vec<&str> {
    if word.contains(' ') || word.starts_with('½') && word.ends_with(char::is_alphabetic) {
        return vec![word];
    }
    let number = |text: &str| {
        let is_numeral = |c: char| c.is_numeric() || ['.', ',', '%'].contains(&c);
        let run = &text[..text.find(|c| !is_numeral(c)).unwrap_or(text.len())];
        if run.contains(char::is_numeric) { run.trim_end_matches(['.', ',']).len() } else { 0 }
    };
    let (mut all, mut rest) = (Vec::new(), word);
    while let Some(first) = rest.chars().next() {
        let letters = rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len());
        let signed =
            rest[letters..].strip_prefix(['+', '-']).map(number).filter(|&length| length > 0);
        let length = match letters + signed.map_or(number(&rest[letters..]), |length| length + 1) {
            0 => rest.find(|c| c != first).unwrap_or(rest.len()),
            length => length,
        };
        all.extend(Some(&rest[..length]).filter(|&code| code != "+"));
        rest = &rest[length..];
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_told_apart_by_their_looks() {
        for (cell, codes) in [
            ("A1r2", "A1|r2"),
            ("AL1o1/DL2o2DG", "AL1|o1|DL2|o2|DG"),
            ("-/1* (A Momentum)", "1|*|(A Momentum)"),
            ("m-1", "m-1"),
            ("D back 2", "D back 2"),
            ("D 1 + DR, ½EX", "D 1|DR|½EX"),
            ("1.5††", "1.5|††"),
        ] {
            let found: Vec<String> = chunks(cell).into_iter().map(|chunk| chunk.code).collect();
            assert_eq!(found.join("|"), codes);
        }
    }
}
