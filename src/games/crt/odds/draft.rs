//! The question as a scenario.

use std::path::Path;
use std::sync::Arc;

use super::BREAKING_OFF;
use super::codes::Codes;
use crate::games::crt::battle::SIDES;
use crate::games::crt::charts::result_code;
use crate::games::crt::column::{Measure, whole};
use crate::games::crt::dice::Dice;
use crate::games::crt::forces::figure;
use crate::games::crt::table::{ResultsTable, short_name};
use crate::model::{Error, Fault, counted, limits, same};
use crate::scenario::{Checked, Draft, Entries, Keys, Node, entry, flag_for, list};
use crate::table::{Library, decimal};

const SWITCHES: [&str; 7] = ["rounding", "shifts", "below", "above", "blank", "sides", "shares"];

/// One `--table`, with the flags that are its own.
struct Given<'a> {
    named: &'a Node,
    table: Arc<ResultsTable>,
    dice: Option<&'a Node>,
    columns: Option<&'a Node>,
}

impl Given<'_> {
    fn measure(&self) -> Option<Measure> {
        self.columns.and_then(|node| Measure::named(&node.to_string()))
    }
}

pub fn draft(inputs: Keys, library: &Library) -> Result<Draft, Error> {
    let tables = tables(inputs, library)?;
    let is_mutual = inputs.word("fire") != "attacker";
    let picked = || {
        tables.iter().filter(|own| own.table.usual().has_scale() && inputs.get("column").is_none())
    };
    let is_fire = |own: &Given| own.measure() == Some(Measure::Strength);
    let needs = [picked().next().is_some(), picked().any(|own| is_mutual || !is_fire(own))];
    let mut forces = Entries::default();
    for (side, is_needed) in SIDES.into_iter().zip(needs) {
        if is_needed && inputs.get(side).or(inputs.get(&format!("{side}_rating"))).is_none() {
            let may_be_fire =
                picked().all(|own| own.table.usual().scale(Measure::Strength).is_some());
            let cure = match side == "defender" && may_be_fire && !is_mutual {
                true => {
                    "give its strength; or, if the attacker's alone picks the column, add \
                     `--columns strength`"
                }
                false => "give its strength",
            };
            return Err(Fault::general(format!("--{side} is missing"), cure).into());
        }
        forces = forces.with(side, force(inputs, side)?);
    }

    let (mut names, mut rules) = (Vec::new(), Entries::default());
    for Given { named, dice, columns, .. } in &tables {
        let own = Entries([Some(*named), *dice, *columns].into_iter().flatten().cloned().collect());
        let name = variant_name(&named.to_string(), &names);
        rules = rules.with(&name, own.given(inputs, &SWITCHES).with("undefined", "ignore"));
        names.push(name);
    }
    let mut metrics = vec!["battle.result.*", "battle.cancelled"];
    metrics.extend(is_mutual.then_some("battle.defender_result.*"));
    if knows_losses(inputs, &tables)? {
        metrics.extend(["battle.*_losses", "battle.*_eliminated", "battle.*_retreats"]);
    }
    let [break_off, goals] = BREAKING_OFF.entries(inputs, 0)?;
    if BREAKING_OFF.is_asked(inputs) {
        if inputs.integer("rounds") == 1 {
            let cure = "give the most rounds that may be fought, as `--rounds 5`";
            return Err(Fault::general("a battle of one round cannot be broken off", cure).into());
        }
        metrics.extend(["battle.broken_off", "goals.*"]);
    }
    let body = Entries::of("game", "crt")
        .with("metrics", list(metrics))
        .with("rules", rules)
        .with("forces", forces)
        .and(goals)
        .with("steps", list([battle(inputs)?.and(break_off)]));
    let comments = &[(
        "metrics",
        "For all losses, define each code under [results], and remove `metrics` and `undefined`.",
    )];
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    Ok(Draft { comments, ..Draft::new(&title(inputs), &names, body) })
}

fn title(inputs: Keys) -> String {
    let strength = |side| inputs.get(side).and_then(|node| figure(node).ok()).map(decimal);
    match SIDES.map(strength) {
        [Some(attack), Some(defense)] => format!("{attack} attack {defense}"),
        [Some(attack), None] => format!("{attack} fire"),
        _ => "On the table".into(),
    }
}

fn tables<'a>(inputs: Keys<'a>, library: &Library) -> Result<Vec<Given<'a>>, Error> {
    let all = inputs.items("table");
    let own = |key: &str, at: usize| match inputs.items(key) {
        each if each.len() == all.len() => Ok(each.get(at)),
        shared @ ([] | [_]) => Ok(shared.first()),
        each => {
            let cause = format!(
                "{} has {} for {}",
                flag_for(key),
                counted(each.len(), "value"),
                counted(all.len(), "table")
            );
            Err(Fault::general(cause, "give one for all, or one for each table in order"))
        }
    };
    let mut tables = Vec::new();
    for (at, named) in all.iter().enumerate() {
        let table = ResultsTable::load(library, Path::new(""), named)?.table;
        let mut given =
            Given { named, table, dice: own("dice", at)?, columns: own("columns", at)? };
        // One `--columns` for several tables is for those that can be read so.
        let is_unreadable =
            given.measure().is_some_and(|own| given.table.usual().scale(own).is_none());
        if is_unreadable && inputs.items("columns").len() < all.len() {
            given.columns = None;
        }
        tables.push(given);
    }
    if tables.len() > 1 {
        check_dice(&tables)?;
    }
    Ok(tables)
}

