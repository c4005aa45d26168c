//! The forms, which come from each game's declarations.

use serde_json::{Value, json};

use super::{Bench, DUEL, ELIMINATED, Server, assert_near, duel, mean};
use crate::support::Desk;

impl Bench<'_> {
    /// The field, button or adder at the end of a trail of titles and labels, which starts with a tab.
    #[track_caller]
    fn control(&self, trail: &[&str]) -> Value {
        trail[1..].iter().fold(json!({ "cards": self.view["forms"][trail[0]] }), |card, name| {
            let parts = ["cards", "fields", "buttons", "adders", "options"]
                .into_iter()
                .filter_map(|part| card[part].as_array());
            let found = parts.flatten().find(|own| own["title"] == *name || own["label"] == *name);
            found.unwrap_or_else(|| panic!("no `{name}` in {card}")).clone()
        })
    }

    #[track_caller]
    fn fill(&mut self, trail: &[&str], text: &str) {
        let mut edit = self.control(trail)["edit"].take();
        if !text.is_empty() {
            edit["text"] = text.into();
        }
        self.edit(edit);
    }
}

#[test]
fn forces_variants_questions_and_targets_need_no_toml() {
    let desk = duel();
    let server = Server::start(&desk);
    let mut bench = server.open("duel.toml");
    bench.fill(&["setup", "Forces", "red", "strength"], "four");
    assert!(
        bench.control(&["setup", "Forces", "red", "strength"])["fault"]
            .to_string()
            .contains("whole number")
    );
    assert_eq!(bench.view["faults"][0]["line"], 14);
    bench.fill(&["setup", "Forces", "red", "strength"], "4");
    assert_eq!(bench.text(), DUEL.replace("= 8", "= 4"));

    bench.fill(&["setup", "Steps", "Add a step", "battle"], "");
    bench.fill(&["setup", "Questions", "Add a question, by name"], "gone");
    bench.fill(&["setup", "Questions", "gone"], "blue.strength = 0");
    bench.fill(&["variants", "Compared", "Add a variant of your own"], "strong");
    bench.fill(
        &["variants", "Compared", "strong", "Change a key of the set-up"],
        "forces.red.strength",
    );
    bench.fill(&["variants", "Compared", "strong", "forces.red.strength"], "8");
    bench.fill(&["targets", "Targets", "strong", "Add a target, for the metric"], ELIMINATED);
    bench.fill(&["targets", "Targets", "strong", ELIMINATED, "min"], "60%");
    assert!(bench.comparison().contains("10.0 points too low"));
    bench.save();
    // Two battles, each with one face in six, or three.
    assert_near(mean(&desk, "duel.toml", "printed", "questions.gone"), 1.0 - 25.0 / 36.0);
    assert_near(mean(&desk, "duel.toml", "strong", "questions.gone"), 0.75);

    bench.fill(&["variants", "Compared", "strong", "Remove"], "");
    bench.fill(&["setup", "Steps", "Battle: battle_2", "Remove"], "");
    bench.edit(bench.control(&["setup", "Questions", "gone"])["remove"].take());
    assert_eq!(bench.text().replace("variants = [\"printed\"]\n", ""), DUEL.replace("= 8", "= 4"));
}

#[test]
fn a_rules_file_gives_forms_and_its_faults_have_their_lines() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let mut bench = server.example("axis-allies");
    assert_eq!(
        bench.control(&["setup", "Steps", "Battle", "attacker"])["options"],
        json!(["red", "blue"])
    );
    bench.fill(&["setup", "Forces", "blue", "units"], "2 infantry, tank");
    assert!(bench.text().contains(r#"["2 infantry", "tank"]"#));

    bench.edit(json!({ "do": "rules" }));
    let rules = bench.view["texts"][1]["text"].as_str().unwrap().to_owned();
    bench.view["draft"]["files"]["axis-allies.rules"] =
        format!("{rules}switch fog: [thin, thick] = thin \"the weather\"\n").into();
    bench.fill(&["variants", "Compared", "Add a variant of your own"], "foggy");
    let fog = bench.control(&["variants", "Compared", "foggy", "fog"]);
    assert_eq!([&fog["options"], &fog["help"]], [&json!(["thin", "thick"]), &json!("The weather")]);

    bench.view["draft"]["files"]["axis-allies.rules"] = format!("{rules}nonsense\n").into();
    bench.edit(Value::Null);
    let fault = &bench.view["faults"][0];
    assert_eq!(
        [&fault["file"], &fault["line"]],
        [&json!("axis-allies.rules"), &json!(rules.lines().count() + 1)]
    );
}

/// What a field shows must be what it would write.
#[test]
fn every_field_of_every_example_reads_as_it_is_shown() {
    fn given(part: &Value, edits: &mut Vec<Value>) {
        if part["edit"]["do"] == "type"
            && part["kind"] != "flag"
            && part["value"].as_str().is_some_and(|own| !own.is_empty())
        {
            edits.push(json!({ "do": "type", "path": part["edit"]["path"], "shape": part["edit"]["shape"], "text": part["value"] }));
        }
        let inner = part
            .as_array()
            .into_iter()
            .flatten()
            .chain(part.as_object().into_iter().flat_map(|own| own.values()));
        inner.for_each(|own| given(own, edits));
    }
    let desk = Desk::new();
    let server = Server::start(&desk);
    let (mut tried, examples) =
        (Vec::new(), server.ask(json!({ "ask": "start" }))["examples"].take());
    for example in examples.as_array().unwrap() {
        let (bench, mut edits) = (server.example(example["name"].as_str().unwrap()), Vec::new());
        assert_eq!(bench.view["faults"], json!([]), "{example}");
        given(&bench.view["forms"], &mut edits);
        for edit in edits {
            // Once for each key and form of value.
            let signs: String = edit["text"]
                .as_str()
                .unwrap()
                .chars()
                .filter(|c| ",[{.\n".contains(*c))
                .take(1)
                .collect();
            let kind = (edit["path"].as_array().unwrap().last().cloned(), signs);
            if !tried.contains(&kind) {
                tried.push(kind);
                let view = server.ask(bench.request(edit.clone()));
                assert!(
                    view["forms"] == bench.view["forms"] && view["faults"] == json!([]),
                    "{example}: {edit}"
                );
            }
        }
    }
    assert!(tried.len() > 50, "{}", tried.len());
}

#[test]
fn a_proposal_for_a_key_changes_only_that_key() {
    let desk = duel();
    let server = Server::start(&desk);
    let mut bench = server.open("duel.toml");
    server.refuses(json!({ "ask": "study", "draft": bench.view["draft"], "study": { "kind": "tune", "seconds": 60 } }), "no targets");
    bench.fill(&["targets", "Targets", "printed", "Add a target, for the metric"], ELIMINATED);
    bench.fill(&["targets", "Targets", "printed", ELIMINATED, "min"], "80%");
    bench.fill(&["targets", "What Tune may change", "Let it vary a key"], "steps.battle.modifier");
    bench.fill(&["targets", "What Tune may change", "steps.battle.modifier"], "[1, 2]");
    // At 2:1 a 4 is needed, which +2 makes five faces in six.
    let proposal = &bench.study(json!({ "kind": "tune", "seconds": 60 }))["proposals"][0];
    assert_eq!(
        proposal["text"],
        bench.text().replace("defender = \"blue\"\n", "defender = \"blue\"\nmodifier = 2\n")
    );
}
