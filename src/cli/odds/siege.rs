//! `crtlab odds siege`

use super::draft::{Draft, Entries, list};
use super::forces::{Call, raise};
use super::inquiry::Inquiry;
use super::{Common, Question, scenario, switch, yes_or_no};
use crate::model::fault::{Error, Fault};
use crate::report::document::Block;
use crate::report::odds::{Item, Sheet};
use crate::scenario::document::{argument, assignment};
use crate::scenario::node::Node;

/// Whether a fortress falls, how, and at what cost
#[derive(clap::Args)]
#[command(
    mut_args(yes_or_no),
    after_help = "\
A FORCE is its SP, then its leaders from the highest rank down: a name from the roster, or
initiative-attack-defense with an optional name. The variants are original,smith,new-honors
unless named.

Example:
  crtlab odds siege --besieger 20,frederick --garrison 4,1-0-1 --points 10 --turns 4"
)]
pub struct Args {
    /// Who besieges, such as 20,frederick
    #[arg(long, value_name = "FORCE", allow_hyphen_values = true)]
    besieger: String,
    /// Who is inside, such as 4,1-0-1
    #[arg(long, value_name = "FORCE", allow_hyphen_values = true)]
    garrison: String,
    /// [default: its leaders', or else the garrison's enemy, or prussia]
    #[arg(long, value_name = "NATION")]
    besieger_nation: Option<String>,
    /// [default: its leaders', or else the besieger's enemy]
    #[arg(long, value_name = "NATION")]
    garrison_nation: Option<String>,
    /// The garrison is demoralized
    #[arg(long)]
    garrison_demoralized: bool,
    /// The most turns that the siege may take [default: 6]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    turns: Option<i64>,
    /// Whether a depot is ready [default: true]
    #[arg(long)]
    depot: Option<bool>,
    /// The same as --depot false
    #[arg(long, conflicts_with = "depot")]
    no_depot: bool,
    /// Where the besieger chooses: demand or honors [default: demand]
    #[arg(long)]
    terms: Option<String>,
    /// Where the garrison chooses: if-it-holds, always or never [default: if-it-holds]
    #[arg(long, value_name = "WHEN")]
    refuse: Option<String>,
    /// Who becomes the garrison if the fortress falls
    #[arg(long, value_name = "FORCE")]
    garrison_with: Option<String>,
    #[command(flatten)]
    honors: Honors,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What the dice for honors and refusal read")]
struct Honors {
    /// When the siege opens, such as "early November" [default: late April]
    #[arg(long)]
    date: Option<String>,
    /// What the fortress is worth [default: 5]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    points: Option<i64>,
    /// Where the fortress stands [default: the garrison's nation]
    #[arg(long, value_name = "NATION")]
    country: Option<String>,
    /// Losing the fortress puts other units of its side out of supply
    #[arg(long)]
    cuts_supply: Option<bool>,
    /// Whether the garrison's side has other garrisons [default: true]
    #[arg(long)]
    other_garrisons: Option<bool>,
    /// The same as --other-garrisons false
    #[arg(long, conflicts_with = "other_garrisons")]
    no_other_garrisons: bool,
    /// Each side's victory points, such as prussian_allied=100,coalition=95
    #[arg(long, value_name = "SIDE=N", value_delimiter = ',')]
    victory_points: Vec<String>,
    /// SP of each nation that its enemy holds, such as austria=3,prussia=1
    #[arg(long, value_name = "NATION=SP", value_delimiter = ',')]
    prisoners: Vec<String>,
    /// SP that each nation has lost so far, such as prussia=18
    #[arg(long, value_name = "NATION=SP", value_delimiter = ',')]
    losses: Vec<String>,
    /// Groups that exchange prisoners, such as prussia+austria,hanover+france, or none
    /// [default: one of all nations]
    #[arg(long, value_name = "GROUPS", value_delimiter = ',')]
    exchange: Vec<String>,
}

impl Honors {
    fn war(&self) -> Result<Entries, Error> {
        let mut war = Entries::new().flag("date", self.date.as_deref());
        for (key, flag, pairs, example) in [
            ("points", "--victory-points", &self.victory_points, "coalition=95"),
            ("prisoners", "--prisoners", &self.prisoners, "austria=3"),
            ("losses", "--losses", &self.losses, "prussia=18"),
        ] {
            war = war.section(key, numbers(flag, pairs, example)?);
        }
        if self.exchange.is_empty() {
            return Ok(war);
        }
        let nations = |group: &String| {
            group
                .split('+')
                .map(|nation| argument("--exchange", nation.trim()))
                .collect::<Vec<Node>>()
        };
        let groups = self.exchange.iter().filter(|group| !group.eq_ignore_ascii_case("none"));
        Ok(war.with("exchange", list(groups.map(nations))))
    }
}

/// `NAME=N` pairs as a table.
fn numbers(flag: &str, pairs: &[String], example: &str) -> Result<Entries, Fault> {
    let mut entries = Entries::new();
    for pair in pairs {
        let cause = match assignment(flag, pair) {
            Ok(new) if entries.0.iter().any(|old| old.name() == new.name()) => {
                format!("{flag} names `{}` twice", new.name())
            }
            Ok(new) => {
                entries.0.push(new);
                continue;
            }
            Err(_) => format!("{flag} takes names with numbers"),
        };
        return Err(argument(flag, pair).fault(cause, format!("write each once, as {example}")));
    }
    Ok(entries)
}

/// The section for a fortress that the force `garrison` holds.
pub fn fortress(keys: Entries) -> Entries {
    let fortress = Entries::new().with("fortress", keys.with("garrison", "garrison"));
    Entries::new().with("fortresses", fortress)
}

/// Each leader's chance of being captured, where any has one.
pub fn captures(inquiry: &Inquiry, forces: &[&str], sheet: &mut Sheet) {
    let leaders = forces.iter().flat_map(|force| inquiry.leaders(force));
    let risks: Vec<Item> = leaders.map(|id| Item::risk(&id, format!("{id}.captured"))).collect();
    sheet.part("Leaders captured", &risks);
}

impl Question for Args {
    fn common(&self) -> &Common {
        &self.common
    }

