//! Unpacks a workbook's zip archive within a budget, which calamine would not keep to.

use std::borrow::Cow;
use std::io::{Cursor, Read};

use zip::ZipArchive;

/// The most bytes that a workbook may unpack to.
pub const UNPACKED: usize = 16 << 20;

pub enum Refusal {
    Damaged,
    TooLarge,
}

/// Each file's name and content.
pub struct Archive(Vec<(Vec<u8>, Vec<u8>)>);

impl Archive {
    pub fn files(&self) -> impl Iterator<Item = (Cow<'_, str>, &[u8])> {
        self.0.iter().map(|(name, content)| (String::from_utf8_lossy(name), &content[..]))
    }

    pub fn text(&self, name: &str) -> Option<Cow<'_, str>> {
        let found = self.0.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(name.as_bytes()));
        found.map(|(_, content)| String::from_utf8_lossy(content))
    }
}

pub fn unpack(zip: &[u8]) -> Result<Archive, Refusal> {
    let mut archive = ZipArchive::new(Cursor::new(zip)).map_err(|_| Refusal::Damaged)?;
    let mut parts = Vec::new();
    let mut budget = UNPACKED as u64;
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(|_| Refusal::Damaged)?;
        let (name, size) = (file.name_raw().to_vec(), file.size());
        budget = budget.checked_sub(size).ok_or(Refusal::TooLarge)?;
        // The stated size may be a lie.
        let mut content = Vec::new();
        match file.take(size + 1).read_to_end(&mut content) {
            Ok(read) if read as u64 == size => parts.push((name, content)),
            _ => return Err(Refusal::Damaged),
        }
    }
    Ok(Archive(parts))
}
