//! The choices that the rules offer, each weighed by playing it both ways.

use super::battle::{SIDES, losses};
use super::draft::{Entries, list};
use super::inquiry::{Inquiry, altered};
use super::march;
use crate::model::fault::Error;
use crate::model::limits;
use crate::model::results::VariantResult;
use crate::model::words::{capitalized, counted};
use crate::report::document::Block;
use crate::report::odds::{Item, Sheet};
use crate::scenario::switch::Variant;

/// The key that cuts a season short.
pub const ONCE: &str = "steps.season.times";

/// A difference smaller than this is rounding.
const TIE: f64 = 1e-9;

/// Whether to trade a point of modifier for a column (9.23). `first` narrows a season to one battle.
pub fn column_shift(inquiry: &Inquiry, first: &Entries) -> Result<Vec<Block>, Error> {
    let mut blocks = Vec::new();
    for variant in inquiry.offering("column_shift") {
        let variant = altered(variant, first.clone());
        let choices = ["always", "never"]
            .map(|shift| altered(&variant, Entries::new().with("steps.battle.shift", shift)));
        let heading = format!("The column shift, under {}", variant.name);
        blocks.push(Block::Heading(heading));
        let Some((side, offer)) = shift_taken(inquiry, &choices[0])? else {
            blocks.push(Block::Paragraph("It is not on offer in this battle.".into()));
            continue;
        };
        let (own, enemy) = (SIDES[side], SIDES[1 - side]);
        let wins = |side| Item::chance(format!("{side} wins"), format!("battle.{side}_wins"));
        let mut items = vec![wins(own), Item::chance("draw", "battle.draw"), wins(enemy)];
        items.extend([losses(own), losses(enemy)].concat());
        items
            .push(Item::risk(format!("{own} loses a leader"), format!("battle.{own}_leader_lost")));
        let results = inquiry.what_if(choices.into(), &Item::metrics(&items))?;

        let gain = |at: usize| items[at].mean(&results[0]) - items[at].mean(&results[1]);
        let grounds = [
            (gain(0) - gain(2), "for the chance of winning, less that of losing"),
            (gain(5) + gain(6) - gain(3) - gain(4), "in SP, and favors neither side's victory"),
            (-gain(7), "for his leaders, and even in victories and SP"),
        ];
        let verdict = match grounds.iter().find(|(gain, _)| gain.abs() > TIE) {
            Some((gain, ground)) if *gain > 0.0 => format!("Take it: it is better {ground}."),
            Some((_, ground)) => format!("Decline it: it is worse {ground}."),
            None => "It makes no difference to wins, SP or leaders.".to_owned(),
        };
        let assumed = match shift_taken(inquiry, &variant)? {
            Some(_) => "with the shift (`--shift never` declines it)",
            None => "without the shift (`--shift always` takes it)",
        };
        blocks.push(Block::Paragraph(format!(
            "The {own} may shift to {offer}. {verdict} The odds above are {assumed}."
        )));
        let mut sheet = Sheet::named(["shift", "no shift"].map(String::from).into(), &results);
        sheet.part("", &items);
        blocks.extend(sheet.blocks());
    }
    Ok(blocks)
}

/// The side that shifts, and what to, as the rule itself tells it.
fn shift_taken(inquiry: &Inquiry, variant: &Variant) -> Result<Option<(usize, String)>, Error> {
    Ok(inquiry.narration(variant)?.iter().find_map(|line| {
        let (force, offer) = line.split_once(": shift to ")?;
        Some((SIDES.iter().position(|&side| side == force)?, offer.to_owned()))
    }))
}

