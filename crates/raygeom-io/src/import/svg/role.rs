//! Decides which figures are taken, and whether each is a solid, a wall or floor.

use super::background::{Tone, Tones};
use super::display::list::Figure;
use super::geometry::flatten::Subpath;
use crate::Solid;

/// A stroke whose channels are all this near its fill's does not read as an outline.
const SAME_INK: f32 = 0.25;

/// Why a figure is taken, or why not.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    /// The options name it. It is taken whatever its colour, and nothing erases it.
    Picked,
    /// It has a solid name, or is in a group that has.
    Marked,
    /// Nothing is named, and it shows.
    Seen,
    Skipped(&'static str),
}

impl Standing {
    pub fn of(figure: &Figure<'_>, has_picks: bool, has_marks: bool, is_picked: bool) -> Self {
        match figure.invisibility() {
            _ if is_picked => Self::Picked,
            _ if has_picks => Self::Skipped("layer not chosen"),
            _ if figure.naming.is_marked() => Self::Marked,
            _ if has_marks && figure.naming.solid_name.is_some() => Self::Skipped("doors"),
            _ if has_marks => Self::Skipped("not named as solid, where others are"),
            Some(reason) => Self::Skipped(reason),
            None => Self::Seen,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Area,
    Wall,
    Skipped(&'static str),
}

/// A figure with all that decides its role.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'d, 'x> {
    pub figure: &'d Figure<'x>,
    pub standing: Standing,
    pub tones: Tones,
    pub solid: Option<Solid>,
}

impl Candidate<'_, '_> {
    /// Whether its fill, and whether its stroke, erases the figures under it.
    pub fn erases(&self) -> [bool; 2] {
        let Self { figure, tones, .. } = *self;
        let may_erase = match self.standing {
            Standing::Seen => true,
            Standing::Marked => !figure.naming.is_marked_itself,
            Standing::Picked => false,
            Standing::Skipped(_) => figure.naming.is_door,
        };
        // The fill of an outlined room is not solid, so a person sees floor there whatever its tint.
        let is_hollow = self.standing == Standing::Seen
            && tones.fill == Tone::Pale
            && tones.stroke.is_ink()
            && !self.takes_fills();
        let fill = figure.fill.is_some_and(|paint| paint.is_opaque() && !paint.is_pattern)
            && (matches!(tones.fill, Tone::Floor | Tone::Backdrop) || is_hollow);
        let stroke = figure.stroke.is_some_and(|s| s.paint.is_opaque() && !s.is_dashed)
            && tones.stroke == Tone::Floor
            // A line has a fill too, as far as SVG's defaults go.
            && (!tones.fill.is_ink() || figure.path.elements().len() == 2);
        [fill, stroke].map(|erases| erases && may_erase && figure.opacity > 0.0)
    }

    /// True if its paint is floor only when it erases something. A white shape in a group of walls is a
    /// room if it lies on a wall, and otherwise a white wall.
    pub fn is_tentative(&self) -> bool {
        let Tones { fill, stroke } = self.tones;
        match self.standing {
            Standing::Marked => {
                !self.figure.naming.is_marked_itself && self.erases().contains(&true)
            }
            Standing::Seen => self.takes_fills() && fill == Tone::Floor && stroke.is_ink(),
            _ => false,
        }
    }

    fn takes_fills(&self) -> bool {
        matches!(self.solid, Some(Solid::Fill | Solid::Both))
    }

    /// `has_erased` says whether it has erased anything.
    pub fn role(&self, subpaths: &[Subpath], has_erased: bool) -> Role {
        let Self { figure, standing, tones, solid } = *self;
        let minds_color = if self.is_tentative() { has_erased } else { standing == Standing::Seen };
        let [has_fill, has_stroke] = match [tones.fill, tones.stroke] {
            // Clear paint can still say what an invisible collision shape is.
            [Tone::Clear, Tone::Clear] => [figure.fill.is_some(), figure.stroke.is_some()],
            both => both.map(|tone| tone != Tone::Clear),
        };
        let has_fill = has_fill && subpaths.iter().any(|subpath| subpath.points.len() > 2);
        let is_floor = |tone| minds_color && tone == Tone::Floor;
        let is_filled = has_fill && tones.fill != Tone::Backdrop && !is_floor(tones.fill);
        let is_stroked = has_stroke && !is_floor(tones.stroke);
        let is_closed = subpaths.iter().all(|subpath| subpath.is_closed);
        let is_one_ink = tones.fill == Tone::Bold
            && figure.fill.zip(figure.stroke).is_some_and(|(fill, stroke)| {
                fill.is_uniform && fill.color.abs_diff_eq(stroke.paint.color, SAME_INK)
            })
            && subpaths.iter().all(|subpath| subpath.points.len() > 2);
        let is_outlined_solid = is_closed && (figure.naming.is_marked() || is_one_ink);
        // The page that embeds a plan often supplies its strokes, and nobody means an open line to be filled.
        let is_unstyled_line = standing != Standing::Seen
            && figure.fill.is_some_and(|fill| fill.is_default)
            && figure.stroke.is_none()
            && subpaths.iter().all(|subpath| {
                !subpath.is_closed && subpath.points.first() != subpath.points.last()
            });
        match solid {
            _ if subpaths.is_empty() => Role::Skipped("empty or malformed shapes"),
            Some(Solid::Fill | Solid::Both) if is_filled => Role::Area,
            None if is_unstyled_line => Role::Wall,
            None if is_filled && (!is_stroked || is_outlined_solid) => Role::Area,
            None | Some(Solid::Stroke | Solid::Both) if is_stroked => Role::Wall,
            _ if has_fill && tones.fill == Tone::Backdrop => Role::Skipped("backgrounds"),
            _ if is_floor(tones.fill) || is_floor(tones.stroke) => Role::Skipped("floor"),
            // Collision shapes are often drawn with no paint at all.
            None if standing != Standing::Seen && is_closed => Role::Area,
            None if standing != Standing::Seen => Role::Wall,
            Some(Solid::Stroke) => Role::Skipped("without a stroke"),
            _ => Role::Skipped("without a fill"),
        }
    }
}
