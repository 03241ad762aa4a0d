//! The grids of the Moving AI pathfinding benchmarks.

use super::gather::Gather;
use super::grid::{Terrain, add_terrain};
use super::importer::{Importer, Input};
use crate::advice::{Advice, Setting};
use crate::contents::Contents;
use crate::error::{Error, Result};
use crate::limits::CELLS;
use crate::named_files::NamedFiles;
use crate::source::parse_whole;
use crate::{Frame, Options, YAxis};
use glam::DAffine2;

pub(crate) const IMPORTER: Importer = Importer {
    recognises: |input| {
        input.root_tag().is_none() && input.has_line("type ") && input.has_line("height ")
    },
    read,
};

const SEE_THROUGH: Option<&str> = Some("cells that do not block sight");
const TERRAINS: [Terrain; 4] = [
    Terrain::new("walls", None),
    Terrain::new("trees", None),
    Terrain::new("water", SEE_THROUGH),
    Terrain::new("swamp", SEE_THROUGH),
];

fn terrain_of(letter: char) -> Option<u8> {
    Some(match letter {
        // In the warehouses of multi-agent benchmarks, `E` is open floor where a task ends.
        '.' | 'G' | 'E' => 0,
        '@' | 'O' => 1,
        'T' => 2,
        'W' => 3,
        'S' => 4,
        _ => return None,
    })
}

fn read(
    Input { text, .. }: Input<'_>,
    options: &Options,
    _: &mut NamedFiles<'_>,
) -> Result<Contents> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut lines = lines.map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
    let at_line = |number: usize, cause: String| Error::invalid(cause).at_line(number);
    let (mut width, mut height) = (None, None);
    for (line, number) in lines.by_ref().take_while(|&(line, _)| line != "map") {
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let count = || {
            parse_whole::<usize>(value).ok_or_else(|| {
                at_line(number, format!("the {key} {value:.20} is not a whole number"))
            })
        };
        match key {
            "type" => {}
            "width" => width = Some(count()?),
            "height" => height = Some(count()?),
            _ => {
                return Err(at_line(
                    number,
                    format!("expected type, height, width or map, not {key:.20}"),
                ));
            }
        }
    }
    let (width, height) =
        width.zip(height).ok_or_else(|| Error::invalid("the header needs a height and a width"))?;
    CELLS.check(width.saturating_mul(height))?;

    let (mut cells, mut rows) = (Vec::with_capacity(text.len()), 0);
    for (line, number) in lines {
        for (letter, column) in line.chars().zip(1..) {
            let unknown =
                || at_line(number, format!("column {column}: {letter:?} is not a kind of cell"));
            cells.push(terrain_of(letter).ok_or_else(unknown)?);
        }
        if line.len() != width {
            return Err(at_line(
                number,
                format!("the row has {} cells, but the width is {width}", line.len()),
            ));
        }
        rows += 1;
    }
    if rows != height {
        return Err(Error::invalid(format!("there are {rows} rows, but the height is {height}")));
    }
    let mut gather = Gather::new(options);
    add_terrain(&mut gather, cells, width, DAffine2::IDENTITY, &TERRAINS)?;
    gather.finish(Frame::new(YAxis::Down), Advice::new(Setting::ExtraLayer, "takes water or swamp"))
}
