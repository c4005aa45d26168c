//! The core as `web/worker.js` calls it. Only two texts cross, so no bindings are generated.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde_json::json;

use crate::games::GAMES;
use crate::model::Source;
use crate::workbench::{Progress, Room, Watch, Workbench};

#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    /// Writes as many bytes as [`answer`] was told of.
    fn take(into: *mut u8);
    /// Reads a line of JSON.
    fn tell(text: *const u8, length: usize);
    safe fn milliseconds() -> f64;
}

fn say(line: &str) {
    // SAFETY: the worker only reads the text, and has done so when this returns.
    unsafe { tell(line.as_ptr(), line.len()) }
}

/// Takes two lines: the device's files, and a request. Tells of progress and of files to write, and last the answer.
/// The page stops the work by ending the worker.
#[unsafe(no_mangle)]
extern "C" fn answer(length: usize) {
    /// Milliseconds between two lines of progress.
    const TICK: u64 = 100;
    let mut bytes = vec![0; length];
    // SAFETY: there is room for `length` bytes.
    unsafe { take(bytes.as_mut_ptr()) };
    let text = String::from_utf8_lossy(&bytes);
    let (files, request) = text.split_once('\n').unwrap_or_default();
    let files: BTreeMap<String, String> = serde_json::from_str(files).unwrap_or_default();
    let workbench = Workbench::new(
        &GAMES,
        Source::memory(files),
        String::new(),
        Box::new(|files| {
            let texts = files
                .iter()
                .map(|(path, bytes)| (path, bytes.as_deref().map(String::from_utf8_lossy)));
            say(&json!({ "write": texts.collect::<Vec<_>>() }).to_string());
            Ok(())
        }),
    );

    let (began, told) = (milliseconds(), AtomicU64::new(0));
    let clock = || Duration::from_micros(((milliseconds() - began) * 1e3) as u64);
    let progress = |progress: Progress| {
        let tick = clock().as_millis() as u64 / TICK;
        if told.swap(tick, Ordering::Relaxed) != tick {
            say(&progress.json());
        }
    };
    say(&workbench.answer(
        request,
        Watch { clock: &clock, progress: &progress, room: Room::PHONE, ..Watch::NONE },
    ));
}
