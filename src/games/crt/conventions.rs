//! What a code means in most games. Nothing is played by this: it is only offered, as a guess.

use super::cells::Chunk;

/// A definition as `[results]` has it, for a code that is conventional.
pub fn guess(chunk: &Chunk, is_fire: bool) -> Option<String> {
    let text = chunk.code.to_lowercase().replace("1/2", "½");
    let numbers = text.split([' ', '(', ')']).filter(|part| !part.is_empty());
    if let Ok(&[attacker, defender]) =
        numbers.map(str::parse::<u8>).collect::<Result<Vec<_>, _>>().as_deref()
    {
        return Some(format!("{{ attacker = {attacker}, defender = {defender} }}"));
    }
    let code = text.replace(' ', "");
    let (count, unit) = code.split_at(code.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
    let is_loss = ["hit", "hits", "step", "steps", "loss", "losses", "sp"].contains(&unit);
    let keys = match &*code {
        "hit" => "defender = 1".into(),
        _ if is_loss => format!("defender = {}", count.parse::<u8>().ok()?),
        "½ae" => "attacker = \"half\"".into(),
        "½de" => "defender = \"half\"".into(),
        "0" | "ne" | "noeffect" | "none" | "nil" | "miss" | "eng" | "engaged" | "contact" => {
            return Some("{}".into());
        }
        "ex" | "ee" | "exch" | "exchange" => "smaller = \"all\", larger = \"match\"".into(),
        "hx" | "½ex" | "½x" | "halfexchange" => {
            "defender = \"all\", attacker = \"match/2\"".into()
        }
        "br" | "bothretreat" => "attacker_retreats = 1, defender_retreats = 1".into(),
        _ if text.parse::<f64>().is_ok() && chunk.opens && code.ends_with(char::is_numeric) => {
            format!(
                "defender = {}",
                code.parse::<f64>().ok().filter(|loss| (0.0..1e3).contains(loss))?
            )
        }
        _ => {
            let has_side = is_fire || chunk.is_beside_slash || !chunk.opens;
            sided(&code).or_else(|| fate("own", &code).filter(|_| has_side))?
        }
    };
    Some(format!("{{ {keys} }}"))
}

/// A code that begins with its side: `AE`, `D2`, `D back 2`.
fn sided(code: &str) -> Option<String> {
    const SIDES: [(&str, [&str; 3]); 2] =
        [("attacker", ["attacker", "att", "a"]), ("defender", ["defender", "def", "d"])];
    SIDES.iter().find_map(|(side, names)| {
        let mut rests = names.iter().filter_map(|name| code.strip_prefix(name));
        rests.find_map(|rest| match rest.parse::<u8>() {
            Ok(count) if !rest.starts_with('+') => Some(format!("{side} = {count}")),
            _ => fate(side, rest.trim_start_matches(['.', '-'])),
        })
    })
}

/// What `text` does to `side`.
fn fate(side: &str, text: &str) -> Option<String> {
    let (word, digits) =
        text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()));
    let count = if digits.is_empty() { 1 } else { digits.parse::<u8>().ok()? };
    Some(match word {
        "e" | "k" | "elim" | "eliminated" | "killed" if digits.is_empty() => {
            format!("{side} = \"all\"")
        }
        "d" | "disrupt" | "disrupted" if digits.is_empty() => {
            format!("{side}_becomes = \"disrupted\"")
        }
        "r" | "ret" | "retreat" | "retreats" | "back" => format!("{side}_retreats = {count}"),
        "b" if side != "own" => format!("{side}_retreats = {count}"),
        "l" if side == "own" && digits.is_empty() => return None,
        "l" | "loss" | "loses" => format!("{side} = {count}"),
        _ => return None,
    })
}
