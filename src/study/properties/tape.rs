//! A tape of choices, from which a valid scenario is made.

use crate::games::GAMES;
use crate::scenario::{GOAL, KeyDef, Value, Values};

pub struct Tape<'a>(pub std::iter::Cycle<std::slice::Iter<'a, u8>>);

impl Tape<'_> {
    pub fn below(&mut self, count: usize) -> usize {
        usize::from(*self.0.next().unwrap()) % count
    }

    pub fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// `key = "value", ` half of the time.
    pub fn maybe(&mut self, key: &str, value: &str) -> String {
        if self.flag() { format!("{key} = \"{value}\", ") } else { String::new() }
    }

    /// `key = value` for each of `keys` whose type says what it may be. Numbers are near their
    /// defaults.
    pub fn values(&mut self, keys: &[KeyDef]) -> Vec<String> {
        let value = |key: &KeyDef| {
            let value = match (&key.values, key.default.as_ref()?) {
                (Values::Flag, _) => self.flag().to_string(),
                _ if key.name == "columns" => return None,
                _ if key.name == "attrition_percent" => self.pick(&["10", "25"]).into(),
                (Values::Words(all) | Values::Table(all), _) => {
                    let all = Vec::from_iter(all.iter().filter(|word| *word != GOAL));
                    format!("{:?}", all[self.below(all.len())])
                }
                (Values::Integer(range), Value::Integer(usual)) => {
                    (usual + self.below(3) as i64 - 1).max(*range.start()).to_string()
                }
                _ => return None,
            };
            Some(format!("{} = {value}", key.name))
        };
        keys.iter().filter_map(value).collect()
    }

    /// The start of a scenario: two variants, with any values of the game's switches.
    pub fn variants(&mut self, game: &str) -> String {
        let switches = &GAMES.built_in.iter().find(|own| own.name == game).unwrap().switches;
        let rules = ["one", "two"].map(|name| {
            self.values(switches)
                .iter()
                .map(|line| format!("rules.{name}.{line}\n"))
                .collect::<String>()
        });
        format!("game = '{game}'\nvariants = ['one', 'two']\n{}", rules.concat())
    }
}
