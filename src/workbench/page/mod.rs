//! The page's files, built into the program.

use crate::report::html;

const SCRIPT: &str = "text/javascript; charset=utf-8";

macro_rules! files {
    ($($name:literal as $kind:expr,)*) => { [$(($name, $kind, include_str!($name))),*] };
}

/// Each file's name, media type and text. The first is the page.
pub const FILES: &[(&str, &str, &str)] = &files! {
    "index.html" as "text/html; charset=utf-8",
    "workbench.css" as "text/css; charset=utf-8",
    "icon.svg" as "image/svg+xml",
    "player.css" as "text/css; charset=utf-8",
    "asking.js" as SCRIPT,
    "bench.js" as SCRIPT,
    "controls.js" as SCRIPT,
    "core.js" as SCRIPT,
    "dialogs.js" as SCRIPT,
    "dom.js" as SCRIPT,
    "forms.js" as SCRIPT,
    "frame.js" as SCRIPT,
    "grid.js" as SCRIPT,
    "host.js" as SCRIPT,
    "kept.js" as SCRIPT,
    "main.js" as SCRIPT,
    "odds.js" as SCRIPT,
    "player.js" as SCRIPT,
    "recent.js" as SCRIPT,
    "results.js" as SCRIPT,
    "saving.js" as SCRIPT,
    "setup.js" as SCRIPT,
    "share.js" as SCRIPT,
    "start.js" as SCRIPT,
    "storage.js" as SCRIPT,
    "table.js" as SCRIPT,
    "task.js" as SCRIPT,
    "text.js" as SCRIPT,
    "transfer.js" as SCRIPT,
    "work.js" as SCRIPT,
};

/// The page's content security policy. The results are a report in a frame, which inherits it.
pub fn policy() -> String {
    format!(
        "default-src 'none'; script-src 'self' 'sha256-{}'; style-src 'self' 'unsafe-inline'; img-src 'self'; \
         connect-src 'self'; base-uri 'none'; form-action 'none'",
        html::script_hash()
    )
}
