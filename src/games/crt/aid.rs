//! A battle's table as a player has it: how a column is found, what each cell does, and how often.

use super::Theater;
use super::battle::Orders;
use super::chart::{Chart, Edge, Rounding};
use super::column::Measure;
use super::forces::Modifier;
use super::results::{Effect, Marks, Meaning, Who};
use super::telling::{name, words};
use crate::model::{counted, listed};
use crate::table::{Aid, Summary};

/// With more different cells than this, the chances and the legend go by effects and by codes.
const CELLS: usize = 14;

pub fn of(orders: &Orders, theater: &Theater) -> Aid {
    let chart @ Chart { table, dice, .. } = &*orders.chart;
    let mut aid = chart.loaded.aid("");
    aid.heading_rows = if table.lines.len() > 1 { table.lines.len() } else { 0 };
    let by_cell = table.chances(*dice, 0);
    let texts = table.texts();
    let legend: Vec<(&str, &Meaning)> = if texts.len() <= CELLS {
        aid.chances = Some(by_cell);
        let is_ours = |text: &str| {
            texts.contains(&text)
                || [&chart.below, &chart.above].contains(&&Edge::Result(text.into()))
        };
        chart
            .cells
            .iter()
            .filter(|(text, _)| is_ours(text))
            .map(|(text, own)| (&**text, own))
            .collect()
    } else {
        aid.chances = Some(by_effect(chart, &texts, by_cell));
        // Two cells of different kinds show how the codes and numbers go together.
        let mut examples: Vec<_> =
            texts.iter().map(|text| &chart.cells[chart.cell(text)]).collect();
        examples.retain(|(text, _)| chart.codes.iter().all(|(code, _)| code != text));
        examples.sort_by_key(|(_, meaning)| std::cmp::Reverse(meaning.effects().count().min(3)));
        chart
            .codes
            .iter()
            .chain(examples.into_iter().take(2))
            .map(|(text, own)| (&**text, own))
            .collect()
    };
    aid.legend =
        legend.into_iter().map(|(text, own)| (text.into(), words(own, &theater.marks))).collect();
    aid.notes = notes(orders);
    aid.modifiers = theater.modifiers.iter().map(|own| modifier(own, &theater.marks)).collect();
    for shot in orders.volleys.iter().flatten() {
        let name = ["attacker", "defender"][shot.side];
        let own = [(&shot.modifier, "to the roll"), (&shot.shift, "to the column")];
        let own = own.into_iter().filter(|(amount, _)| !amount.is_zero());
        aid.modifiers.extend(own.map(|(amount, what)| {
            let whose = format!("for the {name} in {}", orders.id);
            match &amount.formula {
                Some(formula) => {
                    (format!("add {what}"), format!("{whose}: {formula}, where true counts as 1"))
                }
                None => (format!("{:+} {what}", amount.fixed), whose),
            }
        }));
    }
    aid
}

fn notes(orders: &Orders) -> Vec<String> {
    let (chart, shots) = (&orders.chart, || orders.volleys.iter().flatten());
    let mut notes = Vec::new();
    if let Some(shot) = shots().find(|shot| shot.named.is_none()) {
        let by = match shot.columns.measure {
            Measure::Odds => "the odds",
            Measure::Percent => "the attacker's strength as a percentage of the defender's",
            Measure::Difference => "the attacker's strength minus the defender's",
            Measure::Strength => "the strength that fires",
        };
        let between = match chart.rounding {
            Rounding::Down => "take the lower",
            Rounding::Up => "take the higher",
            Rounding::Nearest => "take the nearer",
            Rounding::Chance => {
                "take the higher if a d100 is at most the percentage of the way to it"
            }
        };
        notes.push(format!("The column is {by}; between two, {between}."));
        for (edge, place) in
            [(&chart.below, "Below the first column"), (&chart.above, "Past the last column")]
        {
            notes.extend(match edge {
                Edge::Roll(0) => None,
                Edge::Roll(modifier) => {
                    Some(format!("{place}, use it with {modifier:+} to the roll."))
                }
                Edge::Cancel => Some(format!("{place} there is no attack.")),
                Edge::Result(code) => Some(format!("{place} the result is {code}, with no roll.")),
            });
        }
    }
    let who = match (orders.volleys.len(), shots().count()) {
        (_, 1) => "Roll",
        (1, _) => "Both sides fire at once, each as the attacker. Roll",
        _ => "The defender fires first, and each side fires as the attacker. Roll",
    };
    notes.push(format!("{who} {}.", chart.dice));
    notes
        .extend((orders.rounds > 1).then(|| format!("Up to {} rounds are fought.", orders.rounds)));
    if chart.cells.iter().flat_map(|(_, own)| own.effects()).any(|(_, effect)| is_part(effect)) {
        let way = match chart.shares {
            Rounding::Down => "down",
            Rounding::Nearest => "to the nearest",
            Rounding::Up | Rounding::Chance => "up",
        };
        notes.push(format!("A share of a force is rounded {way}."));
    }
    notes
}

fn is_part(effect: &Effect) -> bool {
    matches!(effect, Effect::LosesShare(share) | Effect::Matches(share) if !share.is_integer())
}

/// The chance of each kind of effect on each side, taking the first side of any choice.
fn by_effect(chart: &Chart, texts: &[&str], by_cell: Summary) -> Summary {
    let kinds = |text: &&str| -> Vec<String> {
        let effects = chart.cells[chart.cell(text)].1.parts.iter().flat_map(|part| &part.first);
        let kind = |(who, effect): &(Who, Effect)| {
            let what = match effect {
                Effect::Loses(count) if *count.numer() == 0 => return None,
                Effect::Retreats(0) => return None,
                Effect::Retreats(_) => "retreats",
                Effect::Becomes(_) => "is marked",
                _ => "takes losses",
            };
            Some(format!("{} {what} %", name(*who).trim_start_matches("the ")))
        };
        effects.filter_map(kind).collect()
    };
    let kinds: Vec<Vec<String>> = texts.iter().map(kinds).collect();
    let mut figures = kinds.concat();
    figures.sort();
    figures.dedup();
    let column = |(heading, chances): (String, Vec<f64>)| {
        let chance = |figure| {
            kinds
                .iter()
                .zip(&chances)
                .filter(|(own, _)| own.contains(figure))
                .fold(0.0, |sum, own| sum + own.1)
        };
        (heading, figures.iter().map(chance).collect())
    };
    let columns = by_cell.columns.into_iter().map(column).collect();
    Summary { title: format!("Chances on {}", chart.dice), figures, columns }
}

fn modifier(
    &Modifier { marks: needed, roll, shift }: &Modifier,
    marks: &Marks,
) -> (String, String) {
    let sides = ["attacker", "defender"].into_iter().zip(needed);
    let when: Vec<_> = sides
        .filter_map(|(side, mark)| Some(format!("the {side} is {}", marks.0[mark?])))
        .collect();
    let roll = (roll != 0 || shift == 0).then(|| format!("{roll:+} to the roll"));
    let shift = (shift != 0).then(|| {
        format!("{} {}", counted(shift.abs(), "column"), if shift > 0 { "right" } else { "left" })
    });
    (listed(&roll.into_iter().chain(shift).collect::<Vec<_>>()), format!("if {}", listed(&when)))
}
