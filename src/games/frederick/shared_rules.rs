//! The rules that the steps share: strength, commander, initiative, losses, capture. Beside each
//! stands the list of slots that it touches, for the phases that use it.

use std::cmp::Reverse;

use super::cast::Ratings;
use super::nation::{Nation, Side};
use super::war::{Force, Fortress, Leader, Post, War};
use crate::model::{Die, Play, Slot};

/// SP by nation.
pub type Troops = [i64; 8];

impl Force {
    pub fn strength_slots(&self) -> impl Iterator<Item = Slot> + use<'_> {
        self.contingents.iter().map(|&(_, slot)| slot)
    }

    /// What taking SP from it, or giving it some, reads and changes.
    pub fn troop_slots(&self) -> impl Iterator<Item = Slot> + use<'_> {
        self.strength_slots().chain([self.demoralized.raw()])
    }

    pub fn strength(&self, play: &Play) -> i64 {
        self.strength_slots().map(|slot| play.get(slot)).sum()
    }

    pub fn contingent(&self, nation: Nation) -> Option<Slot> {
        self.contingents.iter().find(|&&(own, _)| own == nation).map(|&(_, slot)| slot)
    }

    pub fn strength_of(&self, play: &Play, nation: Nation) -> i64 {
        self.contingent(nation).map_or(0, |slot| play.get(slot))
    }

    /// Its largest contingent's; ties go by nation order.
    pub fn nation(&self, play: &Play) -> Nation {
        let manned = self.contingents.iter().filter(|&&(_, slot)| play.is(slot));
        manned
            .min_by_key(|&&(_, slot)| Reverse(play.get(slot)))
            .map_or(self.first_declared, |&(nation, _)| nation)
    }

    /// Takes up to `count` SP, each from the contingent then largest.
    pub fn remove(&self, play: &mut Play, count: i64) -> Troops {
        let mut held = Troops::default();
        for &(nation, slot) in &self.contingents {
            held[nation as usize] = play.get(slot);
        }
        let taken = from_largest(held, count);
        for &(nation, slot) in &self.contingents {
            play.add(slot, -taken[nation as usize]);
        }
        if taken == held {
            play.set(self.demoralized, false);
        }
        taken
    }

    pub fn receive(&self, play: &mut Play, nation: Nation, count: i64) {
        if count > 0 {
            play.add(self.contingent(nation).expect("every move was foreseen"), count);
        }
    }

    /// Moves up to `count` SP to another force, and tells how many.
    pub fn hand_over(&self, play: &mut Play, count: i64, to: &Force) -> i64 {
        let taken = self.remove(play, count);
        Nation::ALL.iter().for_each(|&nation| to.receive(play, nation, taken[nation as usize]));
        taken.iter().sum()
    }

    /// A force with no SP is never demoralized.
    pub fn demoralize(&self, play: &mut Play) {
        if self.strength(play) > 0 && !play.is(self.demoralized) {
            play.set(self.demoralized, true);
            play.say(|| format!("{}: demoralized", self.id));
        }
    }
}

/// What taking `count` SP one at a time from the largest contingent comes to. It levels the
/// contingents from the top, so it is found without counting.
fn from_largest(held: Troops, count: i64) -> Troops {
    let above = |level: i64| held.map(|sp| (sp - level).max(0));
    let (mut low, mut high) = (0, held.into_iter().max().unwrap_or(0));
    while low < high {
        let level = low.midpoint(high);
        (low, high) = if above(level).iter().sum::<i64>() <= count {
            (low, level)
        } else {
            (level + 1, high)
        };
    }
    let mut taken = above(low);
    let odd = count - taken.iter().sum::<i64>();
    let tied = taken.iter_mut().zip(held).filter(|&(_, sp)| low > 0 && sp >= low);
    tied.take(odd as usize).for_each(|(taken, _)| *taken += 1);
    taken
}

