//! The flags of each quick question, built from what its game declares.

use clap::builder::{BoolishValueParser, Str};
use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::scenario::{Count, Entries, Input, KeyDef, QuickQuestion, Value, Values, listed, typed};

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
            (Values::Integer(_), _) | (_, Count::One) => {
                input.read(matches.get_one::<String>(name)?)
            }
            _ => listed(name, matches.get_many::<String>(name)?),
        })
    };
    Entries(inputs.iter().copied().filter_map(given).collect())
}
