//! Valid scenarios of Frederick with any steps and switches, made from a tape of choices.

use std::fmt::Write;

use super::tape::Tape;

const NATIONS: [[&str; 2]; 2] = [["prussia", "hanover"], ["austria", "empire"]];
/// The prefix of each side's ids.
pub const SIDES: [&str; 2] = ["p", "c"];

/// A scenario, with what its books must add up to.
#[derive(Debug, Default)]
pub struct Generated {
    pub text: String,
    /// By side: SP at the start and in reinforcements.
    pub troops: [i64; 2],
    pub prisoners: [i64; 2],
    /// Each metric of a step that counts a side's SP lost, captured or withdrawn.
    pub lost: [Vec<String>; 2],
    pub captured: [Vec<String>; 2],
    pub withdrawn: [Vec<String>; 2],
    /// Each leader, and whether he is with a force from the start.
    pub leaders: Vec<(String, bool)>,
    /// Some garrison can leave the scenario safely.
    pub has_exit: bool,
    pub has_restore: bool,
}

struct Writer<'a> {
    tape: Tape<'a>,
    made: Generated,
    steps: usize,
}

pub fn generate(tape: Tape) -> Generated {
    let mut writer = Writer { tape, made: Generated::default(), steps: 0 };
    writer.made.text = writer.scenario();
    writer.made
}

