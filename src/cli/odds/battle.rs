//! `crtlab odds battle`

use super::advice::{self, ONCE};
use super::draft::{Draft, Entries, list};
use super::forces::{Call, raise};
use super::inquiry::Inquiry;
use super::{Common, Question, scenario, switch, yes_or_no};
use crate::model::fault::{Error, Fault};
use crate::model::name::canonical;
use crate::model::words::{capitalized, counted};
use crate::report::document::Block;
use crate::report::odds::{Item, Sheet};

pub const SIDES: [&str; 2] = ["attacker", "defender"];

/// Who wins a battle, what it costs, and the risk to each leader
#[derive(clap::Args)]
#[command(
    mut_args(yes_or_no),
    after_help = "\
A FORCE is its SP, then its leaders from the highest rank down: a name from the roster, or
initiative-attack-defense with an optional name. The variants are original,smith unless named.

Example:
  crtlab odds battle --attacker 13,frederick,keith=1-1-2 --defender 26,daun --battles 4"
)]
pub struct Args {
    /// Who attacks, such as 13,frederick,keith=1-1-2
    #[arg(long, value_name = "FORCE", allow_hyphen_values = true)]
    attacker: String,
    /// Who is attacked, such as 26,daun
    #[arg(long, value_name = "FORCE", allow_hyphen_values = true)]
    defender: String,
    /// [default: its leaders', or else the defender's enemy, or prussia]
    #[arg(long, value_name = "NATION")]
    attacker_nation: Option<String>,
    /// [default: its leaders', or else the attacker's enemy]
    #[arg(long, value_name = "NATION")]
    defender_nation: Option<String>,
    /// The defender is demoralized
    #[arg(long)]
    defender_demoralized: bool,
    /// clear or mountain [default: clear]
    #[arg(long)]
    terrain: Option<String>,
    /// Added to the roll
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    modifier: Option<i64>,
    /// When a column shift is taken: best, always or never [default: best]
    #[arg(long, value_name = "WHEN")]
    shift: Option<String>,
    /// Whether the defender attacks in place of too weak an attacker, if he may [default: true]
    #[arg(long)]
    counter: Option<bool>,
    /// The same as --counter false
    #[arg(long, conflicts_with = "counter")]
    no_counter: bool,
    /// The garrison of a fortress outside which it is fought
    #[arg(long, value_name = "FORCE")]
    at: Option<String>,
    /// [default: its leaders', or else the defender's side]
    #[arg(long, value_name = "NATION", requires = "at")]
    at_nation: Option<String>,
    /// A season of this many such battles
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = 1..=1000)]
    battles: i64,
    /// Turns that end between one battle and the next
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = 0..=48)]
    turns_between: i64,
    #[command(flatten)]
    common: Common,
}

impl Args {
    fn calls(&self) -> Vec<Call<'_>> {
        let attacker = Call::friend("attacker", "--attacker", &self.attacker);
        let defender = Call::enemy("defender", "--defender", &self.defender);
        let mut calls = vec![
            attacker.of("--attacker-nation", &self.attacker_nation),
            Call { demoralized: self.defender_demoralized, ..defender }
                .of("--defender-nation", &self.defender_nation),
        ];
        calls.extend(self.at.iter().map(|text| {
            Call { is_friend: None, ..Call::enemy("garrison", "--at", text) }
                .of("--at-nation", &self.at_nation)
        }));
        calls
    }

    fn season(&self, battle: Entries) -> Entries {
        let turns = Entries::step("repeat", "between")
            .with("when", "battle.ran")
            .with("times", self.turns_between)
            .with("steps", list([Entries::step("end-turn", "end_turn")]));
        let turns = (self.turns_between > 0).then_some(turns);
        let mut steps: Vec<Entries> = turns.into_iter().chain([battle]).collect();
        // Restoring first leaves far fewer states to weigh; but a force that starts demoralized
        // would then recover as the turns end.
        let sets_morale =
            self.common.changes.set.iter().any(|set| canonical(set).contains("demoralized"));
        let place = if self.defender_demoralized || sets_morale { steps.len() - 1 } else { 0 };
        steps.insert(place, Entries::step("restore", "restore"));
        Entries::step("repeat", "season").with("times", self.battles).with("steps", list(steps))
    }

    fn sheet<'a>(&self, inquiry: &'a Inquiry) -> Sheet<'a> {
        let each = |item: Item| item.per("battle.ran");
        let chance = |label: &str, name: &str| each(Item::chance(label, format!("battle.{name}")));
        let mut sheet = Sheet::of(inquiry.columns());
        let season = self.battles > 1;
        let results = [
            chance("attacker wins", "attacker_wins"),
            chance("draw", "draw"),
            chance("defender wins", "defender_wins"),
            chance("attack cancelled", "cancelled").if_ever(),
            chance("defender attacks instead", "counterattacked").if_ever(),
        ];
        sheet.part(if season { "Result, per battle" } else { "Result" }, &results);
        let losses = SIDES.map(|side| losses(side).map(each)).concat();
        sheet.part(if season { "Expected losses, per battle" } else { "Expected losses" }, &losses);
        if self.at.is_some() {
            sheet.part("Garrison", &[Item::chance("demoralized", "garrison.demoralized")]);
        }
        let span = if season { ", over the season" } else { "" };
        for side in SIDES {
            for (place, id) in inquiry.leaders(side).iter().enumerate() {
                let post = if place == 0 { "commanding" } else { "with" };
                sheet.part(&format!("{}, {post} the {side}{span}", capitalized(id)), &fates(id));
            }
        }
        sheet
    }
}

