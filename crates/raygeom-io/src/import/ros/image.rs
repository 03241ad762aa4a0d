//! Decoding an image within limits, and reading it as shades of grey.

use crate::error::{Error, Result};
use crate::limits::{CELLS, IMAGE_BYTES};
use image::{
    DynamicImage, GenericImageView, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits,
    Rgba,
};
use std::io::{self, Cursor};

const CUT_SHORT: &str = "the image ends too soon; it may have been cut short";

pub(super) struct Image(DynamicImage);

impl Image {
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
        reader.limits(Limits::default());
        let is_jpeg = reader.format() == Some(ImageFormat::Jpeg);
        let decoder = reader.into_decoder().map_err(error_of)?;
        let (width, height) = decoder.dimensions();
        let pixels = u64::from(width) * u64::from(height);
        if pixels == 0 {
            return Err(Error::invalid("the image has no pixels"));
        }
        CELLS.check(pixels)?;
        // A progressive JPEG also needs two bytes for each of its samples while it is decoded.
        IMAGE_BYTES.check(decoder.total_bytes().saturating_mul(if is_jpeg { 3 } else { 1 }))?;
        // A bit a pixel, deflated a thousand to one, is the most that a real file holds.
        if pixels > 8400 * bytes.len() as u64 {
            return Err(Error::invalid(format!(
                "the file is too short for {width} × {height} pixels"
            )));
        }
        // The decoder would fill in the missing part of a JPEG, and say nothing.
        if is_jpeg && !has_end_of_image(bytes) {
            return Err(Error::invalid(CUT_SHORT));
        }
        DynamicImage::from_decoder(decoder).map(Self).map_err(error_of)
    }

    pub fn width(&self) -> usize {
        self.0.width() as usize
    }

    /// Makes a cell of each pixel, row by row, from its shade and whether it is opaque. A colour's
    /// shade is its luma by Rec. 601, which is how Nav2 turns it to grey.
    pub fn into_cells<C>(self, mut cell: impl FnMut(u8, bool) -> C) -> Vec<C> {
        if let DynamicImage::ImageLuma8(grey) = self.0 {
            return grey.into_raw().into_iter().map(|shade| cell(shade, true)).collect();
        }
        let of_pixel = |(_, _, Rgba([red, green, blue, alpha]))| {
            let luma = 299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue);
            cell(((luma + 500) / 1000) as u8, alpha == u8::MAX)
        };
        self.0.pixels().map(of_pixel).collect()
    }
}

fn error_of(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            Error::invalid(CUT_SHORT)
        }
        other => Error::invalid(other),
    }
}

/// Whether the marker that ends a JPEG follows the start of some scan. A thumbnail has both markers
/// too, but lies within a segment, so segments are stepped over up to the first scan.
fn has_end_of_image(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let mut rest = &bytes[2..];
    loop {
        rest = match *rest {
            [0xff, 0xff, ..] => &rest[1..],
            [0xff, marker, high, low, ..] if marker != START_OF_SCAN => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            _ => return rest.windows(2).any(|pair| pair == END_OF_IMAGE),
        };
    }
}
