//! No failure or signal loses a report.

use std::fs;

use crate::output::{BATTLE, desk, manifest, names, run};
use crate::support::Desk;

/// A run of this many trials would not end, so a refusal comes before it.
const ENDLESS: [&str; 4] = ["run", "s.toml", "--trials", "1e13"];

#[track_caller]
fn cannot_write(desk: &Desk, flags: &[&str], words: &str) {
    let output = desk.run(&[&ENDLESS, flags].concat());
    assert!(output.code == Some(3) && output.stderr.contains(words), "{output:?}");
}

#[test]
fn a_bad_folder_is_refused_before_the_run() {
    let desk = desk("", "");
    desk.write("file", "mine");
    desk.write("out/s", "mine");
    for out in ["file", "file/below", "out"] {
        cannot_write(&desk, &["--out", out], out);
    }
    assert_eq!([desk.read("file"), desk.read("out/s")], ["mine", "mine"]);
    assert_eq!(names(&desk, "out"), ["s"]);
}

#[test]
fn a_users_file_is_never_overwritten() {
    let desk = desk("", "");
    desk.write("reports/s/summary.csv", "mine");
    cannot_write(&desk, &[], "`summary.csv` that crtlab did not write");
    assert_eq!(names(&desk, "reports/s"), ["summary.csv"]);
}

#[test]
fn stale_files_go_and_the_users_stay() {
    let desk = desk("", "");
    run(&desk, &["--trials", "100", "--keep-trials"]);
    assert!(desk.path("reports/s/trials.parquet").exists());
    let mine = ["reports/s/notes.txt", "reports/s/charts/summary.csv", "reports/s/why.csv"];
    mine.iter().for_each(|file| desk.write(file, "mine"));
    run(&desk, &["--trials", "200"]);
    assert!(!desk.path("reports/s/trials.parquet").exists());
    assert_eq!(mine.map(|file| desk.read(file)), ["mine"; 3]);
    assert_eq!(manifest(&desk, "reports/s")["trials"], 200);
}

#[test]
fn a_report_copied_without_its_hidden_file_is_still_replaced() {
    let desk = desk("", "");
    run(&desk, &["--trials", "100"]);
    fs::remove_file(desk.path("reports/s/.crtlab")).unwrap();
    run(&desk, &["--trials", "200"]);
    assert_eq!(manifest(&desk, "reports/s")["trials"], 200);
}

#[test]
fn two_scenarios_with_one_stem_are_refused() {
    let desk = desk("", "");
    desk.write("other/s.toml", BATTLE);
    desk.refused(&["run", "s.toml", "other/s.toml"], &["other/s.toml"]);
    assert!(!desk.path("reports").exists());
}

#[cfg(unix)]
mod signals {
    use std::collections::BTreeMap;
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    use super::*;
    use crate::output::contents;

    /// Ends the process even if the test fails.
    struct Running(Child);

    impl Drop for Running {
        fn drop(&mut self) {
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }

    /// A desk with a whole report, and what that holds.
    fn reported() -> (Desk, BTreeMap<String, Vec<u8>>) {
        let desk = desk("variants = [\"original\", \"smith\"]", "");
        run(&desk, &["--trials", "100"]);
        let before = contents(&desk, "reports/s");
        (desk, before)
    }

    /// Starts a long run, and waits until it has written trials aside.
    fn start(desk: &Desk) -> Running {
        let args = ["run", "s.toml", "--trials", "2e7", "--keep-trials", "--metrics", "*.lost"];
        start_until(desk, &args, "trials.parquet", 1)
    }

    /// Waits until `file` has been written aside with at least so many bytes.
    fn start_until(desk: &Desk, args: &[&str], file: &str, bytes: u64) -> Running {
        let mut run = Running(desk.command(args).stdout(Stdio::null()).spawn().unwrap());
        let has_file = |entry: fs::DirEntry| {
            entry.path().join("files").join(file).metadata().is_ok_and(|own| own.len() >= bytes)
        };
        while !fs::read_dir(desk.path("reports")).unwrap().flatten().any(has_file) {
            assert_eq!(run.0.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(10));
        }
        run
    }

