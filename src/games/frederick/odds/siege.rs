//! Whether a fortress falls.

use super::controls::{force, nation};
use super::forces::{self, Role, fortress, raise};
use super::items::captures;
use crate::games::frederick::{cast, steps};
use crate::model::{Answer, Error, Fault, Item, Sheet, same};
use crate::scenario::{
    BreakingOff, Checked, Count, Draft, Entries, Input, Keys, Node, Played, QuickQuestion,
    argument, assignment, example, flag_for, key, list,
};
use crate::table::Library;

const VARIANTS: &[&str] = &["original", "smith", "new-honors"];
const FORCES: [Role; 3] = [
    ("besieger", "besieger", Some(true)),
    ("garrison", "garrison", Some(false)),
    ("occupier", "garrison_with", Some(true)),
];

const BREAKING_OFF: BreakingOff = BreakingOff {
    player: "besieger",
    pass: ["turn", "siege.turns"],
    prize: ["the fortress", "fortress.falls"],
    losses: ["minus the SP that he loses", "-siege.besieger_losses"],
    unit: "SP",
    usual_worth: "its --points",
};

pub fn question() -> QuickQuestion {
    let mut keys = steps::siege::def().keys;
    let fortresses = cast::sections().into_iter().filter(|own| own.key.name == "fortresses");
    keys.extend(fortresses.flat_map(|section| section.keys));
    let step = |name, placeholder, meaning| Input::of(&keys, name, placeholder, meaning);
    let list =
        |name, form, meaning| Input { count: Count::Listed, ..Input::text(name, form, meaning) };
    let inputs = [
        force(step("besieger", "FORCE", "Who besieges, such as 20,frederick")),
        force(step("garrison", "FORCE", "Who is inside, such as 4,1-0-1")).required(),
        nation(
            "besieger_nation",
            "[default: its leaders', or else the garrison's enemy, or prussia]",
        ),
        nation("garrison_nation", "[default: its leaders', or else the besieger's enemy]"),
        Input::flag("garrison_demoralized", "The garrison is demoralized"),
        step("turns", "N", "The most turns that the siege may take"),
        step("depot", "", "Whether a depot is ready"),
        step("terms", "TERMS", "Where the besieger chooses: demand or honors"),
        step("refuse", "WHEN", "Where the garrison chooses: if-it-holds, always or never"),
        force(step("garrison_with", "FORCE", "Who becomes the garrison if the fortress falls")),
    ];
    let exchange = "Groups that exchange prisoners, such as prussia+austria,hanover+france, or none \
                    [default: one of all nations]";
    let honors = [
        key("date", "When the siege opens, such as \"early November\"")
            .or("late April")
            .input("DATE"),
        step("points", "N", "What the fortress is worth"),
        nation("country", "Where the fortress stands [default: the garrison's nation]"),
        step("cuts_supply", "", "Losing the fortress puts other units of its side out of supply"),
        step("other_garrisons", "", "Whether the garrison's side has other garrisons"),
        list(
            "victory_points",
            "SIDE=N",
            "Each side's victory points, such as prussian_allied=100,coalition=95",
        ),
        list(
            "prisoners",
            "NATION=SP",
            "SP of each nation that its enemy holds, such as austria=3,prussia=1",
        ),
        list("losses", "NATION=SP", "SP that each nation has lost so far, such as prussia=18"),
        list("exchange", "GROUPS", exchange),
    ];
    let heading = Some("What the dice for honors and refusal read".into());
    let honors = honors.map(|input| Input { heading: heading.clone(), ..input });
    QuickQuestion {
        name: "siege".into(),
        meaning: "Whether a fortress falls, how, and at what cost".into(),
        help: forces::help(VARIANTS),
        example: example(&[
            ("besieger", "20,frederick"),
            ("garrison", "4,1-0-1"),
            ("points", "10"),
            ("turns", "4"),
        ]),
        inputs: inputs.into_iter().chain(BREAKING_OFF.inputs()).chain(honors).collect(),
        draft: Box::new(draft),
        answer,
        advice: vec![],
    }
}