impl Writer<'_> {
    fn scenario(&mut self) -> String {
        let mut text = self.tape.variants("frederick");
        (0..2).for_each(|side| text += &self.side(side));
        let date = self.tape.pick(&["late April", "late July", "early November", "late December"]);
        self.made.prisoners = [0, 0].map(|_| self.tape.below(3) as i64);
        let [prussia, austria] = self.made.prisoners;
        let exchange =
            self.tape.pick(&["", "exchange = [], ", "exchange = [[\"prussia\", \"austria\"]], "]);
        writeln!(text, "war = {{ {exchange}date = \"{date}\", prisoners = {{ prussia = {prussia}, austria = {austria} }} }}").unwrap();
        text += "questions.lead = \"p_army.strength - 2 * c_army.strength\"\n";
        text +=
            "questions.held = { ask = \"not c_city.falls\", given = \"coalition.losses > 1\" }\n";
        let steps: Vec<String> = (0..=self.tape.below(5)).map(|_| self.step(0)).collect();
        text + &format!("steps = [\n{}\n]\n", steps.join(",\n"))
    }

    fn side(&mut self, side: usize) -> String {
        let (own, [first, second], mut text) = (SIDES[side], NATIONS[side], String::new());
        for force in ["army", "corps", "guard", "post", "keep"] {
            let sizes = [self.tape.pick(&[0, 1, 2, 5, 11, 20]), self.tape.pick(&[0, 0, 0, 3])];
            self.made.troops[side] += sizes[0] + sizes[1];
            let mut leaders = Vec::new();
            for place in 0..self.tape.pick(&[1, 0, 2, 1]) * usize::from(force != "keep") {
                let id = format!("{own}_{force}_{place}");
                let [rank, initiative, attack, defense] = [(); 4].map(|()| self.tape.below(4));
                let rank = rank + 1;
                writeln!(text, "leaders.{id} = {{ rank = {rank}, initiative = {initiative}, attack = {attack}, defense = {defense} }}").unwrap();
                self.made.leaders.push((id.clone(), true));
                leaders.push(id);
            }
            let strength = format!("{{ {first} = {}, {second} = {} }}", sizes[0], sizes[1]);
            let demoralized = self.tape.below(8) == 7;
            writeln!(text, "forces.{own}_{force} = {{ strength = {strength}, leaders = {leaders:?}, demoralized = {demoralized} }}").unwrap();
        }
        let (points, besieged) = (self.tape.pick(&[5, 10]), self.tape.flag());
        text + &format!(
            "fortresses.{own}_city = {{ garrison = '{own}_guard', points = {points} }}
             fortresses.{own}_town = {{ garrison = '{own}_post', besieged = {besieged} }}\n"
        )
    }

    fn condition(&mut self) -> String {
        let (side, number) = (self.tape.pick(&SIDES), self.tape.below(20));
        let conditions = [
            format!("{side}_army.strength > {number}"),
            format!("not {side}_army.demoralized"),
            "war.turn = 1 or c_city.falls".into(),
        ];
        conditions[self.tape.below(3)].clone()
    }

    fn steps(&mut self, depth: usize) -> String {
        format!(
            "[{}]",
            (0..=self.tape.below(2)).map(|_| self.step(depth + 1)).collect::<Vec<_>>().join(", ")
        )
    }

    fn step(&mut self, depth: usize) -> String {
        self.steps += 1;
        let (id, side) = (format!("s{}", self.steps), self.tape.below(2));
        let keys = match self.tape.below(if depth < 2 { 13 } else { 10 }) {
            0..=2 => self.battle(&id, side),
            3 | 4 => self.siege(&id, side),
            5 => self.march(&id, side),
            6 => self.transfer(side),
            7 => {
                self.made.lost[side].push(format!("{id}.losses"));
                format!(
                    "do = \"attrition\", force = \"{}_army\", cause = \"{}\"",
                    SIDES[side],
                    self.tape.pick(&["supply", "winter"])
                )
            }
            8 => self.tape.maybe("to", "early August") + "do = \"end-turn\"",
            9 if depth == 0 => self.reinforce(side),
            9 => {
                self.made.has_restore = true;
                "do = \"restore\"".to_owned()
            }
            10 => format!(
                "do = \"if\", when = \"{}\", then = {}, else = {}",
                self.condition(),
                self.steps(depth),
                self.steps(depth)
            ),
            _ => {
                let (when, until) = (self.condition(), self.condition());
                self.tape.maybe("when", &when)
                    + &self.tape.maybe("until", &until)
                    + "do = \"repeat\", times = 2, steps = "
                    + &self.steps(depth)
            }
        };
        format!("{{ id = \"{id}\", {keys} }}")
    }

    /// One of a side's two forces in the field, and the other.
    fn field(&mut self, side: usize) -> [String; 2] {
        self.tape
            .pick(&[["army", "corps"], ["corps", "army"]])
            .map(|force| format!("{}_{force}", SIDES[side]))
    }

    fn battle(&mut self, id: &str, side: usize) -> String {
        for (side, role) in [(side, "attacker"), (1 - side, "defender")] {
            self.made.lost[side].push(format!("{id}.{role}_losses"));
            self.made.captured[side].push(format!("{id}.{role}_captured"));
        }
        let ([attacker, _], [defender, _]) = (self.field(side), self.field(1 - side));
        let (shift, modifier) =
            (self.tape.pick(&["best", "always", "never"]), self.tape.pick(&[0, 0, 4, -4]));
        self.tape.maybe("terrain", "mountain")
            + &self.tape.maybe("at", &format!("{}_city", SIDES[side]))
            + &format!(
                "do = \"battle\", attacker = \"{attacker}\", defender = \"{defender}\", shift = \"{shift}\", modifier = {modifier}"
            )
    }

    fn siege(&mut self, id: &str, side: usize) -> String {
        self.made.lost[side].push(format!("{id}.besieger_losses"));
        self.made.lost[1 - side]
            .extend(["losses", "disbanded"].map(|name| format!("{id}.garrison_{name}")));
        self.made.captured[1 - side].push(format!("{id}.garrison_captured"));
        self.made.withdrawn[1 - side].push(format!("{id}.garrison_withdrawn"));
        let ([besieger, _], turns, exit) =
            (self.field(side), 1 + self.tape.below(3), self.tape.below(4) == 0);
        self.made.has_exit |= exit;
        let (refuse, depot) =
            (self.tape.pick(&["if-it-holds", "always", "never"]), self.tape.below(4) > 0);
        self.tape.maybe("terms", "honors")
            + &self.tape.maybe("garrison_with", &format!("{}_keep", SIDES[side]))
            + &format!(
                "do = \"siege\", besieger = \"{besieger}\", fortress = \"{}_city\", turns = {turns}, ",
                SIDES[1 - side]
            )
            + &format!("refuse = \"{refuse}\", depot = {depot}, other_garrisons = {exit}")
    }

    fn march(&mut self, id: &str, side: usize) -> String {
        self.made.lost[side].push(format!("{id}.losses"));
        let ([force, friend], [enemy, _]) = (self.field(side), self.field(1 - side));
        let [forced, leaves, supply] = [(); 3].map(|()| self.tape.flag());
        [
            ("picks_up", friend),
            ("enters", enemy),
            ("to", format!("{}_city", SIDES[side])),
            ("initiative", "1".into()),
        ]
        .map(|(key, value)| self.tape.maybe(key, &value))
        .concat()
            + &format!(
                "do = \"march\", force = \"{force}\", distance = {}, forced = {forced}, ",
                self.tape.below(8)
            )
            + &format!("leaves_enemy = {leaves}, must_reach_supply = {supply}")
    }

    fn transfer(&mut self, side: usize) -> String {
        let pairs = [["army", "corps"], ["army", "guard"], ["guard", "corps"], ["corps", "keep"]];
        let [from, to] = self.tape.pick(&pairs).map(|force| format!("{}_{force}", SIDES[side]));
        let first = self.made.leaders.iter().find(|(id, _)| id.starts_with(&from));
        let leader = first.map(|(id, _)| id.clone());
        let [enemy, _] = self.field(1 - side);
        leader.map(|leader| self.tape.maybe("leader", &leader)).unwrap_or_default()
            + &self.tape.maybe("enters", &enemy)
            + &format!(
                "do = \"transfer\", from = \"{from}\", to = \"{to}\", strength = {}",
                self.tape.pick(&["\"all\"", "0", "3"])
            )
    }

    fn reinforce(&mut self, side: usize) -> String {
        let (strength, [force, _]) = (self.tape.below(6) as i64, self.field(side));
        self.made.troops[side] += strength;
        let newcomer = ["frederick", "daun"][side];
        let arrives = self.made.leaders.iter().all(|(known, _)| known != newcomer);
        self.made.leaders.extend(arrives.then(|| (newcomer.to_owned(), false)));
        let leaders: &[&str] = if arrives { &[newcomer] } else { &[] };
        self.tape.maybe("nation", NATIONS[side][1])
            + &format!(
                "do = \"reinforce\", force = \"{force}\", strength = {strength}, leaders = {leaders:?}"
            )
    }
}
