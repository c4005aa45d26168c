//! A first scenario for a table, with a guess at all that the table does not say.

use std::path::Path;

use super::cells::{Chunk, Flaw, Reader, chunks, has_few_slashes, order};
use super::column::{Column, Measure, Sort, whole};
use super::conventions::guess;
use super::legend::{Code, Legend, spelling};
use super::results::{Marks, Meaning, printed_loss};
use super::review::on_both_sides;
use super::table::{ResultsTable, short_name};
use super::trend::decline;
use crate::model::{Error, Faults, limits, listed};
use crate::scenario::{assignment, node};
use crate::table::{Library, is_dash};

const UNKNOWN: &str = "\"?\"";

/// Each code, with its definition as TOML.
type Lines = Vec<(String, String)>;

/// `path` leads to the table from here, and `written` from the scenario.
pub fn write(library: &Library, path: &str, written: &str) -> Result<String, Error> {
    let table = ResultsTable::load(library, Path::new(""), &node(path))?.table;
    let (measure, is_sure) = measure(&table);
    let is_fire = measure == Measure::Strength;
    let columns = table.usual().scale(measure).map(|columns| columns.all).unwrap_or_default();
    let (dice, lines) = (table.guessed_dice(), definitions(&table, is_fire));

    let mut rules = vec![line("table", quoted(written), "")];
    rules.push(line("dice", quoted(&dice.to_string()), "a guess, from the rows"));
    if table.usual().has_scale() || is_fire {
        let why = if is_sure {
            "from the headings"
        } else {
            "a guess; or \"odds\", \"percent\", \"difference\", \"strength\""
        };
        rules.push(line("columns", quoted(measure.name()), why));
    }
    if table.blank_cells("").is_some() {
        rules.push(line("blank", quoted("no-effect"), "a guess: some cells are blank"));
    }
    let runs_backward = |defender_first| {
        let legend = legend(&lines);
        let reader = Reader { legend: &legend, order: order(defender_first), is_fire };
        let cell = |text: &str| Some((text.to_owned(), reader.read(text).ok()?.meaning));
        let cells: Vec<_> = table.texts().into_iter().map(cell).collect::<Option<_>>()?;
        Some(decline(&table, &columns, dice, &cells).is_some_and(|decline| decline.is_throughout))
    };
    if [false, true].map(runs_backward) == [Some(true), Some(false)] {
        let why = "a guess: the other way, the attacker would do worse at better odds";
        rules.push(line("sides", quoted("defender-first"), why));
    }

    let results = lines.iter().map(|(code, meaning)| {
        let why = if meaning == UNKNOWN {
            "not known from the table: a \"?\" has no effect, and draws a warning"
        } else {
            "a guess"
        };
        line(&toml_edit::Key::new(code).to_string(), meaning.clone(), why)
    });

    let title = quoted(&format!("{}, with guessed rules", short_name(path).unwrap_or_default()));
    let everything =
        line("metrics", "[\"*\"]".into(), "without this, only the headlines are shown");
    let [red, blue] = strengths(&columns, measure);
    Ok(format!(
        "# Check each guess against the game's rules, and then change the title.\n\
         title = {title}\ngame = \"crt\"\nmethod = \"exact\"\n{everything}\n[rules.printed]\n{}\n{LEGEND}[results]\n{}\n\
         [forces.red]\nstrength = {red}\n\n[forces.blue]\nstrength = {blue}\n\n[[steps]]\n{}",
        rules.concat(),
        results.collect::<String>(),
        step(&table, is_fire).concat(),
    ))
}

const LEGEND: &str = "\
# What each code does. `attacker` and `defender` lose a number, \"all\", \"half\" or \"25%\"; `own` is
# the side of the slash, or of the code before. Each also has `_retreats` (hexes) and `_becomes` (a mark).
# `{}` is no effect. Pairs such as 1/2, and the numbers of a fire table, need no line.
";

