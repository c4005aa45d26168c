//! Looks for a short rule that gives a best option in every position.

use crate::model::{Policy, Position, Test, Thumb};

/// Pairs of options are tried only among so many.
const FEW_OPTIONS: usize = 8;

/// One that holds wherever any play can come; or else wherever best play does.
pub fn find(policy: &Policy) -> Option<Thumb> {
    let all: Vec<&Position> = policy.positions.iter().collect();
    let reached = &all[..all.partition_point(|own| own.visits > 0.0)];
    let partial = || (reached.len() < all.len()).then(|| among(policy, reached)).flatten();
    among(policy, &all).or_else(|| Some(Thumb { is_partial: true, ..partial()? }))
}

fn among(policy: &Policy, positions: &[&Position]) -> Option<Thumb> {
    let options = 0..policy.options.len();
    let thumb = |option, tests, otherwise| Thumb { option, tests, otherwise, is_partial: false };
    positions.first()?;
    if let Some(only) = options.clone().find(|own| positions.iter().all(|at| at.best.contains(own)))
    {
        return Some(thumb(only, Vec::new(), only));
    }
    let few = options.take(FEW_OPTIONS);
    // The later option gets the tests first, so that ties are left to the earlier.
    let pairs = few.clone().rev().flat_map(|a| few.clone().map(move |b| (a, b)));
    let found = pairs.filter_map(|(option, otherwise)| {
        Some(thumb(option, tests(policy, positions, option, otherwise)?, otherwise))
    });
    let size = |own: &Thumb| (own.tests.len(), own.tests[0].minus.is_some());
    Some(match found.min_by_key(size)? {
        // A player would rather hear how long to keep to the usual option.
        Thumb { option, tests, otherwise, .. } if tests.len() == 1 && otherwise < option => {
            let Test { is_at_least, bound, .. } = tests[0];
            let bound = if is_at_least { bound - 1 } else { bound + 1 };
            thumb(otherwise, vec![Test { is_at_least: !is_at_least, bound, ..tests[0] }], option)
        }
        found => found,
    })
}

/// One or two that hold wherever `otherwise` is not best, and only where `option` is.
fn tests(
    policy: &Policy,
    positions: &[&Position],
    option: usize,
    otherwise: usize,
) -> Option<Vec<Test>> {
    let without = |option: usize| positions.iter().filter(move |own| !own.best.contains(&option));
    without(otherwise).all(|own| own.best.contains(&option)).then_some(())?;
    let is_ordered = |at: &usize| {
        policy.features[*at].words.len() <= 2 && positions.iter().all(|own| own.seen[*at].is_some())
    };
    let features: Vec<usize> = (0..policy.features.len()).filter(is_ordered).collect();
    // Only like things are compared: one force's strength with another's.
    let kind = |at: usize| {
        let own = &policy.features[at];
        own.name.split_once('.').map(|own| own.1).filter(|_| own.words.is_empty())
    };
    let differences = features.iter().flat_map(|&a| {
        let is_like = move |&&b: &&usize| a < b && kind(a).is_some() && kind(a) == kind(b);
        features.iter().filter(is_like).map(move |&b| (a, Some(b)))
    });
    // Each is as tight as it can be, and has the positions that it wrongly lets through.
    let mut all: Vec<(Test, Vec<bool>)> = Vec::new();
    for (feature, minus) in features.iter().map(|&own| (own, None)).chain(differences) {
        let value =
            |own: &&Position| Some(own.seen[feature]? - minus.map_or(Some(0), |at| own.seen[at])?);
        let values = without(otherwise).filter_map(value);
        for (is_at_least, bound) in [(true, values.clone().min()?), (false, values.max()?)] {
            let passes = |own| if is_at_least { own >= bound } else { own <= bound };
            let wrong = without(option).filter_map(value).map(passes).collect();
            all.push((Test { feature, minus, is_at_least, bound }, wrong));
        }
    }
    let one = all.iter().find(|own| !own.1.contains(&true)).map(|own| vec![own.0]);
    one.or_else(|| {
        let mut pairs = (0..all.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let (a, b) = pairs.find(|&(a, b)| all[a].1.iter().zip(&all[b].1).all(|(a, b)| !(a & b)))?;
        Some(vec![all[a].0, all[b].0])
    })
}
