//! Ctrl-C, and the system's other requests to stop.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const CTRL_C: u8 = 130;

pub static STOP: AtomicBool = AtomicBool::new(false);
/// When the first request came, and the exit code that tells of it.
static FIRST: OnceLock<(Instant, u8)> = OnceLock::new();

pub fn is_interrupted() -> bool {
    STOP.load(Ordering::Relaxed)
}

/// For a command that was stopped.
pub fn exit_code() -> u8 {
    FIRST.get().map_or(CTRL_C, |&(_, code)| code)
}

/// The first request stops the run, and a later one ends the process. `timeout` sends two at once,
/// which count as one.
fn interrupt(code: u8) {
    let (first, code) = *FIRST.get_or_init(|| (Instant::now(), code));
    STOP.store(true, Ordering::Relaxed);
    if first.elapsed() > Duration::from_secs(1) {
        std::process::exit(code.into());
    }
}

/// If no handler can be set, a signal just ends the process, which loses no earlier report.
pub fn catch_interrupts() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGINT, SIGTERM};
        if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) {
            std::thread::spawn(move || {
                signals.forever().for_each(|own| interrupt(128 + own as u8))
            });
        }
    }
    #[cfg(windows)]
    let _ = ctrlc::set_handler(|| interrupt(CTRL_C));
}

/// A write past `ulimit -f` then fails as on a full disk, and does not end the process.
pub fn survive_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::new(AtomicBool::new(false)),
    );
}
