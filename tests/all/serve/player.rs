//! The player's view, and moving files to another device, by their requests.

use std::io::{Cursor, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{DUEL, Server, TABLE, duel};
use crate::support::{Desk, repo};

fn all(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn spelled(line: &Value) -> String {
    all(&line["pieces"]).iter().map(|own| own["value"].as_str().unwrap()).collect()
}

/// The figures in the first row of that label, under any heading that begins with `part`.
#[track_caller]
fn row(odds: &Value, part: &str, label: &str) -> Vec<String> {
    let sheet = all(&odds["parts"])
        .iter()
        .find(|own| own["kind"] == "sheet")
        .unwrap_or_else(|| panic!("{odds}"));
    let parts = all(&sheet["parts"])
        .iter()
        .filter(|own| own["heading"].as_str().unwrap().starts_with(part));
    let row = parts.flat_map(|own| all(&own["rows"])).find(|own| own["label"] == label).unwrap();
    all(&row["cells"]).iter().map(|own| own["text"].as_str().unwrap().into()).collect()
}

fn is_marked(odds: &Value) -> bool {
    all(&odds["parts"]).iter().any(|own| own["kind"] == "stand-in")
}

impl Server {
    fn play(&self, ask: &str, question: &str, plans: Value) -> Value {
        self.ask(json!({ "ask": ask, "question": question, "plans": plans, "files": {} }))
    }

    fn import(&self, name: &str, bytes: &[u8]) -> Value {
        self.ask(json!({ "ask": "import", "name": name, "base64": BASE64_STANDARD.encode(bytes) }))
    }

    fn save_new(&self, files: &Value) -> Value {
        self.try_to(json!({ "ask": "save", "draft": { "path": "", "files": files }, "seen": {} }))
    }
}

#[test]
fn every_question_opens_with_odds_and_its_controls_spell_its_inputs() {
    let desk = Desk::new();
    desk.copy("scenarios", "work");
    let server = Server::start(&desk);
    let choices = server.ask(json!({ "ask": "games", "files": {} }));
    assert!(all(&choices["games"]).iter().all(|own| !all(&own["questions"]).is_empty()));
    let names: Vec<&str> = all(&choices["games"])
        .iter()
        .flat_map(|own| all(&own["questions"]))
        .map(|own| own["name"].as_str().unwrap())
        .collect();
    assert!(
        ["march", "assault", "blocks", "rules/starships.rules", "leuthen.toml"]
            .iter()
            .all(|own| names.contains(own))
    );
    let mut failures = Vec::new();
    for name in names {
        let controls = server.play("controls", name, json!([]));
        let mut plan = controls["plans"][0].clone();
        let mut changes = Vec::new();
        for field in all(&controls["fields"][0]) {
            let (key, control) = (field["name"].as_str().unwrap(), &field["control"]);
            let text = all(&control["lines"]).iter().map(spelled).collect::<Vec<_>>().join(",");
            assert_eq!(text, plan[key].as_str().unwrap_or_default().replace(", ", ","), "{name}");
            let fewer = text.rsplit_once(',').filter(|_| key.ends_with("leaders"));
            changes.extend(fewer.map(|(rest, _)| (key, rest.to_owned())));
            changes.extend(
                all(&control["more"]).last().map(|line| (key, format!("{text},{}", spelled(line)))),
            );
            if field["isTable"] == true {
                plan[key] =
                    json!(if name == "crt" { "tables/draft.csv" } else { "tables/army-fire.csv" });
            }
        }
        let with = |(key, text): (&str, String)| {
            let mut plan = plan.clone();
            plan[key] = json!(text);
            plan
        };
        for plan in [plan.clone()].into_iter().chain(changes.into_iter().map(with)) {
            let odds = server.play("odds", name, json!([plan]));
            if odds["brief"]["parts"][0]["rows"][0].is_null() {
                failures.push(format!("{name} {plan}: {}", odds["faults"]));
            }
        }
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
fn a_scenario_is_played_with_other_strengths_under_either_variant() {
    let desk = duel();
    let mine = "\n[rules.mine]\nextends = \"printed\"\ncells = [{ column = \"1-1\", roll = 5, result = \"DE\" }]\n";
    desk.write(
        "work/duel.toml",
        format!("{DUEL}{mine}[sweep]\n\"forces.red.strength\" = [4, 8]\n"),
    );
    let server = Server::start(&desk);
    let plans =
        json!([{ "forces.red.strength": "4" }, { "forces.red.strength": "4", "variants": "mine" }]);
    let odds = server.play("odds", "duel.toml", plans);
    assert_eq!(row(&odds, "Battle", "defender eliminated"), ["16.7%", "33.3%"]);
    assert_eq!((&odds["needs"]["duel.csv"], &odds["faults"]), (&json!(TABLE), &json!([])));
}

#[test]
fn a_fault_names_its_control_and_no_flag() {
    let server = Server::start(&Desk::new());
    let odds = server.play("odds", "battle", json!([{}, { "attacker": "0,frederick" }]));
    assert_eq!(
        odds["faults"][0]["cause"],
        "In plan B, “attacker” has no SP, so there is no battle"
    );
    assert_eq!(odds["faults"][0]["inputs"], json!(["attacker"]));
    for (question, plan, words) in [
        ("chess", json!({}), "no question `chess`"),
        ("risk", json!({ "set": "trials=1T" }), "does not take"),
        ("../a.toml", json!({}), "outside"),
    ] {
        server.refuses(
            json!({ "ask": "odds", "question": question, "plans": [plan], "files": {} }),
            words,
        );
    }
}

#[test]
fn an_imported_table_replaces_its_stand_in_and_goes_with_an_export() {
    let (home, away) = (duel(), Desk::new());
    let (here, there) = (Server::start(&home), Server::start(&away));
    let siege = |server: &Server| server.play("odds", "siege", json!([{ "turns": "1" }]));
    let ours = here.import(
        "siege.csv",
        &std::fs::read(repo("src/games/frederick/tables/data/siege.csv")).unwrap(),
    );
    assert_eq!(there.save_new(&ours["files"])["changed"], json!({}));
    assert!(is_marked(&siege(&there)), "a copy of a stand-in is still one");

    let walls = "roll,result\n1,B\n2,B\n3,B\n4,B\n5,B\n6,B\n";
    here.save_new(&here.import("Siege (1).csv", walls.as_bytes())["files"]);
    let odds = siege(&here);
    assert_eq!(
        (row(&odds, "Result", "the fortress falls"), is_marked(&odds)),
        (vec!["always".into()], false)
    );
    assert_eq!(
        (&odds["needs"], &odds["tables"]),
        (&json!({}), &json!({ "my-tables/siege.csv": walls }))
    );

    let zip = here.ask(json!({ "ask": "export", "setUps": ["play=risk", "play=siege"] }));
    let found =
        there.import("x.zip", &BASE64_STANDARD.decode(zip["base64"].as_str().unwrap()).unwrap());
    assert_eq!(
        found["files"],
        json!({ "duel.csv": TABLE, "duel.toml": DUEL, "my-tables/siege.csv": walls })
    );
    assert_eq!(found["setUps"], json!(["play=risk", "play=siege"]));
    assert!(there.save_new(&found["files"])["changed"]["my-tables/siege.csv"].is_object());
    assert!(!away.path("work/duel.toml").exists());
}

#[test]
fn an_import_brings_nothing_but_plain_and_readable_files() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    // The desk's own name would count as hidden.
    let outside = desk.path("out.csv").display().to_string().replace("/.", "/");
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in ["../up.csv", ".git/config.toml", "run.sh", &outside] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(b"a,b").unwrap();
    }
    let found = server.import("x.zip", &zip.finish().unwrap().into_inner());
    assert_eq!(found["skipped"], json!(["../up.csv", ".git/config.toml", "run.sh"]));
    assert!(server.save_new(&found["files"])["refused"].to_string().contains("outside"));
    server.refuses(json!({ "ask": "import", "name": "x.zip", "base64": "UEsDBA==" }), "damaged");
    for (name, text, words) in [
        ("siege.csv", TABLE, "siege"),
        ("notes.txt", "hello there", "table"),
        ("a.toml", "x = [", "TOML"),
        ("a.rules", "step", "a.rules"),
    ] {
        server.refuses(
            json!({ "ask": "import", "name": name, "base64": BASE64_STANDARD.encode(text) }),
            words,
        );
    }
}

#[test]
fn a_scenario_from_a_link_takes_no_files_place() {
    let desk = duel();
    let server = Server::start(&desk);
    let adopted = |table: &str| {
        let draft =
            json!({ "path": "duel.toml", "files": { "duel.toml": "theirs", "duel.csv": table } });
        server.ask(json!({ "ask": "adopt", "draft": draft, "taken": [] }))["files"].take()
    };
    assert_eq!(adopted(TABLE), json!({ "duel.csv": TABLE, "duel-2.toml": "theirs" }));
    assert_eq!(adopted("other"), json!({ "duel/duel.csv": "other", "duel/duel.toml": "theirs" }));
}

#[test]
fn a_set_up_gets_nothing_from_the_example_that_it_could_do_without() {
    let server = Server::start(&Desk::new());
    let plan = |given: Value| server.play("controls", "siege", json!([given]))["plans"][0].take();
    assert_eq!(plan(json!({ "besieger": "9" })), json!({ "besieger": "9", "garrison": "4,1-0-1" }));
    assert_eq!(plan(json!({ "variants": "smith" }))["turns"], "4");
}

#[test]
fn a_player_is_told_when_to_break_off() {
    let server = Server::start(&Desk::new());
    let siege = json!([{ "besieger": "20", "garrison": "4", "turns": "3", "worth": "10", "turn_cost": "2" }]);
    let odds = server.play("odds", "siege", siege);
    // A 1 uses up the depot, in the first turn or, half the time, in the second.
    assert_eq!(row(&odds, "Result", "the besieger breaks off"), ["25.0%"]);
    assert!(
        is_marked(&odds)
            && odds.to_string().contains("when the number of turns until a depot is ready is 0")
    );

    let battle = json!([{ "attacker": "5 infantry, 2 tank, 2 fighter", "defender": "gun, 6 infantry, tank", "retreat": "best" }]);
    let odds = server.play("odds", "axis-allies", battle);
    assert!(all(&odds["parts"]).iter().any(|own| own["kind"] == "chart"), "{odds}");
}
