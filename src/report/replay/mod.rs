//! A replay for standard output: the variants side by side, or as JSON.

mod columns;
mod json;

pub use json::json;

use std::collections::BTreeSet;

use super::document::{Block, Cell, Document, Grid, Group, Line};
use super::overview::{STAND_IN_CURE, stand_ins_notice};
use crate::model::{Kind, Topic, counted, grouped, limits, listed};
use crate::study::replay::{Account, Change, Cue, DiceSource, Found, Replay};

pub fn document(replay: &Replay) -> Document {
    Document(
        [opening(replay), columns::blocks(replay), closing(replay)].into_iter().flatten().collect(),
    )
}

fn stand_ins(replay: &Replay) -> BTreeSet<&str> {
    replay.accounts.iter().flat_map(|account| account.rules.stand_ins()).collect()
}

fn opening(replay: &Replay) -> Vec<Block> {
    let mut line = match &replay.source {
        DiceSource::Trial { seed, trial, found: None } => format!("Trial {trial} of seed {seed}."),
        DiceSource::Trial { seed, trial, found: Some(Found { condition, from, under, .. }) } => {
            let start = if *from == 0 { String::new() } else { format!(" from {from}") };
            format!(
                "Trial {trial} of seed {seed} is the first{start} where \"{condition}\". It holds under {}.",
                listed(under)
            )
        }
        DiceSource::Table { .. } => "With your dice.".to_owned(),
    };
    if replay.cases > 1 {
        let point = replay.point.iter().map(|(key, value)| format!(", {key} = {value}"));
        let (point, count) = (point.collect::<String>(), counted(replay.cases, "case"));
        line += &format!(" Case {}{point}; --case chooses among {count}.", replay.case);
    }
    let mut blocks = vec![Block::Title(replay.title.clone()), Block::Paragraph(line)];
    let notice = stand_ins_notice(stand_ins(replay));
    blocks.extend(notice.map(|notice| Block::Notice(notice, STAND_IN_CURE)));
    blocks
}

fn closing(replay: &Replay) -> Vec<Block> {
    let cut: Vec<&str> =
        replay.accounts.iter().filter(|own| own.is_cut).map(|own| &*own.rules.label).collect();
    let notice = format!(
        "Under {} the trial is too long to tell: a replay has a limit of {} lines. It was played on \
         to its end.",
        listed(&cut),
        grouped(limits::REPLAY_LINES)
    );
    let notice = (!cut.is_empty())
        .then_some(Block::Notice(notice, "Shorten it with `--set`, or tell fewer `--variants`."));
    let mut blocks = Vec::from_iter(notice.into_iter().chain(end_state(replay).map(Block::Grid)));
    let DiceSource::Table { used, unused } = &replay.source else { return blocks };
    let faces = |faces: &[i64]| faces.iter().map(|face| format!("{face},")).collect::<String>();
    let wanting = replay.accounts.iter().find_map(|t| Some((&t.rules.label, t.wants.as_ref()?)));
    if let Some((variant, (cue, die))) = wanting {
        blocks.push(Block::Paragraph(format!(
            "The dice have run out. The next one needed is a d{} for {}, in {} under {variant}. \
             Add its face: --dice {}N",
            die.sides,
            die.purpose,
            occasion(&cue.step, cue),
            faces(used)
        )));
    }
    if !unused.is_empty() {
        let (used, unused) = (used.len(), faces(unused));
        let notice = format!(
            "Only {used} of your dice were needed. Not used: {}.",
            unused.trim_end_matches(',')
        );
        blocks.push(Block::Notice(notice, ""));
    }
    blocks
}

/// `siege`, `siege (pass 2)`, or inside two repeats `siege (pass 2.1)`.
fn occasion(name: &str, cue: &Cue) -> String {
    let passes: Vec<String> = cue.passes.iter().map(u32::to_string).collect();
    if passes.is_empty() { name.to_owned() } else { format!("{name} (pass {})", passes.join(".")) }
}

/// How things stand under each variant that reached the end: what has changed, and the headlines.
fn end_state(replay: &Replay) -> Option<Grid> {
    let ended: Vec<&Account> = replay.accounts.iter().filter(|t| t.wants.is_none()).collect();
    let is_told = |Change { metric, start, end }: &&Change| {
        let is_standing = metric.topic == Topic::State && metric.kind == Kind::Amount;
        let leads = metric.topic == Topic::Question || (metric.headline && is_standing);
        !metric.subject.is_step && (leads || start != end)
    };
    let told = ended.iter().flat_map(|account| &account.changes).filter(is_told);
    let mut untold: BTreeSet<&str> = told.map(|change| change.metric.name.as_str()).collect();
    let all = ended.iter().flat_map(|account| &account.changes).map(|change| &change.metric);
    let lines: Vec<Line> = (all.filter(|metric| untold.remove(metric.name.as_str())))
        .map(|metric| {
            let cell = |account: &&Account| {
                let own = account.changes.iter().find(|change| change.metric.name == metric.name);
                Cell::from(match own.and_then(|change| change.end) {
                    None => "-".to_owned(),
                    Some(value) if metric.kind == Kind::Amount => grouped(value),
                    Some(value) => if value == 0 { "no" } else { "yes" }.to_owned(),
                })
            };
            let label = format!("{}: {}", metric.subject.id, metric.label);
            Line { label, indented: false, cells: ended.iter().map(cell).collect() }
        })
        .collect();
    let names = ended.iter().map(|account| account.rules.label.clone());
    (!lines.is_empty()).then(|| Grid {
        header: ["At the end".to_owned()].into_iter().chain(names).collect(),
        groups: vec![Group { heading: String::new(), lines }],
        ..Grid::default()
    })
}
