//! Any bytes as a table of each kind.

#![no_main]

use crtlab::{Options, Scenario, Source};

const SCENARIOS: [&str; 3] = [
    r#"variants = ["mine"]
       rules.mine = { combat_table = "t.csv", loss_table = "t.csv", siege_table = "t.csv" }
       steps = [{ do = "end-turn" }]"#,
    r#"game = "crt"
       rules.mine.table = "t.csv"
       forces = { red.strength = 9, blue.strength = 4 }
       steps = [{ do = "battle", attacker = "red", defender = "blue" }]"#,
    r#"game = "bataille"
       variants = ["mine"]
       rules.mine.morale_table = "t.csv"
       rules.mine.acceptance_table = "t.csv"
       rules.mine.stoppage_table = "t.csv"
       rules.mine.initiative_table = "t.csv"
       rules.mine.odds_table = "t.csv"
       commanders.ney.rating = 2
       steps = [{ do = "initiative", commander = "ney" }]"#,
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for text in SCENARIOS {
        let source = Source::memory([("s.toml", text.as_bytes()), ("t.csv", bytes)]);
        if let Err(error) = Scenario::read(&source, "s.toml", &Options::default()) {
            assert!(error.to_string().starts_with("error: "));
        }
    }
});
