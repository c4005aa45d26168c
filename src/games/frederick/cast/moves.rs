//! Where troops and leaders can ever be. A rule reads only those places, which keeps small what
//! the engines must remember.

use super::Cast;
use crate::games::frederick::Nation;

/// A way for troops, and perhaps leaders, to change forces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Troops {
        from: usize,
        to: usize,
    },
    Leader {
        leader: usize,
        from: usize,
        to: usize,
    },
    Everyone {
        from: usize,
        to: usize,
    },
    /// Honors of war for a garrison of this fortress.
    Withdrawal {
        fortress: usize,
    },
}

impl Cast<'_> {
    /// Gives each force every nation, and each leader every force, that some moves can lead to.
    pub(super) fn follow_moves(&mut self) {
        let mut moves: Vec<Move> = Vec::new();
        for (index, step) in self.moves.iter().enumerate() {
            match *step {
                _ if self.moves[..index].contains(step) => {}
                Move::Withdrawal { fortress } => moves.extend(self.withdrawals(fortress)),
                step => moves.push(step),
            }
        }
        while moves.iter().filter(|&&step| self.follow(step)).count() > 0 {}
    }

    fn withdrawals(&self, fortress: usize) -> impl Iterator<Item = Move> {
        let others =
            self.fortresses.iter().enumerate().filter(move |&(other, _)| other != fortress);
        let havens = others.flat_map(|(_, other)| &other.garrisons);
        self.fortresses[fortress].garrisons.iter().flat_map(move |&from| {
            let friendly = havens.clone().filter(move |&&to| self.side(to) == self.side(from));
            friendly.map(move |&to| Move::Everyone { from, to })
        })
    }

    /// Whether the move leads anywhere new.
    fn follow(&mut self, step: Move) -> bool {
        match step {
            Move::Troops { from, to } => {
                let nations: Vec<Nation> = self.forces[from].contingents.keys().copied().collect();
                let contingents = &mut self.forces[to].contingents;
                let before = contingents.len();
                for nation in nations {
                    contingents.entry(nation).or_insert(0);
                }
                contingents.len() > before
            }
            Move::Leader { leader, from, to } => {
                let forces = &mut self.leaders[leader].forces;
                forces.contains(&from) && forces.insert(to)
            }
            Move::Everyone { from, to } => {
                let leaders =
                    (0..self.leaders.len()).map(|leader| Move::Leader { leader, from, to });
                leaders.chain([Move::Troops { from, to }]).filter(|&part| self.follow(part)).count()
                    > 0
            }
            Move::Withdrawal { .. } => false,
        }
    }
}
