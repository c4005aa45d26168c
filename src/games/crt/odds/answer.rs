//! The results in the table's order, and the losses where those are known.

use super::BREAKING_OFF;
use super::codes::Codes;
use crate::games::crt::battle::SIDES;
use crate::games::crt::column::Measure;
use crate::games::crt::table::ResultsTable;
use crate::model::{Answer, Error, Item, Kind, Metric, Sheet};
use crate::scenario::{Checked, Keys, Played};

pub fn answer(inputs: Keys, played: &dyn Played) -> Result<Answer, Error> {
    let scenario = played.scenario();
    let mut reasons = Vec::new();
    for variant in &scenario.variants {
        reasons.push(format!("{}: {}.", variant.label, played.opening(variant)?.lines.join("; ")));
    }
    let metric = |name: &str| scenario.metrics.iter().find(|metric| metric.name == name);
    let item = |label: &str, metric: &Metric| match metric.kind {
        Kind::Chance => Item::risk(label, &metric.name).if_ever(),
        Kind::Amount => Item::amount(label, &metric.name).if_ever(),
    };
    let mut sheet = Sheet::of(played.results());
    let (codes, mut knows_losses) = (Codes::read(inputs)?, true);
    let is_mutual = metric("battle.defender_roll").is_some();
    let headings =
        if is_mutual { &["Attacker's result", "Defender's result"][..] } else { &["Result"] };
    for (heading, prefix) in headings.iter().zip(["battle.", "battle.defender_"]) {
        let order = printed_order(played, &format!("{prefix}column"))?;
        let results = format!("{prefix}result.");
        let mut cells: Vec<(&str, &Metric)> = scenario
            .metrics
            .iter()
            .filter_map(|own| Some((own.name.strip_prefix(&results)?, own)))
            .collect();
        cells.sort_by_key(|(cell, _)| {
            order.iter().position(|own| own == cell).unwrap_or(usize::MAX)
        });
        for (variant, result) in scenario.variants.iter().zip(played.results()) {
            let mut possible =
                cells.iter().filter(|(cell, metric)| item(cell, metric).mean(result) > 0.0);
            let measure = Measure::named(variant.word("columns"));
            knows_losses &= possible.all(|(cell, _)| codes.give_losses_of(cell, measure));
        }
        let recurs = cells.iter().any(|(_, metric)| metric.kind == Kind::Amount);
        let cancelled = Item::chance("attack cancelled", "battle.cancelled").if_ever();
        let items = cells.iter().map(|(cell, metric)| item(cell, metric));
        let items: Vec<Item> = items.chain((prefix == "battle.").then_some(cancelled)).collect();
        sheet.part(
            &format!("{heading}{}", if recurs { " (times in a battle)" } else { "" }),
            &items,
        );
    }
    let fates = SIDES.iter().flat_map(|side| {
        ["losses", "eliminated", "retreats"].map(|fate| metric(&format!("battle.{side}_{fate}")))
    });
    let fates: Vec<Item> = fates
        .chain([metric("battle.broken_off")])
        .flatten()
        .map(|metric| item(&metric.label, metric))
        .collect();
    if knows_losses {
        let results = played.what_if(scenario.variants.clone(), &fates)?;
        sheet.part("Losses", &[]);
        fates.iter().for_each(|fate| sheet.add(fate, &results));
    }
    Ok(Answer { reasons, sheet, ..BREAKING_OFF.answer(inputs, 0)? })
}

/// The cells down the column that each table is rolled on, which the metric `column` tells, and
/// down those beside it.
fn printed_order(played: &dyn Played, column: &str) -> Result<Vec<String>, Error> {
    let (scenario, column) = (played.scenario(), Item::amount("", column));
    let results = played.what_if(scenario.variants.clone(), std::slice::from_ref(&column))?;
    let mut downs = Vec::new();
    for (variant, result) in scenario.variants.iter().zip(&results) {
        let Some(named) = variant.node("table") else { continue };
        let loaded = ResultsTable::load(&scenario.library, scenario.folder(), named)?;
        let table =
            loaded.table.completed(loaded.table.guessed_dice()).map_or(loaded.table, Into::into);
        for at in 0..table.width() {
            let distance = (column.mean(result) - 1.0 - at as f64).abs();
            downs
                .push((distance, table.down(at).into_iter().map(String::from).collect::<Vec<_>>()));
        }
    }
    downs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut order: Vec<String> = Vec::new();
    for (_, cells) in downs {
        // A cell that is new goes after the one above it, or else before the first that is known.
        let place = |order: &[String], cell: &String| order.iter().position(|own| own == cell);
        let mut next = cells.iter().find_map(|cell| place(&order, cell)).unwrap_or(order.len());
        for cell in cells {
            let known = place(&order, &cell);
            if known.is_none() {
                order.insert(next, cell);
            }
            next = known.map_or(next + 1, |at| next.max(at + 1));
        }
    }
    Ok(order)
}
