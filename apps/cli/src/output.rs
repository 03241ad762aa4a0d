//! Rows of results, as CSV or JSON Lines.

use raygeom::{Frame, make_json_printable};
use std::io::{self, BufWriter, StdoutLock, Write};
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// CSV with a header; plain text for a summary
    #[default]
    Csv,
    /// JSON Lines: an object for each row
    Json,
}

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Empty,
    Count(u64),
    /// Printed with the fewest digits that read back exactly.
    Single(f32),
    Double(f64),
    Flag(bool),
    Text(&'a str),
    /// It is printed as it is, and must be the same in CSV and in JSON.
    Literal(&'a str),
    /// A list or an object, which CSV has as text.
    Json(&'a str),
}

/// Returns the cells of a position. One that is a scene's own `f32` needs fewer digits.
pub fn position_cells(frame: &Frame, position: [f64; 2]) -> [Cell<'static>; 2] {
    position.map(
        |value| if frame.is_identity() { Cell::Single(value as f32) } else { Cell::Double(value) },
    )
}

/// How a row is written.
pub struct Columns {
    format: Format,
    /// Each name as that format has it, in quotes if need be.
    names: Vec<Vec<u8>>,
}

impl Columns {
    pub fn new(format: Format, names: &[impl AsRef<str>]) -> io::Result<Self> {
        let written = |name: &str| {
            let mut text = Vec::new();
            write_cell(&mut text, Cell::Text(name), format).map(|()| text)
        };
        Ok(Self {
            format,
            names: names.iter().map(|name| written(name.as_ref())).collect::<io::Result<_>>()?,
        })
    }

    /// Writes a row without a line end. Missing cells at its end are empty.
    pub fn write(&self, out: &mut impl Write, cells: &[Cell<'_>]) -> io::Result<()> {
        let is_json = self.format == Format::Json;
        for (i, name) in self.names.iter().enumerate() {
            out.write_all(if i > 0 {
                b","
            } else if is_json {
                b"{"
            } else {
                b""
            })?;
            if is_json {
                out.write_all(name)?;
                out.write_all(b":")?;
            }
            write_cell(out, cells.get(i).copied().unwrap_or(Cell::Empty), self.format)?;
        }
        out.write_all(if is_json { b"}" } else { b"" })
    }
}

fn write_cell(out: &mut impl Write, cell: Cell<'_>, format: Format) -> io::Result<()> {
    let is_json = format == Format::Json;
    match cell {
        Cell::Count(count) => write!(out, "{count}"),
        Cell::Single(number) if number.is_finite() || !is_json => write!(out, "{number}"),
        Cell::Double(number) if number.is_finite() => write!(out, "{number}"),
        Cell::Flag(flag) => write!(out, "{flag}"),
        Cell::Literal(text) => out.write_all(text.as_bytes()),
        Cell::Json(text) if is_json => out.write_all(make_json_printable(text).as_bytes()),
        Cell::Text(text) if is_json => {
            write_cell(out, Cell::Json(&serde_json::to_string(text)?), format)
        }
        Cell::Json(text) => write_csv_text(out, &make_json_printable(text)),
        Cell::Text(text) => write_csv_text(out, text),
        Cell::Empty | Cell::Single(_) | Cell::Double(_) => {
            out.write_all(if is_json { b"null" } else { b"" })
        }
    }
}

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether the reader of the rows has all that it wants, as with `| head`.
pub fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

/// Standard output. Once that is closed it takes rows and drops them, so that a command can go on to
/// finish its picture.
pub struct Rows(StdoutLock<'static>);

impl Write for Rows {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(bytes.len(), || self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed((), || self.0.flush())
    }
}

fn unless_closed<T>(as_if_done: T, write: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    match (!is_closed()).then(write) {
        Some(Err(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            IS_CLOSED.store(true, Ordering::Relaxed);
        }
        Some(outcome) => return outcome,
        None => {}
    }
    Ok(as_if_done)
}

pub fn standard_output() -> BufWriter<Rows> {
    BufWriter::with_capacity(1 << 16, Rows(io::stdout().lock()))
}

pub struct Table {
    out: BufWriter<Rows>,
    columns: Columns,
}

impl Table {
    pub fn start(format: Format, names: &[impl AsRef<str>]) -> io::Result<Self> {
        let (mut out, columns) = (standard_output(), Columns::new(format, names)?);
        if format == Format::Csv {
            out.write_all(&columns.names.join(&b','))?;
            out.write_all(b"\n")?;
        }
        Ok(Self { out, columns })
    }

    /// Writes a row. Missing cells at its end are empty.
    pub fn row(&mut self, cells: &[Cell<'_>]) -> io::Result<()> {
        self.columns.write(&mut self.out, cells)?;
        self.out.write_all(b"\n")
    }

    /// Sends on the rows so far, as it must before it waits for input.
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush()
    }
}

/// A spreadsheet would run a cell that starts like a formula, so such text gets a leading `'`.
/// A terminal would obey a control character, so that is written out.
fn write_csv_text(out: &mut impl Write, text: &str) -> io::Result<()> {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    let guard = if is_formula { "'" } else { "" };
    let quote = if text.contains([',', ';', '\t', '"', '\n', '\r']) { "\"" } else { "" };
    write!(out, "{quote}{guard}")?;
    for character in text.chars() {
        match character {
            '"' => out.write_all(b"\"\"")?,
            _ if character.is_control() && !"\t\n\r".contains(character) => {
                write!(out, "{}", character.escape_debug())?;
            }
            _ => out.write_all(character.encode_utf8(&mut [0; 4]).as_bytes())?,
        }
    }
    out.write_all(quote.as_bytes())
}
