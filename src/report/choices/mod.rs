//! Best play as advice: for the player, what to do; for the designer, which options are dead, and
//! what each variant changes.

mod chart;
mod contrast;
mod gains;
mod policy;
mod table;

pub use table::{json, rows};

use super::document::Block;
use super::sheet::{self, Part};
use crate::model::{
    Answered, BestPlay, CaseResult, Figure, FirstChoice, Item, POOLED, Policy, Results, Sheet,
    capitalized, counted, find_or_insert, groups, listed, settled,
};

/// The most variants whose first choice, or whose chart, is shown.
const SHOWN: usize = 3;
/// The most rules of thumb for one choice.
const LISTED: usize = 6;
/// The most cases that are named before one.
const NAMED: usize = 3;

/// One case under one variant, in which there is a choice.
#[derive(Clone, Copy)]
struct Run<'a> {
    case: &'a CaseResult,
    variant: usize,
    play: &'a BestPlay,
}

struct Adviser<'a> {
    results: &'a Results,
    runs: Vec<Run<'a>>,
    /// Where all the positions are, if the run writes them.
    file: Option<String>,
    /// As [`Answer::goal_parts`](crate::model::Answer::goal_parts).
    goal_parts: f64,
}

/// For a run whose files are written. Empty unless some choice can come up.
pub fn blocks(results: &Results) -> Vec<Block> {
    let file = Some(results.formats.table(table::NAME));
    parts(results, file, None).into_iter().map(Part::into_block).collect()
}

/// For a quick question.
pub fn of_answer(answered: &Answered) -> Vec<Part> {
    parts(&answered.results, None, answered.answer.goal_parts)
}

fn parts(results: &Results, file: Option<String>, goal_parts: Option<i64>) -> Vec<Part> {
    let goal_parts = goal_parts.unwrap_or(1) as f64;
    let adviser = Adviser { results, runs: runs(results).collect(), file, goal_parts };
    let mut choices: Vec<&Policy> = Vec::new();
    // A variant may have choices that the others lack, each in its place in the order of play.
    for run in &adviser.runs {
        let mut next = 0;
        for policy in &run.play.choices {
            find_or_insert(&mut choices, &mut next, |own| own.is_of(policy), policy);
        }
    }
    let advice = choices.into_iter().flat_map(|choice| adviser.choice(choice));
    advice.chain(gains::parts(&adviser)).collect()
}

fn runs(results: &Results) -> impl Iterator<Item = Run<'_>> {
    results.cases.iter().flat_map(|case| {
        let all = case.variants.iter().enumerate();
        all.filter_map(move |(variant, own)| {
            Some(Run { case, variant, play: own.best_play.as_ref()? })
        })
    })
}

impl<'a> Run<'a> {
    fn variant(&self) -> &'a str {
        &self.case.variants[self.variant].rules.label
    }

    fn policy(&self, choice: &Policy) -> Option<&'a Policy> {
        self.play.choices.iter().find(|own| own.is_of(choice))
    }

    fn first(&self, choice: &Policy) -> Option<&'a FirstChoice> {
        self.play.first.as_ref().filter(|own| self.play.choices[own.choice].is_of(choice))
    }
}

