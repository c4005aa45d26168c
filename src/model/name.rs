//! Names as people type them.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

/// What a scenario calls a thing or a step. It displays as it was typed, for people to read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Id {
    key: String,
    /// `None` where it is the key.
    typed: Option<String>,
}

impl Id {
    pub fn new(typed: &str) -> Id {
        let (key, typed) = (canonical(typed), typed.trim());
        Id { typed: (typed != key).then(|| typed.to_owned()), key }
    }

    /// Its [`canonical`] spelling: for metrics' names, dice and all comparisons.
    pub fn key(&self) -> &str {
        &self.key
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.typed.as_ref().unwrap_or(&self.key))
    }
}

/// The one spelling under which a name is compared: lower case, `_` for `-`, American
/// spelling, composed accents, no typographic forms.
pub fn canonical(name: &str) -> String {
    let name = name.trim();
    let mut name = if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.nfkc().collect::<String>().to_lowercase().replace(['‐', '–'], "-")
    };
    for (other, usual) in [("-", "_"), ("defence", "defense"), ("honour", "honor")] {
        if name.contains(other) {
            name = name.replace(other, usual);
        }
    }
    name
}

/// Whether two spellings are one name.
pub fn same(a: &str, b: &str) -> bool {
    // A sweep compares names by the million, and the first letter tells most of them apart.
    let first = |name: &str| name.bytes().next().filter(u8::is_ascii_alphabetic);
    let differ = first(a).zip(first(b)).is_some_and(|(a, b)| !a.eq_ignore_ascii_case(&b));
    a == b || (!differ && canonical(a) == canonical(b))
}

/// The valid name that `given` is likeliest a slip for, if any is close.
pub fn nearest<S: AsRef<str>>(given: &str, valid: &[S]) -> Option<String> {
    let given: String = canonical(given).chars().take(200).collect();
    let close = (given.chars().count() / 3).max(1);
    valid
        .iter()
        .filter_map(|name| {
            let plain = canonical(name.as_ref());
            let distance = strsim::osa_distance(&given, &plain);
            let abbreviates = given.len() >= 3 && plain.starts_with(&given);
            (distance <= close || abbreviates).then_some((distance, name.as_ref()))
        })
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name.to_owned())
}

/// The cure for an unknown name: the nearest valid one, or else the choice.
pub fn suggest<S: AsRef<str>>(given: &str, valid: &[S]) -> String {
    const LISTED: usize = 24;
    if let Some(name) = nearest(given, valid) {
        return format!("did you mean `{name}`?");
    }
    if valid.is_empty() {
        return "there are none to choose from: define it first".to_owned();
    }
    let names: Vec<&str> = valid.iter().take(LISTED).map(AsRef::as_ref).collect();
    let more = if valid.len() > LISTED { ", ..." } else { "" };
    format!("use one of: {}{more}", names.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_agree() {
        assert!(same("New-Honours", "new_honors"));
        assert!(same("DEFENCE", "defense"));
        assert!(same("Olmu\u{308}tz", "OLMÜTZ"));
        assert!(same(" e\u{301}cu", "Écu") && same("ﬁre", "Fire"));
        assert!(!same("olmutz", "olmütz"));
    }

    #[test]
    fn a_slip_gets_the_nearest_name_and_nonsense_gets_the_list() {
        let valid = ["attacker", "defender", "terrain"];
        assert_eq!(suggest("atacker", &valid), "did you mean `attacker`?");
        assert_eq!(suggest("weather", &valid), "use one of: attacker, defender, terrain");
    }
}
