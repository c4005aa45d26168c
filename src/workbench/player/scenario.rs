//! A designer's scenario as a question: its things' and steps' keys are the inputs.

use std::path::Path;
use std::sync::Arc;

use crate::model::{Error, Source, Text, capitalized, limits};
use crate::scenario::{
    self, Control, Draft, Entries, FLOW, Form, Game, Games, Input, KeyDef, Keys, Line, Node,
    Options, QuickQuestion, Scenario, SectionDef, Value, Values, entry, headlines, name_steps,
};
use crate::workbench::edit::Shape;
use crate::workbench::variants;

/// A player asks about one case, and wants the answer at once.
const LEFT_OUT: [&str; 7] = ["cases", "sweep", "expect", "check", "tune", "method", "trials"];

/// With its game, and the variants that it compares.
pub fn question(
    games: &'static Games,
    source: &Source,
    path: &Path,
) -> Result<(Arc<Game>, QuickQuestion, Vec<Text>), Error> {
    let whole = scenario::parse(path, &scenario::read(source, path)?)?;
    let game = games.of(&whole, source, path.parent().unwrap_or(Path::new("")))?;
    let options = Options { allows_unused: true, ..Options::default() };
    let (root, about) =
        one_case(whole, |root| Scenario::from_tree(source, path, root, &options, games))?;

    let mut found = Found::default();
    // As in the workbench's forms: the things that need a key, as forces need a strength, come before the steps.
    let sections = game.sections.iter().filter(|def| matches!(def.form, Form::Things));
    let (first, rest): (Vec<_>, Vec<_>) =
        sections.partition(|def| def.keys.iter().any(|key| key.required));
    first.into_iter().for_each(|def| found.add_things(def, &root));
    found.add_steps(&game, root.get("steps"));
    rest.into_iter().for_each(|def| found.add_things(def, &root));
    let names = variants::listed(&game, &root).into_iter().map(Text::from).collect();
    let lists: Vec<Text> =
        found.inputs.iter().filter(|own| own.key.is_list).map(|own| own.key.name.clone()).collect();
    let question = QuickQuestion {
        name: "scenario".into(),
        meaning: about.into(),
        help: "".into(),
        example: found.example,
        inputs: found.inputs,
        draft: Box::new(move |inputs, _| draft(root.clone(), &lists, inputs)),
        answer: headlines,
        advice: vec![],
    };
    Ok((game, question, names))
}

/// With a word on what has been left out.
fn one_case(
    whole: Node,
    load: impl Fn(Node) -> Result<Scenario, Error>,
) -> Result<(Node, &'static str), Error> {
    let kept = whole.entries()?.iter().filter(|own| !LEFT_OUT.contains(&own.name())).cloned();
    let mut root = Node { value: Entries(kept.collect()).into(), ..whole.clone() };
    name_steps(&mut root);
    if LEFT_OUT[..2].iter().all(|key| whole.get(key).is_none()) {
        return Ok((root, ""));
    }
    if load(root.clone()).is_ok() {
        return Ok((root, "Its cases, or its sweep, are left out here"));
    }
    // It leaves some keys to its cases.
    for change in load(whole)?.cases.get(0).changes {
        scenario::apply(&mut root, &change)?;
    }
    Ok((root, "This is its first case"))
}

#[derive(Default)]
struct Found {
    inputs: Vec<Input>,
    /// What the scenario says.
    example: Vec<(Text, String)>,
}

impl Found {
    /// Those of `keys` that a thumb can set. What the scenario gives in another form stays as it is.
    fn add(&mut self, section: &str, id: &str, thing: &Node, keys: &[KeyDef]) {
        for key in keys {
            let given = thing.get(&key.name);
            let text = given.map(|own| Shape::List.text(own));
            let values = match (&key.values, given) {
                _ if text.as_ref().is_some_and(|own| own.starts_with(['[', '{'])) => continue,
                (_, Some(_)) if key.is_list => key.values.clone(),
                (Values::Flag | Values::Integer(_) | Values::Words(_), _) => key.values.clone(),
                (_, Some(Node { value: Value::Integer(_), .. })) => {
                    Values::Integer(-limits::STRENGTH..=limits::STRENGTH)
                }
                _ => continue,
            };
            let name: Text = format!("{section}.{id}.{}", key.name).to_lowercase().into();
            let label = Some(key.label.clone().unwrap_or(key.name.clone()));
            let own = KeyDef { name: name.clone(), label, values, required: false, ..key.clone() };
            let mut input =
                Input { heading: Some(capitalized(&id.replace('_', " ")).into()), ..own.input("") };
            if let Some(all) = text.clone().filter(|_| key.is_list) {
                input = input.set_with(move |text, _, _| listed(text, &all));
            }
            self.inputs.push(input);
            self.example.extend(text.map(|text| (name, text.replace(", ", ","))));
        }
    }

    fn add_things(&mut self, def: &SectionDef, root: &Node) {
        for thing in root.get(&def.key.name).and_then(|own| own.entries().ok()).unwrap_or_default()
        {
            self.add(&def.key.name, &thing.key.written, thing, &def.keys);
        }
    }

    fn add_steps(&mut self, game: &Game, steps: Option<&Node>) {
        for step in steps.map_or(&[][..], Node::items) {
            let defs: Vec<_> = game.steps.iter().chain(&*FLOW).collect();
            let names: Vec<&str> = defs.iter().map(|def| &*def.name).collect();
            if let Some((at, id)) =
                step.get("do").and_then(|kind| kind.choice("step", &names).ok()).zip(step.get("id"))
            {
                self.add("steps", &id.to_string(), step, &defs[at].keys);
            }
            scenario::bodies(step).for_each(|body| self.add_steps(game, Some(body)));
        }
    }
}

/// What has been removed of `all` can be put back.
fn listed(text: &str, all: &str) -> Control {
    let lines = |text: &str| -> Vec<Line> {
        text.split(',')
            .filter(|own| !own.trim().is_empty())
            .map(|own| Line::counted(own, &[]))
            .collect()
    };
    let (lines, mut more) = (lines(text), lines(all));
    more.retain(|own| lines.iter().all(|line| line.label != own.label));
    Control { lines, more, ..Control::default() }
}

fn draft(root: Node, lists: &[Text], inputs: Keys) -> Result<Draft, Error> {
    let change = |given: &Node| match lists.iter().any(|own| own == given.name()) {
        true => entry(given.name(), Shape::List.read(&given.to_string()), &given.place),
        false => given.clone(),
    };
    let emptied = lists.iter().filter(|name| inputs.get(name).is_none());
    let changes = emptied
        .fold(Entries(inputs.node.entries()?.iter().map(change).collect()), |all, name| {
            all.with(name, Vec::<Node>::new())
        });
    let mut draft = Draft { root, comments: &[] };
    draft.change(changes).map(|()| draft)
}
