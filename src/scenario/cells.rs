//! Reads a variant's `cells`: edits to its combat table.

use super::keys::Keys;
use super::node::Node;
use crate::model::{Fault, Faults};
use crate::table::{Edit, Span, clean};

/// The edits in a value of `cells`, in order. A bad one is left out, and its fault kept.
pub fn edits(cells: Option<&Node>, faults: &Faults) -> Vec<Edit> {
    cells.map_or(&[][..], Node::items).iter().filter_map(|node| edit(node, faults)).collect()
}

fn edit(node: &Node, faults: &Faults) -> Option<Edit> {
    if !node.is_table() {
        let example = "[{ column = \"100-149\", roll = 4, result = \"20 25L\" }]";
        faults.add(node.mismatch("a list of edits", example));
        return None;
    }
    let keys = Keys::of(node, "an edit to a cell", &["column", "roll", "result"], faults);
    let text = |node: &Node| faults.keep(node.text()).map(|text| clean(&text));
    let (column, result) =
        (keys.require("column").and_then(text), keys.require("result").and_then(text));
    let roll = faults.keep(roll(keys.require("roll")?))?;
    Some(Edit { column: column?, roll, result: result?, place: node.place.clone() })
}

pub(super) fn roll(node: &Node) -> Result<Span, Fault> {
    let roll = node.whole().map(Span::one).or_else(|| Span::parse(&clean(&node.to_string())));
    roll.ok_or_else(|| node.mismatch("a roll", "4, or a range as \"4-5\""))
}
