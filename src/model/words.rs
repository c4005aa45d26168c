//! Numbers, lists and plurals as a sentence has them.

use std::borrow::Cow;

/// Text that is written into the program, or that was read at run time.
pub type Text = Cow<'static, str>;

pub fn texts(all: impl IntoIterator<Item = impl Into<Text>>) -> Vec<Text> {
    all.into_iter().map(Into::into).collect()
}

/// A whole number with thousands separators: `1,000,000`.
pub fn grouped(number: impl TryInto<i128>) -> String {
    let number = number.try_into().unwrap_or(i128::MAX);
    let digits = number.unsigned_abs().to_string();
    let mut text = String::from(if number < 0 { "-" } else { "" });
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 trial`, `1,000 trials`.
pub fn counted(count: impl TryInto<i128>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(i128::MAX);
    format!("{} {}", grouped(count), for_count(count, noun, &plural(noun)))
}

/// The words that go with `count`: `it` or `them`, `differs` or `differ`.
pub fn for_count<'a>(count: impl TryInto<i128>, one: &'a str, several: &'a str) -> &'a str {
    if count.try_into().is_ok_and(|count| count == 1) { one } else { several }
}

pub fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["ss", "ch", "x"].iter().any(|end| noun.ends_with(end)) => format!("{noun}es"),
        _ if noun.ends_with('s') => noun.to_owned(),
        _ => format!("{noun}s"),
    }
}

/// `a`, `a and b`, `a, b and c`. A long list ends `and 7 more`.
pub fn listed(names: &[impl AsRef<str>]) -> String {
    const MOST: usize = 12;
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    match names.split_last() {
        _ if names.len() > MOST => {
            format!("{} and {} more", names[..MOST].join(", "), grouped(names.len() - MOST))
        }
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// `red's`, `prussians'`.
pub fn possessive(name: &str) -> String {
    format!("{name}'{}", if name.ends_with('s') { "" } else { "s" })
}

pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Text with no control characters, which could rewrite the user's terminal or turn a line round.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if is_control(c) { ' ' } else { c }).collect()
}

fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A hash, as the files have it.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_separated() {
        assert_eq!([grouped(0), grouped(999), grouped(-1000)], ["0", "999", "-1,000"]);
        assert_eq!(grouped(12_345_678), "12,345,678");
    }
}
