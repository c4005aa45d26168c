//! Decks: cards are drawn without replacement, and stay out until a `shuffle`.

use super::state::{Compiler, Done};
use crate::games::written::act::{Act, How, Piece};
use crate::games::written::number::{self, ZERO, equal, fixed, not_negative, sum};
use crate::games::written::value::{Pool, Share, Sort, Value};
use crate::model::{Slot, limits};
use crate::scenario::expression::Expression;
use crate::scenario::expression::syntax::{Span, Syntax};

const LESS: Expression = Expression::Number(-1);

fn left(slot: Slot) -> Expression {
    Expression::Slot(slot, (0, limits::FACES as i64))
}

/// One kind of card.
struct Card {
    left: Slot,
    marks: Vec<i64>,
}

impl Compiler<'_> {
    fn deck(&mut self, syntax: &Syntax) -> Done<usize> {
        match self.value(syntax)? {
            Value::Deck(deck) => Ok(deck),
            other => self.misfit(
                &syntax.span,
                &other,
                "a deck",
                "declare one, as `deck fate = [4 of 1 to 10]`",
            ),
        }
    }

    pub fn shuffle(&mut self, syntax: &Syntax) -> Done {
        let deck = self.deck(syntax)?;
        self.may_change(None, &syntax.span)?;
        self.block(|own, _| {
            for (&slot, &(count, _)) in
                own.game.cast.decks[deck].iter().zip(&own.rules.decks[deck].kinds)
            {
                own.change(How::Set, slot, Expression::Number(count as i64));
            }
            own.acts.push(Act::Say(vec![Piece::Text(format!(
                "{} is shuffled",
                own.rules.decks[deck].name.text
            ))]));
            Ok(())
        })
    }

    /// A deck that has too few gives those that it has.
    pub fn draw(&mut self, count: &Syntax, deck: &Syntax, span: &Span) -> Done<Pool> {
        const LARGE_HAND: i64 = 8;
        let (wanted, deck) = (self.number(count)?, self.deck(deck)?);
        let (faces, slots) = (&self.rules.decks[deck], &self.game.cast.decks[deck]);
        let (marks, sort) = self.marks_of(faces);
        self.grow(8 * slots.len())?;
        let size = sum(slots.iter().map(|&slot| left(slot)));
        let count = self.hold(number::min(not_negative(wanted.clone()), size.clone()));
        let is_one_each = marks.iter().all(|own| own.len() == 1);
        let throw = self.new_throw(Some(marks.concat()), is_one_each.then(|| count.clone()));
        let mut cards: Vec<Card> =
            slots.iter().zip(marks).map(|(&left, marks)| Card { left, marks }).collect();
        self.along(self.site(span), |own| {
            own.block(|own, _| {
                if fixed(&wanted).is_none_or(|wanted| wanted < LARGE_HAND) {
                    return own
                        .repeat(Some(count), |own, _| own.draw_one(&cards, size, throw, sort));
                }
                cards.sort_by_key(|card| own.plan.start(card.left));
                own.deal(&cards, count, size, throw, sort)
            })
        })?;
        Ok(Pool { parts: vec![Share::Thrown(throw)], sort })
    }

    fn take(&mut self, card: &Card, throw: usize, sort: Sort) -> Done {
        self.change(How::Add, card.left, LESS);
        card.marks.iter().for_each(|&mark| self.feed(throw, Expression::Number(mark)));
        let spell = self.game.lexicon.speller(sort);
        let marks: Vec<String> = card.marks.iter().map(|&mark| spell(mark)).collect();
        self.acts.push(Act::Say(vec![Piece::Text(format!("draws {}", marks.join(" + ")))]));
        Ok(())
    }

    fn draw_one(&mut self, cards: &[Card], size: Expression, throw: usize, sort: Sort) -> Done {
        let cuts = (1..cards.len()).map(|end| sum(cards[..end].iter().map(|card| left(card.left))));
        let kind = if cards.len() == 1 { ZERO } else { self.pick(size, cuts.collect())? };
        self.block(|own, _| {
            cards.iter().zip(0..).try_for_each(|(card, at)| {
                own.when(equal(kind.clone(), Expression::Number(at)), |own| {
                    own.take(card, throw, sort)
                })
            })
        })
    }

    /// Asks of each card in turn whether it is in the hand, which the commonest kind then fills.
    /// That has far fewer states than drawing a large hand card by card.
    fn deal(
        &mut self,
        cards: &[Card],
        count: Expression,
        size: Expression,
        throw: usize,
        sort: Sort,
    ) -> Done {
        let (wanted, unseen) = (self.variable(count), self.variable(size));
        let (last, others) = cards.split_last().expect("a deck has cards");
        for card in others {
            self.block(|own, _| {
                own.repeat(Some(left(card.left)), |own, _| {
                    let is_passed = own.pick(left(unseen), vec![left(wanted)])?;
                    own.change(How::Add, unseen, LESS);
                    own.when(number::not(is_passed), |own| {
                        own.change(How::Add, wanted, LESS);
                        own.take(card, throw, sort)
                    })
                })
            })?;
        }
        self.repeat(Some(left(wanted)), |own, _| own.take(last, throw, sort))
    }
}
