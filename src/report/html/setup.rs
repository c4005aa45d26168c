//! What was played: the scenario's forces, steps and cases, and each variant's rules.

use std::path::Path;

use super::card::Section;
use crate::model::{CaseResult, RuleSet, capitalized, counted, listed};
use crate::report::document::Block;
use crate::scenario::{Node, Scenario, Value};

/// The most things of one kind, and the most letters for each.
const ITEMS: usize = 60;
const LETTERS: usize = 600;
/// Other parts of the page tell of these.
const ELSEWHERE: [&str; 5] = ["variants", "metrics", "rules", "expect", "check"];

/// `copy` is the scenario's name in the report's folder, if it has one.
pub fn scenario(scenario: &Scenario, copy: Option<&str>) -> Section {
    let played = scenario.as_played();
    let parts = played.written_entries().unwrap_or_default().iter();
    let parts = parts.filter(|part| !part.is_single() && !ELSEWHERE.contains(&part.name()));
    let list = |part: &Node| {
        let all = part.written_entries().unwrap_or(part.items());
        let item = |node: &Node| {
            let name =
                if part.is_table() { format!("{}: ", node.key.written) } else { String::new() };
            let text = name + &words(scenario, node);
            match text.char_indices().nth(LETTERS) {
                Some((end, _)) => format!("{}…", &text[..end]),
                None => text,
            }
        };
        let mut items: Vec<String> = all.iter().take(ITEMS).map(item).collect();
        items.extend(
            (all.len() > ITEMS).then(|| format!("and {}", counted(all.len() - ITEMS, "other"))),
        );
        (capitalized(part.name()), items)
    };
    let lists = parts.map(list).filter(|(_, items)| !items.is_empty()).collect();
    let lead = copy.map_or_else(String::new, |copy| format!(
        "This page's folder has the scenario, as {copy}, and any tables of its own, so crtlab can run it again."
    ));
    Section {
        heading: "The set-up".into(),
        lead,
        blocks: vec![Block::Lists(lists)],
        ..Section::default()
    }
}

/// `nation = prussia; strength = 13; leaders = frederick, keith`.
fn words(scenario: &Scenario, node: &Node) -> String {
    let inner = |node: &Node| match node.is_table() {
        true => format!("({})", words(scenario, node)),
        false => words(scenario, node),
    };
    let entry = |node: &Node| match node.name() {
        "do" => inner(node),
        _ => format!("{} = {}", node.key.written, inner(node)),
    };
    let is_implied = |own: &Node| {
        own.name() == "id" && node.get("do").is_some_and(|kind| kind.to_string() == own.to_string())
    };
    match &node.value {
        Value::Table(all) | Value::List(all) if all.is_empty() => "nothing given".into(),
        Value::Table(all)
            if all.iter().all(|own| {
                own.whole().is_some() && ["from", "to", "step"].contains(&own.name())
            }) =>
        {
            all.iter().map(|own| format!("{} {own}", own.name())).collect::<Vec<_>>().join(" ")
        }
        Value::Table(all) => {
            all.iter().filter(|own| !is_implied(own)).map(entry).collect::<Vec<_>>().join("; ")
        }
        Value::List(all) => all.iter().map(inner).collect::<Vec<_>>().join(", "),
        Value::Text(text) if scenario.game.table_words(node.name()).is_some() => {
            without_folder(text).into()
        }
        single => single.to_string(),
    }
}

/// What sets each variant apart from the baseline, and the stand-ins that it reads.
pub fn variants(case: &CaseResult) -> Section {
    let baseline = &case.variants[0].rules;
    let describe = |(variant, rules): (usize, &RuleSet)| {
        let own = rules.switches.iter().filter(|&switch| !baseline.switches.contains(switch));
        let own = own.map(|(key, value)| format!("{key} = {}", without_folder(value)));
        let is_dropped = |key: &&String| rules.switches.iter().all(|(own, _)| own != *key);
        let dropped = baseline.switches.iter().map(|(key, _)| key).filter(is_dropped);
        let changes: Vec<String> = own.chain(dropped.map(|key| format!("no {key}"))).collect();
        let mut text = match variant {
            0 => format!("{} is the baseline.", rules.label),
            _ if changes.is_empty() => format!("{} has the baseline's settings.", rules.label),
            _ => format!("{}: {}.", rules.label, changes.join(", ")),
        };
        let stand_ins: Vec<&str> = rules.stand_ins().collect();
        if !stand_ins.is_empty() {
            text += &format!(" Stand-ins: {}.", listed(&stand_ins));
        }
        text
    };
    let all = case.variants.iter().map(|variant| &*variant.rules).enumerate();
    let blocks = vec![Block::Bullets(all.map(describe).collect())];
    Section { heading: "The variants".to_owned(), blocks, ..Section::default() }
}

/// The page is for sharing, so it names a table's file but not where that is kept.
fn without_folder(value: &str) -> &str {
    let ending = Path::new(value).extension().and_then(|ending| ending.to_str());
    let is_file = ending.is_some_and(|ending| ending.chars().all(char::is_alphabetic));
    value.rsplit(['/', '\\']).next().filter(|_| is_file).unwrap_or(value)
}
