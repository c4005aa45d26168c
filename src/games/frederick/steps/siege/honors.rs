//! The honors of war: whether they are granted, and where the garrison goes.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::{Modifier, SiegeInPlay, reaches, when};
use crate::games::frederick::{Force, Fortress, Nation, Post, Season, Side, Troops};
use crate::model::{Builder, Play, Slot};

pub fn write_terms(siege: &Arc<SiegeInPlay>, plan: &mut Builder) {
    let war = &siege.war;
    let die = war.rules.honors_by_dice.then(|| plan.die(6, "honors"));
    let mut phase = plan
        .phase()
        .changes([siege.granted, siege.summoned])
        .rolls(die)
        .chooses(siege.terms.is_some());
    if die.is_some() {
        phase = (phase.reads(siege.standing_slots()).reads(war.points))
            .reads(siege.haven_slots().filter(|_| !siege.orders.other_garrisons));
    }
    phase.rule_on(siege, move |siege, play| {
        let granted = match (die, die.and_then(|_| siege.garrison(play))) {
            (Some(die), Some(garrison)) => {
                let modifiers = siege.grant_modifiers(play, garrison);
                reaches(play, die, &modifiers, siege.war.rules.grant_at, "honors are granted")
            }
            _ => play.choose_whether(siege.terms, siege.orders.offers_honors),
        };
        play.say(|| {
            if granted { "honors of war are granted" } else { "surrender is demanded" }.into()
        });
        play.fill(if granted { siege.granted } else { siege.summoned }, true);
    });
}

pub fn write_withdrawal(siege: &Arc<SiegeInPlay>, plan: &mut Builder) {
    let war = &siege.war;
    let havens = siege.others().flat_map(|fortress| war.garrisons(fortress, siege.defender()));
    (plan.phase().reads(siege.garrison_slots()).reads(siege.haven_slots()))
        .changes(
            siege.garrisons().flat_map(|force| force.troop_slots().chain(war.leader_slots(force))),
        )
        .changes(siege.garrisons().flat_map(|force| war.loss_slots(force)))
        .changes(havens.flat_map(Force::strength_slots))
        .changes(siege.counted(["honors", "garrison_withdrawn", "garrison_disbanded"]))
        .changes([siege.falls])
        .rule_on(siege, SiegeInPlay::withdraw);
}

impl SiegeInPlay {
    /// What both rolls of the honors sheet read.
    pub(super) fn standing_slots(&self) -> impl Iterator<Item = Slot> {
        let prisoners = self.war.prisoners.iter().map(|&(_, slot)| slot);
        let forces = self.garrisons().chain([self.besieger()]).flat_map(Force::strength_slots);
        forces.chain(prisoners).chain([self.war.season.raw(), self.fortress().garrison.raw()])
    }

    fn others(&self) -> impl Iterator<Item = &Fortress> {
        self.war.fortresses.iter().filter(|other| other.id != self.fortress().id)
    }

    fn haven_slots(&self) -> impl Iterator<Item = Slot> {
        self.others().flat_map(|fortress| {
            let garrisons = self.war.garrisons(fortress, self.defender());
            garrisons.flat_map(|force| force.strength_slots().chain([fortress.garrison.raw()]))
        })
    }

    /// The defender's other fortresses that have SP, alphabetically, with their garrisons.
    fn havens(&self, play: &Play) -> Vec<(&Fortress, &Force)> {
        let held = self.others().filter_map(|fortress| {
            Some((fortress, self.war.garrison(play, fortress, self.defender())?))
        });
        let mut havens: Vec<_> = held.filter(|(_, garrison)| garrison.strength(play) > 0).collect();
        havens.sort_by(|(a, _), (b, _)| a.id.key().nfd().cmp(b.id.key().nfd()));
        havens
    }

