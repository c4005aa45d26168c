//! A replay for a program to read.

use serde_json::{Map, Value, json};

use crate::study::replay::{Account, Cue, DiceSource, Die, Event, Replay};

pub fn json(replay: &Replay) -> String {
    let (seed, trial, found, unused) = match &replay.source {
        DiceSource::Trial { seed, trial, found } => {
            (Some(seed), Some(trial), found.as_ref(), &[][..])
        }
        DiceSource::Table { unused, .. } => (None, None, None, &unused[..]),
    };
    let point = replay.point.iter().map(|(key, value)| (key.clone(), json!(value)));
    let whole = json!({
        "scenario": replay.scenario,
        "title": replay.title,
        "game": replay.game,
        "case": replay.case,
        "axes": point.collect::<Map<_, _>>(),
        "seed": seed,
        "trial": trial,
        "where": found.map(|found| json!({ "condition": found.condition, "under": found.under })),
        "unused_dice": unused,
        "stand_ins": super::stand_ins(replay),
        "variants": replay.accounts.iter().map(variant).collect::<Vec<_>>(),
    });
    format!("{whole:#}\n")
}

fn variant(account: &Account) -> Value {
    let events = || {
        let scenes = account.scenes.iter();
        scenes.flat_map(|(cue, scene)| scene.events.iter().map(move |event| (cue, event)))
    };
    let rolls = events().filter(|(_, event)| matches!(event, Event::Rolled(..)));
    let metrics =
        account.changes.iter().map(|change| (change.metric.name.clone(), json!(change.end)));
    json!({
        "name": account.rules.name,
        "stand_ins": account.rules.stand_ins().collect::<Vec<_>>(),
        "rolls": rolls.map(event).collect::<Vec<_>>(),
        "story": events().map(event).collect::<Vec<_>>(),
        "cut_short": account.is_cut,
        "needs": account.wants.as_ref().map(|(cue, die)| roll(cue, die, None)),
        "metrics": account.wants.is_none().then(|| metrics.collect::<Map<_, _>>()),
    })
}

fn event((cue, event): (&Cue, &Event)) -> Value {
    match event {
        Event::Said(text) => json!({ "step": cue.step, "passes": cue.passes, "text": text }),
        Event::Rolled(die, face) => roll(cue, die, Some(*face)),
    }
}

fn roll(cue: &Cue, Die { purpose, sides }: &Die, face: Option<i64>) -> Value {
    json!({ "step": cue.step, "passes": cue.passes, "purpose": purpose, "sides": sides, "face": face })
}
