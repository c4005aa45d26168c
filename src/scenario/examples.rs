//! The bundled scenarios, with the files that they read.

use unicode_normalization::UnicodeNormalization;

use crate::model::{Fault, nearest, same};

/// Each line is `"NAME";` for `scenarios/NAME.toml`, or `"NAME", "FILE", ...;` with the files
/// under `scenarios/` that it reads.
macro_rules! examples {
    ($($name:literal $(, $file:literal)*;)*) => {
        &[$(Example { name: $name, files: &[examples!(@ concat!($name, ".toml")) $(, examples!(@ $file))*] }),*]
    };
    (@ $path:expr) => {
        ($path, include_str!(concat!("../../scenarios/", $path)))
    };
}

/// The first is the default.
pub const EXAMPLES: &[Example] = examples! {
    "leuthen";
    "kolin";
    "rossbach";
    "hochkirch";
    "kunersdorf";
    "olmutz";
    "breslau";
    "winter";
    "forced-march";
    "outpost";
    "empty-fortress";
    "leader-risk";
    "campaign-1757";
    "attack-or-wait";
    "crt-comparison";
    "historical-battles";
    "cavalry-charge";
    "order-journey";
    "own-table", "tables/classic.csv", "tables/attrition.csv";
    "brief", "tables/draft.csv";
    "risk";
    "axis-allies";
    "blocks";
    "starships", "rules/starships.rules";
    "eclipse", "rules/eclipse.rules";
    "trenches", "rules/trenches.rules", "tables/army-fire.csv", "tables/corps-fire.csv";
};

pub struct Example {
    pub name: &'static str,
    /// Each file's path and text, the scenario's first.
    pub files: &'static [(&'static str, &'static str)],
}

impl Example {
    /// Takes `Olmütz` and `scenarios/olmutz.toml` for `olmutz`.
    pub fn find(given: &str) -> Result<&'static Example, Fault> {
        let name = given.trim_start_matches("scenarios/").trim_end_matches(".toml");
        let name: String =
            name.nfd().filter(|&c| !unicode_normalization::char::is_combining_mark(c)).collect();
        EXAMPLES.iter().find(|example| same(example.name, &name)).ok_or_else(|| {
            let names: Vec<&str> = EXAMPLES.iter().map(|example| example.name).collect();
            let guess = nearest(&name, &names).map(|name| format!("did you mean `{name}`? "));
            let cure =
                format!("{}The examples are: {}", guess.unwrap_or_default(), names.join(", "));
            Fault::general(format!("there is no example `{given}`"), cure)
        })
    }

    /// The text of one of its top-level keys.
    pub fn key(&self, key: &str) -> Option<String> {
        let scenario: toml::Table = self.files[0].1.parse().unwrap_or_default();
        scenario.get(key)?.as_str().map(String::from)
    }
}
