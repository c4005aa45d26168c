//! Keeps users' text as text, wherever it is shown.

use std::borrow::Cow;
use std::fmt;

use askama::filters::{Escaper, Html};

use crate::model::printable;

/// Puts an apostrophe before text that a spreadsheet would take for a formula.
pub fn spreadsheet(text: &str) -> Cow<'_, str> {
    if needs_apostrophe(text) { format!("'{text}").into() } else { text.into() }
}

/// The text that [`spreadsheet`] was given.
pub fn from_spreadsheet(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_apostrophe(text)).unwrap_or(cell)
}

/// Looks past apostrophes, so that the user's own can be told from ours.
fn needs_apostrophe(text: &str) -> bool {
    const FORMULA: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let text = text.trim_start_matches('\'');
    let is_number = || text.ends_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
    text.starts_with(['\t', '\r', '\n']) || (text.trim_start().starts_with(FORMULA) && !is_number())
}

/// For a place inside a line of Markdown, a table's cell included.
pub fn markdown(text: &str) -> String {
    let letters: Vec<char> = printable(text).chars().collect();
    let in_word = |at: usize| letters.get(at).is_some_and(|c| c.is_alphanumeric());
    let mut escaped = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        match letter {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '_' if in_word(at.wrapping_sub(1)) && in_word(at + 1) => escaped.push('_'),
            ':' if letters.get(at + 1) == Some(&'/') => escaped.push_str("\\:"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '@' => {
                escaped.extend(['\\', letter]);
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// As [`markdown`], at the start of a paragraph, where a dash or `1.` would begin a list.
pub fn markdown_paragraph(text: &str) -> String {
    let mut escaped = markdown(text).trim_start().to_owned();
    let rest = escaped.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = escaped.len() - rest.len();
    let marks: &[&str] = if digits == 0 { &["-", "+", "="] } else { &[". ", ") "] };
    if marks.iter().any(|mark| rest.starts_with(mark)) {
        escaped.insert(digits, '\\');
    }
    escaped
}

/// What the templates put all text through.
#[derive(Clone, Copy)]
pub struct ForPage;

impl Escaper for ForPage {
    fn write_escaped_str<W: fmt::Write>(&self, out: W, text: &str) -> fmt::Result {
        Html.write_escaped_str(out, &directed(text))
    }
}

/// Puts a left-to-right mark on each side of every run of right-to-left letters. Without them a
/// Hebrew or Arabic name turns round the figures and names that follow it.
pub fn directed(text: &str) -> String {
    const MARK: &str = "\u{200e}";
    let mut marked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(is_right_to_left) {
        let mut end = start;
        // A name may have several words, and a number among them.
        for word in rest[start..].split_inclusive(' ') {
            let is_in_name =
                |c: char| is_right_to_left(c) || c.is_ascii_digit() || c == '_' || c == '-';
            let own = word.find(|c| !is_in_name(c)).unwrap_or(word.len());
            let is_figure =
                word[own..].starts_with(['%', '.', '/']) && !word[own..].starts_with(". ");
            let is_number = word.starts_with(|c: char| c.is_ascii_digit()) && !is_figure;
            if !word.starts_with(is_right_to_left) && !is_number {
                break;
            }
            end += usize::from(end > start) + own;
            if &word[own..] != " " {
                break;
            }
        }
        marked.extend([&rest[..start], MARK, &rest[start..end], MARK]);
        rest = &rest[end..];
    }
    marked + rest
}

/// The blocks of Unicode that are set aside for such scripts.
fn is_right_to_left(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8ff}' | '\u{200c}' | '\u{200f}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefe}' | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_right_to_left_name_is_set_apart() {
        let marks = |text| directed(text).replace('\u{200e}', "|");
        assert_eq!(
            marks("גולני 7, צנחנים: 33% of לואי 12.5%  אב  4"),
            "|גולני 7|, |צנחנים|: 33% of |לואי| 12.5%  |אב|  4"
        );
        assert_eq!(marks("בן-ארי -3, אב 4"), "|בן-ארי| -3, |אב 4|");
        assert_eq!(marks("XIV Korps"), "XIV Korps");
    }

    #[test]
    fn formulas_get_an_apostrophe_and_numbers_do_not() {
        for text in ["=1+1", "+a", "-2+3", "@sum(a1)", " =1", "\tx", "'=1", "-inf", "-"] {
            assert_eq!(spreadsheet(text), format!("'{text}"));
            assert_eq!(from_spreadsheet(&spreadsheet(text)), text);
        }
        for text in ["-0.5", "+3", "-1e-7", "a=b", "", "'tis", "'-1", "smith+errata"] {
            assert_eq!(spreadsheet(text), text);
            assert_eq!(from_spreadsheet(text), text);
        }
    }

    #[test]
    fn markup_is_spelled_out() {
        assert_eq!(markdown("<b>a|b\n[x](y) _c_ new_crt"), r"&lt;b&gt;a\|b \[x\](y) \_c\_ new_crt");
        assert_eq!(markdown_paragraph("    - a"), r"\- a");
        assert_eq!(markdown_paragraph("1757. Leuthen"), r"1757\. Leuthen");
        assert_eq!(markdown_paragraph("0.5% of it"), "0.5% of it");
    }
}
