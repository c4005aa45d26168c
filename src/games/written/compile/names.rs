//! What a name stands for.

use super::state::{Binding, Compiler, Done};
use crate::games::written::number::{self, ANY};
use crate::games::written::text::{Kind, Setting};
use crate::games::written::value::{Die, Member, Scalar, Sort, Unit, Value};
use crate::model::{limits, nearest};
use crate::scenario::expression::syntax::{Name, Span};
use crate::scenario::expression::{Expression, is_die};

impl Compiler<'_> {
    pub fn binding(&self, name: &str) -> Option<&Binding> {
        let names = &self.frames[self.frames.len() - 1].names;
        names.iter().rfind(|(own, _)| own == name).map(|(_, binding)| binding)
    }

    /// The nearest is meant: the routine's own names, the step's keys, and then the file's.
    pub fn named(&mut self, name: &str, span: &Span) -> Done<Value> {
        let (rules, game) = (self.rules, self.game);
        let keys = self.keys.iter().filter(|_| self.is_in_step());
        if let Some(binding) = self.binding(name).cloned() {
            return Ok(match binding {
                Binding::Is(value) => value,
                Binding::Variable(slot, sort) => Value::One(self.read_sort(slot, sort)),
            });
        } else if let Some((_, value)) = keys.chain(game.switches).find(|(own, _)| own == name) {
            return Ok(value.clone());
        } else if let Some(rule) = rules.rule(name).filter(|rule| rule.inputs.is_none()) {
            return self.named_value(rule, span);
        } else if let Some(at) = rules.dice.iter().position(|die| die.name.text == name) {
            return Ok(Value::Die(Die::Own(at)));
        } else if let Some(at) = rules.decks.iter().position(|deck| deck.name.text == name) {
            return Ok(Value::Deck(at));
        } else if let Some(word) = game.lexicon.declared(name) {
            return Ok(Value::One(word));
        } else if rules.unit_types.iter().any(|own| own.name() == name) {
            return Ok(Value::UnitType);
        } else if let Some(&(_, so_far)) =
            self.metrics.get(name).filter(|_| name != super::STALEMATE)
        {
            return Ok(Value::number(self.read(so_far, ANY)));
        } else if name == "d66" {
            return self.fail(
                span,
                "`d66` could be two dice or one",
                "write `10 * d6 + d6` for tens and units, or `d(66)`",
            );
        } else if is_die(name) {
            let sides =
                name[1..].parse().ok().filter(|sides| (1..=limits::FACES as i64).contains(sides));
            return match sides {
                Some(sides) => Ok(Value::Die(Die::Plain(Expression::Number(sides)))),
                None => self.fail(
                    span,
                    format!("a die has from 1 to {} sides", limits::FACES),
                    "for more, add two: `10 * (d100 - 1) + d10`",
                ),
            };
        }
        self.fail(span, format!("unknown name `{name}`"), self.cure_for(name, span))
    }

    fn cure_for(&self, name: &str, span: &Span) -> String {
        let rules = self.rules;
        let has = |settings: &[Setting]| settings.iter().any(|own| own.key.name == name);
        let own = self.frames[self.frames.len() - 1].names.iter().map(|(name, _)| &**name);
        let keys = self.keys.iter().filter(|_| self.is_in_step());
        let known: Vec<&str> = own
            .chain(keys.chain(self.game.switches).map(|(name, _)| &**name))
            .chain(rules.dice.iter().chain(&rules.decks).map(|own| &*own.name.text))
            .chain(rules.rules.iter().map(|rule| &*rule.name))
            .chain(rules.words.iter().chain(self.metrics.keys()).map(String::as_str))
            .collect();
        let (written, has_tables) = (
            &rules.source.text[span.clone()],
            rules.switches.iter().any(|own| own.kind == Kind::Table),
        );
        if has(&rules.ratings) {
            format!("say whose it is, as `unit.{name}`")
        } else if has(&rules.holdings) {
            format!("say whose it is, as `attacker.{name}`")
        } else if rules.rule(name).is_some() {
            format!("it is a rule, so give it brackets: `{name}(...)`")
        } else if self.keys.iter().any(|(own, _)| own == name) {
            "a rule does not see the step's keys: pass it in between the rule's brackets".into()
        } else if self.frames[self.frames.len() - 1].ended.iter().any(|own| own == name) {
            format!(
                "it ended with its block: write `let {name} = 0` before that, and `{name} = ...` inside"
            )
        } else if has_tables && written.starts_with(char::is_uppercase) {
            format!("a table's text goes in quotes: \"{written}\"")
        } else if let Some(meant) = nearest(name, &known) {
            format!("did you mean `{meant}`?")
        } else {
            format!("give it a value first with `let {name} = ...`")
        }
    }

    /// Names a value as it is now.
    pub fn bind(&mut self, name: &Name, value: Value) -> Done {
        let uses = &self.frame().routine.uses;
        if is_die(&name.text) {
            return self.fail(
                &name.span,
                format!("`{}` is a die", name.text),
                "choose another name",
            );
        }
        let binding = if matches!(value, Value::Die(_)) && uses.rolled.contains(&name.text) {
            Binding::Is(value)
        } else if uses.changed.contains(&name.text) {
            let mut start = self.scalar_of(value, &name.span)?;
            if uses.added_to.contains(&name.text) {
                start = Scalar {
                    value: self.number_of(Value::One(start), &name.span)?,
                    sort: Sort::Number,
                };
            }
            Binding::Variable(self.variable(start.value), start.sort)
        } else {
            Binding::Is(self.freeze(value, &name.span)?)
        };
        self.frame().names.push((name.text.clone(), binding));
        Ok(())
    }

    fn freeze(&mut self, value: Value, span: &Span) -> Done<Value> {
        Ok(match value {
            Value::One(Scalar { value, sort }) => {
                Value::One(Scalar { value: self.hold(value), sort })
            }
            Value::List(items) => {
                self.grow(items.len())?;
                let items =
                    items.iter().map(|item| self.deeper(|own| own.freeze(item.clone(), span)));
                Value::List(items.collect::<Done<_>>()?)
            }
            Value::Range { from, to, falls } => {
                Value::Range { from: self.hold(from), to: self.hold(to), falls }
            }
            Value::Unit(Unit { which, among }) => {
                Value::Unit(Unit { which: self.hold(which), among })
            }
            Value::Units(members) => {
                self.grow(members.len())?;
                let members =
                    members.iter().cloned().map(|Member { stack, is_in, ranks }| Member {
                        stack,
                        is_in: self.hold(number::truth(is_in)),
                        ranks: ranks.into_iter().map(|rank| self.hold(rank)).collect(),
                    });
                Value::Units(members.collect())
            }
            Value::Die(die) => Value::Pool(self.throw_one(die, span)?),
            value => value,
        })
    }
}
