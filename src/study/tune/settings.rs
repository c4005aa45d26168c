//! Searches the settings of the keys, with the table as it is.

use std::collections::BTreeSet;

use super::check::Score;
use super::search::{Search, cost};
use super::space::Picks;

/// Gives each setting that was played, the best first.
pub fn search(search: &mut Search) -> Vec<Picks> {
    let space = search.referee.space;
    let sizes: Vec<usize> = space.keys.iter().map(|key| key.values.len()).collect();
    // The cells need time too.
    let most = if space.cells.is_some() { 500 } else { 4000 };
    let mut level = vec![vec![0; sizes.len()]];
    let mut played = BTreeSet::from([(search.best(), level[0].clone())]);

    // Every setting of one key, then of two, and on.
    for changes in 1..=sizes.len() as u32 {
        let after =
            |picks: &Picks| picks.iter().rposition(|&own| own > 0).map_or(0, |last| last + 1);
        let count: usize =
            level.iter().map(|picks| sizes[after(picks)..].iter().sum::<usize>()).sum();
        let best = search.best();
        if best.is_met() && (changes > best.changes + 1 || count > most / 10) {
            break;
        } else if changes > 1 && count > most {
            search.is_proved = false;
            climb(search, &sizes, &mut played);
            break;
        }
        level = level.iter().flat_map(|picks| moves(picks, &sizes, after(picks), 1)).collect();
        play(search, &level, &mut played);
    }
    played.into_iter().map(|(_, picks)| picks).collect()
}

/// Tries the neighbors of the best setting whose neighbors have not been tried.
fn climb(search: &mut Search, sizes: &[usize], played: &mut BTreeSet<(Score, Picks)>) {
    const PATIENCE: usize = 25;
    let (mut done, mut idle) = (BTreeSet::new(), 0);
    while !search.pace.is_over()
        && (idle < PATIENCE || (search.persists && !search.best().is_met()))
    {
        let Some((_, picks)) = played.iter().find(|(_, picks)| !done.contains(picks)).cloned()
        else {
            break;
        };
        let best = search.best();
        let mut near = moves(&picks, sizes, 0, 0);
        near.retain(|own| !best.is_met() || cost(own).changes <= best.changes);
        play(search, &near, played);
        done.insert(picks);
        idle = if search.best() < best { 0 } else { idle + 1 };
    }
}

/// `picks` with one key from the `first` on set to each of its values from the `least`.
fn moves(picks: &Picks, sizes: &[usize], first: usize, least: usize) -> Vec<Picks> {
    let with = |key: usize, pick: usize| {
        let mut own = picks.clone();
        own[key] = pick;
        own
    };
    (first..sizes.len())
        .flat_map(|key| (least..=sizes[key]).map(move |pick| with(key, pick)))
        .collect()
}

fn play(search: &mut Search, all: &[Picks], played: &mut BTreeSet<(Score, Picks)>) {
    let draft = search.referee.space.draft();
    let scores = search
        .play(None, &all.iter().map(|picks| (picks.clone(), draft.clone())).collect::<Vec<_>>());
    played.extend(
        scores.into_iter().zip(all).filter_map(|(score, picks)| Some((score?, picks.clone()))),
    );
}