    fn draft(&self) -> Result<Draft, Error> {
        let besieger = Call::friend("besieger", "--besieger", &self.besieger);
        let garrison = Call::enemy("garrison", "--garrison", &self.garrison);
        let mut calls = vec![
            besieger.of("--besieger-nation", &self.besieger_nation),
            Call { demoralized: self.garrison_demoralized, ..garrison }
                .of("--garrison-nation", &self.garrison_nation),
        ];
        let occupier = self.garrison_with.as_deref();
        calls.extend(occupier.map(|text| Call::friend("occupier", "--garrison-with", text)));
        let armies = raise(&calls, &self.common.muster()?)?;
        if armies.sizes[0].0 == 0 {
            let cause = "--besieger has no SP, so there is no siege";
            return Err(Fault::general(cause, "give it at least 1 SP").into());
        }
        let honors = &self.honors;
        let siege = (Entries::step("siege", "siege"))
            .with("besieger", "besieger")
            .with("fortress", "fortress")
            .flag("turns", self.turns)
            .flag("depot", switch(self.depot, self.no_depot))
            .flag("terms", self.terms.as_deref())
            .flag("refuse", self.refuse.as_deref())
            .flag("cuts_supply", honors.cuts_supply)
            .flag("other_garrisons", switch(honors.other_garrisons, honors.no_other_garrisons))
            .flag("garrison_with", occupier.map(|_| "occupier"));
        let place =
            Entries::new().flag("country", honors.country.as_deref()).flag("points", honors.points);
        let holds_out = "not (siege.breached or siege.unopposed or siege.lifted)";
        let body = (Entries::new().section("war", honors.war()?).and(armies.sections))
            .and(fortress(place))
            .with("steps", list([siege]))
            .with("questions", Entries::new().with("holds_out", holds_out));
        let title = format!("{} besiege {}", armies.captions[0], armies.captions[1]);
        let mut draft = scenario(&title, &["original", "smith", "new-honors"], body);
        draft.comments = vec![("questions", "The turns run out with the siege undecided.")];
        Ok(draft)
    }

    fn answer(&self, inquiry: &Inquiry) -> Result<Vec<Block>, Error> {
        let ending =
            |label: &str, name: &str| Item::chance(label, format!("siege.{name}")).if_ever();
        let toll = |label: &str, name: &str| Item::amount(label, format!("siege.{name}"));
        let mut sheet = Sheet::of(inquiry.columns());
        let results = [
            Item::chance("the fortress falls", "fortress.falls"),
            ending("with the honors of war", "honors").indented(),
            ending("by surrender", "surrendered").indented(),
            ending("by storm", "stormed").indented(),
            ending("unopposed", "unopposed").indented(),
            Item::chance("it still holds when the turns run out", "questions.holds_out"),
            ending("the besieger is repulsed", "repulsed"),
            ending("the siege is lifted", "lifted"),
            toll("expected turns spent", "turns"),
        ];
        sheet.part("Result", &results);
        let losses = [
            toll("besieger's SP lost", "besieger_losses"),
            toll("garrison's SP lost", "garrison_losses"),
            toll("garrison's SP captured", "garrison_captured"),
            toll("garrison's SP withdrawn", "garrison_withdrawn").if_ever(),
            toll("garrison's SP disbanded", "garrison_disbanded").if_ever(),
        ];
        sheet.part("Expected losses", &losses);
        captures(inquiry, &["besieger", "garrison"], &mut sheet);
        Ok(sheet.blocks())
    }
}
