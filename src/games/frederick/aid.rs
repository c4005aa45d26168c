//! The tables as a player has them, with what a variant's rules make of their codes.

use super::War;
use super::switches::Rules;
use super::tables::Tables;
use crate::table::{Aid, Span, entries};

/// The most whose ratings are listed, the highest-ranked first.
const LEADERS: usize = 16;

pub fn all(war: &War) -> Vec<Aid> {
    vec![combat(war), losses(&war.tables), siege(&war.tables, &war.rules)]
}

fn combat(War { tables, rules, leaders, seniority, .. }: &War) -> Aid {
    let table = &tables.combat.table;
    let mut aid = tables.combat.aid("Combat Results Table");
    aid.chances = Some(table.chances());
    let counter = if rules.counterattack { ", and the defender may attack instead" } else { "" };
    let command = if rules.bonus_decides { "combat bonus" } else { "initiative" };
    aid.notes = vec![
        format!(
            "The column is the attacker's SP as a percentage of the defender's. Under {}% the attack is cancelled{counter}. Roll a d6.",
            table.lowest_ratio()
        ),
        format!(
            "Each side scores the SP that it destroyed, plus its commander's {command}. The lower score loses, is demoralized, and gives up the gap in prisoners."
        ),
    ];
    aid.notes.extend(
        rules
            .wipeout_victory
            .then(|| "The only side with SP left wins, whatever the score.".into()),
    );

    let whose = if rules.losses_of_enemy { "the enemy's" } else { "his own" };
    let how = match rules.percentile_losses {
        true => "; a d100 settles any fraction of an SP",
        false => ", by the loss table",
    };
    let loss = format!("the attacker loses 20% and the defender 25%, each of {whose} SP{how}");
    aid.legend = entries([("20 25", &loss), ("L", &fate(rules))]);
    let range = ("(1-2)".into(), "as L, if a further d6 shows one of those numbers".into());
    aid.legend.extend(table.has_risk_rolls().then_some(range));
    aid.legend.extend(entries([(
        "P",
        "that side is captured, leaders and all; the other risks no leader",
    )]));

    aid.modifiers = entries([
        ("plus", "the attacking commander's attack rating"),
        ("minus", "the defending commander's defense rating"),
        ("-2", "in mountains"),
    ]);
    let shift = "the side whose rating is higher by 2 or 3 may give up 1 of it, and move one column its own way";
    aid.modifiers.extend(rules.column_shift.then(|| ("shift".into(), shift.into())));
    aid.modifiers.extend(seniority.iter().map(|&at| &leaders[at]).take(LEADERS).map(|leader| {
        let (own, rank) = (leader.ratings, leader.rank);
        let ratings = format!(
            "attack {}, defense {}, initiative {}, rank {rank}",
            own.attack, own.defense, own.initiative
        );
        (leader.id.to_string(), ratings)
    }));
    aid
}

fn fate(rules: &Rules) -> String {
    if !rules.leaders_roll {
        return "that side's junior leader is killed".into();
    }
    let (killed, wounded) = (rules.killed_up_to, rules.wounded_up_to.max(rules.killed_up_to));
    let fates = [
        (1, killed, "he is killed"),
        (killed + 1, wounded, "he is wounded for a d6 of turns"),
        (wounded + 1, 6, "the next most junior rolls"),
    ];
    let fates = fates.into_iter().filter(|(from, to, _)| from <= to);
    let fates: Vec<_> =
        fates.map(|(from, to, fate)| format!("on {} {fate}", Span { from, to })).collect();
    format!("that side's junior leader rolls a d6: {}", fates.join(", "))
}

fn losses(tables: &Tables) -> Aid {
    let mut aid = Aid { chances: None, ..tables.losses.aid("Percentage Loss Table") };
    let last = aid.printed.rows.len();
    aid.notes = vec![format!(
        "The SP lost, by strength and percentage. Past {last} SP, add up a row for each {last} and one for the rest."
    )];
    aid
}

fn siege(tables: &Tables, rules: &Rules) -> Aid {
    let mut aid = tables.siege.aid("Siege Resolution Table");
    aid.notes = vec!["Roll a d6 in each turn that a depot is ready.".into()];
    aid.legend = entries([
        ("B", "the walls are breached"),
        ("D", "the depot is used up, and another takes two turns"),
        ("A2, G1", "the besieger loses 2 SP; the garrison loses 1"),
        ("-", "no effect"),
    ]);
    let is_used = |code: &str| {
        aid.printed.rows.iter().any(|(_, cells)| {
            cells.iter().any(|cell| {
                cell.contains(|letter: char| {
                    code.contains(letter) && (letter == '-' || letter.is_alphabetic())
                })
            })
        })
    };
    aid.legend.retain(|(code, _)| is_used(code));
    let less = if rules.besieger_cancels { ", less the besieger's, as far as 0" } else { "" };
    aid.modifiers = entries([("minus", &format!("the garrison's initiative{less}"))]);
    aid
}
