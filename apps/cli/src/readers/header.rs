//! Finds the header of a CSV file, and with it the delimiter and the columns.

use super::text_of;
use anyhow::{Context, Error, Result, anyhow, bail};
use csv::{Reader, ReaderBuilder, Trim};
use std::io::Read;

const DELIMITERS: [u8; 4] = *b",;\t|";

/// What a file lists.
#[derive(Clone, Copy)]
pub struct Kind {
    /// What one row is, for messages.
    pub noun: &'static str,
    /// The header that it needs, for messages.
    pub expected: &'static str,
    /// A line with this many numbers is surely a row, and no title or note.
    pub fewest_numbers: usize,
    /// Whether `lon` and `lat` can stand for `x` and `y`.
    pub is_lon_lat: bool,
    /// Whether the other columns are carried along, and so may hold names.
    pub keeps_other_columns: bool,
}

pub struct Header {
    pub delimiter: u8,
    /// Its line, counted from 1, and the offset of the byte after it.
    pub line: u64,
    pub end: usize,
    /// The columns' names as they are written, and in their plain form.
    pub titles: Vec<String>,
    pub names: Vec<String>,
}

pub fn csv_reader<R: Read>(delimiter: u8, source: R) -> Reader<R> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(source)
}

impl Header {
    /// The first whole line that names both x and y, under any of the usual delimiters, with what
    /// `choose` makes of its columns. `is_whole` says that no more text will come.
    pub fn find<C>(
        text: &[u8],
        is_whole: bool,
        kind: Kind,
        choose: impl Fn(&Self) -> Result<C>,
    ) -> Result<Option<(Self, C)>> {
        let (mut end, mut first_rows) = (0, [None; 2]);
        for (content, line) in whole_lines(text).zip(1..) {
            end += content.len();
            let parsed = |delimiter| {
                let header = Self::parse(content, delimiter, line, end, kind)?;
                Some(choose(&header).map(|columns| (header, columns)))
            };
            // A title or a comment has spaces too, so it takes a row below to show that they part columns.
            let spaced = || {
                let is_content =
                    |line: &&[u8]| !line.trim_ascii().is_empty() && !line.starts_with(b"#");
                let header = parsed(b' ').filter(Result::is_ok)?;
                let next = whole_lines(&text[end..]).find(is_content);
                next.map_or(is_whole, |next| kind.has_numbers(next, b" ")).then_some(header)
            };
            let (header, is_spaced) = DELIMITERS
                .into_iter()
                .find_map(parsed)
                .map_or_else(|| (spaced(), true), |found| (Some(found), false));
            match (header, first_rows[usize::from(is_spaced)]) {
                (Some(Err(_)), _) if content.starts_with(b"#") => {}
                (Some(_), Some(row)) => bail!(
                    "line {row}: this looks like a {}, but the header is below it, on line {line}",
                    kind.noun
                ),
                (Some(header), None) => {
                    return header.map(Some).with_context(|| format!("line {line}"));
                }
                (None, _) => {
                    for (first_row, is_spaced) in first_rows.iter_mut().zip([false, true]) {
                        *first_row =
                            first_row.or(kind.looks_like_row(content, is_spaced).then_some(line));
                    }
                }
            }
        }
        Ok(None)
    }

    fn parse(content: &[u8], delimiter: u8, line: u64, end: usize, kind: Kind) -> Option<Self> {
        // Setting up a CSV reader is slow, so lines that cannot be the header are spared it.
        if !content.contains(&delimiter) || !content.iter().any(|byte| b"xXlL".contains(byte)) {
            return None;
        }
        let record = csv_reader(delimiter, content).into_byte_records().next()?.ok()?;
        // Spaces line the columns up, and NumPy puts one after the `#` before its header.
        let cells = record.iter().filter(|cell| delimiter != b' ' || !matches!(*cell, b"" | b"#"));
        let titles: Vec<_> = cells.map(text_of).collect();
        Some(Self { delimiter, line, end, names: names_of(&titles, kind)?, titles })
    }

    /// Where each of these columns is, if it is there.
    pub fn columns<const N: usize>(&self, known: [&str; N]) -> Result<[Option<usize>; N]> {
        let is_repeated = |known: &&str| self.names.iter().filter(|name| name == known).count() > 1;
        if let Some(repeated) = known.into_iter().find(is_repeated) {
            bail!("there are two columns named {repeated}");
        }
        Ok(known.map(|known| self.names.iter().position(|name| name == known)))
    }

    pub fn unexpected(&self, kind: Kind) -> Error {
        anyhow!("the header has {}; expected {}", self.names.join(","), kind.expected)
    }
}

impl Kind {
    /// Whether a line has enough numbers, and is not a comment.
    pub fn looks_like_row(self, line: &[u8], is_spaced: bool) -> bool {
        !line.starts_with(b"#")
            && self.has_numbers(line, if is_spaced { b" " } else { &DELIMITERS })
    }

    /// A cell between spaces may have a decimal comma.
    fn has_numbers(self, line: &[u8], delimiters: &[u8]) -> bool {
        let is_number = |cell: &&[u8]| {
            str::from_utf8(cell)
                .is_ok_and(|cell| cell.trim().replacen(',', ".", 1).parse::<f64>().is_ok())
        };
        line.split(|byte| delimiters.contains(byte)).filter(is_number).count()
            >= self.fewest_numbers
    }

    /// The error for a text that has no header.
    pub fn missing_header(self, text: &[u8]) -> Error {
        let (text, expected) = (String::from_utf8_lossy(text), self.expected);
        match text.lines().zip(1..).find(|(content, _)| !content.trim().is_empty()) {
            Some((first, line)) => {
                let start: String = first.chars().take(60).collect();
                anyhow!("line {line}: expected the header {expected}, but found {start:?}")
            }
            None => anyhow!("line 1: the file is empty; expected the header {expected}"),
        }
    }
}

fn whole_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"))
}

/// The plain names of a line's cells, if x and y are among them.
fn names_of(titles: &[String], kind: Kind) -> Option<Vec<String>> {
    let mut names: Vec<_> = titles.iter().map(|title| plain_name(title)).collect();
    for (axis, synonyms) in
        [("x", &["lon", "lng", "long", "longitude"][..]), ("y", &["lat", "latitude"])]
    {
        if !names.iter().any(|name| name == axis) {
            let synonym = names
                .iter_mut()
                .find(|name| kind.is_lon_lat && synonyms.contains(&name.as_str()))?;
            *synonym = axis.to_owned();
        }
    }
    if !names.iter().any(|name| name == "max")
        && let Some(synonym) = names.iter_mut().find(|name| {
            ["max_distance", "maxdistance", "max_dist", "max_range"].contains(&name.as_str())
        })
    {
        *synonym = "max".to_owned();
    }
    Some(names)
}

/// `To X` and `to-x` are `to_x`, and so is `# to_x`, as NumPy writes a header.
fn plain_name(title: &str) -> String {
    let name = title.to_lowercase();
    name.trim_matches(|c: char| c.is_whitespace() || c == '#' || c == '"').replace([' ', '-'], "_")
}
