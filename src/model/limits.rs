//! The sizes past which input is refused. Within them no counter overflows.

/// Bytes in a scenario or a table.
pub const FILE_BYTES: u64 = 1 << 20;
/// Strength points that a force starts with, or receives at once.
pub const STRENGTH: i64 = 10_000;
/// Leaders, forces or fortresses in a scenario: this many of each.
pub const THINGS: usize = 64;
/// Variants in a run.
pub const VARIANTS: usize = 64;
/// `repeat` and `if` inside one another.
pub const NESTING: usize = 8;
/// Steps in one trial, counting every pass.
pub const STEPS: u64 = 100_000;
/// Turns and rounds within the steps of one trial.
pub const TURNS: u64 = 1_000_000;
/// Phases in the plans of one case, all of its variants together.
pub const PHASES: usize = 1_000_000;
/// Lines and rolls that a replay tells, all of its variants together.
pub const REPLAY_LINES: usize = 100_000;
/// Rule sets that extend one another in a chain.
pub const EXTENDS: usize = 64;
/// Cases in a run.
pub const CASES: u64 = 1_000_000;
/// Rows in one output table.
pub const ROWS: u64 = 50_000_000;
/// Metrics whose every trial is kept.
pub const KEPT_METRICS: usize = 20_000;
/// Cells in a workbook of results.
pub const WORKBOOK_CELLS: usize = 5_000_000;
/// Trials in a run.
pub const TRIALS: u64 = 10_000_000_000_000;
/// Brackets and operators inside one another in an expression.
pub const EXPRESSION_DEPTH: usize = 64;
/// A number in an expression, and the answer to a question, of either sign.
pub const ANSWER: i64 = 1_000_000_000_000;
/// A rating or a modifier to a die, of either sign.
pub const MODIFIER: i64 = 1_000;
/// Bytes of states that the exact engine may hold for one variant of one case.
pub const EXACT_BYTES: usize = 256 << 20;
/// The work that it may do on them, in units of about a nanosecond.
pub const EXACT_WORK: u64 = 20_000_000_000;
