//! The choices that the rules offer, each weighed by playing it both ways.

use super::items::{SIDES, leaders, losses, of_march};
use crate::model::{
    Advice, Choice, Digits, Error, Item, Sheet, VariantResult, capitalized, counted, limits,
};
use crate::scenario::{Checked, Entries, Keys, Played, Variant, altered, list};

/// A difference smaller than this is rounding.
const TIE: f64 = 1e-9;

/// Advice on `switch`, under each variant that has it on.
fn under_each(
    played: &dyn Played,
    switch: &'static str,
    heading: &str,
    weigh: impl Fn(&Variant) -> Result<Advice, Error>,
) -> Result<Vec<Advice>, Error> {
    let offering = played.scenario().variants.iter().filter(|variant| variant.flag(switch));
    let advise = |own: &Variant| {
        let (heading, variant) = (format!("{heading}, under {}", own.name), Some(own.name.clone()));
        Ok(Advice { topic: switch, variant, heading, ..weigh(own)? })
    };
    offering.map(advise).collect()
}

/// The variant in the first of a season's `times`.
fn at_first(variant: &Variant, times: i64) -> Variant {
    if times > 1 { altered(variant, Entries::of("steps.season.times", 1)) } else { variant.clone() }
}

/// Whether to trade a point of modifier for a column (9.23).
pub fn column_shift(inputs: Keys, played: &dyn Played) -> Result<Vec<Advice>, Error> {
    let shift = |variant: &Variant| -> Result<Option<Choice>, Error> {
        Ok(played.opening(variant)?.choices.into_iter().find(|choice| choice.key == "shift"))
    };
    under_each(played, "column_shift", "The column shift", |variant| {
        let variant = at_first(variant, inputs.integer("battles"));
        let choices = ["always", "never"]
            .map(|shift| altered(&variant, Entries::of("steps.battle.shift", shift)));
        let Some(Choice { by: own, words, .. }) =
            shift(&choices[0])?.filter(|shift| SIDES.contains(&&*shift.by))
        else {
            let verdict = Some("It is not on offer in this battle.".into());
            return Ok(Advice { verdict, ..Advice::default() });
        };
        let enemy = SIDES[usize::from(own == SIDES[0])];
        let wins = |side: &str| Item::chance(format!("{side} wins"), format!("battle.{side}_wins"));
        let leader =
            Item::risk(format!("{own} loses a leader"), format!("battle.{own}_leader_lost"));
        let mut items = vec![wins(&own), Item::chance("draw", "battle.draw"), wins(enemy)];
        items.extend(losses(&own).into_iter().chain(losses(enemy)).chain([leader]));
        let results = played.what_if(choices.into(), &items)?;
        let gain = |at: usize| items[at].mean(&results[0]) - items[at].mean(&results[1]);
        let grounds = [
            (gain(0) - gain(2), "for the chance of winning, minus that of losing"),
            (gain(5) + gain(6) - gain(3) - gain(4), "in SP, and favors neither side's victory"),
            (-gain(7), "for his leaders, and even in victories and SP"),
        ];
        let (best, verdict) = match grounds.iter().find(|(gain, _)| gain.abs() > TIE) {
            Some((gain, why)) if *gain > 0.0 => (Some(0), format!("Take it: it is better {why}.")),
            Some((_, why)) => (Some(1), format!("Decline it: it is worse {why}.")),
            None => (None, "It makes no difference to wins, SP or leaders.".to_owned()),
        };
        let assumed = match shift(&variant)? {
            Some(_) => "with the shift (`--shift never` declines it)",
            None => "without the shift (`--shift always` takes it)",
        };
        let verdict =
            format!("The {own} may shift to {words}. {verdict} The odds above are {assumed}.");
        let mut sheet = Sheet::named(["shift", "no shift"].map(String::from).into(), &results);
        sheet.part("", &items);
        Ok(Advice { verdict: Some(verdict), best, sheet, ..Advice::default() })
    })
}

