//! `siege`: its keys and metrics, and the order of its phases.

mod honors;
mod surrender;
mod trenches;

use std::sync::Arc;

use super::Orders;
use super::end_turn::write_turn_end;
use crate::games::frederick::{Cast, Force, Fortress, Move, Side, War};
use crate::model::{
    Builder, DecisionId, Die, Flag, Harm, MetricDef, Play, Slot, Topic, amount, chance, limits,
    spelled,
};
use crate::scenario::{Checked, Counters, GOAL, Step, StepDef, key};

fn ending(name: &'static str, label: &'static str, meaning: &'static str) -> MetricDef {
    chance(name, label, meaning).headline(Topic::Outcome)
}

fn toll(name: &'static str, label: &'static str, meaning: &'static str) -> MetricDef {
    amount(name, label, meaning).headline(Topic::Loss)
}

pub fn def() -> StepDef {
    StepDef {
    name: "siege".into(),
    meaning: "a force besieges a fortress; skipped if it has no SP, is demoralized, or its side holds the place".into(),
    keys: vec![
        key("besieger", "a force").names("forces").required(),
        key("fortress", "what it besieges").names("fortresses").required(),
        key("turns", "at most this many; 6").integer(1..=limits::STEPS as i64).or(6),
        key("depot", "a depot is ready; true").flag().or(true),
        key("terms", "with `honors = choice`: `demand` (the default), `honors`, `goal`").words(&["demand", "honors", GOAL]),
        key("refuse", "with `honors = choice`: `if-it-holds` (the default), `always`, `never`, `goal`").words(&["if-it-holds", "always", "never", GOAL]),
        key("break_off", "`never` (the default); or `goal`, to let the besieger leave after any turn. The metric `broken_off` counts that").words(&["never", GOAL]),
        key("cuts_supply", "losing it puts other friendly units out of supply; false").flag(),
        key("other_garrisons", "the defender has garrisons that the scenario leaves out; true").flag().or(true),
        key(
            "garrison_with",
            "a force of the besieger's side that becomes the garrison if it falls",
        ),
    ],
    metrics: vec![
        amount("turns", "turns spent", "every turn begun").headline(Topic::Detail),
        chance("breached", "walls breached", "the table gave a breach")
            .headline(Topic::Detail),
        ending("honors", "honors of war", "the garrison marched out with the honors of war"),
        ending("surrendered", "garrison surrenders", "the garrison was taken prisoner"),
        ending("stormed", "stormed", "the garrison refused, and the besieger had SP left"),
        ending(
            "repulsed",
            "besieger repulsed",
            "the garrison refused, and the besieger had no SP left").hurts(0, Harm::Defeat),
        ending("unopposed", "taken unopposed", "the fortress had no garrison"),
        ending("lifted", "siege lifted", "the besieger could not build a depot, or had no SP left"),
        toll("besieger_losses", "besieger's SP lost", "SP that the besieger lost").hurts(0, Harm::Losses),
        toll(
            "garrison_losses",
            "garrison's SP lost",
            "SP that the garrison lost, those disbanded apart",
        ),
        toll("garrison_captured", "garrison's SP captured", "the garrison's SP taken prisoner"),
        amount(
            "garrison_withdrawn",
            "garrison's SP withdrawn",
            "SP that reached another fortress, or left safely",
        )
        .headline(Topic::Detail),
        toll(
            "garrison_disbanded",
            "garrison's SP disbanded",
            "SP granted honors with nowhere to go",
        ),
    ],
}
}

#[derive(Clone, Copy)]
enum Refuse {
    IfItHolds,
    Always,
    Never,
}

#[derive(Clone, Copy)]
pub struct Siege {
    besieger: usize,
    fortress: usize,
    turns: u32,
    depot: bool,
    offers_honors: bool,
    refuse: Refuse,
    cuts_supply: bool,
    other_garrisons: bool,
    garrison_with: Option<usize>,
}