    fn limited(desk: &Desk, limit: &str, args: &str) -> std::process::Output {
        let (mut shell, script) =
            (Command::new("sh"), format!("ulimit {limit}; exec \"$0\" {args}"));
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_crtlab")]).current_dir(desk.path(""));
        shell.output().unwrap()
    }

    /// Sends the signals one straight after another, and gives the exit code.
    fn stop(mut running: Running, signals: &[&str]) -> Option<i32> {
        let kills: Vec<_> =
            signals.iter().map(|own| format!("kill -{own} {}", running.0.id())).collect();
        assert!(Command::new("sh").args(["-c", &kills.join(" && ")]).status().unwrap().success());
        running.0.wait().unwrap().code()
    }

    #[test]
    fn many_scenarios_need_few_open_files() {
        let desk = Desk::new();
        (0..40).for_each(|n| {
            desk.write(&format!("s{n}.toml"), format!("variants = [\"original\"]\n{BATTLE}"))
        });
        for args in ["check s*.toml --update --exact", "run s*.toml --exact"] {
            let output = limited(&desk, "-n 32", args);
            assert_eq!(output.status.code(), Some(0), "{output:?}");
        }
        assert_eq!(
            [names(&desk, "reports").len(), names(&desk, "reports/baselines").len()],
            [41, 80]
        );
    }

    #[test]
    fn two_signals_at_once_are_one() {
        for (signal, code) in [("INT", 130), ("TERM", 143)] {
            let (desk, _) = reported();
            assert_eq!(stop(start(&desk), &[signal; 2]), Some(code));
            assert_eq!(manifest(&desk, "reports/s.partial")["finished"], false);
        }
    }

    #[test]
    fn ctrl_c_while_files_are_written_leaves_the_last_report() {
        let (desk, before) = reported();
        let axis = |force| format!("\"forces.{force}.strength\" = {{ from = 1, to = 30 }}\n");
        desk.write("s.toml", format!("{BATTLE}[sweep]\n{}{}", axis("blue"), axis("white")));
        let running = start_until(&desk, &["run", "s.toml", "--exact"], "summary.csv", 0);
        assert_eq!(stop(running, &["INT"]), Some(130));
        assert!(contents(&desk, "reports/s") == before);
        assert_eq!(names(&desk, "reports"), ["s"]);
    }

    #[test]
    fn a_full_disk_leaves_the_last_report() {
        let (desk, before) = reported();
        for flags in ["", "--xlsx", "--keep-trials"] {
            // A write past the size limit fails as on a full disk.
            let output = limited(&desk, "-f 4", &format!("run s.toml --trials 2000 {flags}"));
            assert_eq!(output.status.code(), Some(3), "{output:?}");
        }
        assert!(contents(&desk, "reports/s") == before);
        assert_eq!(names(&desk, "reports"), ["s"]);
    }

    #[test]
    fn a_kill_leaves_the_last_report_and_the_next_run_tidies_up() {
        let (desk, before) = reported();
        drop(start(&desk));
        assert!(contents(&desk, "reports/s") == before);
        assert_eq!(names(&desk, "reports").len(), 2);
        run(&desk, &["--trials", "100"]);
        assert_eq!(names(&desk, "reports"), ["s"]);
    }

    #[test]
    fn ctrl_c_writes_the_trials_so_far_beside_the_last_report() {
        let (desk, before) = reported();
        assert_eq!(stop(start(&desk), &["INT"]), Some(130));
        assert!(contents(&desk, "reports/s") == before);
        assert_eq!(names(&desk, "reports"), ["s", "s.partial"]);

        let partial = manifest(&desk, "reports/s.partial");
        assert_eq!(partial["finished"], false);
        let trials = partial["trials"].to_string();
        run(&desk, &["--trials", &trials, "--keep-trials", "--metrics", "*.lost"]);
        let [cut, whole] = ["reports/s.partial", "reports/s"].map(|path| contents(&desk, path));
        for file in ["summary.csv", "comparison.csv", "distribution.csv", "trials.parquet"] {
            assert!(cut[file] == whole[file], "{file}");
        }
    }
}
