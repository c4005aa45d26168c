//! The rules that a variant can change, and the built-in variants.

use crate::model::limits::MODIFIER;
use crate::model::texts;
use crate::scenario::{Checked, KeyDef, Preset, Values, Variant, key, preset};

/// Declares each switch once, as a line of [`switches`] and a field of [`Rules`].
macro_rules! switches {
    (tables { $($table:ident: $tables:expr, $origin:literal, $use:literal;)* }
     flags { $($flag:ident: $source:literal, $meaning:literal;)* }
     words { $($word:ident: $first:literal | $second:literal => $field:ident, $from:literal, $says:literal;)* }
     numbers { $($number:ident: $default:literal in $min:expr, $max:expr, $cited:literal, $sets:literal;)* }) => {
        pub fn switches() -> Vec<KeyDef> {
            vec![
                $(key(stringify!($table), $use).takes($tables).cites($origin),)*
                $(key(stringify!($word), $says).words(&[$first, $second]).cites($from),)*
                $(key(stringify!($flag), $meaning).flag().cites($source),)*
                $(key(stringify!($number), $sets).integer($min..=$max).or($default).cites($cited),)*
            ]
        }

        /// One variant's rules. A switch of two words is true for its second.
        #[derive(Clone, Copy, Debug)]
        pub struct Rules {
            $(pub $flag: bool,)*
            $(pub $field: bool,)*
            $(pub $number: i64,)*
            /// The built-in combat table that it names, if `cells` leaves that as it is.
            pub unedited_table: Option<&'static str>,
        }

        impl Rules {
            pub fn of(variant: &Variant) -> Rules {
                let named = ["original", "new"].into_iter().find(|&name| name == variant.word("combat_table"));
                Rules {
                    $($flag: variant.flag(stringify!($flag)),)*
                    $($field: variant.word(stringify!($word)) == $second,)*
                    $($number: variant.integer(stringify!($number)),)*
                    unedited_table: named.filter(|_| variant.node("cells").is_none() && !variant.flag("crt_errata")),
                }
            }
        }
    };
}

switches! {
    tables {
        combat_table: Values::Table(texts(["original", "new"])), "Smith 9.4", "the combat results table";
        crt_errata: Values::Flag, "errata", "in the original table, column 66-99, rows 7 to 9 become 20 20L, 20L 25 and 10 20";
        cells: Values::Cells, "yours", "edits to the variant's combat table";
        loss_table: Values::Table(texts(["original", "new"])), "errata", "the table that turns a percentage into SP, in battle and for attrition";
        siege_table: Values::Table(texts(["original"])), "base game", "the siege resolution table";
    }
    flags {
        percentile_losses: "Smith, optional", "no loss table: one SP for each whole 100 of strength times percent, and a d100 for the rest";
        wipeout_victory: "errata", "the only side with SP left after losses wins, whatever the score";
        column_shift: "Smith 9.23", "a bonus higher by 2 or 3 may trade one point of modifier for one column";
        counterattack: "Smith 9.47", "when an attack is too weak for the table, the defender may attack instead";
        reduce_initiative: "Smith 5.2", "a leader may declare less initiative on a forced march, to avoid attrition";
        pickup_attrition: "Smith 5.2", "attrition that a lone leader rolled falls on the troops that he picks up";
        subordinate_penalty: "Smith 5.37", "a non-Prussian with more of his nation's SP than its senior leader has 1 less initiative";
        leave_cost: "Smith 5.43", "leaving an enemy-occupied hex costs one more movement point";
        lone_leader_capture: "Smith 8.3", "leaders with no SP are captured on entering a hex of enemy SP";
        fortress_needs_leader: "Smith 12.21", "SP enter or leave a fortress only with a leader";
        lone_leader_no_garrison: "Smith 12.14", "a fortress that holds only leaders falls without a siege";
        honors_unbesieged: "Smith 13.33, errata", "a garrison granted honors cannot go to a besieged fortress";
        honors_same_nation: "errata", "a garrison granted honors goes only where its own nation has SP";
        separate_morale: "errata", "forces inside and outside a fortress do not demoralize one another";
        captor_chooses: "errata", "in an uneven exchange the captor releases the weakest leaders, not the senior ones";
    }
    words {
        loss_basis: "own" | "enemy" => losses_of_enemy, "Smith 9.32", "whose strength a side's percentage loss is taken of";
        leader_loss: "eliminate" | "roll" => leaders_roll, "Smith 9.44", "a leader at risk is killed, or rolls to be killed, wounded or spared";
        victory: "initiative" | "combat-bonus" => bonus_decides, "errata", "what a side adds to the enemy's losses to score the battle";
        attrition: "one" | "ten-percent" => attrition_by_size, "Smith 5.2, 10.6, 16.3", "attrition costs 1 SP, or a percentage of the force";
        siege_initiative: "garrison" | "difference" => besieger_cancels, "Smith 13.0", "the garrison's initiative hinders a siege in full, or less the besieger's";
        honors: "choice" | "dice" => honors_by_dice, "honors sheet", "honors and refusal follow the step's `terms` and `refuse`, or dice";
    }
    numbers {
        forced_march_loss_at: 6 in -MODIFIER, MODIFIER, "Smith 5.2", "the total at which a forced march brings attrition";
        recovery_at: 7 in -MODIFIER, MODIFIER, "base game", "the die plus initiative at which a demoralized force recovers";
        killed_up_to: 2 in 0, 6, "Smith 9.44", "the highest face that kills a leader at risk";
        wounded_up_to: 4 in 0, 6, "Smith 9.44", "the highest face that wounds him, if it does not kill";
        attrition_percent: 10 in 0, 100, "Smith 5.2, 10.6, 16.3", "the percentage that `ten-percent` attrition takes";
        grant_at: 4 in -MODIFIER, MODIFIER, "honors sheet", "the total at which honors of war are granted";
        refuse_at: 6 in -MODIFIER, MODIFIER, "honors sheet", "the total at which a garrison refuses to surrender";
    }
}

pub fn variants() -> Vec<Preset> {
    vec![
        preset("original", "the published game"),
        preset("new-crt", "Smith's combat table, with his roll for leaders at risk")
            .set("combat_table", "new")
            .set("leader_loss", "roll"),
        preset("enemy-losses", "losses are a percentage of the enemy's strength")
            .set("loss_basis", "enemy"),
        preset("percentile-losses", "percentile dice in place of the loss table")
            .turns_on(&["percentile_losses"]),
        preset("new-bv", "the combat bonus, not initiative, decides a battle")
            .set("victory", "combat-bonus"),
        preset("new-honors", "dice decide honors of war and refusal").set("honors", "dice"),
        preset("errata", "all of the errata")
            .extends("new-bv")
            .turns_on(&["crt_errata"])
            .set("loss_table", "new")
            .turns_on(&["wipeout_victory", "honors_unbesieged", "honors_same_nation"])
            .turns_on(&["separate_morale", "captor_chooses"]),
        preset("smith", "all of Mike Smith's rules but the optional one")
            .extends("new-crt")
            .extends("enemy-losses")
            .turns_on(&["column_shift", "counterattack"])
            .set("attrition", "ten-percent")
            .turns_on(&[
                "reduce_initiative",
                "pickup_attrition",
                "subordinate_penalty",
                "leave_cost",
            ])
            .turns_on(&["lone_leader_capture", "fortress_needs_leader", "lone_leader_no_garrison"])
            .set("siege_initiative", "difference")
            .turns_on(&["honors_unbesieged"]),
    ]
}
