//! Which mixes to play, and how their differences add up to each lever's part.

use std::collections::HashMap;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

/// What a lever adds: the mix `to` minus the mix `from`, as indexes into [`Scheme::mixes`].
#[derive(Clone, Copy)]
pub struct Step {
    pub from: usize,
    pub to: usize,
    pub weight: f64,
}

/// The steps that are played for one lever.
#[derive(Clone)]
pub struct Course {
    /// Each is one estimate of its part. If there is just one, that is the part itself.
    pub estimates: Vec<Vec<Step>>,
    pub alone: Step,
}

#[derive(Default)]
pub struct Scheme {
    pub mixes: Vec<Vec<bool>>,
    /// One for each lever.
    pub courses: Vec<Course>,
    known: HashMap<Vec<bool>, usize>,
}

impl Scheme {
    /// Shapley values of the `acting` levers, from every mix of them. The others get nothing,
    /// and are tried all together on each of those mixes, to see that they deserve it.
    pub fn every_mix(acting: &[bool]) -> Scheme {
        let mut scheme = Scheme::new(acting.len(), 1);
        let players: Vec<usize> = (0..acting.len()).filter(|&lever| acting[lever]).collect();
        let count = players.len();
        let factorial = |n: usize| (1..=n).product::<usize>() as f64;
        for subset in 0..1_usize << count {
            let mut mix = vec![false; acting.len()];
            let bits = players.iter().enumerate();
            bits.for_each(|(bit, &lever)| mix[lever] = subset >> bit & 1 == 1);
            let size = subset.count_ones() as usize;
            for lever in (0..acting.len()).filter(|&lever| !mix[lever]) {
                let step = if acting[lever] {
                    // The share of all orders in which just this mix comes before the lever.
                    let weight = factorial(size) * factorial(count - size - 1) / factorial(count);
                    scheme.step(&mix, |other| other == lever, weight)
                } else {
                    scheme.step(&mix, |other| !acting[other], 0.0)
                };
                scheme.courses[lever].estimates[0].push(step);
            }
        }
        scheme
    }

    /// Random orders, each paired with its reverse, which cancels the error from any two levers
    /// that act together: Mitchell et al. (2022), JMLR 23(43).
    pub fn sampled(levers: usize, orders: usize, seed: u64) -> Scheme {
        let mut scheme = Scheme::new(levers, orders / 2);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut order: Vec<usize> = (0..levers).collect();
        for pair in 0..orders / 2 {
            order.shuffle(&mut random);
            for _ in 0..2 {
                let mut mix = vec![false; levers];
                for &lever in &order {
                    let step = scheme.step(&mix, |other| other == lever, 0.5);
                    scheme.courses[lever].estimates[pair].push(step);
                    mix[lever] = true;
                }
                order.reverse();
            }
        }
        scheme
    }

    /// The indexes of the mixes, those together that are alike in the `acting` levers. No family is
    /// so large that threads would wait for it.
    pub fn families(&self, acting: &[bool]) -> Vec<Vec<usize>> {
        const LARGEST: usize = 12;
        let likeness = |&mix: &usize| {
            self.mixes[mix].iter().zip(acting).map(|(on, acts)| on & acts).collect::<Vec<_>>()
        };
        let mut all: Vec<usize> = (0..self.mixes.len()).collect();
        all.sort_by_cached_key(likeness);
        all.chunk_by(|a, b| likeness(a) == likeness(b))
            .flat_map(|own| own.chunks(LARGEST))
            .map(<[_]>::to_vec)
            .collect()
    }

    fn new(levers: usize, estimates: usize) -> Scheme {
        let (mut scheme, baseline) = (Scheme::default(), vec![false; levers]);
        for lever in 0..levers {
            let alone = scheme.step(&baseline, |other| other == lever, 1.0);
            scheme.courses.push(Course { estimates: vec![Vec::new(); estimates], alone });
        }
        scheme
    }

    fn step(&mut self, from: &[bool], adds: impl Fn(usize) -> bool, weight: f64) -> Step {
        let to = from.iter().enumerate().map(|(lever, &on)| on || adds(lever)).collect();
        Step { from: self.index(from.to_vec()), to: self.index(to), weight }
    }

    fn index(&mut self, mix: Vec<bool>) -> usize {
        *self.known.entry(mix).or_insert_with_key(|mix| {
            self.mixes.push(mix.clone());
            self.mixes.len() - 1
        })
    }
}
