use super::segments::MIN_ANGLE;
use crate::fan::check_field_of_view;
use crate::{GeometryError, Vec2};
use glam::DVec2;
use raygeom_core::internal::{
    angle_of, check_finite, check_length, check_point, snap_angle, unit_vector,
};
use std::f64::consts::TAU;

/// The position, range and cone of a viewer or a light, for
/// [`Query::view_from`](crate::Query::view_from) and other visibility queries.
///
/// ```
/// use raygeom_scene::{Aabb, Object, Scene, Viewpoint};
///
/// let scene = Scene::build([Object::new(Aabb::new([4.0, -1.0], [5.0, 1.0])?, "pillar")]);
/// let torch = Viewpoint::new([0.0, 0.0])?.with_range(10.0)?.with_cone(0.0, 1.5)?;
/// let lit = scene.query().view_from(&torch);
/// assert!(lit.contains([6.0, 3.0]));
/// assert!(!lit.contains([6.0, 0.0])); // Behind the pillar.
/// assert!(!lit.contains([-1.0, 0.0])); // Outside the cone.
/// # Ok::<(), raygeom_scene::GeometryError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    position: Vec2,
    range: f32,
    /// The arguments of `with_cone`, before normalisation.
    cone: Option<(f32, f32)>,
    /// The normalised heading, in radians.
    heading: f64,
    field_of_view: f64,
    tolerance: Option<f32>,
}

/// Compares the normalised cones, not the arguments that `with_cone` was given.
impl PartialEq for Viewpoint {
    fn eq(&self, other: &Self) -> bool {
        let parts = |v: &Self| (v.position, v.range, v.heading, v.field_of_view, v.tolerance);
        parts(self) == parts(other)
    }
}

impl Viewpoint {
    /// Creates a viewpoint with a 360° field of view and unlimited range.
    ///
    /// # Errors
    /// If a coordinate is not finite or is beyond ±10¹².
    pub fn new(position: impl Into<Vec2>) -> Result<Self, GeometryError> {
        let position = check_point("position", position)?;
        Ok(Self {
            position,
            range: f32::INFINITY,
            cone: None,
            heading: 0.0,
            field_of_view: TAU,
            tolerance: None,
        })
    }

    /// Limits the view distance to `range` world units. The default is infinity.
    ///
    /// # Errors
    /// If `range` is negative or NaN.
    pub fn with_range(self, range: f32) -> Result<Self, GeometryError> {
        if range < 0.0 {
            return Err(GeometryError::NegativeRange(range));
        }
        Ok(Self { range: check_length("range", range)?, ..self })
    }

    /// Limits the view to `field_of_view` radians, centred on `heading` radians from +x toward +y.
    ///
    /// # Errors
    /// If the heading is not finite or the field of view is not from 0 to 2π.
    pub fn with_cone(self, heading: f32, field_of_view: f32) -> Result<Self, GeometryError> {
        let cone = Some((heading, field_of_view));
        let heading = angle_of(unit_vector(snap_angle(check_finite("heading", heading)?)));
        Ok(Self { cone, heading, field_of_view: check_field_of_view(field_of_view)?, ..self })
    }

    /// Sets the maximum distance between an arc and the chords that replace it, in world units.
    ///
    /// The default is 1/10,000 of each arc's radius. For each arc, the tolerance is clamped to
    /// between 10⁻⁷ and 1/4 of its radius.
    ///
    /// # Errors
    /// If `tolerance` is not finite and positive.
    pub fn with_tolerance(self, tolerance: f32) -> Result<Self, GeometryError> {
        if check_finite("tolerance", tolerance)? <= 0.0 {
            return Err(GeometryError::Tolerance(tolerance));
        }
        Ok(Self { tolerance: Some(tolerance), ..self })
    }

    /// Returns the viewer's position.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Returns the maximum view distance, which is infinite by default.
    pub fn range(&self) -> f32 {
        self.range
    }

    /// Returns the `(heading, field_of_view)` in radians given to [`with_cone`](Self::with_cone),
    /// or `None` if no cone was set.
    pub fn cone(&self) -> Option<(f32, f32)> {
        self.cone
    }

    /// Returns the maximum distance between an arc and its chords, in world units, or `None` for
    /// the default of 1/10,000 of each arc's radius.
    pub fn tolerance(&self) -> Option<f32> {
        self.tolerance
    }

    /// Returns the start angle and the width of the sector outside the cone, if there is one.
    pub(super) fn outside_cone(&self) -> Option<(f64, f64)> {
        // A narrower cone would be discarded as a crack caused by rounding error.
        let width =
            if self.field_of_view > 0.0 { self.field_of_view.max(4.0 * MIN_ANGLE) } else { 0.0 };
        (width < TAU).then(|| (self.heading + width / 2.0, TAU - width))
    }

    /// Returns the interior vertices of an arc flattened to the tolerance, as unit vectors from its
    /// centre. The two endpoints are excluded.
    #[inline]
    pub(super) fn flatten(
        &self,
        radius: f64,
        from: DVec2,
        sweep: f64,
    ) -> impl Iterator<Item = DVec2> + use<> {
        /// The angle of a chord whose sagitta is 1/10,000 of the radius.
        const DEFAULT_STEP: f64 = 0.028284506955024196;
        // A chord that subtends θ has the sagitta radius · (1 - cos(θ/2)).
        let step = self.tolerance.map_or(DEFAULT_STEP, |tolerance| {
            2.0 * libm::acos(1.0 - (f64::from(tolerance) / radius).clamp(1e-7, 0.25))
        });
        let chords = (sweep.abs() / step).ceil();
        let rotation = if chords > 1.0 { unit_vector(sweep / chords) } else { DVec2::X };
        // Each rotation adds an error of about 10⁻¹⁶, and there are at most 7,025 of them.
        (1..chords as u32).scan(from, move |unit, _| {
            *unit = rotation.rotate(*unit);
            Some(*unit)
        })
    }
}
