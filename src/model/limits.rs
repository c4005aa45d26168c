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
/// Passes of one loop in a rules file. A pool takes one for each die.
pub const PASSES: u32 = 20_000;
/// The same, of all such loops in one trial.
pub const ALL_PASSES: u32 = 1_000_000;
/// What a rules file can give a name, or add to anything at once, of either sign.
pub const VALUE: i64 = 1_000_000_000;
/// Blocks inside one another in a step or a rule.
pub const BLOCK_DEPTH: usize = 32;
/// Names that a rules file declares.
pub const NAMES: usize = 1_000;
/// Faces of a die, and cards in a deck.
pub const FACES: usize = 255;
/// Symbols on one of them.
pub const MARKS: usize = 12;
/// Options of one choice.
pub const OPTIONS: usize = 255;
/// Rows of the table `policy`. Past that it has the likeliest positions.
pub const POLICY_ROWS: usize = 200_000;
/// Entries in a force's list of units; or units, if the rules change their ratings.
pub const STACKS: usize = 200;
/// Sentences and values in a step, with each rule and each `for` written out.
pub const WRITTEN_OUT: usize = 200_000;

/// Bytes in one request of the workbench.
pub const REQUEST_BYTES: usize = 8 << 20;
/// Rows of the summary in a run of the workbench.
pub const WORKBENCH_ROWS: u64 = 1_000_000;
/// The same in the offline page, and the trials of all its cases and variants.
#[cfg(any(web, clippy))]
pub const PHONE_ROWS: u64 = 300_000;
#[cfg(any(web, clippy))]
pub const PHONE_TRIALS: u64 = 200_000_000;
/// Rows and columns of a file that the workbench's grid edits.
pub const GRID: (usize, usize) = (500, 210);
