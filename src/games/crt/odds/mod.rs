//! A player's question: the chance of each result on any game's table.

mod answer;
mod codes;
mod controls;
mod draft;

use super::{battle, switches};
use crate::model::limits;
use crate::scenario::{BreakingOff, Count, Input, QuickQuestion, example, key};

const BREAKING_OFF: BreakingOff = BreakingOff {
    player: "attacker",
    pass: ["round", "battle.rounds"],
    prize: ["the defender's hex", "battle.defender_eliminated or battle.defender_retreats"],
    losses: [
        "plus the defender's losses, minus his own",
        "battle.defender_losses - battle.attacker_losses",
    ],
    unit: "losses",
    usual_worth: "0",
};

pub fn question() -> QuickQuestion {
    let keys = [switches::all(), battle::def().keys].concat();
    let own = |name, placeholder, meaning| Input::of(&keys, name, placeholder, meaning);
    let listed = |name, placeholder, meaning| Input {
        count: Count::Listed,
        ..Input::text(name, placeholder, meaning)
    };
    let number =
        |name, meaning| key(name, meaning).integer(-limits::MODIFIER..=limits::MODIFIER).input("N");
    let steps = |name, meaning| key(name, meaning).integer(1..=limits::STRENGTH).input("N");
    let table =
        "The table as it is printed, in any spreadsheet (may be repeated, to compare tables)";
    let usual = [
        Input { count: Count::Repeated, ..Input::text("table", "FILE", table).required() },
        Input::text("attacker", "N", "The attacker's strength, which may have a fraction")
            .set_with(controls::strength),
        Input::text("defender", "N", "The defender's strength; `--columns strength` needs none")
            .set_with(controls::strength),
        number("modifier", "Added to the attacker's roll").in_sight(),
        number("shift", "Columns to the right, which favors the attacker").in_sight(),
        Input::text("terrain", "NAME", "Which line of headings to use, if the table has several")
            .set_with(controls::terrain)
            .needs("table"),
        Input::text("column", "HEADING", "Use this column, whatever the strengths")
            .set_with(controls::column)
            .needs("table"),
    ];
    let columns = listed(
        "columns",
        "KIND",
        "What picks a column, if the headings leave a doubt: odds, percent, difference or \
             strength. Give one, or one for each table",
    );
    let reading = [
        listed(
            "dice",
            "DICE",
            "What is rolled: NdM, d66, d0-9 or 2d6kh1. Give one, or one for each table \
             [default: 1d6]",
        )
        .set_with(controls::dice)
        .needs("table"),
        Input { key: columns.key.among(&["odds", "percent", "difference", "strength"]), ..columns },
        own("rounding", "WAY", "Between two columns: down, up, nearest or chance"),
        own("shifts", "WAY", "Past the table's edge, a shift starts: from-column or from-odds"),
        own(
            "below",
            "RULE",
            "Under the first column: first, cancel, a modifier to use it with, or a result code",
        ),
        own(
            "above",
            "RULE",
            "A modifier or a result code, from as far past the last column as that is past the \
             one before",
        ),
        own("blank", "RULE", "A blank cell is: error or no-effect"),
        own("sides", "ORDER", "Whose loss is printed first: attacker-first or defender-first"),
        own("shares", "WAY", "How a share of a force is rounded: up, down or nearest"),
    ];
    let longer = [
        own("fire", "WHO", "Who rolls: attacker, both or defender-first"),
        number("defender_modifier", "Added to the defender's roll, if he fires"),
        number("defender_shift", "Columns to the right for the defender's roll"),
        own("rounds", "N", "The most rounds that are fought"),
        listed(
            "choose",
            "SIDE",
            "Which side of a result's `or` is taken: first or other. Give one, or the \
             attacker's and the defender's",
        ),
        Input::text(
            "attacker_rating",
            "N",
            "Picks the column in place of the attacker's strength, and does not fall with losses",
        ),
        Input::text("defender_rating", "N", "Likewise for the defender"),
        steps("attacker_steps", "The attacker's steps, if his losses count steps"),
        steps("defender_steps", "Likewise for the defender"),
    ];
    let under =
        |heading: &'static str| move |input| Input { heading: Some(heading.into()), ..input };
    let inputs = (usual.into_iter())
        .chain(reading.into_iter().map(under("How the table is read")))
        .chain(longer.into_iter().map(under("The battle and its losses")))
        .chain(BREAKING_OFF.inputs());
    QuickQuestion {
        name: "crt".into(),
        meaning: "The chance of each result on any game's combat table, with no definitions needed"
            .into(),
        help: "Losses are shown too if each result that can come up is a number, a pair such as \
            1/2, or a code that is \
               defined: --set results.DE.defender=all. For more than a few codes, start from \
               `crtlab new --from FILE`."
            .into(),
        example: example(&[("table", "my-table.csv"), ("attacker", "12"), ("defender", "5")]),
        inputs: inputs.collect(),
        draft: Box::new(draft::draft),
        answer: answer::answer,
        advice: vec![],
    }
}
