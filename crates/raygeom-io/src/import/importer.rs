//! What an importer is, and what it is given.

use crate::contents::Contents;
use crate::error::Result;
use crate::json::Members;
use crate::named_files::NamedFiles;
use crate::options::Options;
use std::path::Path;

/// The reader of one format.
#[derive(Clone, Copy)]
pub(crate) struct Importer {
    /// Whether a file is meant to be in this format, even if it is damaged.
    pub recognises: fn(&Input<'_>) -> bool,
    pub read: fn(Input<'_>, &Options, &mut NamedFiles<'_>) -> Result<Contents>,
}

/// A file, with the tests that recognisers share.
pub(crate) struct Input<'a> {
    pub path: &'a Path,
    pub bytes: &'a [u8],
    /// The decoded bytes. It is empty for an image.
    pub text: &'a str,
    /// The members of the text, if that is one strict JSON object.
    pub json: Option<Members<'a>>,
}

/// Whether bytes start as a PNG, JPEG, PNM or BMP image does.
pub(crate) fn is_image(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0x89, b'P', b'N', b'G', ..]
            | [0xff, 0xd8, 0xff, ..]
            | [b'P', b'1'..=b'7', b'\n' | b'\r' | b' ' | b'\t' | b'#', ..]
            | [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..]
    )
}

impl<'a> Input<'a> {
    pub fn new(path: &'a Path, bytes: &'a [u8], text: &'a str) -> Self {
        Self { path, bytes, text, json: Members::of(text, text).ok() }
    }

    pub fn is_image(&self) -> bool {
        is_image(self.bytes)
    }

    pub fn starts_with(&self, characters: &[char]) -> bool {
        self.text.trim_start().starts_with(characters)
    }

    /// Whether one of the first lines starts with this.
    pub fn has_line(&self, start: &str) -> bool {
        let lines = self.text.split(['\n', '\r']).filter(|line| !line.is_empty());
        lines.take(200).any(|line| line.trim_start().starts_with(start))
    }

    /// Whether a word stands before a colon anywhere, as a key does in JSON and in YAML.
    pub fn has_key(&self, key: &str) -> bool {
        self.text.match_indices(key).any(|(start, _)| {
            let (before, after) = (&self.text[..start], &self.text[start + key.len()..]);
            !before.ends_with(|c: char| c.is_alphanumeric() || c == '_')
                && after.trim_start_matches(['"', '\'']).trim_start().starts_with(':')
        })
    }

    /// The name of an XML file's root element, without its prefix.
    pub fn root_tag(&self) -> Option<&'a str> {
        let mut rest = self.starts_with(&['<']).then_some(self.text)?;
        loop {
            rest = rest.split_once('<')?.1;
            if rest.starts_with("!--") {
                rest = rest.split_once("-->")?.1;
            } else if !rest.starts_with(['?', '!']) {
                let name =
                    rest.split(|c: char| c.is_whitespace() || c == '>' || c == '/').next()?;
                return name.rsplit(':').next();
            }
        }
    }
}