impl Adviser<'_> {
    fn is_one_case(&self) -> bool {
        self.results.cases.len() == 1
    }

    /// `the case forces.red.strength = 7`
    fn case(&self, case: &CaseResult) -> String {
        let axes = self.results.axes.iter().zip(&case.point);
        let settings = axes.map(|(axis, &at)| format!("{} = {}", axis.label, axis.values[at]));
        let name = self.results.named_cases.then(|| case.name.clone());
        format!("the case {}", Vec::from_iter(name.into_iter().chain(settings)).join(", "))
    }

    /// The sentence, after the variants and cases of which it holds unless those are all.
    fn under(&self, sentence: &str, runs: &[Run]) -> String {
        let Results { cases, named_cases, .. } = self.results;
        let played = cases.iter().filter(|case| !named_cases || case.name != POOLED).count();
        let place = |own: &[&CaseResult]| match own.len() {
            count if count == played => None,
            count if count > NAMED => Some(format!("in {count} of {played} cases")),
            _ => Some(format!(
                "in {}",
                listed(&Vec::from_iter(own.iter().map(|own| self.case(own))))
            )),
        };
        let by_variant = groups(runs.iter().map(|run| (run.variant(), run.case)));
        let scope = |(place, variants): (Option<String>, Vec<&str>)| {
            let is_some = variants.len() < cases[0].variants.len();
            let under = is_some.then(|| format!("under {}", listed(&variants)));
            Vec::from_iter(under.into_iter().chain(place)).join(", ")
        };
        let scopes = groups(by_variant.iter().map(|(variant, cases)| (place(cases), *variant)));
        match Vec::from_iter(scopes.into_iter().map(scope)).join("; ") {
            scope if scope.is_empty() => capitalized(sentence),
            scope => format!("{}: {sentence}", capitalized(&scope)),
        }
    }

    fn choice(&self, choice: &Policy) -> Vec<Part> {
        let runs: Vec<_> =
            self.runs.iter().filter_map(|run| Some((*run, run.policy(choice)?))).collect();
        let name = Vec::from_iter(choice.name.rsplit('.')).join(" in ").replace('_', " ");
        let mut parts =
            vec![Part::Block(Block::Heading(format!("Best play for {}: {name}", choice.player)))];
        for (run, first) in
            runs.iter().filter_map(|(run, _)| Some((*run, run.first(choice)?))).take(SHOWN)
        {
            parts.push(Part::Block(Block::Paragraph(self.under(&verdict(first), &[run]))));
            parts.extend(sheet::parts(first_sheet(first, self.goal_parts)));
        }
        let lines = [self.thumbs(choice, &runs), self.merits(&runs), contrast::lines(self, choice)]
            .concat();
        parts.extend((!lines.is_empty()).then_some(Part::Block(Block::Bullets(lines))));

        let charts =
            groups(runs.iter().filter_map(|(run, policy)| Some((chart::draw(policy)?, *run))));
        for (chart, runs) in charts.iter().take(SHOWN) {
            parts.push(Part::Block(Block::Paragraph(self.under(&chart.key, runs))));
            for (caption, rows) in chart.panels.iter().cloned() {
                parts.extend([Block::Paragraph(caption), Block::Chart(rows)].map(Part::Block));
            }
        }
        let is_cut = runs.iter().any(|(_, policy)| policy.left_out > 0);
        let which = if is_cut { "the likeliest positions" } else { "every position" };
        let file = self.file.iter().map(|file| Block::Paragraph(format!("{file} has {which}.")));
        parts.extend(file.map(Part::Block));
        parts
    }

    fn thumbs(&self, choice: &Policy, runs: &[(Run, &Policy)]) -> Vec<String> {
        // Where the first choice is the only one, its verdict has said all.
        let open =
            runs.iter().filter(|(run, own)| own.positions.len() > 1 || run.first(choice).is_none());
        let mut all = groups(open.map(|(run, policy)| (policy::thumb(policy), *run)));
        all.sort_by_key(|own| std::cmp::Reverse(own.1.len()));
        let rest = (all.len() > LISTED)
            .then(|| format!("The rest have {}.", counted(all.len() - LISTED, "other rule")));
        all.iter().take(LISTED).map(|(words, runs)| self.under(words, runs)).chain(rest).collect()
    }

    /// Each variant's are over all of its cases.
    fn merits(&self, runs: &[(Run, &Policy)]) -> Vec<String> {
        let by_variant = groups(runs.iter().map(|own| (own.0.variant, *own)));
        let all = by_variant.into_iter().flat_map(|(_, own)| {
            let (runs, policies): (Vec<Run>, Vec<&Policy>) = own.into_iter().unzip();
            let words = policy::merits(&policies);
            runs.into_iter().filter_map(move |run| Some((words.clone()?, run)))
        });
        groups(all).iter().map(|(words, runs)| self.under(words, runs)).collect()
    }
}

fn first_sheet(first: &FirstChoice, goal_parts: f64) -> Sheet {
    let mut sheet = Sheet::named(first.columns.clone(), &[]);
    sheet.part("", &[]);
    for (at, (label, metric, figures)) in first.rows.iter().enumerate() {
        let parts = if at == 0 { goal_parts } else { 1.0 };
        sheet.put(
            Item::amount(label, metric),
            figures.iter().map(|&own| Figure { value: own.value / parts, ..own }),
        );
    }
    sheet
}

fn verdict(first: &FirstChoice) -> String {
    let words = match first.best.map(|at| &first.columns[at]) {
        Some(best) => format!("the best first choice is \"{best}\". Each column takes its option, and plays best after that."),
        None => "the best first choice depends on the dice before it. Beside best play, each column takes \
                 its option the first time, whatever was rolled, and plays best after that."
            .into(),
    };
    match Figure::exact(settled(first.chance), true) {
        often if often.value < 1.0 => format!("{words} It comes up {} of the time.", often.short()),
        _ => words,
    }
}
