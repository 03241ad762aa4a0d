//! The rows of a CSV file or a pipe, whatever they list.

use super::header::{Header, Kind, csv_reader};
use super::lines::{OneLineEnd, WholeLines, read_more};
use super::locate;
use super::number::Numbers;
use crate::tell;
use anyhow::{Context, Result, bail, ensure};
use csv::{ByteRecord, Reader};
use encoding_rs_io::DecodeReaderBytesBuilder;
use glam::DVec2;
use raygeom::{Map, MapPoint};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The header must be within this many bytes of the start.
const HEAD_BYTES: usize = 1 << 16;

/// Text in UTF-8 with plain line ends, whose start can be looked at before it is read.
pub struct Source {
    pub(super) name: String,
    size: Option<u64>,
    pub(super) head: Vec<u8>,
    pub(super) rest: Box<dyn Read>,
}

impl Source {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::new("standard input".to_owned(), io::stdin().lock()));
        }
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| name.clone())?;
        let size = file.metadata().ok().map(|metadata| metadata.len()).filter(|&size| size > 0);
        Ok(Self { size, ..Self::new(name, file) })
    }

    pub fn new(name: String, bytes: impl Read + 'static) -> Self {
        let text = OneLineEnd::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes));
        Self { name, size: None, head: Vec::new(), rest: Box::new(text) }
    }

    /// Adds to the head what has arrived, and says whether there was anything.
    pub(super) fn read_more(&mut self) -> io::Result<bool> {
        Ok(self.head.len() < HEAD_BYTES && read_more(&mut self.rest, &mut self.head)? > 0)
    }
}

pub struct Records {
    name: String,
    size: Option<u64>,
    kind: Kind,
    reader: Reader<WholeLines<Box<dyn Read>>>,
    pub(super) record: ByteRecord,
    pub(super) header: Header,
    numbers: Numbers,
    map: &'static Map,
    /// Only a file of points keeps it up.
    pub(super) sum_of_positions: DVec2,
}

impl Records {
    /// Reads as far as the header, and also gives what `choose` makes of it. Positions are in
    /// the map's own coordinates.
    pub(super) fn new<C>(
        mut source: Source,
        kind: Kind,
        map: &'static Map,
        choose: impl Fn(&Header) -> Result<C>,
    ) -> Result<(Self, C)> {
        let mut is_whole = false;
        let mut find_header = || loop {
            let head = &source.head[..source.head.len().min(HEAD_BYTES)];
            if let Some(found) = Header::find(head, is_whole, kind, &choose)? {
                return Ok(found);
            }
            if is_whole {
                return Err(kind.missing_header(&source.head));
            }
            is_whole = !source.read_more()?;
        };
        let (header, columns) = find_header().with_context(|| source.name.clone())?;
        let Source { name, size, mut head, rest } = source;
        head.drain(..header.end);
        let reader = csv_reader(header.delimiter, WholeLines::new(head, rest));
        let numbers = Numbers::new(header.delimiter);
        Ok((
            Self {
                name,
                size,
                kind,
                reader,
                record: ByteRecord::new(),
                header,
                numbers,
                map,
                sum_of_positions: DVec2::ZERO,
            },
            columns,
        ))
    }

    pub(super) fn note_other_columns(&self, known: &[&str]) {
        let is_ignored = |name: &&String| !name.is_empty() && !known.contains(&name.as_str());
        let ignored: Vec<_> = self.header.names.iter().filter(is_ignored).collect();
        if !ignored.is_empty() {
            tell(format_args!("note: {}: ignoring the columns {ignored:?}", self.name));
        }
    }

    /// The file's length in bytes, if it has one.
    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// About how many bytes have been read.
    pub fn position(&self) -> u64 {
        self.reader.position().byte()
    }