/// Each commander's risk as things are, and with a further leader to fall before him.
pub fn one_more_junior(_: Keys, played: &dyn Played) -> Result<Vec<Advice>, Error> {
    const JUNIOR: &str = "one more junior";
    let headcount = played.scenario().written().get("leaders").and_then(|all| all.entries().ok());
    if headcount.is_none_or(|all| all.len() >= limits::THINGS) {
        return Ok(Vec::new());
    }
    let mut sheet = Sheet::of(played.results());
    for side in SIDES {
        let staff = leaders(played, side);
        let Some(commander) = staff.first() else { continue };
        let longer = staff.iter().map(String::as_str).chain([JUNIOR]);
        let changes =
            Entries::of(&format!("leaders.{JUNIOR}"), Entries::of("rank", limits::MODIFIER))
                .with(&format!("forces.{side}.leaders"), list(longer));
        let variants = played.scenario().variants.iter().map(|own| altered(own, changes.clone()));
        let risks = [("killed", "killed"), ("killed, wounded or captured", "lost")]
            .map(|(label, name)| Item::risk(label, format!("{commander}.{name}")));
        let results = played.what_if(variants.collect(), &risks)?;
        sheet.part(&capitalized(commander), &[]);
        for risk in risks {
            sheet.add(&risk, played.results());
            sheet.add(&risk.labelled("with one more junior").indented(), &results);
        }
    }
    let heading = "The commander's risk, with one more junior (0-0-0)".into();
    let advice = Advice { topic: "one_more_junior", heading, sheet, ..Advice::default() };
    Ok(if advice.sheet.parts().count() > 0 { vec![advice] } else { vec![] })
}

/// How much initiative to declare on a forced march (5.2).
pub fn initiative(inputs: Keys, played: &dyn Played) -> Result<Vec<Advice>, Error> {
    // No march is longer, so more could only add attrition.
    const MOST: usize = 6;
    if !inputs.flag("forced") {
        return Ok(Vec::new());
    }
    let (turns, items) = (inputs.integer("turns"), of_march());
    let [arrives, moves, attrition, losses] = &items;
    under_each(played, "reduce_initiative", "Initiative to declare", |variant| {
        let declaring =
            |value: usize| altered(variant, Entries::of("steps.march.initiative", value as i64));
        let each = (0..=MOST).map(|value| at_first(&declaring(value), turns));
        let each = played.what_if(each.collect(), &items)?;
        // The rule raises or lowers a value that he may not declare to the nearest that he may.
        let differs = |at: &usize| (moves.mean(&each[*at]) - moves.mean(&each[at - 1])).abs() > TIE;
        let mut values: Vec<usize> = (1..each.len()).filter(differs).collect();
        let Some(&second) = values.first() else {
            let verdict = Some("He has no choice on this march.".into());
            return Ok(Advice { verdict, ..Advice::default() });
        };
        values.insert(0, second - 1);
        let open: Vec<VariantResult> = values.iter().map(|&value| each[value].clone()).collect();
        let names = values.iter().map(|value| format!("declares {value}")).collect();
        let mut sheet = Sheet::named(names, &open);
        sheet.part(if turns > 1 { "The first march" } else { "" }, &items);
        if turns > 1 {
            let totals = [Item::amount("expected arrivals", "march.arrived"), losses.clone()];
            let whole = played.what_if(values.iter().copied().map(declaring).collect(), &totals)?;
            sheet.part(&format!("Over {}", counted(turns, "turn")), &[]);
            totals.iter().for_each(|item| sheet.add(item, &whole));
        }
        let (best, verdict) = declaration(&values, &open, [arrives, attrition]);
        Ok(Advice { verdict: Some(verdict), best: Some(best), sheet, ..Advice::default() })
    })
}

/// The least of `values` that arrives as often as any, and what the least of all would save.
fn declaration(values: &[usize], open: &[VariantResult], items: [&Item; 2]) -> (usize, String) {
    let [arrives, attrition] = items;
    let most = open.iter().map(|result| arrives.mean(result)).fold(0.0, f64::max);
    let best = open.iter().position(|result| arrives.mean(result) > most - TIE).unwrap_or(0);
    let [(least, safest), (value, odds)] = [0, best].map(|at| {
        let [arrival, attrition] = items.map(|item| {
            let figure = item.figure(&open[at]);
            item.text(figure, Digits::of(figure))
        });
        (values[at], format!("arrival {arrival}, attrition {attrition}"))
    });
    let verdict = if most == 0.0 {
        format!(
            "No declaration arrives. Declare {least} to risk least ({safest}), or more to get nearer."
        )
    } else if attrition.mean(&open[best]) - attrition.mean(&open[0]) < TIE {
        format!("Declare {value}: none arrives more often, or risks less ({odds}).")
    } else {
        format!(
            "Declare {value} for the best chance of arriving ({odds}), or as little as {least} to \
             spare the troops ({safest})."
        )
    };
    (best, verdict)
}
