//! The codes that are defined.

use super::results::{Marks, Meaning};
use crate::model::Faults;
use crate::scenario::Node;
use crate::table::clean;

/// A code as it is compared.
pub fn spelling(text: &str) -> String {
    clean(text).replace(' ', "")
}

#[derive(Clone)]
pub struct Code {
    pub written: String,
    pub spelling: String,
    pub meaning: Meaning,
}

#[derive(Clone, Default)]
pub struct Legend {
    pub codes: Vec<Code>,
}

impl Legend {
    /// From a scenario's `[results]`.
    pub fn read(results: Option<&Node>, marks: &mut Marks, faults: &Faults) -> Legend {
        let mut legend = Legend::default();
        for node in results.and_then(|all| faults.keep(all.written_entries())).unwrap_or_default() {
            let code = Code::read(node, marks, faults);
            if code.spelling.is_empty()
                || legend.codes.iter().any(|old| old.spelling == code.spelling)
            {
                let cause =
                    format!("the code `{}` is blank, or is defined twice", node.key.written);
                faults.add(node.key_fault(cause, "remove it: spaces tell no codes apart"));
            } else {
                legend.codes.push(code);
            }
        }
        legend
    }

    /// With a variant's own codes laid over it, for a table whose cells are `texts`.
    pub fn under(&self, codes: &[Code], texts: &[&str]) -> Legend {
        let mut legend = self.clone();
        let is_printed = |code: &str| texts.iter().any(|text| spelling(text).contains(code));
        for code in codes {
            // `Dr` is a new code beside `DR`, and no respelling of it, if the table has both.
            let is_same = |old: &str| {
                old == code.spelling || !(is_printed(old) && is_printed(&code.spelling))
            };
            match legend.find(&code.spelling).filter(|&at| is_same(&legend.codes[at].spelling)) {
                Some(at) => legend.codes[at].meaning = code.meaning.clone(),
                None => legend.codes.push(code.clone()),
            }
        }
        legend
    }

    /// The code of that spelling; or else the only one that differs from it just by case.
    pub fn find(&self, text: &str) -> Option<usize> {
        let lower = |text: &'_ str| text.to_lowercase();
        let exact = self.codes.iter().position(|code| code.spelling == text);
        let found = exact.or_else(|| {
            let text = lower(text);
            let mut alike =
                (0..self.codes.len()).filter(|&at| lower(&self.codes[at].spelling) == text);
            alike.next().filter(|_| alike.next().is_none())
        });
        found.filter(|_| !text.is_empty())
    }

    pub fn meaning(&self, text: &str) -> Option<&Meaning> {
        self.find(text).map(|at| &self.codes[at].meaning)
    }
}

impl Code {
    pub fn read(node: &Node, marks: &mut Marks, faults: &Faults) -> Code {
        Code::new(&node.key.written, Meaning::read(node, marks, faults))
    }

    pub fn new(written: &str, meaning: Meaning) -> Code {
        Code { written: written.into(), spelling: spelling(written), meaning }
    }
}
