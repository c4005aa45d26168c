//! What is built from runs: comparisons, sweeps, attribution, perturbation and drift.

mod case_plans;
mod cells;
mod choices;
pub mod columns;
pub mod drift;
mod measure;
pub mod method;
pub mod odds;
mod perturb;
mod perverse;
mod pool;
#[cfg(test)]
mod properties;
mod ratios;
pub mod replay;
mod rounds;
mod run;
mod shelf;
mod targets;
pub mod trials;
pub mod tune;
pub mod why;

pub use cells::in_play;
pub use perturb::perturb;
pub use run::{Effort, foreseen_rows, run, run_keeping, validate};
