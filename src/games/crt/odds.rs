//! A player's question: the chance of each result on any game's table.

use std::path::Path;

use super::{battle, rules};
use crate::model::{Answer, Error, Fault, Item, Sheet, limits, same};
use crate::scenario::{
    Checked, Count, Draft, Entries, Input, Keys, Played, QuickQuestion, key, list,
};
use crate::table::Library;

const RESULT: &str = "battle.result.";

pub fn question() -> QuickQuestion {
    let keys = [battle::def().keys, rules::switches().into()].concat();
    let own = |name, placeholder, meaning| Input::of(&keys, name, placeholder, meaning);
    let strength = |name, meaning| key(name, meaning).integer(1..=limits::STRENGTH).input("N");
    let table =
        "The table as it is printed, in any spreadsheet (may be repeated, to compare tables)";
    let inputs = vec![
        Input { count: Count::Repeated, ..Input::text("table", "FILE", table).required() },
        strength("attacker", "The attacker's strength").required(),
        strength("defender", "The defender's strength; `--columns strength` needs none"),
        own("modifier", "N", "Added to the roll"),
        own("shift", "N", "Columns to the right, which favors the attacker"),
        own("dice", "DICE", "What is rolled: NdM, d66 or d0-9"),
        own(
            "columns",
            "KIND",
            "What picks a column, if the headings leave a doubt: odds, percent, difference or strength",
        ),
        own("rounding", "WAY", "Between two columns: down, up or chance"),
        own("below", "RULE", "Under the first column: first, cancel, or a modifier to use it with"),
        own(
            "above",
            "N",
            "A modifier, from as far past the last column as that is past the one before",
        ),
    ];
    QuickQuestion {
        name: "crt".into(),
        meaning: "The chance of each result on any game's combat table, with no definitions needed"
            .into(),
        help: "".into(),
        example: "--table my-table.csv --attacker 12 --defender 5 --modifier 1".into(),
        inputs,
        draft,
        answer,
        advice: vec![],
    }
}

fn draft(inputs: Keys, _: &Library) -> Result<Draft, Error> {
    let (attacker, defender) = (inputs.integer("attacker"), inputs.given("defender"));
    let title = match defender {
        Some(defender) => format!("{attacker} attack {defender}"),
        None if inputs.word("columns") == "strength" => format!("{attacker} fire"),
        None => {
            let cure = "give its strength; for a fire table, add `--columns strength`";
            return Err(Fault::general("--defender is missing", cure).into());
        }
    };
    let (mut names, mut rules) = (Vec::new(), Entries::default());
    for table in inputs.items("table") {
        let own = Entries(vec![table.clone()])
            .given(inputs, &["dice", "columns", "rounding", "below", "above"]);
        let name = variant_name(&table.to_string(), &names);
        rules = rules.with(&name, own.with("undefined", "ignore"));
        names.push(name);
    }
    let forces = Entries::of("attacker", Entries::of("strength", attacker))
        .with("defender", Entries::of("strength", defender.unwrap_or(1)));
    let battle =
        Entries::step("battle", "battle").with("attacker", "attacker").with("defender", "defender");
    let body = Entries::of("game", "crt")
        .with("metrics", list([&*format!("{RESULT}*"), "battle.cancelled"]))
        .with("rules", rules)
        .with("forces", forces)
        .with("steps", list([battle.given(inputs, &["modifier", "shift"])]));
    let comments = &[(
        "metrics",
        "For losses too, define each code under [results], and remove `metrics` and `undefined`.",
    )];
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    Ok(Draft { comments, ..Draft::new(&title, &names, body) })
}

/// That of the table's file or sheet, unless it is `taken`.
fn variant_name(table: &str, taken: &[String]) -> String {
    let own = table.rsplit('#').next().and_then(|end| Path::new(end).file_stem());
    let own = own.map_or("table".into(), |stem| stem.to_string_lossy());
    let mut name = own.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
    while taken.iter().any(|known| same(known, &name)) {
        name += &format!("-{}", taken.len() + 1);
    }
    name
}

fn answer(_: Keys, played: &dyn Played) -> Result<Answer, Error> {
    let mut reasons = Vec::new();
    for variant in &played.scenario().variants {
        reasons.push(format!("{}: {}.", variant.name, played.opening(variant)?.lines.join("; ")));
    }
    let cells = played.scenario().metrics.iter().filter_map(|metric| {
        Some(Item::risk(metric.name.strip_prefix(RESULT)?, &metric.name).if_ever())
    });
    let cancelled = Item::chance("attack cancelled", "battle.cancelled").if_ever();
    let mut sheet = Sheet::of(played.results());
    sheet.part("Result", &cells.chain([cancelled]).collect::<Vec<_>>());
    Ok(Answer { reasons, sheet, ..Answer::default() })
}
