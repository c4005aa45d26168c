//! Runs `crtlab` in a folder of its own, and reads what it gives.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A path inside the repository.
pub fn repo(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The `.toml` files of a folder of the repository, in order.
pub fn scenarios_in(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(repo(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        entries.filter(|p| p.extension().is_some_and(|e| e == "toml")).collect();
    paths.sort();
    paths
}

pub type Row = BTreeMap<String, String>;

pub fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("no number under {column} in {row:?}"))
}

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A working directory that goes away with the test.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Desk(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// Copies a folder of the repository to `name`.
    pub fn copy(&self, folder: &str, name: &str) {
        for entry in std::fs::read_dir(repo(folder)).unwrap().map(Result::unwrap) {
            let own = entry.file_name().into_string().unwrap();
            let (from, to) = (format!("{folder}/{own}"), format!("./{name}/{own}"));
            if entry.path().is_dir() {
                self.copy(&from, &to);
            } else {
                self.write(&to, std::fs::read(entry.path()).unwrap());
            }
        }
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_crtlab"));
        command.args(args).current_dir(self.0.path()).env_remove("CRTLAB_TABLES");
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        let output = self.command(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// What a command that must succeed prints.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert_eq!(output.code, Some(0), "{args:?}\n{}{}", output.stdout, output.stderr);
        output.stdout
    }

    /// Asserts that a command is refused as bad input, with each of `words` in its message.
    #[track_caller]
    pub fn refused(&self, args: &[&str], words: &[&str]) {
        let output = self.run(args);
        assert_eq!(output.code, Some(2), "{args:?}\n{}{}", output.stdout, output.stderr);
        for word in words {
            assert!(output.stderr.contains(word), "no `{word}` in:\n{}", output.stderr);
        }
    }
}

/// A command line with no quotes in it.
pub fn words(line: &str) -> Vec<&str> {
    line.split(' ').filter(|word| !word.is_empty()).collect()
}

/// Asserts that `page` has each phrase, any run of blanks in it counting as one space.
#[track_caller]
pub fn assert_says(page: &str, phrases: &[&str]) {
    let flat = page.split_whitespace().collect::<Vec<_>>().join(" ");
    for phrase in phrases {
        assert!(flat.contains(phrase), "no `{phrase}` in:\n{page}");
    }
}
