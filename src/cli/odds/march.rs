//! `crtlab odds march`

use super::draft::{Draft, Entries, list};
use super::forces::{Call, raise};
use super::inquiry::Inquiry;
use super::siege::{captures, fortress};
use super::{Common, Question, advice, scenario, switch, yes_or_no};
use crate::model::fault::{Error, Fault};
use crate::model::words::{counted, listed};
use crate::report::document::Block;
use crate::report::odds::{Item, Sheet};

/// Whether a march arrives, and what attrition it costs
#[derive(clap::Args)]
#[command(
    mut_args(yes_or_no),
    after_help = "\
A FORCE is its SP, then its leaders from the highest rank down: a name from the roster, or
initiative-attack-defense with an optional name. The variants are original,smith unless named.

Example:
  crtlab odds march --force 30,daun --distance 5 --turns 6"
)]
pub struct Args {
    /// Who marches, such as 30,daun
    #[arg(long, value_name = "FORCE", allow_hyphen_values = true)]
    force: String,
    /// [default: its leaders', or prussia]
    #[arg(long, alias = "force-nation")]
    nation: Option<String>,
    /// The force is demoralized
    #[arg(long)]
    demoralized: bool,
    /// Movement points to cover, terrain included
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    distance: i64,
    /// Make such a march in each of this many turns
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = 1..=1000)]
    turns: i64,
    /// Whether it is a forced march [default: true]
    #[arg(long)]
    forced: Option<bool>,
    /// The same as --forced false
    #[arg(long, conflicts_with = "forced")]
    no_forced: bool,
    /// The initiative declared, where he may choose [default: the least that guarantees arrival]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    initiative: Option<i64>,
    /// He may not declare less than guarantees arrival
    #[arg(long)]
    must_reach_supply: Option<bool>,
    /// It starts in an enemy-occupied hex
    #[arg(long)]
    leaves_enemy: Option<bool>,
    /// When it sets out, such as "early December" [default: late April]
    #[arg(long)]
    date: Option<String>,
    /// An enemy force that it finds on arrival
    #[arg(long, value_name = "FORCE")]
    enters: Option<String>,
    /// A friendly force that joins it on arrival
    #[arg(long, value_name = "FORCE")]
    picks_up: Option<String>,
    /// That force is demoralized
    #[arg(long, requires = "picks_up")]
    picks_up_demoralized: bool,
    /// The friendly garrison of a fortress at which it arrives
    #[arg(long, value_name = "FORCE")]
    to: Option<String>,
    /// That garrison is demoralized
    #[arg(long, requires = "to")]
    to_demoralized: bool,
    #[command(flatten)]
    common: Common,
}

impl Args {
    fn is_forced(&self) -> bool {
        switch(self.forced, self.no_forced).unwrap_or(true)
    }

    fn calls(&self) -> Vec<Call<'_>> {
        let force = Call::friend("force", "--force", &self.force).of("--nation", &self.nation);
        let mut calls = vec![Call { demoralized: self.demoralized, ..force }];
        calls.extend(self.enters.iter().map(|text| Call::enemy("enemy", "--enters", text)));
        for (id, flag, text, demoralized) in [
            ("picked_up", "--picks-up", &self.picks_up, self.picks_up_demoralized),
            ("garrison", "--to", &self.to, self.to_demoralized),
        ] {
            calls.extend(
                text.iter().map(|text| Call { demoralized, ..Call::friend(id, flag, text) }),
            );
        }
        calls
    }

    fn step(&self) -> Entries {
        (Entries::step("march", "march").with("force", "force"))
            .flag("distance", Some(self.distance))
            .with("forced", self.is_forced())
            .flag("initiative", self.initiative)
            .flag("must_reach_supply", self.must_reach_supply)
            .flag("leaves_enemy", self.leaves_enemy)
            .flag("enters", self.enters.as_ref().map(|_| "enemy"))
            .flag("picks_up", self.picks_up.as_ref().map(|_| "picked_up"))
            .flag("to", self.to.as_ref().map(|_| "fortress"))
    }
}

