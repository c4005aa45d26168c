//! What is built from runs: comparisons, sweeps, attribution, perturbation and drift.

pub mod contest;
pub mod drift;
mod measure;
mod perturb;
mod perverse;
mod pool;
#[cfg(test)]
mod properties;
pub mod replay;
mod rounds;
mod run;
mod targets;
pub mod trials;
pub mod why;

pub use perturb::perturb;
pub use run::{Effort, run, validate};