    /// Whether an exchange now, with `extra` more prisoners, would leave any of the side's SP
    /// captive (H).
    pub(super) fn is_behind(&self, play: &Play, side: Side, extra: Troops) -> bool {
        let held = |side: Side, among: &dyn Fn(Nation) -> bool| -> i64 {
            let all = self.war.prisoners.iter();
            let nations = all.filter(|&&(nation, _)| nation.side() == side && among(nation));
            nations.map(|&(nation, slot)| play.get(slot) + extra[nation as usize]).sum()
        };
        let groups = &self.war.exchange;
        let short = groups.iter().any(|group| {
            let among = |nation| group.contains(&nation);
            held(side, &among) > held(side.enemy(), &among)
        });
        short || held(side, &|nation| groups.iter().all(|group| !group.contains(&nation))) > 0
    }

    /// (H)
    fn grant_modifiers(&self, play: &Play, garrison: &Force) -> [Modifier; 9] {
        let (side, strength) = (self.besieger().side, self.besieger().strength(play));
        let points = |side: Side| play.get(self.war.points[side as usize]);
        let is_losing = points(side.enemy()) > points(side);
        let is_behind = self.is_behind(play, side, Troops::default());
        let is_last = !self.orders.other_garrisons && self.havens(play).is_empty();
        [
            when(is_losing, 1, "the garrison's side has more victory points"),
            when(is_behind, -1, "the besieger is behind in prisoners"),
            when(side == Side::PrussianAllied, 1, "the besieger is Prussian-allied"),
            when(side == Side::Coalition, -1, "the besieger is of the Coalition"),
            when(strength <= 5, 2, "the besieger has at most 5 SP"),
            when((6..=10).contains(&strength), 1, "the besieger has 6 to 10 SP"),
            self.at_home(play, garrison),
            when(is_last, 2, "its side has no other garrison"),
            when(play.get(self.war.season) == Season::Winter, 2, "winter"),
        ]
    }

    /// Where troops and leaders of a nation go: not to a besieged fortress (13.33, E), and only
    /// to their own countrymen (E).
    fn refuge(&self, play: &Play, nation: Nation) -> Option<(&Fortress, &Force)> {
        let rules = self.war.rules;
        self.havens(play).into_iter().find(|(fortress, garrison)| {
            let barred = rules.honors_unbesieged && fortress.besieged;
            !barred && (!rules.honors_same_nation || garrison.strength_of(play, nation) > 0)
        })
    }

    fn withdraw(&self, play: &mut Play) {
        self.count(play, "honors", 1);
        play.fill(self.falls, true);
        let Some(garrison) = self.garrison(play) else { return };
        let refuges = Nation::ALL.map(|nation| self.refuge(play, nation));
        let troops = garrison.remove(play, garrison.strength(play));
        for (nation, count) in Nation::ALL.into_iter().zip(troops).filter(|&(_, count)| count > 0) {
            let (refuge, name) = (refuges[nation as usize], nation.name());
            let disbanded = refuge.is_none() && !self.orders.other_garrisons;
            let metric = if disbanded { "garrison_disbanded" } else { "garrison_withdrawn" };
            self.count(play, metric, count);
            if let Some((fortress, hosts)) = refuge {
                play.say(|| format!("{count} SP of {name} withdraw to {}", fortress.id));
                hosts.receive(play, nation, count);
            } else if disbanded {
                play.say(|| format!("{count} SP of {name} have nowhere to go, and are disbanded"));
                self.war.write_off(play, nation, count);
            } else {
                play.say(|| format!("{count} SP of {name} leave the scenario safely"));
            }
        }
        for leader in self.war.present(play, garrison) {
            let refuge = refuges[leader.nation as usize];
            let place = refuge.map_or("safety".into(), |(place, _)| place.id.to_string());
            play.say(|| format!("{} withdraws to {place}", leader.id));
            play.set(leader.post, refuge.map_or(Post::Away, |(_, hosts)| hosts.post()));
        }
    }
}
