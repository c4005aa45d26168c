//! "When should I break off?", as a quick question asks it of a siege or of a battle of several rounds.

use super::draft::Entries;
use super::goals::GOALS;
use super::key_def::{Checked, GOAL, key};
use super::keys::Keys;
use super::quick::{Input, flag_for};
use crate::model::{Answer, Fault, limits};

/// How one game asks it. Its step has the key `break_off`.
pub struct BreakingOff {
    /// The force that may.
    pub player: &'static str,
    /// "turn" or "round", and the metric that counts those.
    pub pass: [&'static str; 2],
    /// What he plays for, in words and as a condition.
    pub prize: [&'static str; 2],
    /// What else counts, in words and as the end of a sum.
    pub losses: [&'static str; 2],
    /// What all is reckoned in: "SP".
    pub unit: &'static str,
    /// The default of `--worth`, for its help.
    pub usual_worth: &'static str,
}

impl BreakingOff {
    fn cost(&self) -> String {
        format!("{}_cost", self.pass[0])
    }

    pub fn inputs(&self) -> [Input; 3] {
        let BreakingOff { player, pass: [pass, _], prize: [prize, _], unit, usual_worth, .. } =
            self;
        let asks = format!(
            "Tell when the {player} should break off. Either of the next two asks that too"
        );
        let inputs = [
            key("break_off", asks).flag().input("").called("advise me"),
            key(
                self.cost(),
                format!("What a {pass} costs him, in {unit}, such as 0.5 [default: 0]"),
            )
            .input("N"),
            key(
                "worth",
                format!("What {prize} is worth to him, in {unit} [default: {usual_worth}]"),
            )
            .input("N"),
        ];
        inputs.map(|input| Input { heading: Some("When to break off".into()), ..input.in_sight() })
    }

    pub fn is_asked(&self, inputs: Keys) -> bool {
        inputs.flag("break_off")
            || ["worth", &self.cost()].iter().any(|key| inputs.get(key).is_some())
    }

    /// A goal has only whole numbers, so these are how many parts a unit has, and the cost and the worth in those.
    fn amounts(&self, inputs: Keys, usual_worth: i64) -> Result<[i64; 3], Fault> {
        let hundredths = |key: &str, usual: i64| {
            let Some(node) = inputs.get(key) else { return Ok(100 * usual) };
            let number =
                node.number().ok().filter(|&(_, is_percent)| !is_percent).map(|own| 100.0 * own.0);
            let fits = |own: &f64| {
                (0.0..=100.0 * limits::STRENGTH as f64).contains(own)
                    && (own - own.round()).abs() < 1e-6
            };
            let cause = format!(
                "{} takes a number from 0 to 10,000, with at most two decimals",
                flag_for(key)
            );
            number
                .filter(fits)
                .map(|own| own.round() as i64)
                .ok_or_else(|| node.fault(cause, "write one such as 2 or 0.5"))
        };
        let all = [100, hundredths(&self.cost(), 0)?, hundredths("worth", usual_worth)?];
        let step = [100, 10].into_iter().find(|step| all.iter().all(|own| own % step == 0));
        Ok(all.map(|own| own / step.unwrap_or(1)))
    }

    /// What the step and the scenario need for it, if it is asked.
    pub fn entries(&self, inputs: Keys, usual_worth: i64) -> Result<[Entries; 2], Fault> {
        if !self.is_asked(inputs) {
            return Ok(Default::default());
        }
        let [parts, cost, worth] = self.amounts(inputs, usual_worth)?;
        let scale = if parts > 1 { format!("{parts} * ") } else { String::new() };
        let goal = format!(
            "{worth} * ({}) - {cost} * {} + {scale}({})",
            self.prize[1], self.pass[1], self.losses[1]
        );
        Ok([
            Entries::of("break_off", GOAL),
            Entries::default().section(GOALS, Entries::of(self.player, &*goal)),
        ])
    }

    /// An answer that says what the goal is, if it is asked.
    pub fn answer(&self, inputs: Keys, usual_worth: i64) -> Result<Answer, Fault> {
        let BreakingOff { player, pass: [pass, _], prize: [prize, _], losses: [losses, _], .. } =
            self;
        let [parts, cost, worth] = self.amounts(inputs, usual_worth)?;
        let [cost, worth] = [cost, worth].map(|own| own as f64 / parts as f64);
        let preface = format!(
            "The {player} breaks off when that is best for his goal: {worth} for {prize}, {losses}, \
             minus {cost} for each {pass}."
        );
        Ok(Answer {
            preface: self.is_asked(inputs).then_some(preface),
            goal_parts: Some(parts),
            ..Answer::default()
        })
    }
}
