//! The kinds of file in which a run's results are written.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Formats {
    pub csv: bool,
    pub parquet: bool,
    pub html: bool,
}

impl Formats {
    pub const USUAL: Formats = Formats { csv: true, parquet: true, html: true };

    pub fn files_of(self, table: &str) -> Vec<String> {
        let endings = [self.csv.then_some("csv"), self.parquet.then_some("parquet")];
        endings.into_iter().flatten().map(|ending| format!("{table}.{ending}")).collect()
    }

    /// Where to send a reader for one of the tables.
    pub fn table(self, name: &str) -> String {
        let first = self.files_of(name).into_iter().next();
        first.unwrap_or_else(|| format!("{name}.csv (add csv to --files)"))
    }

    /// The same, for the charts.
    pub fn page(self) -> &'static str {
        if self.html { "report.html" } else { "report.html (add html to --files)" }
    }
}
