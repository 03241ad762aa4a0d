//! Reading a file as text, and naming places in it.

use crate::error::Result;
use crate::limits::FILE_BYTES;
use crate::properties::whole_number;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    FILE_BYTES.check(file.metadata()?.len())?;
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::with_capacity(file.metadata()?.len() as usize);
    file.take(FILE_BYTES.most + 1).read_to_end(&mut bytes)?;
    FILE_BYTES.check(bytes.len())?;
    Ok(bytes)
}

/// Text in the encoding that its byte-order mark names or, as in a browser, that its start suggests.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    /// The detector is slow, so it is shown only this much.
    const SAMPLE_BYTES: usize = 1 << 18;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(SAMPLE_BYTES)], false);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// The line, counted from 1, on which `part` of `text` starts.
pub(crate) fn line_of(text: &str, part: &str) -> usize {
    let offset = part.as_ptr().addr() - text.as_ptr().addr();
    1 + text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count()
}

/// A whole number, even one that is written as `3.0` or `3e0`.
pub(crate) fn parse_whole<T: FromStr + TryFrom<i64>>(text: &str) -> Option<T> {
    let text = text.trim();
    text.parse().ok().or_else(|| whole_number(text.parse().ok()?)?.try_into().ok())
}
