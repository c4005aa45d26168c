//! Best play as advice: for the player, what to do; for the designer, which options are dead, and
//! what each variant changes.

mod contrast;
mod policy;
mod table;

pub use table::{json, rows};

use super::document::Block;
use super::sheet::{self, Part};
use crate::model::{
    BestPlay, CaseResult, Figure, FirstChoice, Item, Policy, Results, Sheet, capitalized, counted,
    listed,
};

/// The most variants whose first choice, or whose chart, is shown.
const SHOWN: usize = 3;
/// The most rules of thumb for one choice, and the most names after one.
const LISTED: usize = 6;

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
}

/// For a run whose files are written.
pub fn blocks(results: &Results) -> Vec<Block> {
    parts(results, Some(results.formats.table(table::NAME)))
        .into_iter()
        .map(Part::into_block)
        .collect()
}

/// Empty unless some choice can come up.
pub fn parts(results: &Results, file: Option<String>) -> Vec<Part> {
    let adviser = Adviser { results, runs: runs(results).collect(), file };
    let mut choices: Vec<&Policy> = Vec::new();
    for policy in adviser.runs.iter().flat_map(|run| &run.play.choices) {
        choices.extend(choices.iter().all(|own| !own.is_of(policy)).then_some(policy));
    }
    let advice = choices.into_iter().flat_map(|choice| adviser.choice(choice));
    advice.chain(adviser.gains()).collect()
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

/// Each distinct key, with all that have it.
fn grouped<K: PartialEq, T>(all: impl Iterator<Item = (K, T)>) -> Vec<(K, Vec<T>)> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for (key, item) in all {
        match groups.iter_mut().find(|own| own.0 == key) {
            Some(group) => group.1.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups
}

impl<'a> Adviser<'a> {
    fn is_one_case(&self) -> bool {
        self.results.cases.len() == 1
    }

    fn has_variants(&self) -> bool {
        self.results.cases[0].variants.len() > 1
    }

    fn case(&self, case: &CaseResult) -> String {
        let axes = self.results.axes.iter().zip(&case.point);
        let settings = axes.map(|(axis, &at)| format!("{} = {}", axis.label, axis.values[at]));
        let name = self.results.named_cases.then(|| case.name.clone());
        name.into_iter().chain(settings).collect::<Vec<_>>().join(", ")
    }

    /// The sentence, with the variants and cases of which it holds unless those are all.
    fn under(&self, sentence: &str, runs: &[Run]) -> String {
        let cases = self
            .results
            .cases
            .iter()
            .filter(|case| self.runs.iter().any(|run| std::ptr::eq(run.case, *case)))
            .count();
        let by_variant = grouped(runs.iter().map(|run| (run.variant(), run.case)));
        let place = |own: &[&CaseResult]| match own.len() {
            count if count == cases => String::new(),
            count if count > LISTED => format!("in {count} of {cases} cases"),
            _ => format!(
                "in {}",
                listed(&Vec::from_iter(
                    own.iter().map(|own| format!("the case {}", self.case(own)))
                ))
            ),
        };
        let scopes = grouped(by_variant.iter().map(|(variant, cases)| (place(cases), *variant)));
        let scope = |(place, variants): (String, Vec<&str>)| {
            let is_all = variants.len() == self.results.cases[0].variants.len();
            format!(
                "{} {place}",
                if is_all { String::new() } else { format!("under {}", listed(&variants)) }
            )
            .trim()
            .to_owned()
        };
        match scopes.into_iter().map(scope).collect::<Vec<_>>().join("; ") {
            scope if scope.is_empty() => capitalized(sentence),
            scope => format!("{}: {sentence}", capitalized(&scope)),
        }
    }

    fn choice(&self, choice: &Policy) -> Vec<Part> {
        let runs = || self.runs.iter().filter_map(|run| Some((*run, run.policy(choice)?)));
        let heading = format!(
            "Best play for {}: {}",
            choice.player,
            choice.name.replace('.', ", ").replace('_', " ")
        );
        let mut parts = vec![Part::Block(Block::Heading(heading))];
        for (run, first) in
            runs().filter_map(|(run, _)| Some((run, run.first(choice)?))).take(SHOWN)
        {
            parts.push(Part::Block(Block::Paragraph(self.under(&verdict(first), &[run]))));
            parts.extend(sheet::parts(first.sheet.clone()));
        }

        // Where the first choice is the only one, its verdict has said all.
        let is_open = |(run, policy): &(Run, &Policy)| {
            policy.positions.len() > 1 || run.first(choice).is_none()
        };
        let thumbs =
            grouped(runs().filter(is_open).map(|(run, policy)| (policy::thumb(policy), run)));
        let mut lines: Vec<String> =
            thumbs.iter().take(LISTED).map(|(words, runs)| self.under(words, runs)).collect();
        lines.extend((thumbs.len() > LISTED).then(|| {
            format!("Elsewhere there are {}.", counted(thumbs.len() - LISTED, "other rule"))
        }));
        let by_variant = grouped(runs().map(|(run, policy)| (run.variant, (run, policy))));
        let merits = by_variant.into_iter().flat_map(|(_, own)| {
            let (runs, policies): (Vec<Run>, Vec<&Policy>) = own.into_iter().unzip();
            let words = policy::merits(&policies);
            runs.into_iter().filter_map(move |run| Some((words.clone()?, run)))
        });
        lines.extend(grouped(merits).iter().map(|(words, runs)| self.under(words, runs)));
        lines.extend(contrast::lines(self, choice));
        parts.extend((!lines.is_empty()).then_some(Part::Block(Block::Bullets(lines))));

        let charts =
            grouped(runs().filter_map(|(run, policy)| Some((policy::chart(policy)?, run))));
        for (chart, runs) in charts.iter().take(SHOWN) {
            parts.push(Part::Block(Block::Paragraph(self.under(&chart.key, runs))));
            for (caption, rows) in &chart.panels {
                parts.extend(
                    [Block::Paragraph(caption.clone()), Block::Printed(rows.clone())]
                        .map(Part::Block),
                );
            }
        }
        let has_more = runs().any(|(_, policy)| policy.thumb.is_none());
        let cut = runs().any(|(_, policy)| policy.left_out > 0);
        let file = self.file.as_ref().filter(|_| has_more || cut || thumbs.len() > LISTED);
        let which = if cut { "the likeliest positions" } else { "every position" };
        parts
            .extend(file.map(|file| Part::Block(Block::Paragraph(format!("{file} has {which}.")))));
        parts
    }

    /// In a run of several cases, as a range over them.
    fn gains(&self) -> Vec<Part> {
        let all = self
            .runs
            .iter()
            .flat_map(|run| run.play.gains.iter().map(move |own| (&own.player, (*run, own))));
        let (players, variants) = (grouped(all), &self.results.cases[0].variants);
        let (mut sheet, mut lines) = (Sheet::named(Sheet::of(variants).names, &[]), Vec::new());
        for (player, gains) in &players {
            let goal = crate::model::Goal::metric_of(player);
            let figure = |run: &Run, value: f64| {
                let measure =
                    run.case.variants[run.variant].all().find(|own| own.metric.name == goal);
                let is_chance =
                    measure.is_some_and(|own| own.metric.kind == crate::model::Kind::Chance);
                Figure::exact(crate::model::settled(value), is_chance)
            };
            let gain = |own: &crate::model::Gain| {
                Some(own.best - own.fixed?).map(|gain| if gain.abs() < 1e-9 { 0.0 } else { gain })
            };
            sheet.part(&format!("Goal of {player}"), &[]);
            let rows: [(&str, &dyn Fn(&crate::model::Gain) -> Option<f64>); 3] = [
                ("best play", &|own| Some(own.best)),
                ("the fixed rule", &|own| own.fixed),
                ("gain", &gain),
            ];
            for (label, value) in rows {
                let cell = |at: usize| {
                    let (run, own) = gains.iter().find(|own| own.0.variant == at)?;
                    Some(figure(run, value(own)?))
                };
                sheet.put(Item::amount(label, &goal), (0..variants.len()).map(cell));
            }
            for (_, own) in grouped(gains.iter().map(|own| (own.0.variant, own))) {
                let known = || own.iter().filter_map(|(run, own)| Some((run, gain(own)?)));
                let by_gain = |a: &(&Run, f64), b: &(&Run, f64)| a.1.total_cmp(&b.1);
                let Some((least, most)) = known().min_by(by_gain).zip(known().max_by(by_gain))
                else {
                    continue;
                };
                let [low, high] = [least, most].map(|(run, gain)| figure(run, gain).short());
                let words = match most.1 > 0.0 {
                    true => format!(
                        "{player} gains from {low} to {high}, the most in the case {}.",
                        self.case(most.0.case)
                    ),
                    false => format!("{player} gains nothing."),
                };
                lines.push(self.under(&words, &Vec::from_iter(own.iter().map(|own| own.0))));
            }
        }
        if players.is_empty() {
            return Vec::new();
        }
        let others = if players.len() > 1 { ", while the others play their best" } else { "" };
        let note = format!(
            "By the fixed rule a player always takes the first option, or the key's default{others}."
        );
        let mut parts = vec![Part::Block(Block::Heading("What best play gains".into()))];
        parts.push(if self.is_one_case() {
            Part::Sheet(sheet)
        } else {
            Part::Block(Block::Bullets(lines))
        });
        parts.push(Part::Block(Block::Paragraph(note)));
        parts
    }
}

fn verdict(first: &FirstChoice) -> String {
    let names = &first.sheet.names;
    let often = (first.chance < 1.0 - 1e-9).then(|| {
        format!(" It comes up in {} of the trials.", Figure::exact(first.chance, true).short())
    });
    let words = match first.best {
        Some(best) => format!("the best first choice is \"{}\". Each column takes its option, and plays best after that.", names[best]),
        None => "the first choice follows the dice. Each column takes its option the first time, whatever was rolled, and plays best after that.".into(),
    };
    words + &often.unwrap_or_default()
}
