//! Any bytes as a table of each kind, or as a sheet of a workbook.

#![no_main]

use std::io::{Cursor, Write};

use crtlab::{Options, Scenario, Source};

const SCENARIOS: [&str; 3] = [
    r#"variants = ["mine"]
       rules.mine = { combat_table = "t.csv", loss_table = "t.csv", siege_table = "t.csv" }
       steps = [{ do = "end-turn" }]"#,
    r#"game = "crt"
       rules.mine.table = "t.csv"
       forces = { red.strength = 9, blue.strength = 4 }
       steps = [{ do = "battle", attacker = "red", defender = "blue" }]"#,
    r#"game = "bataille"
       variants = ["mine"]
       rules.mine.morale_table = "t.csv"
       rules.mine.acceptance_table = "t.csv"
       rules.mine.stoppage_table = "t.csv"
       rules.mine.initiative_table = "t.csv"
       rules.mine.odds_table = "t.csv"
       commanders.ney.rating = 2
       steps = [{ do = "initiative", commander = "ney" }]"#,
];

const BOOK: &str = r#"<workbook xmlns:r="r"><sheets><sheet name="a" r:id="1"/></sheets>
    <calcPr fullCalcOnLoad="1"/></workbook>"#;
const LINKS: &str =
    r#"<Relationships><Relationship Id="1" Type="/worksheet" Target="s.xml"/></Relationships>"#;
const ROOT: &str = r#"<Relationships><Relationship Id="1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#;

/// A changed byte only breaks an archive's checksum, so a sheet's XML is packed here.
fn packed(bytes: &[u8]) -> Vec<u8> {
    let parts: &[(&str, &[u8])] = match bytes {
        [b'<', b'w', ..] => &[
            ("_rels/.rels", ROOT.as_bytes()),
            ("xl/workbook.xml", BOOK.as_bytes()),
            ("xl/_rels/workbook.xml.rels", LINKS.as_bytes()),
            ("xl/s.xml", bytes),
        ],
        [b'<', b'o', ..] => &[
            ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
            ("META-INF/manifest.xml", b"<manifest/>"),
            ("content.xml", bytes),
        ],
        _ => return bytes.to_vec(),
    };
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in parts {
        zip.start_file(*name, stored).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let bytes = &packed(bytes)[..];
    for text in SCENARIOS {
        let source = Source::memory([("s.toml", text.as_bytes()), ("t.csv", bytes)]);
        if let Err(error) = Scenario::read(&source, "s.toml", &Options::default()) {
            assert!(error.to_string().starts_with("error: "));
        }
    }
});
