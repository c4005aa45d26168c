//! The kinds of file in which a run's results are written.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Formats {
    pub csv: bool,
    pub parquet: bool,
    pub html: bool,
}

impl Formats {
    pub const USUAL: Formats = Formats { csv: true, parquet: true, html: true };

    pub fn endings(self) -> impl Iterator<Item = &'static str> {
        [self.csv.then_some("csv"), self.parquet.then_some("parquet")].into_iter().flatten()
    }

    /// Where to send a reader for one of the tables.
    pub fn table(self, name: &str) -> String {
        match self.endings().next() {
            Some(ending) => format!("{name}.{ending}"),
            None => format!("{name}.csv (add csv to --files)"),
        }
    }

    /// The same, for the charts.
    pub fn page(self) -> &'static str {
        if self.html { "report.html" } else { "report.html (add html to --files)" }
    }
}