/// Notes the step's `garrison_with`, which other steps may not use in the field.
pub fn post_garrison(step: &Step, cast: &mut Cast) {
    if let (Some(force), Some(fortress)) =
        (cast.force(step.keys, "garrison_with"), cast.fortress(step.keys, "fortress"))
    {
        cast.post(step.keys, "garrison_with", force, fortress);
    }
}

impl Siege {
    pub fn read(step: &Step, cast: &mut Cast) -> Option<Self> {
        let keys = step.keys;
        let besieger = cast.force(keys, "besieger");
        let fortress = cast.fortress(keys, "fortress");
        let siege = Siege {
            turns: keys.integer("turns") as u32,
            depot: keys.flag("depot"),
            offers_honors: keys.word("terms") == "honors",
            refuse: match keys.word("refuse") {
                "always" => Refuse::Always,
                "never" => Refuse::Never,
                _ => Refuse::IfItHolds,
            },
            cuts_supply: keys.flag("cuts_supply"),
            other_garrisons: keys.flag("other_garrisons"),
            garrison_with: cast.force(keys, "garrison_with"),
            besieger: besieger?,
            fortress: fortress?,
        };
        cast.check_in_field(keys, "besieger", siege.besieger, "besiege");
        if let Some(garrison) = siege.garrison_with {
            cast.check_pair(keys, "garrison_with", siege.besieger, garrison, true)?;
        }
        cast.turn_ends += step.passes * u64::from(siege.turns - 1);
        cast.moves.push(Move::Withdrawal { fortress: siege.fortress });
        Some(siege)
    }
}

/// A siege in play.
struct SiegeInPlay {
    war: Arc<War>,
    orders: Siege,
    counters: Counters,
    /// The siege goes on.
    open: Flag,
    /// Turns of work that the depot still needs.
    work: Slot,
    breached: Flag,
    /// Honors are granted.
    granted: Flag,
    /// Surrender is demanded.
    summoned: Flag,
    /// The fortress changes hands, and any leaders still in it are captured.
    falls: Flag,
    /// The besieger's choice of terms, if that is left to his goal.
    terms: Option<DecisionId>,
    /// Likewise whether to refuse, for each force that can be the garrison.
    refusals: Vec<(usize, DecisionId)>,
}

impl Orders for Siege {
    fn write(&self, war: &Arc<War>, step: &Step, plan: &mut Builder) {
        plan.uses(&war.tables.siege.used);
        let (besieger, fortress) =
            (&war.forces[self.besieger].id, &war.fortresses[self.fortress].id);
        let sides = vec![format!("forces.{}.strength", besieger.key())];
        let counters =
            step.counters_of_fight(plan, format!("{besieger} besiege {fortress}"), sides);
        let [open, breached, granted, summoned, falls] = [(); 5].map(|()| plan.scratch());
        let is_left = |key| step.keys.word(key) == GOAL && !war.rules.honors_by_dice;
        let army = &war.forces[self.besieger];
        let terms = is_left("terms").then(|| {
            army.decision(step, "terms", spelled(["demand surrender", "grant honors"]), plan)
        });
        let garrisons = war.garrisons(&war.fortresses[self.fortress], army.side.enemy());
        let refusals = garrisons.filter(|_| is_left("refuse")).map(|own| {
            (own.index, own.decision(step, "refuse", spelled(["surrender", "refuse"]), plan))
        });
        let refusals = refusals.collect();
        let siege = Arc::new(SiegeInPlay {
            war: war.clone(),
            orders: *self,
            counters,
            open,
            work: plan.scratch(),
            breached,
            granted,
            summoned,
            falls,
            terms,
            refusals,
        });
        let die = plan.die(6, "siege");
        let breaking_off = (step.keys.word("break_off") == GOAL).then(|| {
            plan.call_passes("turn");
            plan.show(siege.work, "depot", "the number of turns until a depot is ready");
            let (count, _) =
                siege.counters.extra(plan, &ending("broken_off", "besieger breaks off", ""));
            (army.decision(step, "break_off", spelled(["go on", "break off"]), plan), count)
        });

        trenches::write_opening(&siege, plan);
        plan.gated(open, |plan| {
            trenches::write_turn(&siege, die, plan);
            plan.repeat(self.turns - 1, |plan| {
                if let Some((decision, count)) = breaking_off {
                    plan.phase().may_stop(decision, siege.open, count);
                }
                write_turn_end(war, plan);
                trenches::write_turn(&siege, die, plan);
            });
        });
        plan.gated(breached, |plan| honors::write_terms(&siege, plan));
        plan.gated(granted, |plan| honors::write_withdrawal(&siege, plan));
        plan.gated(summoned, |plan| surrender::write_summons(&siege, plan));
        plan.gated(falls, |plan| surrender::write_fall(&siege, plan));
    }
}

