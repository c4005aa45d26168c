//! Random faces. A face depends on the seed, the die's role and the trial, and on nothing else:
//! so variants share dice, and threads cannot matter.
//!
//! Any change to the faces must raise `DICE_VERSION`.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use crate::model::{Die, Program, mix};

/// Trials that draw their dice together.
pub const BLOCK: usize = 1024;

/// One die's faces in a block of trials, each from 0.
pub type Column = [u8; BLOCK];

/// A die in one pass of each enclosing loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stream {
    hash: u64,
    pub sides: u8,
}

impl Stream {
    pub fn of(program: &Program, die: Die, passes: &[u32]) -> Stream {
        let role = program.roles[die.role as usize].hash;
        Stream {
            hash: passes.iter().fold(role, |hash, &pass| mix(hash, pass.into())),
            sides: die.sides,
        }
    }

    /// All 256 bits of the generator's state are hashes of the seed, the role and the block.
    fn generator(self, seed: u64, block: u64) -> Xoshiro256PlusPlus {
        let mut state = [0; 32];
        for (bytes, lane) in state.chunks_exact_mut(8).zip(0..) {
            bytes.copy_from_slice(
                &mix(mix(mix(mix(0, lane), seed), self.hash), block).to_le_bytes(),
            );
        }
        Xoshiro256PlusPlus::from_seed(state)
    }

    pub fn fill(self, seed: u64, block: u64, column: &mut Column) {
        let mut generator = self.generator(seed, block);
        let sides = u16::from(self.sides);
        // As many dice from 16 bits as keeps redraws near 1%.
        let dice = match sides {
            ..=6 => 4,
            7..=32 => 2,
            _ => 1,
        };
        let mut draws = [0; BLOCK];
        let draws = &mut draws[..BLOCK / dice];
        for four in draws.chunks_exact_mut(4) {
            let word = generator.next_u64();
            four.copy_from_slice(&[
                word as u16,
                (word >> 16) as u16,
                (word >> 32) as u16,
                (word >> 48) as u16,
            ]);
        }
        redraw_uneven(draws, sides.pow(dice as u32), &mut generator);
        cut(draws, sides, column);
    }
}

/// Of the 65,536 draws, `65,536 % outcomes` would make some outcomes likelier. They are those
/// whose product with `outcomes` leaves less than that (Brackett-Rozinsky and Lemire, "Batched
/// Ranged Random Integer Generation", arXiv 2408.06213).
fn is_uneven(draw: u16, outcomes: u16) -> bool {
    draw.wrapping_mul(outcomes) < outcomes.wrapping_neg() % outcomes
}

vectorized! {
    fn redraw_uneven(draws: &mut [u16], outcomes: u16, generator: &mut Xoshiro256PlusPlus) {
        for group in draws.as_chunks_mut::<64>().0 {
            let mut uneven = 0;
            for (place, &draw) in group.iter().enumerate() {
                uneven |= u64::from(is_uneven(draw, outcomes)) << place;
            }
            while uneven != 0 {
                let draw = generator.next_u64() as u16;
                if !is_uneven(draw, outcomes) {
                    group[uneven.trailing_zeros() as usize % 64] = draw;
                    uneven &= uneven - 1;
                }
            }
        }
    }

    /// Multiplies each draw by the sides again and again: each overflow is a face.
    fn cut(draws: &mut [u16], sides: u16, column: &mut Column) {
        for faces in column.chunks_exact_mut(draws.len()) {
            for (face, draw) in faces.iter_mut().zip(&mut *draws) {
                *face = ((u32::from(*draw) * u32::from(sides)) >> 16) as u8;
                *draw = draw.wrapping_mul(sides);
            }
        }
    }
}

/// The dice of one block, drawn when first asked for and then shared by every variant.
pub struct Tray {
    seed: u64,
    block: u64,
    places: FxHashMap<Stream, usize>,
    columns: Vec<Column>,
}

impl Tray {
    /// Past this many columns the tray starts afresh, so that a long trial needs no more memory.
    const CAPACITY: usize = 4096;

    pub fn new(seed: u64) -> Tray {
        Tray { seed, block: 0, places: FxHashMap::default(), columns: Vec::new() }
    }