/// Each commander's risk as things are, and with a further leader to fall before him.
pub fn one_more_junior(inquiry: &Inquiry) -> Result<Vec<Block>, Error> {
    const JUNIOR: &str = "one more junior";
    let staffs = SIDES.map(|side| inquiry.leaders(side));
    let headcount = inquiry.draft.get("leaders").and_then(|all| all.entries().ok());
    if headcount.is_none_or(|all| all.len() >= limits::THINGS) {
        return Ok(Vec::new());
    }
    let mut sheet = Sheet::of(inquiry.columns());
    for (side, staff) in SIDES.iter().zip(&staffs) {
        let Some(commander) = staff.first() else { continue };
        let longer = staff.iter().map(String::as_str).chain([JUNIOR]);
        let changes = Entries::new()
            .with(&format!("leaders.{JUNIOR}"), Entries::new().with("rank", limits::MODIFIER))
            .with(&format!("forces.{side}.leaders"), list(longer));
        let variants = inquiry.scenario.variants.iter().map(|v| altered(v, changes.clone()));
        let risks = [("killed", "killed"), ("killed, wounded or captured", "lost")]
            .map(|(label, name)| Item::risk(label, format!("{commander}.{name}")));
        let results = inquiry.what_if(variants.collect(), &Item::metrics(&risks))?;
        sheet.part(&capitalized(commander), &[]);
        for risk in risks {
            sheet.add(&risk, inquiry.columns());
            sheet.add(&risk.labelled("with one more junior").indented(), &results);
        }
    }
    let mut blocks = sheet.blocks();
    if !blocks.is_empty() {
        blocks
            .insert(0, Block::Heading("The commander's risk, with one more junior (0-0-0)".into()));
    }
    Ok(blocks)
}

/// How much initiative to declare on a forced march (5.2), which is made for `turns` turns.
pub fn initiative(inquiry: &Inquiry, turns: i64) -> Result<Vec<Block>, Error> {
    // No march is longer, so more could only add attrition.
    const MOST: i64 = 6;
    let mut blocks = Vec::new();
    let items = march::items();
    let [arrives, moves, attrition, losses] = &items;
    for variant in inquiry.offering("reduce_initiative") {
        let declaring = |value: i64, once: bool| {
            let changes = Entries::new().with("steps.march.initiative", value);
            altered(variant, changes.flag(ONCE, (once && turns > 1).then_some(1)))
        };
        let each = (0..=MOST).map(|value| declaring(value, true)).collect();
        let each = inquiry.what_if(each, &Item::metrics(&items))?;
        // The rule raises or lowers a value that he may not declare to the nearest that he may.
        let differs = |at: &usize| (moves.mean(&each[*at]) - moves.mean(&each[at - 1])).abs() > TIE;
        let mut values: Vec<usize> = (1..each.len()).filter(differs).collect();
        blocks.push(Block::Heading(format!("Initiative to declare, under {}", variant.name)));
        let Some(&second) = values.first() else {
            blocks.push(Block::Paragraph("He has no choice on this march.".into()));
            continue;
        };
        values.insert(0, second - 1);
        let open: Vec<VariantResult> = values.iter().map(|&value| each[value].clone()).collect();
        blocks.push(Block::Paragraph(declaration(&values, &open, arrives, attrition)));
        let names = values.iter().map(|value| format!("declares {value}")).collect();
        let mut sheet = Sheet::named(names, &open);
        sheet.part(if turns > 1 { "The first march" } else { "" }, &items);
        if turns > 1 {
            let whole = values.iter().map(|&value| declaring(value as i64, false)).collect();
            let totals = [Item::amount("expected arrivals", "march.arrived"), losses.clone()];
            let whole = inquiry.what_if(whole, &Item::metrics(&totals))?;
            sheet.part(&format!("Over {}", counted(turns, "turn")), &[]);
            totals.iter().for_each(|item| sheet.add(item, &whole));
        }
        blocks.extend(sheet.blocks());
    }
    Ok(blocks)
}

/// The least of `values` that arrives as often as any, and what the least of all would save.
fn declaration(
    values: &[usize],
    open: &[VariantResult],
    arrives: &Item,
    attrition: &Item,
) -> String {
    let most = open.iter().map(|result| arrives.mean(result)).fold(0.0, f64::max);
    let best = open.iter().position(|result| arrives.mean(result) > most - TIE).unwrap_or(0);
    let odds = |at: usize| {
        format!("arrival {}, attrition {}", arrives.text(&open[at]), attrition.text(&open[at]))
    };
    let least = values[0];
    if most == 0.0 {
        format!(
            "No declaration arrives. Declare {least} to risk least ({}), or more to get nearer.",
            odds(0)
        )
    } else if attrition.mean(&open[best]) - attrition.mean(&open[0]) < TIE {
        format!(
            "Declare {}: none arrives more often, or risks less ({}).",
            values[best],
            odds(best)
        )
    } else {
        format!(
            "Declare {} for the best chance of arriving ({}), or as little as {least} to spare \
             the troops ({}).",
            values[best],
            odds(best),
            odds(0)
        )
    }
}
