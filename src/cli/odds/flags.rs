//! The flags of each quick question, built from what its game declares.

use clap::builder::{BoolishValueParser, Str};
use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::model::{Fault, Place, distinct};
use crate::report::document::code_pieces;
use crate::scenario::{
    Count, Entries, Game, Input, KeyDef, Node, QuickQuestion, Value, Values, argument, entry,
    flag_for,
};

pub fn command(question: &QuickQuestion, inputs: &[&Input]) -> Command {
    Command::new(question.name.to_string()).args(inputs.iter().copied().flat_map(flags))
}

/// A flag that is true by default also has `--no-NAME`.
fn flags(input: &Input) -> Vec<Arg> {
    let KeyDef { name, meaning, values, also, default, required, .. } = &input.key;
    let long = name.replace('_', "-");
    let help = match default {
        None | Some(Value::Flag(false)) => meaning.to_string(),
        Some(default) => format!("{meaning} [default: {default}]"),
    };
    let heading = input.heading.iter().map(|heading| Str::from(heading.to_string()));
    let headed = |id: String| heading.clone().fold(Arg::new(id), Arg::help_heading);
    let arg = (headed(name.to_string()).long(&long).help(help).required(*required))
        .value_name(input.placeholder.to_string())
        .aliases(input.alias.iter().map(ToString::to_string));
    let arg = input.needs.iter().fold(arg, |arg, other| arg.requires(other.to_string()));
    let arg = match (values, input.count) {
        (Values::Flag, _) => (arg.num_args(0..=1).default_missing_value("true").value_name("BOOL"))
            .value_parser(BoolishValueParser::new())
            .hide_possible_values(true),
        (Values::Integer(_), _) if also.is_none() => {
            arg.value_parser(clap::value_parser!(i64)).allow_negative_numbers(true)
        }
        // `-3,daun` is then refused for its SP, and not as an unknown flag.
        (_, Count::One) => arg.allow_negative_numbers(true).allow_hyphen_values(*required),
        (_, Count::Repeated) => arg.action(ArgAction::Append),
        (_, Count::Listed) => arg.action(ArgAction::Append).value_delimiter(','),
    };
    let negation = matches!(default, Some(Value::Flag(true))).then(|| {
        let no = headed(format!("no_{name}")).long(format!("no-{long}")).action(ArgAction::SetTrue);
        no.conflicts_with(name.to_string()).help(format!("The same as --{long} false"))
    });
    [arg].into_iter().chain(negation).collect()
}

/// The inputs that were given, each at its flag.
pub fn read(inputs: &[&Input], matches: &ArgMatches) -> Entries {
    let given = |input: &Input| {
        let name = &*input.key.name;
        let is_negated =
            matches.try_get_one(&format!("no_{name}")).is_ok_and(|no| no == Some(&true));
        Some(match (&input.key.values, input.count) {
            _ if is_negated => typed(name, false),
            (Values::Flag, _) => typed(name, *matches.get_one::<bool>(name)?),
            (Values::Integer(_), _) if input.key.also.is_none() => {
                typed(name, *matches.get_one::<i64>(name)?)
            }
            (Values::Integer(_), _) => {
                let text = matches.get_one::<String>(name)?;
                text.parse::<i64>()
                    .map_or_else(|_| typed(name, &**text), |number| typed(name, number))
            }
            (_, Count::One) => typed(name, &**matches.get_one::<String>(name)?),
            _ => listed(name, matches.get_many::<String>(name)?),
        })
    };
    Entries(inputs.iter().copied().filter_map(given).collect())
}

/// The value of the flag that is named after `key`.
pub fn typed(key: &str, value: impl Into<Value>) -> Node {
    let value = value.into();
    let place = argument(&flag_for(key), &value.to_string()).place;
    entry(key, value, &place)
}

pub fn listed<'a>(key: &str, words: impl IntoIterator<Item = &'a String>) -> Node {
    let items: Vec<Node> = words.into_iter().map(|word| typed(key, &**word)).collect();
    entry(key, items, &Place::Nowhere)
}

/// The faults in terms of flags, where they speak of keys that have one.
pub fn reworded(faults: Vec<Fault>, game: &Game, question: &QuickQuestion) -> Vec<Fault> {
    let has_flag = |key: &str, value: &str| {
        (!value.is_empty() || game.switches.iter().any(|switch| switch.name == key))
            && question.inputs.iter().any(|input| input.key.name == key)
    };
    // `dice = "2d6"` becomes `--dice 2d6`, and needs no rule set to go under.
    let in_flags = |text: &str| {
        let mut text = text.to_owned();
        while let Some((before, rest)) = text.split_once(" under `[rules.") {
            text = [before, rest.split_once("]`").map_or("", |(_, after)| after)].concat();
        }
        let parts = code_pieces(&text).map(|(part, is_code)| {
            let (key, value) = part.split_once(" = ").unwrap_or((part, ""));
            let bare = if value.contains(' ') { value } else { value.trim_matches('"') };
            match is_code && has_flag(key, value) {
                true => format!("{} {bare}", flag_for(key)).trim().to_owned(),
                false => part.to_owned(),
            }
        });
        parts.collect::<Vec<_>>().join("`")
    };
    let reword = |fault: Fault| {
        let mut cause = in_flags(&fault.cause);
        if let Some(flag) = fault.file().and_then(|name| name.strip_prefix("--")) {
            cause = cause.replace(&format!("`{}`", flag.replace('-', "_")), &format!("--{flag}"));
        }
        Fault { cause, cure: in_flags(&fault.cure), ..fault }
    };
    distinct(faults.into_iter().map(reword).collect())
}
