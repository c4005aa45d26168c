//! The loops that do the same to every trial of a block. Each is compiled for several instruction sets, and the
//! best that the machine has is chosen when it runs.

use std::ops::{Deref, DerefMut};

use super::layout::Zeros;
use crate::engine::dice::{BLOCK, Column};
use crate::model::Scale;

/// A metric's value in each trial of a block.
pub type Values = [i64; BLOCK];

/// The value of a question in a trial where its `given` does not hold.
pub const NO_VALUE: i64 = i64::MIN;

/// Part of a key or of an entry: some bits of a word, turned to where no other part has any.
#[derive(Clone, Copy)]
pub struct KeyPart {
    pub word: usize,
    pub mask: u64,
    pub turn: u32,
}

/// Where an entry holds what its outcome adds to one word.
#[derive(Clone, Copy)]
pub struct Addend {
    pub part: KeyPart,
    /// Added to each amount, so that none is negative and spills out of its bits.
    pub bias: u64,
}

impl Addend {
    pub fn entry(self, addend: u64) -> u64 {
        addend.wrapping_add(self.bias).rotate_left(self.part.turn)
    }

    #[inline(always)]
    pub fn of(self, entry: u64) -> u64 {
        (entry.rotate_right(self.part.turn) & self.part.mask).wrapping_sub(self.bias)
    }
}

/// One word of state in each trial, on whole cache lines.
#[derive(Clone)]
#[repr(align(64))]
pub struct Words {
    trials: [u64; BLOCK],
    /// Keeps one trial's words from competing for one place in the processor's cache.
    _stagger: [u64; 40],
}

impl Words {
    pub const ZERO: Words = Words { trials: [0; BLOCK], _stagger: [0; 40] };
}

impl Deref for Words {
    type Target = [u64; BLOCK];

    fn deref(&self) -> &[u64; BLOCK] {
        &self.trials
    }
}

impl DerefMut for Words {
    fn deref_mut(&mut self) -> &mut [u64; BLOCK] {
        &mut self.trials
    }
}

/// A bit for each trial.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bits([u64; BLOCK / 64]);

impl Bits {
    pub const ALL: Bits = Bits([u64::MAX; BLOCK / 64]);

    /// The trials in which any of some slots is not 0.
    pub fn not_zero(words: &[Words], test: &[Zeros]) -> Bits {
        let mut bits = Bits([0; BLOCK / 64]);
        test.iter().for_each(|zeros| {
            mark_differing(&mut bits, &words[zeros.word], zeros.mask, zeros.bits)
        });
        bits
    }

