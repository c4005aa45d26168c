//! How the numbers were found, and what they rest on.

use std::collections::BTreeSet;

use crate::model::{POOLED, Results, counted, for_count, listed};

/// `Monte Carlo, 1,000,000 trials of each variant, seed 1.`
pub fn method_line(results: &Results) -> String {
    let is_played = |name: &str| !results.named_cases || name != POOLED;
    let cases = results.cases.iter().filter(|case| is_played(&case.name)).count();
    let cases = (cases > 1).then(|| format!(" in each of {}", counted(cases, "case")));
    let cases = cases.unwrap_or_default();
    let line = match results.trials {
        Some(trials) => {
            let each = if results.cases[0].variants.len() > 1 { " of each variant" } else { "" };
            format!(
                "Monte Carlo: {}{each}{cases}, seed {}.",
                counted(trials, "trial"),
                results.seed
            )
        }
        None => format!("Exact: every outcome weighed{cases}."),
    };
    if results.finished { line } else { format!("{line} The run was interrupted.") }
}

/// The stand-in tables that any variant reads in any case, by name.
pub fn stand_ins(results: &Results) -> BTreeSet<&str> {
    let variants = results.cases.iter().flat_map(|case| &case.variants);
    variants.flat_map(|variant| variant.rules.stand_ins()).collect()
}

/// What players call noise.
pub const LUCK: &str = "the luck of the dice";

/// Follows [`stand_in_notice`].
pub const STAND_IN_CURE: &str = "To use the real ones, run `crtlab table export DIR`, type over the files, and add `--tables DIR`.";

/// `None` if no result rests on a stand-in.
pub fn stand_in_notice(results: &Results) -> Option<String> {
    stand_ins_notice(stand_ins(results))
}

/// As [`stand_in_notice`], given the tables' names.
pub fn stand_ins_notice(names: BTreeSet<&str>) -> Option<String> {
    let names: Vec<&str> = names.into_iter().collect();
    let one = "a stand-in table, not the game's printed one";
    let what = for_count(names.len(), one, "stand-in tables, not the game's printed ones");
    (!names.is_empty()).then(|| format!("These results rest on {what}: {}.", listed(&names)))
}
