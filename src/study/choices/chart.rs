//! Lays a policy out by the fewest features that settle it.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Chart, Panel, Policy, Position};

/// Only so many of the likeliest are looked at.
const POSITIONS: usize = 3000;
const PANELS: usize = 4;
/// Values down the side, and along the top.
const SIDE: usize = 20;

/// What positions that agree in some features have in common.
#[derive(Default)]
struct Cell {
    best: Vec<usize>,
    positions: usize,
    visits: f64,
}

fn cells(positions: &[Position], features: &[usize]) -> BTreeMap<Vec<Option<i64>>, Cell> {
    let mut cells = BTreeMap::new();
    for position in positions {
        let key = features.iter().map(|&at| position.seen[at]).collect();
        let cell = cells
            .entry(key)
            .or_insert_with(|| Cell { best: position.best.clone(), ..Cell::default() });
        cell.best.retain(|own| position.best.contains(own));
        cell.positions += 1;
        cell.visits += position.visits;
    }
    cells
}

/// The `most` likeliest values of some features.
fn likeliest(positions: &[Position], features: &[usize], most: usize) -> Vec<Vec<Option<i64>>> {
    let mut all = Vec::from_iter(cells(positions, features));
    all.sort_by(|a, b| b.1.visits.total_cmp(&a.1.visits));
    all.into_iter().take(most).map(|own| own.0).collect()
}

/// A few of so many features that settle as many positions as all of them do.
fn fewest(positions: &[Position], count: usize) -> Vec<usize> {
    let unsettled = |features: &[usize]| -> usize {
        let cells = cells(positions, features);
        cells.values().filter(|own| own.best.is_empty()).map(|own| own.positions).sum()
    };
    let without = |all: &[usize], out: &[usize]| {
        Vec::from_iter(all.iter().copied().filter(|own| !out.contains(own)))
    };
    let mut features: Vec<usize> = (0..count).collect();
    let least = unsettled(&features);
    for feature in (0..count).rev() {
        let others = without(&features, &[feature]);
        features = if unsettled(&others) == least { others } else { features };
    }
    // A later one may do the work of two.
    let pairs = (0..features.len())
        .flat_map(|b| (0..b).map(move |a| [a, b]))
        .map(|at| at.map(|at| features[at]));
    let mut swaps = pairs.flat_map(|pair| (0..count).map(move |new| (pair, new))).take(200);
    let swap = |(pair, new): ([usize; 2], usize)| {
        Some([without(&features, &pair), vec![new]].concat()).filter(|own| unsettled(own) == least)
    };
    swaps.find_map(swap).unwrap_or(features.clone())
}

/// Of the positions that best play reaches, if it reaches any. `None` if no feature helps.
pub fn draw(policy: &Policy) -> Option<Chart> {
    let reached = policy.positions.partition_point(|own| own.visits > 0.0);
    let positions = if reached > 0 { &policy.positions[..reached] } else { &policy.positions };
    let (count, positions) = (positions.len(), &positions[..positions.len().min(POSITIONS)]);
    let mut features = fewest(positions, policy.features.len());
    features.sort_by_cached_key(|&own| cells(positions, &[own]).len());
    let mut axes = features.split_off(features.len().saturating_sub(2));
    axes.sort_unstable();
    let (across, down) = (*axes.last()?, axes.first().copied().filter(|_| axes.len() > 1));

    let mut shown = 0;
    let panel = |values: Vec<Option<i64>>| {
        let given: Vec<_> = features.iter().copied().zip(values).collect();
        let is_in = |own: &&Position| given.iter().all(|&(at, value)| own.seen[at] == value);
        let mut own: Vec<Position> = positions.iter().filter(is_in).cloned().collect();
        for &axis in &axes {
            let values = likeliest(&own, &[axis], SIDE);
            own.retain(|position| values.contains(&vec![position.seen[axis]]));
        }
        shown += own.len();
        let cell =
            |(key, cell): (Vec<_>, Cell)| ([down.and(key[0]), key[key.len() - 1]], cell.best);
        Panel { given, cells: cells(&own, &axes).into_iter().map(cell).collect() }
    };
    let (chosen, others) = choose_panels(positions, &features);
    let panels = chosen.into_iter().map(panel).collect();
    Some(Chart { down, across, panels, others, is_cut: shown < count })
}

/// The values of `features` that get a panel, in order, and how many others there are. Each option's
/// likeliest comes first, so that none seems never to be best. One with only ties would say nothing.
fn choose_panels(positions: &[Position], features: &[usize]) -> (Vec<Vec<Option<i64>>>, usize) {
    let mut telling: Vec<Position> =
        positions.iter().filter(|own| own.margin > 0.0).cloned().collect();
    if telling.is_empty() {
        telling = positions.to_vec();
    }
    let options: BTreeSet<usize> = telling.iter().map(|own| own.best[0]).collect();
    let of_option = |option: usize| {
        let own = Vec::from_iter(telling.iter().filter(|own| own.best[0] == option).cloned());
        likeliest(&own, features, 1)
    };
    let (all, mut chosen) = (likeliest(&telling, features, usize::MAX), BTreeSet::new());
    for values in options.into_iter().flat_map(of_option).chain(all.iter().cloned()) {
        chosen.extend((chosen.len() < PANELS).then_some(values));
    }
    let others = all.len() - chosen.len();
    (chosen.into_iter().collect(), others)
}
