//! Visibility polygons and their measures.

use super::{MapQuery, MapViewpoint};
use crate::{Frame, MapError, Measures, Object, ObjectId, Sighting, Vec2, View, Viewpoint};
use glam::DVec2;
use raygeom_io::internal::get_x_period;
use raygeom_scene::internal::make_simple;

/// A straight line bends in lon/lat, but over this many metres only by about a centimetre.
const MAX_SIDE_LENGTH_ON_EARTH: f32 = 500.0;
/// It bounds the vertices of a view whose range is that of a continent.
const MAX_SIDE_DIVISIONS: f32 = 1000.0;

/// The names of a view's measures, in the order of [`list_measures`].
pub const MEASURE_NAMES: [&str; 10] = [
    "area",
    "perimeter",
    "occlusivity",
    "compactness",
    "min_radial",
    "mean_radial",
    "max_radial",
    "drift",
    "objects",
    "is_open",
];

/// The value of one of a view's measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    /// A length, an area or a ratio.
    Number(f64),
    /// A number of objects.
    Count(usize),
    /// A yes or a no.
    Flag(bool),
}

/// Returns the measures as the cells of a table's row, whose columns are [`MEASURE_NAMES`].
pub fn list_measures(measures: &Measures) -> [Measure; MEASURE_NAMES.len()] {
    [
        Measure::Number(measures.area),
        Measure::Number(measures.perimeter),
        Measure::Number(measures.occlusivity),
        Measure::Number(measures.compactness),
        Measure::Number(measures.min_radial),
        Measure::Number(measures.mean_radial),
        Measure::Number(measures.max_radial),
        Measure::Number(measures.drift),
        Measure::Count(measures.objects),
        Measure::Flag(measures.is_open),
    ]
}

/// A visibility polygon in a map. See [`MapQuery::view`].
#[derive(Clone, Debug, Default)]
pub struct MapView {
    local: View,
    frame: Frame,
    /// The sightings by object. It is `None` if every object has one part, since the view's own are then the same.
    merged_sightings: Option<Vec<Sighting>>,
}

impl MapView {
    /// Returns the view in the scene's coordinates, with its sides and triangles. Its ids are those of parts.
    pub fn local(&self) -> &View {
        &self.local
    }

    /// Returns the polygon's area and its other measures.
    pub fn measures(&self) -> Measures {
        let mut measures = self.local.measures();
        measures.objects = self.merged_sightings.as_ref().map_or(measures.objects, Vec::len);
        measures
    }

    /// Returns how much of each object is in sight, in ascending order of id.
    pub fn objects(&self) -> Vec<Sighting> {
        self.merged_sightings.clone().unwrap_or_else(|| self.local.objects())
    }

    /// Returns the polygon alone, which converts to the source's coordinates.
    pub fn outline(&self) -> ViewOutline {
        ViewOutline {
            viewer: self.local.position(),
            vertices: self.local.outline().into(),
            frame: self.frame,
        }
    }
}

/// The polygon of a [`MapView`]. It is stored in local coordinates, and converted on request.
#[derive(Clone, Debug)]
pub struct ViewOutline {
    viewer: Vec2,
    vertices: Box<[Vec2]>,
    frame: Frame,
}

impl ViewOutline {
    /// Iterates over the start of each of the view's sides, in the source's coordinates.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [f64; 2]> {
        self.vertices.iter().map(|&vertex| self.frame.to_file(vertex))
    }

    /// Returns a simple counter-clockwise ring in the source's coordinates, whose first vertex is not repeated. In
    /// lon/lat and Mercator, a long side gets a vertex every 500 m so that it stays straight on the ground.
    ///
    /// # Errors
    /// If the view reaches round the edge of the earth.
    pub fn to_ring(&self) -> Result<Vec<[f64; 2]>, MapError> {
        self.to_ring_by(|point| self.frame.to_file(point))
    }

    /// Returns the ring as [`to_ring`](Self::to_ring) does, but with each local point converted by `convert`, as for
    /// printing it with fewer digits. The ring is simple after that conversion.
    ///
    /// # Errors
    /// If `convert` returns a position that is not finite.
    pub fn to_ring_by(
        &self,
        convert: impl Fn(Vec2) -> [f64; 2],
    ) -> Result<Vec<[f64; 2]>, MapError> {
        let period = get_x_period(&self.frame);
        let divide_side = |(&start, &end): (&Vec2, &Vec2)| {
            let count = period.map_or(1.0, |_| {
                (start.distance(end) / MAX_SIDE_LENGTH_ON_EARTH)
                    .ceil()
                    .clamp(1.0, MAX_SIDE_DIVISIONS)
            });
            (0..count as u16).map(move |index| start + (end - start) * (f32::from(index) / count))
        };
        let sides = self.vertices.iter().zip(self.vertices.iter().cycle().skip(1));
        let mut ring: Vec<_> =
            sides.flat_map(divide_side).map(|point| DVec2::from(convert(point))).collect();
        if !ring.iter().all(|point| point.is_finite()) {
            return Err(MapError::new("range", "the view reaches round the edge of the earth"));
        }
        let center = DVec2::from(convert(self.viewer));
        if let Some(period) = period {
            // Across the 180th meridian, longitudes continue from the viewer's side.
            ring.iter_mut()
                .for_each(|point| point.x -= period * ((point.x - center.x) / period).round());
        }
        make_simple(&mut ring, center);
        if ring.is_empty() && self.frame.is_identity() {
            // A view that is 1 ULP wide may need all of its digits.
            return Ok(self.vertices().collect());
        }
        Ok(ring.into_iter().map(Into::into).collect())
    }
}

impl<T, F: Fn(ObjectId, &Object<T>) -> bool + Clone> MapQuery<'_, T, F> {
    pub(super) fn snap_viewpoint(&self, viewpoint: &MapViewpoint<'_>) -> Viewpoint {
        viewpoint.to_snapped(|point| self.snap(point))
    }

    /// Returns the visibility polygon from a viewpoint. See [`Query::view_from`](crate::Query::view_from).
    pub fn view(&self, viewpoint: &MapViewpoint<'_>) -> MapView {
        let mut view = MapView::default();
        self.view_into(viewpoint, &mut view);
        view
    }

    /// Overwrites `view` with the visibility polygon from a viewpoint, reusing its buffers.
    pub fn view_into(&self, viewpoint: &MapViewpoint<'_>, view: &mut MapView) {
        let local = self.snap_viewpoint(viewpoint);
        self.resolve_at(local.position()).view_into(&local, &mut view.local);
        view.frame = self.map.get_frame_at(viewpoint.pose.point().position());
        view.merged_sightings =
            (self.map.parts.secondary_count() > 0).then(|| self.merge_sightings(&view.local));
    }

    fn merge_sightings(&self, view: &View) -> Vec<Sighting> {
        let mut sightings = view.objects();
        sightings
            .iter_mut()
            .for_each(|sighting| sighting.object = self.map.get_owner(sighting.object));
        sightings.sort_by_key(|sighting| sighting.object);
        sightings.dedup_by(|part, total| {
            let is_same_object = part.object == total.object;
            if is_same_object {
                total.angle += part.angle;
                total.length += part.length;
            }
            is_same_object
        });
        sightings
    }

    /// Returns the objects that overlap a view, in ascending order. The view may come from a query with other filters.
    pub fn objects_in_view(&self, view: &MapView) -> Vec<ObjectId> {
        self.list_owners(self.resolve_at(view.local.position()).objects_in_view(&view.local))
    }
}
