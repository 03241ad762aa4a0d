//! The display list: every shape in paint order, with its paint and its clips.

use super::naming::Naming;
use super::viewport::Page;
use crate::import::svg::css::paint::Paint;
use crate::import::svg::geometry::FillRule;
use kurbo::{Affine, BezPath, Cap, Join, Rect, Shape};
use std::rc::Rc;

pub struct Drawing<'x> {
    pub figures: Vec<Figure<'x>>,
    /// What a [`Clip`] indexes. The figures in each are clipped only by earlier ones.
    pub windows: Vec<Window<'x>>,
    /// What is no figure, such as text, with the reason for the report.
    pub skipped: Vec<(Naming<'x>, &'static str)>,
    pub page: Option<Page>,
    /// The colour that the file sets behind the drawing.
    pub paper: Option<Paint>,
}

/// One shape, as it is painted once.
pub struct Figure<'x> {
    pub path: Rc<BezPath>,
    /// From the path's coordinates to the page's.
    pub transform: Affine,
    pub fill: Option<Paint>,
    pub rule: FillRule,
    pub stroke: Option<Stroke>,
    /// The product of its own `opacity` and its groups'. It is 0 if anything hides the shape.
    pub opacity: f32,
    /// The index of the first figure that it can hide. Inside a translucent group, a shape hides only
    /// the rest of that group.
    pub hides_from: usize,
    pub clip: Option<Rc<Clip>>,
    pub naming: Naming<'x>,
}

impl Figure<'_> {
    /// A nameless black fill, as a part of a stencil.
    pub fn filled(path: impl Into<Rc<BezPath>>, rule: FillRule, transform: Affine) -> Self {
        Self {
            path: path.into(),
            transform,
            fill: Some(Paint::BLACK),
            rule,
            stroke: None,
            opacity: 1.0,
            hides_from: 0,
            clip: None,
            naming: Naming::root(),
        }
    }

    /// A box on the page round the path, without the stroke's width.
    pub fn bounds(&self) -> Rect {
        self.transform.transform_rect_bbox(self.path.bounding_box())
    }

    pub fn shown_fill(&self) -> Option<Paint> {
        self.fill.filter(Paint::shows)
    }

    pub fn shown_stroke(&self) -> Option<Paint> {
        self.stroke.map(|stroke| stroke.paint).filter(Paint::shows)
    }

    /// Why it does not show, if it does not.
    pub fn invisibility(&self) -> Option<&'static str> {
        if self.opacity == 0.0 {
            return Some("hidden");
        }
        self.shown_fill().or(self.shown_stroke()).is_none().then_some("without paint that shows")
    }

    /// The indices of the windows that clip it, from the innermost outward.
    pub fn windows(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(self.clip.as_deref(), |clip| clip.outer.as_deref()).map(|c| c.window)
    }
}

#[derive(Clone, Copy)]
pub struct Stroke {
    pub paint: Paint,
    /// In the path's coordinates.
    pub width: f64,
    pub cap: Cap,
    pub join: Join,
    pub is_dashed: bool,
}

pub struct Clip {
    pub window: usize,
    pub outer: Option<Rc<Clip>>,
}

/// Where a clip path, a mask or a viewport lets paint through: the intersection of its stencils.
pub type Window<'x> = Vec<Stencil<'x>>;

/// Figures that are painted in order, each of which opens or closes the area that it covers.
pub struct Stencil<'x> {
    pub figures: Vec<Figure<'x>>,
    /// True in a luminance mask, where black paint closes. Any other paint that shows opens.
    pub black_closes: bool,
}

impl Stencil<'_> {
    pub fn of_path(path: BezPath, rule: FillRule, transform: Affine) -> Self {
        Self { figures: vec![Figure::filled(path, rule, transform)], black_closes: false }
    }
}
