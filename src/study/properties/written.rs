//! Any program in the rules language, with a scenario for it.

use super::tape::Tape;

const HEAD: &str = "switch bonus = 1\nswitch brave = no\n\
    die combat = [2 of blank, hit, hit + surge]\ndeck cards = [2 of 1, 2, 3]\n\
    unit has power, wounds = 0\nunit foot(power = 1)\nunit horse(power = 2)\nforce has units, morale = 2\n\
    rule best(x, y)\nif x > y then return x\nreturn y - d2\nend\n\
    rule shake(side, n)\nrepeat n times\nside.morale = max(0, side.morale - 1)\nend\nend\n";

/// The scenario, and its rules.
pub fn generate(tape: &mut Tape) -> (String, String) {
    let mut writer = Writer { tape, names: 0 };
    let body = writer.lines(3, 2, false);
    let rules =
        format!("{HEAD}step fight(a: force, b: force)\nlet n = 1\n{body}report last = n\nend\n");
    let fight = "{ do = 'fight', a = 'red', b = 'blue' }";
    let steps = match tape.below(3) {
        0 => format!("{{ do = 'repeat', times = 2, until = 'red.units < 2', steps = [{fight}] }}"),
        _ => fight.into(),
    };
    let scenario = format!(
        "game = 'g.rules'\nvariants = ['original', 'two']\nsteps = [{steps}]\n\
         forces = {{ red.units = '2 foot, horse', blue.units = '{} horse' }}\n\
         rules.two = {{ bonus = {}, brave = true, set.'units.foot.power' = 2 }}\n\
         questions.q = 'fight.last + red.units'",
        tape.below(3),
        tape.below(3)
    );
    (scenario, rules)
}

struct Writer<'a, 'b> {
    tape: &'a mut Tape<'b>,
    names: usize,
}

impl Writer<'_, '_> {
    fn side(&mut self) -> &'static str {
        self.tape.pick(&["a", "b"])
    }

    /// It stays small.
    fn number(&mut self, depth: usize) -> String {
        let side = self.side();
        let simple = [
            "0",
            "1",
            "n",
            "bonus",
            "d2",
            "d3",
            "a.morale",
            "b.morale",
            "count(a)",
            "first(b).wounds",
        ];
        let (x, y) = match depth {
            0 => return self.tape.pick(&simple).into(),
            _ => (self.number(depth - 1), self.number(0)),
        };
        match self.tape.below(14) {
            0 => format!("({x} - {y})"),
            1 => format!("best({x}, {y})"),
            2 => format!("(if {} then {x} else {y})", self.condition(0)),
            3 => format!("hits(d > {y} for d in roll min(3, {x}) d3)"),
            4 => format!("highest(2, roll min(3, {x}) d2 explode 2 limit 1)"),
            5 => format!("count(hit in roll min(2, {x}) combat reroll blank limit {y})"),
            6 => format!("hits(d3 <= unit.power + {y} for unit in {side})"),
            7 => format!("(draw min(2, {x}) from cards)"),
            8 => "count(x > y for x, y in pairs(2d2, d2 + d3))".into(),
            9 => format!("({x} / 2 rounded up)"),
            10 => "(d3 reroll 1)".into(),
            11 => format!("sum(unit.power for unit in {side} where unit.wounds < {y})"),
            _ => x,
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        match self.tape.below(5) {
            0 => "brave".into(),
            1 => format!("{} is empty", self.side()),
            2 if depth > 0 => format!(
                "({} {} {})",
                self.condition(0),
                self.tape.pick(&["and", "or"]),
                self.condition(0)
            ),
            _ => format!(
                "{} {} {}",
                self.number(depth),
                self.tape.pick(&["<", "=", ">="]),
                self.number(0)
            ),
        }
    }

    fn lines(&mut self, most: usize, depth: usize, is_at_once: bool) -> String {
        (0..=self.tape.below(most)).map(|_| self.line(depth, is_at_once) + "\n").collect()
    }

    fn line(&mut self, depth: usize, is_at_once: bool) -> String {
        let (side, value) = (self.side(), self.number(1));
        self.names += 1;
        let name = format!("v{}", self.names);
        let choice = self.tape.below(if depth == 0 { 9 } else { 18 });
        let mut inner = |is_at_once| self.lines(2, depth - 1, is_at_once);
        match choice {
            0 => format!("n = min(3, max(0, {value}))"),
            1 => format!("{side} loses {value}"),
            2 => format!("{side} loses {value} by highest unit.wounds"),
            3 if !is_at_once => {
                format!("first({side} by lowest unit.wounds).wounds = min(2, abs({value}))")
            }
            4 => format!("shake({side}, {value})"),
            5 => format!("if {} then stop", self.condition(0)),
            6 => "shuffle cards".into(),
            7 => {
                format!("let {name} = 2d2\nsay \"{{{name}}}\"\nreport y = {name} - highest({name})")
            }
            9 | 10 => {
                let (then, otherwise) = (inner(is_at_once), inner(is_at_once));
                format!("if {}\n{then}else\n{otherwise}end", self.condition(1))
            }
            11 | 12 => format!("repeat min(2, {value}) times\n{}end", inner(is_at_once)),
            13 => format!("for {name} in {side} where {name}.power > 1\n{}end", inner(is_at_once)),
            14 => format!("at once\n{}end", inner(true)),
            15..=17 if !is_at_once => {
                let body = inner(false);
                format!("repeat until {}\ncount rounds\n{body}end", self.condition(0))
            }
            _ => format!("report x = {value}"),
        }
    }
}
