//! A garrison that gets no honors surrenders or fights, and the fortress changes hands.

use std::sync::Arc;

use super::{Modifier, Refuse, SiegeInPlay, reaches, when};
use crate::games::frederick::{Force, Nation, Post, Season, Side};
use crate::model::{Builder, Die, Play};

pub fn write_summons(siege: &Arc<SiegeInPlay>, plan: &mut Builder) {
    let (war, besieger) = (&siege.war, siege.besieger());
    let die = war.rules.honors_by_dice.then(|| plan.die(6, "refusal"));
    let prussian = siege.garrisons().any(|force| force.contingent(Nation::Prussia).is_some());
    let weighed = siege.standing_slots().chain(prussian.then_some(war.prussian_losses));
    (plan.phase().reads(siege.garrison_slots()).reads(weighed.filter(|_| die.is_some())))
        .reads(besieger.troop_slots().chain(war.leader_slots(besieger)))
        .changes(siege.casualty_slots().chain(war.capture_slots(besieger)))
        .changes(siege.garrisons().flat_map(|force| war.prison_slots(force)))
        .changes(siege.counted(["surrendered", "stormed", "repulsed", "garrison_captured"]))
        .changes([siege.falls])
        .rolls(die)
        .chooses(!siege.refusals.is_empty())
        .rule_on(siege, move |siege, play| siege.summon(play, die));
}

pub fn write_fall(siege: &Arc<SiegeInPlay>, plan: &mut Builder) {
    let (war, fortress) = (&siege.war, siege.fortress());
    (plan.phase().updates([fortress.garrison]).updates([fortress.fallen]))
        .reads(siege.garrisons().flat_map(|force| war.leader_slots(force)))
        .changes(siege.garrisons().flat_map(|force| war.capture_slots(force)))
        .changes(war.points.into_iter().chain([fortress.changed_hands]))
        .rule_on(siege, SiegeInPlay::change_hands);
}

impl SiegeInPlay {
    fn summon(&self, play: &mut Play, die: Option<Die>) {
        let Some(garrison) = self.garrison(play) else { return };
        let strength = garrison.strength(play);
        if strength > 0 && self.refuses(play, garrison, die) {
            return self.storm(play, garrison);
        }
        play.say(|| "the garrison surrenders".into());
        let captured = self.war.imprison(play, garrison, strength);
        self.count(play, "surrendered", 1);
        self.count(play, "garrison_captured", captured);
        play.fill(self.falls, true);
    }

    fn refuses(&self, play: &mut Play, garrison: &Force, die: Option<Die>) -> bool {
        let holds = garrison.strength(play) >= self.besieger().strength(play);
        let Some(die) = die else {
            let decision = self.refusals.iter().find(|own| own.0 == garrison.index);
            return match self.orders.refuse {
                Refuse::IfItHolds => play.choose_whether(decision.map(|own| own.1), holds),
                Refuse::Always => true,
                Refuse::Never => false,
            };
        };
        let mut modifiers = if holds {
            self.strong_modifiers(play, garrison)
        } else {
            self.weak_modifiers(play, garrison)
        };
        modifiers.push(match play.get(self.war.season) {
            Season::AprilToJuly => (-1, "April to July"),
            Season::AugustToOctober => (0, "August to October"),
            Season::November => (1, "November"),
            Season::Winter => (2, "winter"),
        });
        reaches(play, die, &modifiers, self.war.rules.refuse_at, "the garrison refuses")
    }

    /// For a garrison with at least the besieger's SP (H).
    fn strong_modifiers(&self, play: &Play, garrison: &Force) -> Vec<Modifier> {
        let (besieger, points) = (self.besieger().strength(play), self.fortress().points);
        let led =
            self.war.present(play, garrison).iter().any(|leader| leader.ratings.initiative > 0);
        let bled = garrison.nation(play) == Nation::Prussia
            && play.get(self.war.prussian_losses) + besieger > 20;
        vec![
            when(besieger > 10, -1, "the besieger has over 10 SP"),
            when((5..=8).contains(&besieger), 1, "the besieger has 5 to 8 SP"),
            when(besieger < 5, 2, "the besieger has under 5 SP"),
            when(points == 5, 2, "the fortress is worth 5 points"),
            when(points == 10, 3, "the fortress is worth 10 points"),
            when(led, 1, "a leader inside has initiative"),
            when(self.orders.cuts_supply, 1, "its loss would cut supply"),
            when(bled, -1, "Prussia's losses would pass 20"),
        ]
    }

    /// For a garrison with fewer SP than the besieger (H).
    fn weak_modifiers(&self, play: &Play, garrison: &Force) -> Vec<Modifier> {
        let troops = Nation::ALL.map(|nation| garrison.strength_of(play, nation));
        let is_behind = self.is_behind(play, garrison.side, troops);
        vec![
            when(is_behind, 1, "surrender would leave it behind in prisoners"),
            when(garrison.side == Side::Coalition, 1, "the garrison is of the Coalition"),
            when(garrison.side == Side::PrussianAllied, -1, "the garrison is Prussian-allied"),
            self.at_home(play, garrison),
        ]
    }

    /// After a refusal both sides lose the smaller side's SP.
    fn storm(&self, play: &mut Play, garrison: &Force) {
        let besieger = self.besieger();
        let toll = garrison.strength(play).min(besieger.strength(play));
        play.say(|| "the garrison refuses, and both sides lose the smaller side's SP".into());
        self.take_losses(play, garrison, toll, toll);
        if besieger.strength(play) > 0 {
            play.say(|| "the fortress is stormed".into());
            self.count(play, "stormed", 1);
            return play.fill(self.falls, true);
        }
        play.say(|| "the besieger is repulsed".into());
        self.count(play, "repulsed", 1);
        if garrison.strength(play) > 0 {
            self.war.capture_leaders(play, besieger);
        }
    }

    /// Leaders still inside are captured, and the fortress's points pass to the besieger's side.
    fn change_hands(&self, play: &mut Play) {
        let (war, fortress, side) = (&self.war, self.fortress(), self.besieger().side);
        if let Some(garrison) = self.garrison(play) {
            war.capture_leaders(play, garrison);
        }
        play.say(|| {
            format!("{} falls: {} points pass to {}", fortress.id, fortress.points, side.name())
        });
        play.set(fortress.garrison, self.orders.garrison_with.map_or(Post::None, Post::Force));
        play.set(fortress.fallen, side != fortress.first_side);
        play.add(fortress.changed_hands, 1);
        play.add(war.points[side as usize], fortress.points);
        play.add(war.points[side.enemy() as usize], -fortress.points);
    }
}
