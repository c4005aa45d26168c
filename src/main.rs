//! The `crtlab` command.

/// A sweep writes and drops a plan for every case, which with the system's allocator is a quarter
/// of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    crtlab::command_line()
}