/// The cure for one table's dice must not spoil another's.
fn check_dice(tables: &[Given]) -> Result<(), Fault> {
    let (mut first, mut cures) = (None, Vec::new());
    for Given { named, table, dice, .. } in tables {
        let own = Dice::read(*dice)?;
        let misfit = table.misfit(own, dice.is_some());
        cures.push(if misfit.is_some() { table.guessed_dice() } else { own }.to_string());
        first =
            first.or(misfit.filter(|misfit| misfit.is_error).map(|misfit| (named, misfit.cause)));
    }
    first.map_or(Ok(()), |(named, cause)| {
        let cure = format!(
            "name each table's dice, in order. Their rows look made for `--dice {}`",
            cures.join(",")
        );
        Err(named.fault(format!("in {named}, {cause}"), cure))
    })
}

/// One whose strength is not given can lose any number.
fn force(inputs: Keys, side: &str) -> Result<Entries, Fault> {
    let renamed = |key: &str| {
        let node = inputs.get(&format!("{side}_{key}"))?;
        Some(entry(key, node.value.clone(), &node.place))
    };
    let others = Entries(["steps", "rating"].into_iter().filter_map(renamed).collect());
    let Some(node) = inputs.get(side) else {
        return Ok(Entries::of("strength", limits::STRENGTH).and(others));
    };
    let strength = figure(node)?;
    if strength <= whole(0) {
        return Err(
            node.fault(format!("`{side}` must be above 0"), "give its strength, such as 12 or 3.5")
        );
    }
    let force = Entries::of("strength", strength.ceil().to_integer() as i64);
    if strength.is_integer() || renamed("rating").is_some() {
        Ok(force.and(others))
    } else if goes_on_after_losses(inputs) {
        let cause = "a strength with a fraction cannot fall with losses";
        let cure = format!(
            "give a whole one; and if the column is always picked by {node}, add \
             `--{side}-rating {node}`"
        );
        Err(node.fault(cause, cure))
    } else {
        Ok(force.at("rating", node.value.clone(), &node.place).and(others))
    }
}

fn goes_on_after_losses(inputs: Keys) -> bool {
    inputs.integer("rounds") > 1 || inputs.word("fire") == "defender-first"
}

fn battle(inputs: Keys) -> Result<Entries, Fault> {
    let sides = |nodes: [Option<&Node>; 2]| {
        let given = SIDES.into_iter().zip(nodes).filter_map(|(side, node)| Some((side, node?)));
        Entries(given.map(|(side, node)| entry(side, node.value.clone(), &node.place)).collect())
    };
    let mut battle =
        Entries::step("battle", "battle").with("attacker", "attacker").with("defender", "defender");
    for key in ["modifier", "shift"] {
        battle = match inputs.get(&format!("defender_{key}")) {
            None => battle.given(inputs, &[key]),
            defenders => battle.with(key, sides([inputs.get(key), defenders])),
        };
    }
    match inputs.items("choose") {
        [] => {}
        [both] => battle.0.push(both.clone()),
        [attackers, defenders] => {
            battle = battle.with("choose", sides([Some(attackers), Some(defenders)]))
        }
        [.., extra] => {
            return Err(extra.fault("there are only two sides", "give one choice, or two"));
        }
    }
    Ok(battle.given(inputs, &["terrain", "column", "fire", "rounds"]))
}

/// Whether every cell's losses are known. A battle that goes on after losses needs them.
fn knows_losses(inputs: Keys, tables: &[Given]) -> Result<bool, Error> {
    let codes = Codes::read(inputs)?;
    let edges = ["below", "above"].into_iter().filter_map(|key| result_code(inputs.get(key)?));
    let edges: Vec<String> = edges.collect();
    let unknown = tables.iter().find_map(|own| {
        let mut cells = own.table.texts().into_iter().chain(edges.iter().map(String::as_str));
        Some((own.named, cells.find(|cell| !codes.give_losses_of(cell, own.measure()))?))
    });
    match unknown {
        Some((named, cell)) if goes_on_after_losses(inputs) => {
            let cause =
                format!("this battle goes on after losses, and those of `{cell}` are not known");
            let cure = format!(
                "`crtlab new --from {named}` writes a scenario in which to define the codes"
            );
            Err(named.fault(cause, cure).into())
        }
        _ => Ok(unknown.is_none()),
    }
}

/// That of the table's file or sheet, unless it is `taken`.
fn variant_name(table: &str, taken: &[String]) -> String {
    let own = short_name(table).unwrap_or("table".into());
    let mut name = own.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
    while taken.iter().any(|known| same(known, &name)) {
        name += &format!("-{}", taken.len() + 1);
    }
    name
}