    /// Refills `batch` with up to `count` more rows, but waits only for the first, so that a pipe gets
    /// its answers. It is empty at the end, and after an error it holds the rows before the bad line.
    pub(super) fn read_batch<T>(
        &mut self,
        batch: &mut Vec<T>,
        count: usize,
        mut parse: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<()> {
        batch.clear();
        while batch.len() < count
            && (batch.is_empty() || !self.reader.get_ref().is_used_up_at(self.position()))
            && self.read_record()?
        {
            let row = self
                .is_row()
                .and_then(|is_row| (is_row && !self.is_total()).then(|| parse(self)).transpose());
            batch.extend(row.with_context(|| format!("{}: line {}", self.name, self.line()))?);
        }
        Ok(())
    }

    fn read_record(&mut self) -> Result<bool> {
        let line = self.header.line + self.reader.position().line();
        self.reader.get_mut().row_start = self.position();
        let has_record = self
            .reader
            .read_byte_record(&mut self.record)
            .with_context(|| format!("{}: line {line}", self.name))?;
        if self.header.delimiter == b' ' {
            self.record = self.record.iter().filter(|cell| !cell.is_empty()).collect();
        }
        Ok(has_record)
    }

    /// Whether the record is the one that a spreadsheet puts under a table. A place may be called
    /// Total too, so a row of points is one only if its position is no number, or is the sum of the others.
    fn is_total(&mut self) -> bool {
        const WORDS: [&str; 6] = ["total", "totals", "grand total", "subtotal", "sum", "average"];
        let first = self.record.iter().find(|cell| !cell.is_empty()).unwrap_or_default();
        let first = first.trim_suffix(b":");
        if !WORDS.iter().any(|word| first.eq_ignore_ascii_case(word.as_bytes())) {
            return false;
        }
        let may_be_a_place = self.kind.keeps_other_columns;
        let is_sum = |axis: usize| {
            let column = self
                .header
                .names
                .iter()
                .position(|name| name == ["x", "y"][axis])
                .unwrap_or_default();
            let sum = self.sum_of_positions[axis];
            self.number::<f64>(column)
                .ok()
                .is_none_or(|value| (value - sum).abs() <= 1e-3 * sum.abs() && sum != 0.0)
        };
        let is_total = !may_be_a_place || (0..2).all(is_sum);
        if is_total {
            tell(format_args!(
                "note: {}: line {}: skipping a row of totals",
                self.name,
                self.line()
            ));
        }
        is_total
    }

    /// The line on which the last record began. The reader has just passed the end of its last one.
    fn line(&self) -> u64 {
        let within = self.record.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64;
        (self.header.line + self.reader.position().line())
            .saturating_sub(within + 1)
            .max(self.header.line + 1)
    }

    /// Whether the record is neither blank nor a comment.
    fn is_row(&self) -> Result<bool> {
        // A note may run over several lines, but not over lines that are rows themselves.
        let mut later_lines =
            self.record.iter().flat_map(|cell| cell.split(|&byte| byte == b'\n').skip(1));
        ensure!(
            !later_lines.any(|line| self.kind.looks_like_row(line, self.header.delimiter == b' ')),
            "a quote opens here and swallows the {}s below; close it or remove it",
            self.kind.noun
        );
        let is_comment = self.record.get(0).is_some_and(|first| {
            first == b"#"
                || first.starts_with(b"# ")
                || (first.starts_with(b"#") && self.record.len() < self.kind.fewest_numbers.max(3))
        });
        let filled = self.record.iter().enumerate().rfind(|(_, cell)| !cell.is_empty());
        let cells = filled.filter(|_| !is_comment).map_or(0, |(last, _)| last + 1);
        ensure!(
            cells <= self.header.names.len(),
            "there are {cells} values under a header of {}; with decimal commas, separate the columns by semicolons",
            self.header.names.len()
        );
        Ok(cells > 0)
    }

    pub(super) fn position_in(&mut self, [x, y]: [usize; 2]) -> Result<MapPoint<'static>> {
        locate(self.map, [self.number(x)?, self.number(y)?])
    }

    pub(super) fn number<T: std::str::FromStr>(&mut self, column: usize) -> Result<T> {
        let name = &self.header.names[column];
        match self.record.get(column).filter(|cell| !cell.is_empty()) {
            Some(cell) => self.numbers.parse(cell).with_context(|| format!("column {name}")),
            None => bail!("column {name} is empty"),
        }
    }
}
