//! Keeps users' text as text, wherever it is shown.

use std::borrow::Cow;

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

#[cfg(test)]
mod tests {
    use super::*;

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
