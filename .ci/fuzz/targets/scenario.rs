//! Any text as a scenario.

#![no_main]

use crtlab::{Options, Scenario, Source};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = Source::memory([("fuzz.toml", text)]);
    if let Err(error) = Scenario::read(&source, "fuzz.toml", &Options::default()) {
        assert!(error.to_string().starts_with("error: "));
    }
});
