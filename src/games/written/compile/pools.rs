//! What is read from a pool. Each question adds a tally where the dice are rolled, so the state
//! holds the number of hits, or the three highest, and not every face.

use super::state::{Compiler, Done, Throw};
use crate::games::written::act::{Act, How};
use crate::games::written::number::{
    self, ANY, ONE, ZERO, ends, equal, fixed, max, min, minus, negative, not_negative, sum, times,
};
use crate::games::written::value::{Pool, Scalar, Share, Sort, Value};
use crate::model::{Slot, limits};
use crate::scenario::expression::Expression;
use crate::scenario::expression::syntax::{Phrase, Span, Syntax};

/// Values, the highest first, each with how many there are.
pub type Listing = Vec<(Expression, Expression)>;

type Worth<'b, 'a> = dyn FnMut(&mut Compiler<'a>, Scalar) -> Done<Expression> + 'b;

const COUNT: (i64, i64) = (0, limits::ALL_PASSES as i64 * limits::MARKS as i64);

impl<'a> Compiler<'a> {
    pub fn pool(&mut self, syntax: &Syntax) -> Done<Pool> {
        let value = self.value(syntax)?;
        self.pool_of(value, &syntax.span)
    }

    pub fn pool_of(&mut self, value: Value, span: &Span) -> Done<Pool> {
        match value {
            Value::Pool(pool) => Ok(pool),
            Value::Die(die) => self.throw_one(die, span),
            other => self.misfit(span, &other, "a pool of dice", "dice become a number once anything is added to them, or their name is changed; for two numbers use `max` or `min`"),
        }
    }

    /// `2d6 + 3d8`. The throws from `first_own` on were made for this phrase, so they can share tallies.
    pub fn join(&mut self, values: Vec<Value>, parts: &[Syntax], first_own: usize) -> Done<Pool> {
        let mut pools = Vec::new();
        for (value, part) in values.into_iter().zip(parts) {
            pools.push(self.pool_of(value, &part.span)?);
            if pools[0].sort.is_numeric() != pools[pools.len() - 1].sort.is_numeric() {
                return self.fail(
                    &part.span,
                    "dice with numbers and dice with symbols cannot be one pool",
                    "roll them apart",
                );
            }
        }
        let sort = pools.iter().fold(pools[0].sort, |all, pool| all.with(pool.sort));
        let parts: Vec<Share> = pools.into_iter().flat_map(|pool| pool.parts).collect();
        self.grow(parts.len())?;
        let own = parts.iter().map(|part| match *part {
            Share::Thrown(throw) if throw >= first_own => Some(&self.throws[throw]),
            _ => None,
        });
        let Some(own) = own.collect::<Option<Vec<_>>>() else { return Ok(Pool { parts, sort }) };
        let first = own.iter().min_by_key(|throw| throw.begins).expect("a sum has parts");
        let values = own.iter().map(|throw| throw.values.clone()).collect::<Option<Vec<_>>>();
        let joined = Throw {
            feeds: own.iter().flat_map(|throw| throw.feeds.clone()).collect(),
            values: values.map(|all| all.into_iter().flatten().collect()),
            size: own.iter().map(|throw| throw.size.clone()).collect::<Option<Vec<_>>>().map(sum),
            counts: None,
            totals: Vec::new(),
            ..**first
        };
        self.grow(joined.feeds.len())?;
        self.throws.push(joined);
        Ok(Pool { parts: vec![Share::Thrown(self.throws.len() - 1)], sort })
    }

    /// A variable that begins at 0 just before the dice of a throw.
    fn new_tally(&mut self, throw: usize) -> Slot {
        let slot = self.plan.slot(0);
        self.later[self.throws[throw].begins].push(Act::Change(How::Let, slot, ZERO, None));
        slot
    }

    /// Adds up `worth`, which has one for each of the throw's feeds.
    fn tally(&mut self, throw: usize, worth: Vec<Expression>) -> Expression {
        if worth.iter().all(|own| number::is(own, 0)) {
            return ZERO;
        }
        let (slot, mut reach) = (self.new_tally(throw), (0, 0));
        for (at, worth) in worth.into_iter().enumerate().filter(|(_, own)| !number::is(own, 0)) {
            reach = (ends(&worth).0.min(reach.0), ends(&worth).1.max(reach.1));
            let act = self.changing(How::Add, slot, worth);
            self.later[self.throws[throw].feeds[at].0].push(act);
        }
        let most =
            self.throws[throw].size.as_ref().map_or(COUNT.1, |size| ends(size).1.clamp(0, COUNT.1));
        self.settled(slot, (reach.0.max(-limits::VALUE) * most, reach.1.min(limits::VALUE) * most))
    }

    fn tally_by(&mut self, throw: usize, worth: impl Fn(Expression) -> Expression) -> Expression {
        let worth =
            self.throws[throw].feeds.iter().map(|(_, value)| worth(value.clone())).collect();
        self.tally(throw, worth)
    }

    pub fn pool_size(&mut self, pool: &Pool) -> Expression {
        let size = |part: &Share| match *part {
            Share::Thrown(throw) => {
                self.throws[throw].size.clone().unwrap_or_else(|| self.tally_by(throw, |_| ONE))
            }
            Share::Listed(ref all) => sum(all.iter().map(|(_, count)| count.clone())),
        };
        sum(pool.parts.iter().map(size).collect::<Vec<_>>())
    }

    /// The sum of its numbers, or its one symbol.
    pub fn total(&mut self, pool: &Pool, span: &Span) -> Done<Scalar> {
        let is_one = !pool.sort.is_numeric() && ends(&self.pool_size(pool)).1 <= 1;
        if pool.sort == Sort::Word && !is_one {
            let cure =
                "count one of them, as `count(SYMBOL in DICE)`; or go through them with `for`";
            return self.fail(
                span,
                "these may be several symbols, where one value is needed",
                cure,
            );
        }
        let sort = if is_one { pool.sort } else { Sort::Number };
        let worth = |value| Scalar { value, sort: pool.sort }.into_sort(sort);
        let of_part = |part: &Share| match *part {
            Share::Thrown(throw) => {
                let known = self.throws[throw].totals.iter().find(|own| own.0 == sort).cloned();
                known.map(|own| own.1).unwrap_or_else(|| {
                    let total = self.tally_by(throw, worth);
                    self.throws[throw].totals.push((sort, total.clone()));
                    total
                })
            }
            Share::Listed(ref all) => {
                sum(all.iter().map(|(value, count)| times(worth(value.clone()), count.clone())))
            }
        };
        Ok(Scalar { value: sum(pool.parts.iter().map(of_part).collect::<Vec<_>>()), sort })
    }

    /// The sum of what each die is `worth`. The pool is what `written` stands for.
    pub fn add_up(
        &mut self,
        pool: &Pool,
        written: &Syntax,
        worth: &mut Worth<'_, 'a>,
    ) -> Done<Expression> {
        let mut totals = Vec::new();
        for part in &pool.parts {
            if let Share::Thrown(throw) = *part
                && let Some(all) = self.as_rolled(throw, pool.sort, written, worth)?
            {
                totals.push(self.tally(throw, all));
                continue;
            }
            let (total, listing) = (self.variable(ZERO), self.listing(part, &written.span)?);
            self.block(|own, _| {
                listing.into_iter().try_for_each(|(value, count)| {
                    let key = fixed(&value).map_or(String::new(), |face| face.to_string());
                    let (acts, worth) = own.along(key, |own| {
                        own.apart(|own| worth(own, Scalar { value, sort: pool.sort }))
                    })?;
                    if acts.is_empty() {
                        own.change(How::Add, total, times(count, worth));
                        return Ok(());
                    }
                    own.repeat(Some(count), |own, _| {
                        own.acts.extend(acts);
                        own.change(How::Add, total, worth);
                        Ok(())
                    })
                })
            })?;
            totals.push(self.settled(total, ANY));
        }
        Ok(sum(totals))
    }

    /// What each feed is worth, if that can be known as it is rolled.
    fn as_rolled(
        &mut self,
        throw: usize,
        sort: Sort,
        written: &Syntax,
        worth: &mut Worth<'_, 'a>,
    ) -> Done<Option<Vec<Expression>>> {
        let (is_just_rolled, born) =
            (matches!(written.phrase, Phrase::Roll(_)), self.throws[throw].born);
        let mut all = Vec::new();
        for (_, value) in self.throws[throw].feeds.clone() {
            let face = value.slots();
            let (acts, worth) = self.apart(|own| worth(own, Scalar { value, sort }))?;
            let is_there = |slot: &Slot| {
                let is_older =
                    slot.index() < born && (is_just_rolled || self.frozen.contains(slot));
                let is_copy = is_just_rolled
                    && self.moments.iter().any(|own| own.copies.values().any(|copy| copy == slot));
                face.contains(slot) || is_older || is_copy
            };
            if !acts.is_empty() || !worth.slots().iter().all(is_there) {
                return Ok(None);
            }
            all.push(worth);
        }
        Ok(Some(all))
    }

    fn listing(&mut self, part: &Share, span: &Span) -> Done<Listing> {
        let throw = match *part {
            Share::Listed(ref all) => return self.grow(all.len()).map(|()| all.to_vec()),
            Share::Thrown(throw) => throw,
        };
        let values =
            self.throws[throw].values.as_ref().map(|all| Vec::from_iter(all.iter().rev().copied()));
        let Some(values) = values else {
            let cure =
                "give the explosion a `limit`, or ask only for a sum, a count, or the highest few";
            return self.fail(
                span,
                "these dice can show too many different values to be put in order",
                cure,
            );
        };
        self.grow(values.len() * self.throws[throw].feeds.len())?;
        let counts = self.throws[throw].counts.clone().unwrap_or_else(|| {
            values
                .iter()
                .map(|&face| self.tally_by(throw, |own| equal(own, Expression::Number(face))))
                .collect()
        });
        self.throws[throw].counts = Some(counts.clone());
        Ok(values.into_iter().map(Expression::Number).zip(counts).collect())
    }

    /// Each face with how many dice show it, as far as the rules have had those counted.
    pub fn known_faces(&self, pool: &Pool) -> impl Iterator<Item = (String, Expression)> {
        let throw = if let [Share::Thrown(throw)] = pool.parts[..] {
            Some(&self.throws[throw])
        } else {
            None
        };
        let (faces, spell) = (
            throw.into_iter().flat_map(|own| own.values.iter().flatten().rev()),
            self.game.lexicon.speller(pool.sort),
        );
        faces
            .map(move |&face| spell(face))
            .zip(throw.and_then(|own| own.counts.clone()).unwrap_or_default())
    }

    pub fn sorted(&mut self, pool: &Pool, span: &Span) -> Done<Listing> {
        let parts = pool.parts.iter().map(|part| self.listing(part, span));
        let mut all = parts.collect::<Done<Vec<_>>>()?.concat();
        if pool.parts.len() == 1 {
            return Ok(all);
        } else if all.iter().all(|(value, _)| fixed(value).is_some()) {
            all.sort_by_key(|(value, _)| std::cmp::Reverse(fixed(value)));
            let alike = all.chunk_by(|a, b| fixed(&a.0) == fixed(&b.0));
            return Ok(alike
                .map(|own| (own[0].0.clone(), sum(own.iter().map(|own| own.1.clone()))))
                .collect());
        }
        // Each value sinks past the higher ones before it.
        for at in (1..all.len()).flat_map(|last| (1..=last).rev()) {
            self.grow(8)?;
            let (upper, lower) = (all[at - 1].clone(), all[at].clone());
            let turns = self.hold(number::over(lower.0.clone(), upper.0.clone()));
            let mut pick = |a: &Expression, b: &Expression| {
                self.hold(number::choose(turns.clone(), a.clone(), b.clone()))
            };
            all[at - 1] = (pick(&lower.0, &upper.0), pick(&lower.1, &upper.1));
            all[at] = (pick(&upper.0, &lower.0), pick(&upper.1, &lower.1));
        }
        Ok(all)
    }

    /// The value at a place, from 1 for the highest.
    pub fn nth(&mut self, listing: &Listing, place: &Expression) -> Done<Expression> {
        self.grow(listing.len())?;
        let reach = listing.iter().flat_map(|(value, _)| <[i64; 2]>::from(ends(value))).chain([0]);
        let parts = listing.iter().flat_map(|(value, count)| [value.clone(), count.clone()]);
        Ok(number::call(
            [place.clone()].into_iter().chain(parts).collect(),
            number::ends_of(reach),
            |all| {
                let mut left = all[0];
                let found = all[1..].chunks(2).find(|own| {
                    left -= own[1];
                    left <= 0
                });
                found.map_or(0, |own| own[0])
            },
        ))
    }

    /// The `count` highest of some dice, or the lowest.
    pub fn keep(&mut self, count: Expression, dice: &Syntax, is_lowest: bool) -> Done<Pool> {
        const FEW: i64 = 8;
        let (count, pool) = (self.hold(not_negative(count)), self.pool(dice)?);
        if pool.sort != Sort::Number {
            return self.fail(
                &dice.span,
                "symbols are neither high nor low",
                "count one of them, as `count(SYMBOL in DICE)`",
            );
        }
        let mut all = match (&pool.parts[..], ends(&count).1) {
            (&[Share::Thrown(throw)], most @ ..=FEW) => {
                self.best_few(throw, most as usize, is_lowest)
            }
            _ => self.sorted(&pool, &dice.span)?,
        };
        let mut wanted = count;
        let mut order: Vec<_> = all.iter_mut().collect();
        if is_lowest {
            order.reverse();
        }
        for (_, count) in order {
            *count = self.hold(min(count.clone(), wanted.clone()));
            wanted = self.hold(max(minus(wanted, count.clone()), ZERO));
        }
        Ok(Pool { parts: vec![Share::Listed(all.into())], sort: Sort::Number })
    }

    /// Keeps the best so far as the dice are rolled. A place holds 0 while it is empty, and then
    /// 1 for the worst value that there can be.
    fn best_few(&mut self, throw: usize, few: usize, is_lowest: bool) -> Listing {
        let feeds = self.throws[throw].feeds.clone();
        let (low, high) =
            number::ends_of(feeds.iter().flat_map(|(_, value)| <[i64; 2]>::from(ends(value))));
        let (base, reach) =
            (Expression::Number(if is_lowest { high + 1 } else { low - 1 }), (0, high - low + 1));
        let turned = |value| if is_lowest { negative(value) } else { value };
        let slots: Vec<Slot> = (0..few).map(|_| self.new_tally(throw)).collect();
        let held = |at: usize| Expression::Slot(slots[at], reach);
        for (room, value) in feeds {
            let merit = turned(minus(value, base.clone()));
            for at in (0..few).rev() {
                let entrant = at
                    .checked_sub(1)
                    .map_or(merit.clone(), |above| min(held(above), merit.clone()));
                let act = self.changing(How::Set, slots[at], max(held(at), entrant));
                self.later[room].push(act);
            }
        }
        let mut all: Listing = (0..few)
            .map(|at| (sum([base.clone(), turned(held(at))]), number::truth(held(at))))
            .collect();
        if is_lowest {
            all.reverse();
        }
        all
    }
}