fn quoted(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

fn line(key: &str, value: String, comment: &str) -> String {
    let setting = format!("{key} = {value}");
    if comment.is_empty() { setting + "\n" } else { format!("{setting:<34}  # {comment}\n") }
}

fn step(table: &ResultsTable, is_fire: bool) -> Vec<String> {
    let mut keys = vec!["do = \"battle\"\nattacker = \"red\"\ndefender = \"blue\"\n".to_owned()];
    let usual = table.usual();
    let others = |names: Vec<&str>| {
        format!("it has {}", listed(&names.into_iter().map(quoted).collect::<Vec<_>>()))
    };
    if table.lines.len() > 1 {
        let terrains = table.lines.iter().map(|line| line.terrain.as_str()).collect();
        keys.push(line("terrain", quoted(&usual.terrain), &others(terrains)));
    }
    let named = usual.columns.iter().filter(|column| column.sort == Sort::Name);
    let names: Vec<&str> = named.map(|column| column.heading.as_str()).collect();
    if let Some(first) = names.first().filter(|_| usual.columns.len() > 1) {
        let key = if usual.has_scale() { "# column" } else { "column" };
        keys.push(line(key, quoted(first), &others(names.clone())));
    }
    keys.push("modifier = 0\nshift = 0\n".into());
    keys.extend(is_fire.then(|| line("# fire", quoted("both"), "if the two sides fire at once")));
    keys
}

/// What picks a column, and whether the headings leave no doubt of it.
fn measure(table: &ResultsTable) -> (Measure, bool) {
    let usual = table.usual();
    let texts = table.texts();
    let has_pairs = !has_few_slashes(&texts);
    let is_number = |text: &&str| {
        chunks(text)
            .first()
            .is_some_and(|own| !own.is_beside_slash && printed_loss(&own.code).is_some())
    };
    let names_attacker = |text: &&str| {
        let guesses = chunks(text).into_iter().filter_map(|chunk| guess(&chunk, false));
        has_pairs && text.contains('/') || guesses.collect::<String>().contains("attacker")
    };
    let has_numbers = texts.iter().any(is_number);
    let begins_at_0 = usual.columns.first().is_some_and(|column| column.from == whole(0));
    match table.measure(usual) {
        Some(measure) if !usual.may_be_numbers() => (measure, true),
        _ if has_numbers || usual.has_scale() && !texts.iter().any(names_attacker) => {
            (Measure::Strength, false)
        }
        _ if !begins_at_0 && usual.scale(Measure::Odds).is_some() => (Measure::Odds, false),
        _ => (Measure::Difference, false),
    }
}

/// Two that fall in the middle column.
fn strengths(columns: &[Column], measure: Measure) -> [i64; 2] {
    let Some(middle) = columns.get(columns.len() / 2) else { return [12, 12] };
    let defense = 12.max(1 - middle.from.to_integer() as i64 * 2).min(limits::STRENGTH);
    let attack = match measure {
        _ if middle.sort == Sort::Difference => middle.from + whole(defense),
        Measure::Odds => middle.from * whole(defense),
        Measure::Percent => middle.from * whole(defense) / 100,
        Measure::Difference => middle.from + whole(defense),
        Measure::Strength => middle.from,
    };
    [(attack.ceil().to_integer() as i64).clamp(1, limits::STRENGTH), defense]
}

fn legend(lines: &Lines) -> Legend {
    let code = |(code, meaning): &(String, String)| {
        let node = assignment("a guess", &format!("code={meaning}")).expect("a guess is TOML");
        let meaning = Meaning::read(&node, &mut Marks::default(), &Faults::default());
        Code::new(code, meaning)
    };
    Legend { codes: lines.iter().map(code).collect() }
}

/// A line for each code, such that every cell can be read.
fn definitions(table: &ResultsTable, is_fire: bool) -> Lines {
    let texts = table.texts();
    let has_no_pairs = is_fire && has_few_slashes(&texts);
    let mut lines = Lines::new();
    let add = |lines: &mut Lines, code: &str, meaning: Option<String>| match lines
        .iter_mut()
        .find(|(known, _)| spelling(known) == spelling(code))
    {
        Some((_, known)) if known == UNKNOWN => *known = meaning.unwrap_or(UNKNOWN.into()),
        Some(_) => {}
        None => lines.push((code.into(), meaning.unwrap_or(UNKNOWN.into()))),
    };
    for &text in texts.iter().filter(|text| !is_dash(text)) {
        let whole = Chunk::whole(text);
        let is_one = text.contains(char::is_alphabetic) && guess(&whole, is_fire).is_some();
        if has_no_pairs && text.contains('/') {
            add(&mut lines, text, (text == "1/2").then(|| "{ defender = 0.5 }".into()));
            continue;
        }
        for chunk in if is_one { vec![whole] } else { chunks(text) } {
            let is_plain = printed_loss(&chunk.code).is_some()
                && chunk.opens
                && (chunk.is_beside_slash || is_fire);
            if !is_plain && !spelling(&chunk.code).is_empty() {
                add(&mut lines, &chunk.code, guess(&chunk, is_fire));
            }
        }
    }
    // `DR` beside `Dr` must mean something else, and a guess that makes no sense is withdrawn.
    let legend_so_far = legend(&lines);
    let reader = Reader { legend: &legend_so_far, order: order(false), is_fire };
    let read: Vec<_> =
        texts.iter().filter_map(|&text| Some((text, reader.read(text).ok()?))).collect();
    let both_sides = on_both_sides(&read);
    for at in 0..lines.len() {
        let (code, _) = &lines[at];
        let has_twin =
            lines.iter().any(|(other, _)| other > code && other.eq_ignore_ascii_case(code));
        if has_twin || both_sides.iter().any(|&(_, code)| code == at) {
            lines[at].1 = UNKNOWN.into();
        }
    }
    let legend = legend(&lines);
    let reader = Reader { legend: &legend, order: order(false), is_fire };
    let flaws: Vec<(&str, Flaw)> =
        texts.iter().filter_map(|&text| Some((text, reader.read(text).err()?))).collect();
    for (text, _) in flaws {
        match lines.iter_mut().find(|(code, _)| spelling(code) == spelling(text)) {
            Some((_, meaning)) => *meaning = UNKNOWN.into(),
            None => lines.push((text.into(), UNKNOWN.into())),
        }
    }
    lines
}
