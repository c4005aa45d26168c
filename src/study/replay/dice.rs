//! Where a replay's faces come from: a trial's own, or the player's hand.

use rustc_hash::FxHashMap;

use super::DiceSource;
use crate::engine::dice::Stream;
use crate::engine::plain::{Moment, Referee, Seeded};
use crate::model::{Die, Fault, Place};
use crate::scenario::Node;

pub trait Roller {
    /// `None` if there are no more dice.
    fn face(&mut self, at: Moment, die: Die) -> Option<i64>;
}

impl Roller for Seeded<'_> {
    fn face(&mut self, at: Moment, die: Die) -> Option<i64> {
        Some(self.roll(at, die))
    }
}

/// Real dice, in the order in which they are to be used.
#[derive(Default)]
pub struct Hand {
    faces: Vec<(i64, Place)>,
    /// The face that each role took.
    taken: FxHashMap<Stream, i64>,
    fault: Option<Fault>,
}

impl Hand {
    /// Reads numbers between commas or spaces.
    pub fn read(dice: &Node) -> Result<Hand, Fault> {
        let (text, mut start) = (dice.text()?, 0);
        let mut hand = Hand::default();
        for word in text.split([',', ' ']) {
            let place = dice.place.within(&text, start..start + word.len());
            start += word.len() + 1;
            match word.parse() {
                Ok(face) => hand.faces.push((face, place)),
                Err(_) if word.is_empty() => {}
                Err(_) => {
                    let cure = "give each die's face, such as 4,2,6";
                    let cause = format!("`{word}` is not a face of a die");
                    return Err(Fault::new(place, cause, cure));
                }
            }
        }
        Ok(hand)
    }

    pub fn finish(self) -> Result<DiceSource, Fault> {
        let mut used: Vec<i64> = self.faces.into_iter().map(|(face, _)| face).collect();
        let unused = used.split_off(self.taken.len());
        self.fault.map_or(Ok(DiceSource::Table { used, unused }), Err)
    }
}

impl Roller for Hand {
    fn face(&mut self, at: Moment, die: Die) -> Option<i64> {
        let (role, sides) = (at.stream(die), i64::from(die.sides));
        if let Some(&face) = self.taken.get(&role) {
            return Some(face);
        }
        let (face, place) = self.faces.get(self.taken.len()).filter(|_| self.fault.is_none())?;
        // Such dice show their highest face as 0 or 00.
        let face = if *face == 0 && matches!(sides, 10 | 100) { sides } else { *face };
        if !(1..=sides).contains(&face) {
            let purpose = &at.program.roles[die.role as usize].purpose;
            let step = &at.program.steps[at.phase.step];
            let cause =
                format!("a d{sides} has no face {face}: this die is for {purpose}, in `{step}`");
            let cure =
                format!("give 1 to {sides}; stop the list before it to see the story so far");
            self.fault = Some(Fault::new(place.clone(), cause, cure));
            return None;
        }
        self.taken.insert(role, face);
        Some(face)
    }
}