/// Arrival and movement on one march, then attrition on all of them.
pub fn items() -> [Item; 4] {
    [
        Item::chance("arrives", "march.arrived").per("march.ran"),
        Item::amount("expected movement points", "march.movement").per("march.ran"),
        Item::chance("suffers attrition", "questions.attrition"),
        Item::amount("expected SP lost", "march.losses"),
    ]
}

impl Question for Args {
    fn common(&self) -> &Common {
        &self.common
    }

    fn draft(&self) -> Result<Draft, Error> {
        let armies = raise(&self.calls(), &self.common.muster()?)?;
        let (strength, leaders) = armies.sizes[0];
        if leaders == 0 {
            let cure = format!("add one, such as --force {strength},0-0-0");
            return Err(Fault::general("--force has no leader, so it cannot march", cure).into());
        }
        let pace = if self.is_forced() { "force-march" } else { "march" };
        let mut title = format!("{} {pace} {}", armies.captions[0], self.distance);
        let mut questions = Entries::new().with("attrition", "march.losses > 0");
        let mut step = self.step();
        if self.turns > 1 {
            title += &format!(", in each of {} turns", self.turns);
            questions =
                questions.with("always_arrives", &*format!("march.arrived = {}", self.turns));
            let between = Entries::step("end-turn", "between").with("when", "march.ran");
            let season = Entries::step("repeat", "season").with("times", self.turns);
            step = season.with("steps", list([between, step]));
        }
        let war = Entries::new().flag("date", self.date.as_deref());
        let mut body = Entries::new().section("war", war).and(armies.sections);
        if self.to.is_some() {
            body = body.and(fortress(Entries::new()));
        }
        body = body.with("steps", list([step])).with("questions", questions);
        let mut draft = scenario(&title, &["original", "smith"], body);
        draft.comments = vec![("between", "A turn ends between one march and the next.")];
        Ok(draft)
    }

    fn answer(&self, inquiry: &Inquiry) -> Result<Vec<Block>, Error> {
        let [arrives, moves, attrition, losses] = items();
        let left = Item::amount("expected SP at the end", "force.strength");
        let shaken = Item::chance("demoralized at the end", "force.demoralized").if_ever();
        let mut sheet = Sheet::of(inquiry.columns());
        if self.turns == 1 {
            sheet.part("Result", &[arrives, moves, attrition, losses, left, shaken]);
        } else {
            sheet.part("Each march", &[arrives, moves]);
            let whole = [
                Item::chance("arrives every time", "questions.always_arrives"),
                Item::amount("expected arrivals", "march.arrived"),
                attrition.labelled("suffers attrition at least once"),
                losses,
                left,
                shaken,
            ];
            sheet.part(&format!("Over {}", counted(self.turns, "turn")), &whole);
        }
        if self.to.is_some() {
            sheet.part("Garrison", &[Item::chance("demoralized", "garrison.demoralized")]);
        }
        if self.enters.is_some() {
            captures(inquiry, &["force", "enemy"], &mut sheet);
        }
        let mut blocks = sheet.blocks();
        if self.is_forced() {
            blocks.extend(advice::initiative(inquiry, self.turns)?);
        }
        Ok(blocks)
    }

    fn unheeded(&self, inquiry: &Inquiry) -> Result<Vec<Fault>, Error> {
        const CURE: &str = "--initiative is how much of his rating he declares; the rating itself \
                            goes in --force, as the 3 in `--force 30,3-0-0`";
        let Some(asked) = self.initiative else { return Ok(Vec::new()) };
        let (mut causes, mut without_choice) = (Vec::new(), Vec::new());
        for variant in &inquiry.scenario.variants {
            let (name, lines) = (&variant.name, inquiry.narration(variant)?);
            match lines.iter().find(|line| line.starts_with("declares ")) {
                None => without_choice.push(name),
                Some(line) if line.starts_with(&format!("declares {asked} ")) => {}
                Some(line) => causes.push(format!(
                    "--initiative {asked} is not open to him under {name}: he {line}"
                )),
            }
        }
        if !without_choice.is_empty() {
            causes.push(format!(
                "--initiative does nothing under {}: he has a choice only on a forced march, with \
                 `reduce_initiative`",
                listed(&without_choice)
            ));
        }
        Ok(causes.into_iter().map(|cause| Fault::general(cause, CURE)).collect())
    }
}
