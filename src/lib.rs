//! A Monte Carlo rules-balance simulator for board wargames.
//!
//! Load a [`Scenario`], run it, and read the [`Report`]:
//!
//! ```
//! use crtlab::{Method, Options, Scenario, Source};
//!
//! let text = r#"
//!     variants = ["original", "new-crt"]
//!     forces.prussians = { nation = "prussia", strength = 23, leaders = ["frederick"] }
//!     forces.austrians = { nation = "austria", strength = 22, leaders = ["daun"] }
//!     steps = [{ do = "battle", attacker = "prussians", defender = "austrians" }]
//! "#;
//! let mut options = Options::default();
//! options.method = Some(Method::Exact);
//! let source = Source::memory([("even.toml", text)]);
//! let report = Scenario::read(&source, "even.toml", &options)?.run()?;
//!
//! // Two of the six cells in reach put Frederick, the only Prussian leader, at risk.
//! let killed = report.get("original", "frederick.killed").unwrap();
//! assert!((killed.estimate().unwrap().mean - 2.0 / 6.0).abs() < 1e-12);
//! assert!(killed.stand_ins().any(|table| table == "crt-original"));
//! # Ok::<(), crtlab::Error>(())
//! ```
//!
//! The library never prints, and reads no environment variable. Without the default features,
//! `files` and `cli`, it writes nothing, and reads only through a [`Source`].

// Much of the core is there for the commands, which the library does not offer.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod games;
mod model;
mod report;
mod scenario;
mod stats;
#[cfg(feature = "files")]
mod store;
mod study;
mod table;
// `web/build` sets `web`. Clippy, which links nothing, can check it on any target.
#[cfg(any(web, clippy))]
mod web;
mod workbench;

pub use api::{Report, Row, Scenario};
#[doc(hidden)]
#[cfg(feature = "cli")]
pub use cli::command_line;
#[doc(hidden)]
pub use engine::dice::roll_for_benchmark;

#[doc(hidden)]
pub use api::workbench_for_benchmark;

pub use model::{Difference, Error, Estimate, Fault, FaultKind, Method, Share, Source};

/// The release of polars whose frames [`Report::frame`] gives.
#[cfg(feature = "files")]
pub use polars;
pub use scenario::Options;
