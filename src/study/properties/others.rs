//! Valid scenarios of `crt` and `bataille`, with any values of their declared keys.

use super::tape::Tape;
use crate::games::GAMES;

/// With the text of its table, `t.csv`.
pub fn crt(tape: &mut Tape) -> (String, String) {
    const CELLS: [&str; 10] = ["AE", "AR", "NE", "EX", "DD", "DR", "DE", "½/1.5", "1*/-", "DD*/AR"];
    let (dice, rolls) =
        tape.pick(&[("1d6", (1, 6)), ("2d6", (2, 12)), ("d0-9", (0, 9)), ("3d4kh2", (2, 8))]);
    let headings =
        tape.pick(&["1:2,1:1,3:2,3:1", "50%,100%,150%,300%", "-2,0,+2,+5", "1:2,-1,+1,2:1"]);
    let rows = (rolls.0..=rolls.1)
        .map(|roll| format!("{roll},{}\n", [(); 4].map(|()| tape.pick(&CELLS)).join(",")));
    let table = format!("roll,{headings}\n{}", rows.collect::<String>());
    let mut text = tape.variants("crt") + RESULTS;
    for name in ["one", "two"] {
        let below = tape.pick(&["first", "cancel", "-1", "AR"]);
        text += &format!("rules.{name}.table = 't.csv'\nrules.{name}.dice = '{dice}'\n");
        text += &format!("rules.{name}.below = '{below}'\n");
    }
    for force in ["a", "b", "c"] {
        let (steps, strength) = (tape.maybe("steps", "3"), tape.pick(&[0, 1, 4, 5, 9, 14]));
        let rating = tape.maybe("rating", "3.5");
        text += &format!("forces.{force} = {{ {rating}{steps}strength = {strength} }}\n");
    }
    text += "questions.held = { ask = 'a.strength - b.strength', given = 'not c.shaken' }\n";
    (text + &steps(tape, "crt", "a.strength > 2"), table)
}

const RESULTS: &str = "
    results.AE = { attacker = 'all' }
    results.AR = { attacker_retreats = 1 }
    results.NE = {}
    results.'*' = { own_retreats = 1 }
    results.EX = { attacker = 1, defender = '50%' }
    results.DD = { defender_becomes = 'shaken' }
    results.DR = { defender_retreats = 2, or = { defender = 1 } }
    results.DE = { defender = 'all' }
    modifiers = [{ defender = 'shaken', roll = 1, shift = 1 }]
";

pub fn bataille(tape: &mut Tape) -> String {
    let mut text = tape.variants("bataille");
    for id in ["a", "b", "c"] {
        let keys = tape.values(&GAMES.built_in[1].sections[1].keys).join(", ");
        let (morale, steps) = (tape.pick(&[13, 26, 35, 52]), 2 + tape.below(6));
        text += &format!("units.{id} = {{ morale = {morale}, steps = {steps}, {keys} }}\n");
        text += &format!("commanders.general_{id}.rating = {}\n", tape.below(5));
    }
    text += "questions.held = { ask = 'a.steps - b.steps', given = 'not c.routed' }\n";
    text + &steps(tape, "bataille", "a.good_order")
}

/// A few steps of any kind, which name things `a`, `b` and `c`.
fn steps(tape: &mut Tape, game: &str, condition: &str) -> String {
    let kinds = &GAMES.built_in.iter().find(|own| own.name == game).unwrap().steps;
    let steps = (0..=tape.below(4)).map(|_| {
        let (kind, first) = (&kinds[tape.below(kinds.len())], tape.below(3));
        let mut keys = tape.values(&kind.keys);
        for (key, at) in kind.keys.iter().filter(|key| key.required).zip(first..) {
            let is_general = ["commander", "sender", "receiver"].contains(&&*key.name);
            let post = if is_general { "general_" } else { "" };
            keys.push(format!("{} = '{post}{}'", key.name, ["a", "b", "c"][at % 3]));
        }
        if game == "crt" && tape.flag() {
            keys.retain(|key| !key.starts_with("modifier"));
            keys.push(format!("modifier = '2 * ({condition}) - 1'"));
        }
        let when = tape.maybe("when", condition);
        let step = format!("{{ {when}do = '{}', {} }}", kind.name, keys.join(", "));
        let times =
            tape.pick(&["2", "'1 + (CONDITION)', at_most = 2"]).replace("CONDITION", condition);
        if tape.flag() {
            step
        } else {
            format!("{{ do = 'repeat', times = {times}, steps = [{step}] }}")
        }
    });
    format!("steps = [{}]\n", steps.collect::<Vec<_>>().join(",\n"))
}