    pub fn turn_to(&mut self, block: u64) {
        if block != self.block {
            self.block = block;
            self.places.clear();
        }
    }

    pub fn column(&mut self, stream: Stream) -> &Column {
        if let Some(&place) = self.places.get(&stream) {
            return &self.columns[place];
        }
        if self.places.len() == Self::CAPACITY {
            self.places.clear();
        }
        let place = self.places.len();
        if place == self.columns.len() {
            self.columns.push([0; BLOCK]);
        }
        self.places.insert(stream, place);
        stream.fill(self.seed, self.block, &mut self.columns[place]);
        &self.columns[place]
    }

    /// A face, from 1, in the block's trial number `lane`.
    pub fn face(&mut self, stream: Stream, lane: usize) -> i64 {
        i64::from(self.column(stream)[lane]) + 1
    }
}

/// Rolls `count` dice and gives the last face. For the benchmarks; not part of the library.
pub fn roll_for_benchmark(sides: u8, count: u64) -> u8 {
    let mut column = [0; BLOCK];
    for block in 0..count / BLOCK as u64 {
        Stream { hash: 0, sides }.fill(1, block, std::hint::black_box(&mut column));
    }
    column[BLOCK - 1] + 1
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{ChiSquared, ContinuousCDF};

    use super::*;
    use crate::model::Builder;

    fn stream(sides: u8, purpose: &str, passes: &[u32]) -> Stream {
        let (mut builder, mut die) = (Builder::default(), None);
        builder.step("leuthen", |plan| die = Some(plan.die(sides, purpose)));
        Stream::of(&builder.plan.program, die.unwrap(), passes)
    }

    /// The answers come from a separate implementation, in Python's unbounded integers: the first
    /// faces, and the sum of each face times its place from 1.
    #[test]
    fn the_faces_are_pinned() {
        for (sides, seed, block, passes, first, weighted) in [
            (6, 1, 0, &[][..], [1, 1, 4, 4, 2, 4], 1802264),
            (6, 2, 5, &[3, 0][..], [2, 5, 4, 3, 5, 4], 1789196),
            (10, 1, 0, &[][..], [5, 2, 9, 2, 10, 4], 2898821),
            (100, 1, 7, &[1][..], [69, 34, 30, 91, 89, 64], 26384048),
        ] {
            let mut tray = Tray::new(seed);
            tray.turn_to(block);
            let faces: Vec<i64> =
                (0..BLOCK).map(|lane| tray.face(stream(sides, "combat", passes), lane)).collect();
            assert_eq!(faces[..6], first);
            assert_eq!(
                faces.iter().zip(1..).map(|(face, place)| face * place).sum::<i64>(),
                weighted
            );
        }
    }

    #[test]
    fn the_draws_that_are_kept_give_every_outcome_equally_often() {
        for outcomes in [1, 16, 6_u16.pow(4), 10 * 10, 32 * 32, 33, 255] {
            let mut counts = vec![0; outcomes.into()];
            for draw in (0..=u16::MAX).filter(|&draw| !is_uneven(draw, outcomes)) {
                counts[(usize::from(draw) * usize::from(outcomes)) >> 16] += 1;
            }
            assert!(
                counts.iter().all(|&count| count == 65_536 / usize::from(outcomes)),
                "{outcomes}"
            );
        }
    }

    #[test]
    fn dice_of_other_roles_passes_and_trials_are_independent() {
        let own = stream(6, "combat", &[0]);
        // Trials 256 apart are cut from one draw.
        for (other, apart) in
            [(stream(6, "fate", &[0]), 0), (stream(6, "combat", &[1]), 0), (own, 1), (own, 256)]
        {
            let (mut tray, mut counts) = (Tray::new(1), [0.0; 36]);
            for block in 0..400 {
                tray.turn_to(block);
                for lane in (0..256).step_by(2) {
                    counts[(6 * tray.face(own, lane) + tray.face(other, lane + apart) - 7)
                        as usize] += 1.0;
                }
            }
            let expected = 400.0 * 128.0 / 36.0;
            let statistic: f64 =
                counts.iter().map(|count: &f64| (count - expected).powi(2) / expected).sum();
            assert!(
                ChiSquared::new(35.0).unwrap().sf(statistic) > 1e-4,
                "{statistic} at {apart} apart"
            );
        }
    }
}
