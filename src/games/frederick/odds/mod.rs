//! The questions that a player asks at the table, each written as a scenario.

mod advice;
mod battle;
mod controls;
mod forces;
mod items;
mod march;
mod siege;

use crate::scenario::QuickQuestion;

pub fn questions() -> Vec<QuickQuestion> {
    vec![battle::question(), siege::question(), march::question()]
}