fn draft(inputs: Keys, library: &Library) -> Result<Draft, Error> {
    let armies = raise(&FORCES, inputs, library)?;
    if armies.sizes[0].0 == 0 {
        let cause = "--besieger has no SP, so there is no siege";
        return Err(Fault::general(cause, "give it at least 1 SP").into());
    }
    let [break_off, goals] = BREAKING_OFF.entries(inputs, inputs.integer("points"))?;
    let siege = Entries::step("siege", "siege")
        .with("besieger", "besieger")
        .with("fortress", "fortress")
        .given(inputs, &["turns", "depot", "terms", "refuse", "cuts_supply", "other_garrisons"])
        .naming(inputs, "garrison_with", "occupier")
        .and(break_off);
    let left = if BREAKING_OFF.is_asked(inputs) { " or siege.broken_off" } else { "" };
    let holds_out = &*format!("not (siege.breached or siege.unopposed or siege.lifted{left})");
    let body = (Entries::default().section("war", war(inputs)?).and(armies.sections))
        .and(fortress(Entries::default().given(inputs, &["country", "points"])))
        .and(goals)
        .with("steps", list([siege]))
        .with("questions", Entries::of("holds_out", holds_out));
    let title = format!("{} besiege {}", armies.captions[0], armies.captions[1]);
    let comments = &[("questions", "The turns run out with the siege undecided.")];
    Ok(Draft { comments, ..Draft::new(&title, VARIANTS, body) })
}

fn war(inputs: Keys) -> Result<Entries, Fault> {
    let war = (Entries::default().given(inputs, &["date"]))
        .section("points", numbers(inputs, "victory_points", "coalition=95")?)
        .section("prisoners", numbers(inputs, "prisoners", "austria=3")?)
        .section("losses", numbers(inputs, "losses", "prussia=18")?);
    let Some(groups) = inputs.get("exchange") else { return Ok(war) };
    let nations = |group: String| -> Vec<Node> {
        group.split('+').map(|nation| argument("--exchange", nation.trim())).collect()
    };
    let groups = groups.items().iter().map(Node::to_string);
    Ok(war.with("exchange", list(groups.filter(|group| !same(group, "none")).map(nations))))
}

/// The `NAME=N` pairs of the input `key`, as a table.
fn numbers(inputs: Keys, key: &str, example: &str) -> Result<Entries, Fault> {
    let (mut entries, flag) = (Entries::default(), flag_for(key));
    for pair in inputs.items(key) {
        let fault = |cause| pair.fault(cause, format!("write each once, as {example}"));
        let new = assignment(&flag, &pair.to_string())
            .map_err(|_| fault(format!("{flag} takes names with numbers")))?;
        if entries.0.iter().any(|old| old.name() == new.name()) {
            return Err(fault(format!("{flag} names `{}` twice", new.name())));
        }
        entries.0.push(new);
    }
    Ok(entries)
}

fn answer(inputs: Keys, played: &dyn Played) -> Result<Answer, Error> {
    let ending = |label: &str, name: &str| Item::chance(label, format!("siege.{name}")).if_ever();
    let toll = |label: &str, name: &str| Item::amount(label, format!("siege.{name}"));
    let mut sheet = Sheet::of(played.results());
    let results = [
        Item::chance("the fortress falls", "fortress.falls").in_brief("the fortress falls"),
        ending("with the honors of war", "honors").indented(),
        ending("by surrender", "surrendered").indented(),
        ending("by storm", "stormed").indented(),
        ending("unopposed", "unopposed").indented(),
        Item::chance("it still holds when the turns run out", "questions.holds_out"),
        ending("the besieger is repulsed", "repulsed"),
        ending("the siege is lifted", "lifted"),
        ending("the besieger breaks off", "broken_off").in_brief("he breaks off"),
        toll("expected turns spent", "turns").in_brief("expected turns spent"),
    ];
    sheet.part("Result", &results);
    let losses = [
        toll("besieger's SP lost", "besieger_losses"),
        toll("garrison's SP lost", "garrison_losses"),
        toll("garrison's SP captured", "garrison_captured"),
        toll("garrison's SP withdrawn", "garrison_withdrawn").if_ever(),
        toll("garrison's SP disbanded", "garrison_disbanded").if_ever(),
    ];
    sheet.part("Expected losses", &losses);
    sheet.part("Leaders captured", &captures(played, ["besieger", "garrison"]));
    Ok(Answer { sheet, ..BREAKING_OFF.answer(inputs, inputs.integer("points"))? })
}
