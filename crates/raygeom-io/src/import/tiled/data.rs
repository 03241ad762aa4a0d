//! A tile layer's numbers, in each of their encodings.

use super::element::Element;
use crate::error::{Error, Result};
use crate::source::parse_whole;
use base64::Engine;
use flate2::read::{GzDecoder, ZlibDecoder};
use glam::IVec2;
use std::io::{self, Read};

/// A rectangle of tiles: a whole layer, unless the map is infinite.
#[derive(Clone, Copy)]
pub(super) struct Chunk<'a> {
    /// It has the size and the position.
    element: &'a Element,
    /// It says how the tiles are encoded.
    data: &'a Element,
}

pub(super) fn chunks_of(layer: &Element, is_infinite: bool) -> impl Iterator<Item = Chunk<'_>> {
    let data = layer.child("data").unwrap_or(layer);
    let is_whole = data.child("chunk").is_none() && !(is_infinite && data.text.is_empty());
    is_whole
        .then_some(layer)
        .into_iter()
        .chain(data.all("chunk"))
        .map(move |element| Chunk { element, data })
}

pub(super) fn count_cells(group: &Element, is_infinite: bool) -> Result<usize> {
    let mut cells = 0usize;
    for layer in group.all("layer") {
        for chunk in chunks_of(layer, is_infinite) {
            let [width, height] = chunk.size().map_err(|error| error.at(layer.place("layer")))?;
            cells = cells.saturating_add(width.saturating_mul(height));
        }
    }
    group
        .all("group")
        .try_fold(cells, |cells, inner| Ok(cells.saturating_add(count_cells(inner, is_infinite)?)))
}

impl Chunk<'_> {
    fn is_whole_layer(&self) -> bool {
        self.element.tag == "layer"
    }

    pub fn size(&self) -> Result<[usize; 2]> {
        Ok([self.element.required_whole("width")?, self.element.required_whole("height")?])
    }

    /// Its first column and row in the map.
    pub fn first_cell(&self) -> Result<IVec2> {
        if self.is_whole_layer() {
            return Ok(IVec2::ZERO);
        }
        Ok(IVec2::new(self.element.whole("x")?.unwrap_or(0), self.element.whole("y")?.unwrap_or(0)))
    }

    /// The number of each tile, with its flips, row by row.
    pub fn decode(&self) -> Result<Vec<u32>> {
        let [width, height] = self.size()?;
        decode(
            self.data,
            if self.is_whole_layer() { self.data } else { self.element },
            width * height,
        )
    }
}

/// The `count` tiles in `content`, which is encoded as `data` says.
fn decode(data: &Element, content: &Element, count: usize) -> Result<Vec<u32>> {
    let tiles: Vec<u32> = match data.word("encoding") {
        "base64" => from_base64(&content.text, data.word("compression"), count)?,
        "" if content.text.is_empty() => content
            .all("tile")
            .map(|tile| Ok(tile.whole("gid")?.unwrap_or(0)))
            .collect::<Result<_>>()?,
        "" | "csv" => {
            let parse = |word| {
                parse_whole(word)
                    .ok_or_else(|| Error::invalid(format!("{word:.20} is not a tile's number")))
            };
            content
                .text
                .split(',')
                .map(str::trim)
                .filter(|word| !word.is_empty())
                .map(parse)
                .collect::<Result<_>>()?
        }
        other => {
            return Err(Error::unsupported(format!(
                "the encoding \"{other:.40}\" is not one that is read"
            )));
        }
    };
    match tiles.len() {
        found if found < count => {
            Err(Error::invalid(format!("there are {found} tiles where its size calls for {count}")))
        }
        found if found > count => Err(Error::invalid(format!(
            "there are more tiles than the {count} that its size calls for"
        ))),
        _ => Ok(tiles),
    }
}

fn from_base64(text: &str, compression: &str, count: usize) -> Result<Vec<u32>> {
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::invalid(format!("the tile data is damaged: {cause}"))
    };
    let letters: String = text.split_whitespace().collect();
    let packed = base64::engine::general_purpose::STANDARD
        .decode(letters)
        .map_err(|error| damaged(&error))?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(GzDecoder::new(&packed[..])),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(&packed[..])
                .map_err(|error| damaged(&error))?,
        ),
        other => {
            return Err(Error::unsupported(format!(
                "the compression {other:?} is not one that is read"
            )));
        }
    };
    // One tile more than is due is enough to tell that there are too many.
    let (mut reader, mut tiles, mut block) =
        (reader.take(4 * (count as u64 + 1)), Vec::new(), Vec::new());
    tiles.try_reserve_exact(count + 1).map_err(io::Error::from)?;
    // It goes a block at a time, so that the bytes and the numbers are never both held whole.
    while reader.by_ref().take(1 << 16).read_to_end(&mut block).map_err(|error| damaged(&error))?
        > 0
    {
        tiles.extend(block.as_chunks().0.iter().map(|&tile| u32::from_le_bytes(tile)));
        block.clear();
    }
    Ok(tiles)
}