impl War {
    /// Everyone who can ever be with the force, the highest-ranked first.
    pub fn staff<'a>(
        &'a self,
        force: &'a Force,
    ) -> impl DoubleEndedIterator<Item = &'a Leader> + Clone {
        force.leaders.iter().map(|&leader| &self.leaders[leader])
    }

    pub fn leader_slots<'a>(&'a self, force: &'a Force) -> impl Iterator<Item = Slot> {
        self.staff(force).map(|leader| leader.post.raw())
    }

    /// The leaders with the force now, the highest-ranked first.
    pub fn present<'a>(&'a self, play: &Play, force: &'a Force) -> Vec<&'a Leader> {
        self.staff(force).filter(|leader| play.get(leader.post) == force.post()).collect()
    }

    pub fn commander<'a>(&'a self, play: &Play, force: &'a Force) -> Option<&'a Leader> {
        self.staff(force).find(|leader| play.get(leader.post) == force.post())
    }

    /// The commander's printed ratings.
    pub fn ratings(&self, play: &Play, force: &Force) -> Ratings {
        self.commander(play, force).map(|leader| leader.ratings).unwrap_or_default()
    }

    /// Those of his nation whose rank is above his, if the subordinate's penalty can touch him.
    fn superiors<'a>(&'a self, leader: &'a Leader) -> impl Iterator<Item = &'a Leader> {
        let liable = self.rules.subordinate_penalty && leader.nation != Nation::Prussia;
        let all = self.seniority.iter().map(|&index| &self.leaders[index]);
        all.filter(move |other| liable && other.nation == leader.nation && other.rank < leader.rank)
    }

    pub fn initiative_slots(&self, force: &Force) -> Vec<Slot> {
        let mut slots: Vec<Slot> =
            self.leader_slots(force).chain([force.demoralized.raw()]).collect();
        for superior in self.staff(force).flat_map(|leader| self.superiors(leader)) {
            // With the same force he would be its commander, so only others count.
            if superior.forces != [force.index] {
                let forces =
                    superior.forces.iter().map(|&index| &self.forces[index]).chain([force]);
                slots.extend(forces.filter_map(|force| force.contingent(superior.nation)));
                slots.push(superior.post.raw());
            }
        }
        slots
    }

    /// The commander's printed value; 0 while demoralized; 1 less for a subordinate who has
    /// more of his nation's troops than its senior leader (5.37).
    pub fn initiative(&self, play: &mut Play, force: &Force) -> i64 {
        let Some(leader) = self.commander(play, force) else { return 0 };
        if play.is(force.demoralized) {
            play.say(|| format!("{}'s initiative is 0 while his force is demoralized", leader.id));
            return 0;
        }
        let senior = self.superiors(leader).find_map(|senior| match play.get(senior.post) {
            Post::Force(index) => Some((senior, &self.forces[index])),
            _ => None,
        });
        let eclipsed = senior.filter(|(_, theirs)| {
            force.strength_of(play, leader.nation) > theirs.strength_of(play, leader.nation)
        });
        if let Some((senior, _)) = eclipsed {
            play.say(|| {
                format!(
                    "{} has more troops than his senior {}: initiative -1 (5.37)",
                    leader.id, senior.id
                )
            });
        }
        (leader.ratings.initiative - i64::from(eclipsed.is_some())).max(0)
    }

    /// A percentage loss in hundredths of an SP: whole SP from the loss table, or exact with
    /// Smith's percentile rule.
    pub fn loss_due(&self, strength: i64, percent: i64) -> i64 {
        if self.rules.percentile_losses {
            strength * percent
        } else {
            100 * self.tables.losses.table.loss(strength, percent)
        }
    }

    /// Hundredths to SP: a d100 decides whether a remainder costs one more.
    pub fn round_loss(&self, play: &mut Play, due: i64, d100: Option<Die>) -> i64 {
        let (whole, rest) = (due / 100, due % 100);
        let Some(die) = d100.filter(|_| rest > 0) else { return whole };
        play.say(|| format!("percentile losses: {whole} SP, and one more on {rest} or less"));
        whole + i64::from(play.at_most(die, rest))
    }

    /// What [`War::lose`] adds to.
    pub fn loss_slots(&self, force: &Force) -> impl Iterator<Item = Slot> + use<> {
        let prussian = force.contingent(Nation::Prussia).map(|_| self.prussian_losses);
        prussian.into_iter().chain([self.losses[force.side as usize]])
    }

    /// The force loses up to `count` SP for good. Tells how many.
    pub fn lose(&self, play: &mut Play, force: &Force, count: i64) -> i64 {
        let taken = force.remove(play, count);
        Nation::ALL.iter().for_each(|&nation| self.write_off(play, nation, taken[nation as usize]));
        let (lost, left) = (taken.iter().sum(), force.strength(play));
        play.say(|| format!("{}: {lost} SP lost, {left} left", force.id));
        lost
    }

    /// Counts SP that have left their force as lost.
    pub fn write_off(&self, play: &mut Play, nation: Nation, count: i64) {
        play.add(self.losses[nation.side() as usize], count);
        if nation == Nation::Prussia {
            play.add(self.prussian_losses, count);
        }
    }

    /// What [`War::imprison`] adds to.
    pub fn prison_slots<'a>(&'a self, force: &'a Force) -> impl Iterator<Item = Slot> {
        let own = self.prisoners.iter().filter(|&&(nation, _)| force.contingent(nation).is_some());
        own.map(|&(_, slot)| slot)
    }

    /// The enemy takes up to `count` of the force's SP prisoner. Tells how many.
    pub fn imprison(&self, play: &mut Play, force: &Force, count: i64) -> i64 {
        let taken = force.remove(play, count);
        for &(nation, slot) in &self.prisoners {
            play.add(slot, taken[nation as usize]);
        }
        let (captured, left) = (taken.iter().sum(), force.strength(play));
        play.say(|| format!("{}: {captured} SP taken prisoner, {left} left", force.id));
        captured
    }

    /// What [`War::capture_leaders`] changes; it reads [`War::leader_slots`].
    pub fn capture_slots<'a>(&'a self, force: &'a Force) -> impl Iterator<Item = Slot> {
        self.staff(force)
            .flat_map(|leader| [leader.post.raw(), leader.captive.raw(), leader.captures])
    }

    /// Tells whether there were any.
    pub fn capture_leaders(&self, play: &mut Play, force: &Force) -> bool {
        let present = self.present(play, force);
        for leader in &present {
            play.set(leader.post, Post::None);
            play.fill(leader.captive, force.post());
            play.add(leader.captures, 1);
            play.say(|| format!("{} is captured", leader.id));
        }
        !present.is_empty()
    }

    /// The forces of `side` that can ever garrison the fortress.
    pub fn garrisons<'a>(
        &'a self,
        fortress: &'a Fortress,
        side: Side,
    ) -> impl Iterator<Item = &'a Force> + Clone {
        let all = fortress.garrisons.iter().map(|&force| &self.forces[force]);
        all.filter(move |force| force.side == side)
    }

    /// The fortress's garrison now, if it is of `side`. Reads `fortress.garrison`.
    pub fn garrison<'a>(
        &'a self,
        play: &Play,
        fortress: &'a Fortress,
        side: Side,
    ) -> Option<&'a Force> {
        self.garrisons(fortress, side).find(|force| play.get(fortress.garrison) == force.post())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levelling_equals_taking_one_at_a_time() {
        for code in 0..6 * 6 * 6 {
            let held = [0, 0, code % 6, code / 6 % 6, 0, 0, code / 36, 0];
            let (mut left, mut taken) = (held, Troops::default());
            for count in 0..18 {
                assert_eq!(from_largest(held, count), taken, "{count} of {held:?}");
                let most = left.into_iter().max().unwrap();
                if let Some(first) = left.iter().position(|&sp| sp == most && sp > 0) {
                    left[first] -= 1;
                    taken[first] += 1;
                }
            }
        }
    }
}