    pub fn and(self, other: Bits) -> Bits {
        Bits(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }

    pub fn count(&self) -> usize {
        count_bits(self)
    }

    pub fn is_empty(&self) -> bool {
        self.0 == [0; BLOCK / 64]
    }

    pub fn first(&self) -> Option<usize> {
        let word = self.0.iter().position(|&bits| bits != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    /// Writes out the trials, which must be at least 8 short of all, and tells how many.
    pub fn list(&self, lanes: &mut [u16; BLOCK]) -> usize {
        list_bits(self, lanes)
    }
}

vectorized! {
    fn mark_differing(bits: &mut Bits, words: &Words, mask: u64, zero: u64) {
        for (bits, group) in bits.0.iter_mut().zip(words.as_chunks::<64>().0) {
            for (place, word) in group.iter().enumerate() {
                *bits |= u64::from(word & mask != zero) << place;
            }
        }
    }

    fn count_bits(all: &Bits) -> usize {
        all.0.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    /// Writes eight at a time, past the last if need be, which saves a guess at every bit.
    fn list_bits(all: &Bits, lanes: &mut [u16; BLOCK]) -> usize {
        let mut count = 0;
        for (index, mut bits) in all.0.into_iter().enumerate() {
            let end = count + bits.count_ones() as usize;
            while count < end {
                for lane in &mut lanes[count..count + 8] {
                    *lane = (64 * index) as u16 + bits.trailing_zeros() as u16;
                    bits &= bits.wrapping_sub(1);
                }
                count += 8;
            }
            count = end;
        }
        count
    }

    /// Packs the keys of at least the first `count` trials. Tells whether those are all the same.
    pub fn pack_keys(keys: &mut Words, words: &[Words], parts: &[KeyPart], count: usize) -> bool {
        // As many as fit in registers.
        const GROUP: usize = 32;
        let (mut any, mut all) = ([0; GROUP], [u64::MAX; GROUP]);
        for (index, group) in keys.as_chunks_mut::<GROUP>().0.iter_mut().take(count.div_ceil(GROUP)).enumerate() {
            let mut packed = [0; GROUP];
            for &KeyPart { word, mask, turn } in parts {
                for (key, word) in packed.iter_mut().zip(&words[word].as_chunks::<GROUP>().0[index]) {
                    *key |= (word & mask).rotate_left(turn);
                }
            }
            for lane in 0..GROUP {
                any[lane] |= packed[lane];
                all[lane] &= packed[lane];
            }
            *group = packed;
        }
        any.iter().fold(0, |a, b| a | b) == all.iter().fold(u64::MAX, |a, b| a & b)
    }

    /// Gives every bit that is set in any of the words afterwards.
    pub fn add(words: &mut Words, addend: u64) -> u64 {
        let mut set = 0;
        for word in words.iter_mut() {
            *word = word.wrapping_add(addend);
            set |= *word;
        }
        set
    }

    /// The same, with what each trial's own entry adds.
    pub fn add_each(words: &mut Words, entries: &Words, addend: Addend) -> u64 {
        let mut set = 0;
        for (word, &entry) in words.iter_mut().zip(entries.iter()) {
            *word = word.wrapping_add(addend.of(entry));
            set |= *word;
        }
        set
    }

    pub fn overwrite(words: &mut Words, mask: u64, bits: u64) {
        words.iter_mut().for_each(|word| *word = *word & !mask | bits);
    }

    /// Makes each node's number one digit longer, in base `sides`.
    pub fn append_faces(nodes: &mut [u32; BLOCK], faces: &Column, sides: u8) {
        for (node, &face) in nodes.iter_mut().zip(faces) {
            *node = node.wrapping_mul(sides.into()).wrapping_add(face.into());
        }
    }

    pub fn add_field(values: &mut Values, words: &Words, mask: u64, shift: u32) {
        for (value, word) in values.iter_mut().zip(words.iter()) {
            *value += ((word & mask) >> shift) as i64;
        }
    }

    pub fn rescale(values: &mut Values, scale: Scale) {
        if scale != Scale::Plain {
            values.iter_mut().for_each(|value| *value = scale.read(*value).unwrap_or(NO_VALUE));
        }
    }

    /// The least, the greatest and the sum, which wraps if any is missing.
    pub fn survey(values: &[i64]) -> (i64, i64, i64) {
        values.iter().fold((i64::MAX, i64::MIN, 0_i64), |(least, greatest, sum), &value| {
            (least.min(value), greatest.max(value), sum.wrapping_add(value))
        })
    }

    /// The total of the values that there are, and their number.
    pub fn sum_present(values: &[i64]) -> (i64, u64) {
        let (mut total, mut missing) = (0_i64, 0);
        for &value in values {
            total = total.wrapping_add(value);
            missing += u64::from(value == NO_VALUE);
        }
        (total.wrapping_sub(NO_VALUE.wrapping_mul(missing as i64)), values.len() as u64 - missing)
    }

    /// How often each of the eight values from `least` occurs, where there are no others.
    pub fn count_few(values: &[i64], least: i64) -> [u64; 8] {
        let mut counts = [0; 8];
        // Each value has a byte of one sum, which this many cannot overflow.
        for group in values.chunks(128) {
            let ones = group.iter().map(|value| 1_u64.wrapping_shl(8 * (value - least) as u32));
            for (count, byte) in counts.iter_mut().zip(ones.sum::<u64>().to_le_bytes()) {
                *count += u64::from(byte);
            }
        }
        counts
    }

    /// For values that fit 32 bits, and whose sum of products fits 64.
    pub fn dot(left: &[i64], right: &[i64]) -> i64 {
        left.iter().zip(right).map(|(&a, &b)| i64::from(a as i32) * i64::from(b as i32)).sum()
    }
}
