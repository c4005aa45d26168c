//! Tells a table's labels and notes by their words.

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Attacker,
    Defender,
}

pub fn side(text: &str) -> Option<Side> {
    let mut sides = words(text).filter_map(|word| match &*word {
        "a" | "att" | "atk" | "attk" | "attack" | "attacker" | "attackers" => Some(Side::Attacker),
        "d" | "def" | "defense" | "defence" | "defender" | "defenders" => Some(Side::Defender),
        _ => None,
    });
    sides.next().filter(|_| sides.next().is_none())
}

/// Splits a heading such as `66-99 Att`.
pub fn without_side(heading: &str) -> (String, Option<Side>) {
    let Some(side) = side(heading) else { return (heading.to_owned(), None) };
    let bare = heading.trim_matches(|c: char| c.is_alphabetic() || " _.()".contains(c));
    (bare.to_owned(), Some(side))
}

/// Words that head a note or a sum.
pub const NOTES: [&str; 16] = [
    "note", "notes", "source", "comment", "comments", "remark", "remarks", "key", "legend",
    "meaning", "total", "totals", "sum", "average", "mean", "count",
];

pub fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .filter(|word| word.starts_with(char::is_alphabetic) || word.contains('d'))
}

pub fn has_word(text: &str, among: &[&str]) -> bool {
    text.contains(char::is_alphabetic) && words(text).any(|word| among.contains(&&*word))
}

/// Whether text is a sentence or a legend's entry, and so no cell of a table.
pub fn is_prose(text: &str) -> bool {
    let defines = text.split_once('=').is_some_and(|(code, meaning)| {
        !code.is_empty() && !code.ends_with(['<', '>']) && meaning.contains(char::is_alphabetic)
    });
    let long_words = || words(text).filter(|word| word.chars().count() >= 3).count();
    defines || text.starts_with("# ") || text.len() > 10 && long_words() >= 3
}

/// The text with digits for the letters that are mistaken for them.
pub fn with_digits(text: &str) -> String {
    text.replace(['l', 'I'], "1").replace(['O', 'o'], "0")
}

/// Whether a cell has only a sign for nothing.
pub fn is_dash(text: &str) -> bool {
    ["-", "--", "•", "·", "●", "∙", "."].contains(&text)
}

/// Words that head rolls, and are no result or name.
pub const DICE: [&str; 3] = ["roll", "die", "dice"];
