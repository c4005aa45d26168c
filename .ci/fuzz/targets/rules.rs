//! Any text as a rules file; played too, if it is valid and its first step is a battle.

#![no_main]

use crtlab::{Options, Scenario, Source};

const FORCES: [&str; 3] = ["{}", "{ strength = 2 }", "{ units = [] }"];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let step = text.split("\nstep ").nth(1).unwrap_or_default();
    let step: String = step.chars().take_while(char::is_ascii_alphabetic).collect();
    let unit = text.split("\nunit ").find(|rest| !rest.starts_with("has") && rest.contains('('));
    let unit: String =
        unit.unwrap_or_default().chars().take_while(char::is_ascii_alphabetic).collect();
    let units = format!("{{ units = '2 {unit}' }}");
    for force in FORCES.into_iter().chain([&*units]) {
        let keys = if force == "{}" { "" } else { ", attacker = 'a', defender = 'b'" };
        let scenario = format!(
            "game = 'g.rules'\ntrials = 1\nforces = {{ a = {force}, b = {force} }}\n\
             steps = [{{ do = '{step}'{keys} }}]"
        );
        let source = Source::memory([("fuzz.toml", &*scenario), ("g.rules", text)]);
        let read = Scenario::read(&source, "fuzz.toml", &Options::default());
        if let Err(error) = read.and_then(|scenario| scenario.run()) {
            assert!(error.to_string().starts_with("error: "));
            if error.faults()[0].file() == Some("g.rules") {
                return;
            }
        }
    }
});