/// A modifier to a die, and what it is for.
type Modifier = (i64, &'static str);

impl SiegeInPlay {
    fn besieger(&self) -> &Force {
        &self.war.forces[self.orders.besieger]
    }

    fn fortress(&self) -> &Fortress {
        &self.war.fortresses[self.orders.fortress]
    }

    fn defender(&self) -> Side {
        self.besieger().side.enemy()
    }

    /// Every force that can be the garrison under this siege.
    fn garrisons(&self) -> impl Iterator<Item = &Force> + Clone {
        self.war.garrisons(self.fortress(), self.defender())
    }

    fn garrison(&self, play: &Play) -> Option<&Force> {
        self.war.garrison(play, self.fortress(), self.defender())
    }

    /// What tells the garrison, its SP, its morale and its leaders.
    fn garrison_slots(&self) -> impl Iterator<Item = Slot> {
        let own = self
            .garrisons()
            .flat_map(|force| force.troop_slots().chain(self.war.leader_slots(force)));
        own.chain([self.fortress().garrison.raw()])
    }

    /// What losses on either side change.
    fn casualty_slots(&self) -> impl Iterator<Item = Slot> {
        let forces = self.garrisons().chain([self.besieger()]);
        let slots = forces.flat_map(|force| force.troop_slots().chain(self.war.loss_slots(force)));
        slots.chain(self.counted(["besieger_losses", "garrison_losses"]))
    }

    /// (H)
    fn at_home(&self, play: &Play, garrison: &Force) -> Modifier {
        let is_home = self.fortress().country == garrison.nation(play);
        when(is_home, 1, "the garrison is in its home country")
    }

    fn counted<const N: usize>(&self, names: [&str; N]) -> [Slot; N] {
        names.map(|name| self.counters[name])
    }

    fn count(&self, play: &mut Play, name: &str, amount: i64) {
        play.add(self.counters[name], amount);
    }

    fn take_losses(
        &self,
        play: &mut Play,
        garrison: &Force,
        besieger_loses: i64,
        garrison_loses: i64,
    ) {
        let tolls = [
            (self.besieger(), besieger_loses, "besieger_losses"),
            (garrison, garrison_loses, "garrison_losses"),
        ];
        for (force, count, metric) in tolls.into_iter().filter(|&(_, count, _)| count > 0) {
            let lost = self.war.lose(play, force, count);
            self.count(play, metric, lost);
        }
    }
}

/// Whether a d6 and its modifiers reach `target` (H).
fn reaches(play: &mut Play, die: Die, modifiers: &[Modifier], target: i64, question: &str) -> bool {
    for (value, why) in modifiers.iter().filter(|(value, _)| *value != 0) {
        play.say(|| format!("{value:+}: {why}"));
    }
    let total: i64 = modifiers.iter().map(|(value, _)| value).sum();
    play.say(|| format!("{question} if a d6 {total:+} reaches {target} (honors sheet)"));
    play.at_least(die, target - total)
}

/// `value` if the condition holds, and otherwise 0.
fn when(holds: bool, value: i64, why: &'static str) -> Modifier {
    (if holds { value } else { 0 }, why)
}