pub fn step() -> Entries {
    SIDES.into_iter().fold(Entries::step("battle", "battle"), |step, side| step.with(side, side))
}

pub fn losses(side: &str) -> [Item; 2] {
    [
        Item::amount(format!("{side}'s SP lost"), format!("battle.{side}_losses")),
        Item::amount(format!("{side}'s SP captured"), format!("battle.{side}_captured")),
    ]
}

fn fates(leader: &str) -> [Item; 5] {
    let risk = |label: &str, name: &str| Item::risk(label, format!("{leader}.{name}"));
    [
        risk("killed", "killed"),
        risk("wounded", "wounded"),
        risk("captured", "captured"),
        risk("any of these", "lost"),
        Item::amount("expected turns out wounded", format!("{leader}.turns_wounded")),
    ]
}

impl Question for Args {
    fn common(&self) -> &Common {
        &self.common
    }

    fn draft(&self) -> Result<Draft, Error> {
        let armies = raise(&self.calls(), &self.common.muster()?)?;
        if let Some(side) = armies.sizes[..2].iter().position(|&(strength, _)| strength == 0) {
            let cause = format!("--{} has no SP, so there is no battle", SIDES[side]);
            return Err(Fault::general(cause, "give it at least 1 SP").into());
        }
        let battle = step()
            .flag("terrain", self.terrain.as_deref())
            .flag("modifier", self.modifier)
            .flag("shift", self.shift.as_deref())
            .flag("counter", switch(self.counter, self.no_counter))
            .flag("at", self.at.as_ref().map(|_| "fortress"));
        let mut title = format!("{} attack {}", armies.captions[0], armies.captions[1]);
        let mut body = armies.sections;
        if self.at.is_some() {
            body = body.and(super::siege::fortress(Entries::new()));
        }
        if self.battles == 1 {
            return Ok(scenario(
                &title,
                &["original", "smith"],
                body.with("steps", list([battle])),
            ));
        }
        title += &format!(", in each of {} battles", self.battles);
        let mut metrics = vec!["battle.*", "*.strength", "*.demoralized"];
        if armies.sizes.iter().any(|&(_, leaders)| leaders > 0) {
            metrics.extend(["*.killed", "*wounded", "*.captured", "*.lost", "*.available"]);
        }
        body = body.with("metrics", list(metrics)).with("steps", list([self.season(battle)]));
        let mut draft = scenario(&title, &["original", "smith"], body);
        draft.comments = vec![
            ("metrics", "A season's count of prisoners is left out: it is slow to find exactly."),
            ("between", "Turns end between battles: wounds heal, and captives are exchanged."),
            ("restore", "Strength and morale return to the start's. Leaders stay as they are."),
        ];
        Ok(draft)
    }

    fn answer(&self, inquiry: &Inquiry) -> Result<Vec<Block>, Error> {
        let mut blocks = Vec::new();
        let first_battle = Entries::new().flag(ONCE, (self.battles > 1).then_some(1));
        if self.battles > 1 {
            blocks.push(Block::Paragraph(format!(
                "Strength and morale are restored between battles, which are {} apart. Leaders \
                 are not: the dead stay dead, a wound takes its turns, and a captive waits for an \
                 exchange. So a commander's risk grows as his juniors fall. When he falls the \
                 next in rank fights on, and a side with no leader fights as 0-0-0.",
                counted(self.turns_between, "turn")
            )));
        }
        blocks.extend(self.sheet(inquiry).blocks());
        blocks.extend(advice::column_shift(inquiry, &first_battle)?);
        blocks.extend(advice::one_more_junior(inquiry)?);
        Ok(blocks)
    }
}
