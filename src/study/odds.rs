//! Runs a player's quick question, and the "what if"s that its advice needs.

use super::run::Effort;
use crate::engine::exact::Budget;
use crate::engine::plain::{self, Moment, Referee};
use crate::model::{
    Answered, Choice, Die, Error, Fault, FaultKind, Faults, Item, Method, Results, VariantResult,
};
use crate::scenario::{
    Draft, Entries, Filter, Node, Opening, Played, QuickQuestion, Record, Scenario, Variant,
    argument, key, node,
};
use crate::table::Library;

/// A fraction of a second for each group of metrics.
const QUICK: Effort = Effort {
    precision: None,
    finds_ends: true,
    advises: true,
    budget: Budget { bytes: 24 << 20, work: 400_000_000, ..Budget::FULL },
};
/// Enough to give a chance within a third of a point, and few enough to give it at once.
const TRIALS: i64 = 100_000;

type Run<'a> = &'a dyn Fn(&Scenario, Effort) -> Result<Results, Error>;

/// A question, and what it needs of whoever asks it.
pub struct Asker<'a> {
    pub question: &'a QuickQuestion,
    pub library: &'a Library,
    /// Adds to the scenario what is not among the question's own inputs.
    pub complete: &'a dyn Fn(&mut Draft) -> Result<(), Error>,
    pub load: &'a dyn Fn(&Draft) -> Result<Scenario, Error>,
    pub run: Run<'a>,
}

impl Asker<'_> {
    /// `given` may have `set`, since a question may lay its scenario out by what that will change.
    pub fn ask(&self, given: Entries, wants_advice: bool) -> Result<(Draft, Answered), Error> {
        let (question, set, faults) = (self.question, key("set", ""), Faults::default());
        let text =
            |own: &Node| own.items().iter().map(Node::to_string).collect::<Vec<_>>().join(",");
        let texts = given.0.iter().map(|own| (own.name().to_owned(), text(own))).collect();

        let keys = question.inputs.iter().map(|input| &input.key).chain([&set]);
        let record = Record::read(&node(given), "the question".into(), keys);
        let inputs = record.open(&faults);
        faults.check()?;
        let mut draft = (question.draft)(inputs, self.library)?;
        (self.complete)(&mut draft)?;

        let odds = AnsweredQuestion::find(&mut draft, self.load, self.run)?;
        let (answer, mut advice) = ((question.answer)(inputs, &odds)?, Vec::new());
        for advise in question.advice.iter().filter(|_| wants_advice) {
            advice.extend(advise(inputs, &odds)?);
        }
        Ok((draft, Answered { inputs: texts, results: odds.results, answer, advice }))
    }
}

struct AnsweredQuestion<'a> {
    scenario: Scenario,
    results: Results,
    run: Run<'a>,
}

impl<'a> AnsweredQuestion<'a> {
    /// Answers exactly if that is quick, unless the draft names its method. The draft is left
    /// naming the method and the trials that were used.
    fn find(
        draft: &mut Draft,
        load: impl Fn(&Draft) -> Result<Scenario, Error>,
        run: Run<'a>,
    ) -> Result<Self, Error> {
        if draft.root.get("trials").is_none() {
            draft.change(Entries::of("trials", TRIALS))?;
        }
        let play = |draft: &Draft, effort| {
            let scenario = load(draft)?;
            if scenario.cases.count() > 1 || scenario.cases.are_named() {
                let cure = "--save the scenario without them, add them, and `crtlab run` it";
                return Err(
                    Fault::general("`odds` takes no sweep or cases from --set", cure).into()
                );
            }
            Ok(AnsweredQuestion { results: run(&scenario, effort)?, scenario, run })
        };
        if draft.root.get("method").is_some() {
            return play(draft, Effort::default());
        }
        exactly_if_quick(|method| {
            draft.change(Entries::of("method", method.name()))?;
            play(draft, QUICK)
        })
    }
}

fn exactly_if_quick<T>(mut play: impl FnMut(Method) -> Result<T, Error>) -> Result<T, Error> {
    match play(Method::Exact) {
        Err(error) if error.is(FaultKind::TooLarge) => play(Method::MonteCarlo),
        outcome => outcome,
    }
}

impl Played for AnsweredQuestion<'_> {
    fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    fn results(&self) -> &[VariantResult] {
        &self.results.cases[0].variants
    }

    fn what_if(&self, variants: Vec<Variant>, items: &[Item]) -> Result<Vec<VariantResult>, Error> {
        let metrics = items.iter().flat_map(Item::metrics).map(|name| argument("the advice", name));
        let mut scenario = self.scenario.clone();
        (scenario.variants, scenario.expectations) = (variants, Vec::new());
        scenario.filter = Filter::read(&metrics.collect::<Vec<_>>(), &Faults::default());
        // Even where the answer was sampled, noise should not decide a choice.
        let mut results = exactly_if_quick(|method| {
            scenario.method = method;
            (self.run)(&scenario, Effort { advises: false, ..QUICK })
        })?;
        Ok(results.cases.swap_remove(0).variants)
    }

    fn opening(&self, variant: &Variant) -> Result<Opening, Error> {
        let plan = self.scenario.plan(&self.scenario.situation(0)?, variant)?;
        let mut listener = Listener::default();
        plain::play(&plan.program, &mut listener);
        Ok(listener.opening)
    }
}

/// A rule cannot be stopped, so after the first die it plays out unheard, on 1s.
#[derive(Default)]
struct Listener {
    opening: Opening,
    has_rolled: bool,
}

impl Referee for Listener {
    fn gives_up(&mut self) -> bool {
        self.has_rolled
    }

    fn roll(&mut self, _: Moment, _: Die) -> i64 {
        self.has_rolled = true;
        1
    }

    fn narrate(&mut self, _: Moment, line: &dyn Fn() -> String) {
        self.opening.lines.extend((!self.has_rolled).then(line).filter(|own| !own.is_empty()));
    }

    fn hear(&mut self, choice: &dyn Fn() -> Choice) {
        self.opening.choices.extend((!self.has_rolled).then(choice));
    }
}
