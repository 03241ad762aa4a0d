//! A picture that lies under the scene, to trace or to compare with. It is not part of the document.

use egui::{ColorImage, TextureHandle, TextureOptions};
use raygeom_scene::Vec2;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// The endings of the files that can be one.
pub const PICTURES: [&str; 7] = ["png", "jpg", "jpeg", "bmp", "pgm", "ppm", "pbm"];

pub fn is_picture(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| PICTURES.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// A picture's file and its place, which are kept with unsaved work.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Placement {
    pub path: PathBuf,
    /// Its top-left corner in the scene, and the vectors from there along its top and down its side.
    pub corner: [f32; 2],
    sides: [[f32; 2]; 2],
    pub opacity: f32,
}

pub struct Underlay {
    pub texture: TextureHandle,
    /// The size of the file's picture, which the texture may be smaller than.
    pub pixels: Vec2,
    pub placement: Placement,
}

impl std::fmt::Debug for Underlay {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Underlay").field("placement", &self.placement).finish_non_exhaustive()
    }
}

impl Underlay {
    /// It lies at zero, with a unit for each pixel and y down, until it is placed.
    pub fn decode(ctx: &egui::Context, path: &Path, bytes: &[u8]) -> Result<Self, String> {
        let mut image = image::load_from_memory(bytes).map_err(|error| error.to_string())?;
        let pixels = Vec2::new(image.width() as f32, image.height() as f32);
        if pixels.min_element() == 0.0 {
            return Err("the picture has no pixels".to_owned());
        }
        let most = ctx.input(|input| input.max_texture_side) as u32;
        if image.width().max(image.height()) > most {
            image = image.thumbnail(most, most);
        }
        let size = [image.width() as usize, image.height() as usize];
        let colors = ColorImage::from_rgba_unmultiplied(size, &image.into_rgba8());
        // The cells of a map keep their edges when it is enlarged.
        let options = TextureOptions {
            magnification: egui::TextureFilter::Nearest,
            ..TextureOptions::LINEAR
        };
        let texture = ctx.load_texture("underlay", colors, options);
        let sides = [[pixels.x, 0.0], [0.0, pixels.y]];
        Ok(Self {
            texture,
            pixels,
            placement: Placement { path: path.to_owned(), corner: [0.0; 2], sides, opacity: 0.6 },
        })
    }
}

impl Placement {
    /// The corners are clockwise from the picture's top left.
    pub fn place(&mut self, [top_left, top_right, _, bottom_left]: [Vec2; 4]) {
        (self.corner, self.sides) =
            (top_left.into(), [top_right - top_left, bottom_left - top_left].map(Into::into));
    }

    pub fn corners(&self) -> [Vec2; 4] {
        let [along, down] = self.sides.map(Vec2::from);
        [Vec2::ZERO, along, along + down, down].map(|offset| Vec2::from(self.corner) + offset)
    }

    pub fn width(&self) -> f32 {
        Vec2::from(self.sides[0]).length()
    }

    pub fn set_width(&mut self, width: f32) {
        self.sides = self.sides.map(|side| (Vec2::from(side) * (width / self.width())).into());
    }
}
