//! `crtlab rules`

use serde_json::{Value, json};

use crate::support::{Desk, repo};

pub fn reference(game: &str) -> Value {
    serde_json::from_str(&Desk::new().ok(&["rules", game, "--format", "json"])).unwrap()
}

pub fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item["name"] == name).unwrap()
}

/// Every name and meaning, however deep.
fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(entries) => {
            let own = ["name", "meaning"].into_iter().filter_map(|key| entries.get(key)?.as_str());
            own.chain(entries.values().flat_map(texts)).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn json_has_typed_values_inherited_settings_and_stand_ins() {
    let rules = reference("frederick");
    let basis = named(&rules["switches"], "loss_basis");
    assert_eq!([&basis["values"], &basis["default"]], [&json!(["own", "enemy"]), &json!("own")]);
    assert!(basis["source"].as_str().unwrap().contains("9.32"));
    assert_eq!(named(&rules["switches"], "grant_at")["default"], 4);
    let smith = &named(&rules["variants"], "smith")["sets"];
    assert_eq!([&smith["combat_table"], &smith["leave_cost"]], [&json!("new"), &json!(true)]);
    assert_eq!(
        names(&named(&rules["steps"], "march")["metrics"]),
        ["ran", "arrived", "movement", "losses"]
    );
    assert_eq!(named(&rules["tables"], "siege")["stand_in"], true);
    assert_eq!(named(&rules["tables"], "leaders")["stand_in"], false);
}

#[test]
fn every_games_page_says_all_that_its_json_does_in_100_columns() {
    let desk = Desk::new();
    let first = desk.ok(&["rules"]);
    let others = first.split("`crtlab rules ").skip(1).map(|rest| rest.split('`').next().unwrap());
    let squeezed = |text: &str| text.to_lowercase().replace([' ', '\n', '\\'], "");
    for game in ["frederick"].into_iter().chain(others) {
        let page = desk.ok(&["rules", game]);
        assert!(page.lines().all(|line| line.chars().count() <= 100), "{page}");
        for page in [page, desk.ok(&["rules", game, "--format", "markdown"])] {
            let page = squeezed(&page);
            for text in texts(&reference(game)) {
                assert!(page.contains(&squeezed(text)), "{game} lacks `{text}`");
            }
        }
    }
    assert!(first.contains("a stand-in"));
}

#[test]
fn an_unknown_game_gets_the_nearest() {
    Desk::new().refused(&["rules", "fredrick"], &["unknown game", "did you mean `frederick`?"]);
}

#[test]
fn fredericks_page_names_every_switch_variant_step_key_and_metric() {
    let page = std::fs::read_to_string(repo("docs/frederick.md")).unwrap();
    let rules = reference("frederick");
    let mut wanted = [names(&rules["switches"]), names(&rules["variants"])].concat();
    for thing in rules["things"].as_array().unwrap() {
        wanted.extend(names(&thing["metrics"]));
    }
    for step in rules["steps"].as_array().unwrap() {
        let name = step["name"].as_str().unwrap();
        if !["repeat", "if", "choose"].contains(&name) {
            wanted.extend([vec![name], names(&step["keys"]), names(&step["metrics"])].concat());
        }
    }
    wanted.retain(|name| !page.contains(&format!("`{name}`")));
    assert!(wanted.is_empty(), "docs/frederick.md lacks {wanted:?}");
}
