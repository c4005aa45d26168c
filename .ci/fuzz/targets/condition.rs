//! Any text as a condition and as a question; played too, if it is valid.

#![no_main]

use crtlab::{Options, Scenario, Source};

const SCENARIO: &str = r#"
    variants = ["original"]
    trials = 1
    forces.red = { nation = "prussia", strength = 9 }
    steps = [{ do = "attrition", id = "wear", force = "red" }]
"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut options = Options::default();
    options.set = vec![format!("steps.wear.when={text}"), format!("questions.q={text}")];
    let source = Source::memory([("fuzz.toml", SCENARIO)]);
    if let Err(error) = Scenario::read(&source, "fuzz.toml", &options).and_then(|s| s.run()) {
        assert!(error.to_string().starts_with("error: "));
    }
});
