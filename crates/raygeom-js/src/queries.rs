//! The queries. Each takes its filters as the last three parameters: a mask or NaN, an id to exclude or -1, and flags.

#![allow(
    clippy::too_many_arguments,
    reason = "plain numbers cross into WebAssembly without allocating"
)]

use crate::output::{id_of, mask_of, number_of, numbers_of, write, write_hit};
use crate::shapes::geometry_of;
use crate::world::World;
use crate::{Outcome, accepts, attribute_to, cause, ricochets};
use raygeom::{
    Body, Filters, MapError, MapHit, MapNearest, MapPoint, MapPose, MapQuery, MapRay, MapViewpoint,
    ObjectId,
};
use wasm_bindgen::prelude::*;

const ALLOWS_TOUCH: u8 = 1;
const SKIPS_INSIDE: u8 = 2;
const HAS_FILTER: u8 = 4;

/// `cast` and `is_blocked` return this, 0 or 1. A `Result` would cross into JavaScript as a new array.
const INVALID_POSITION: i8 = -1;

/// A chunk of this many rays and their hits stays in the cache.
const RAYS_PER_CHUNK: usize = 512;

/// Evaluates `$body` with `$query` set to the filtered query, whose type depends on whether it calls JavaScript.
macro_rules! with_query {
    ($world:expr, $layers:expr, $exclude:expr, $flags:expr, |$query:ident| $body:expr) => {{
        let $query = $world.query($layers, $exclude, $flags);
        if $flags & HAS_FILTER == 0 {
            $body
        } else {
            let $query = $query.matching(|id, _| accepts(number_of(id)));
            $body
        }
    }};
}

fn numbers_of_ids(ids: impl IntoIterator<Item = ObjectId>) -> Vec<f64> {
    ids.into_iter().map(number_of).collect()
}

// A call that is not inlined copies the query or the ray.
impl World {
    #[inline(always)]
    fn query(&self, layers: f64, exclude: f64, flags: u8) -> MapQuery<'_, ()> {
        let mut filters = Filters::default();
        filters.layers = (!layers.is_nan()).then(|| mask_of(layers));
        filters.allow_touch = flags & ALLOWS_TOUCH != 0;
        filters.skip_inside = flags & SKIPS_INSIDE != 0;
        let query = self.map.query_with(&filters);
        if let Some(id) = id_of(exclude) { query.excluding(id) } else { query }
    }

    fn locate_body(
        &self,
        shape: &[f64],
        angle: f64,
        argument: &str,
        position: [f64; 2],
    ) -> Outcome<(Body, MapPoint<'_>)> {
        self.map.locate_body(&geometry_of(shape)?, angle, position).map_err(|error| {
            attribute_to(if error.parameter() == "position" { argument } else { "shape" })(error)
        })
    }

    #[inline(always)]
    fn create_ray(
        &self,
        [x, y, dx, dy]: [f64; 4],
        max_distance: f64,
    ) -> Result<MapRay<'_>, MapError> {
        MapRay::new(self.map.locate([x, y])?, [dx, dy])?.with_max_distance(max_distance)
    }
}

// The TypeScript half has checked every direction and distance, so a ray can be invalid only by its origin.
#[wasm_bindgen]
impl World {
    pub fn cast(
        &self,
        x: f64,
        y: f64,
        dx: f64,
        dy: f64,
        max_distance: f64,
        layers: f64,
        exclude: f64,
        flags: u8,
    ) -> i8 {
        let Ok(ray) = self.create_ray([x, y, dx, dy], max_distance) else {
            return INVALID_POSITION;
        };
        write_hit(with_query!(self, layers, exclude, flags, |query| query.cast(&ray))).into()
    }

    #[wasm_bindgen(js_name = castAll)]
    pub fn cast_all(
        &self,
        x: f64,
        y: f64,
        dx: f64,
        dy: f64,
        max_distance: f64,
        layers: f64,
        exclude: f64,
        flags: u8,
    ) -> Outcome<Vec<f64>> {
        let ray = self.create_ray([x, y, dx, dy], max_distance).map_err(attribute_to("origin"))?;
        let hits = with_query!(self, layers, exclude, flags, |query| query.cast_all(&ray));
        Ok(hits.iter().flat_map(numbers_of).collect())
    }

    #[wasm_bindgen(js_name = isBlocked)]
    pub fn is_blocked(
        &self,
        x: f64,
        y: f64,
        to_x: f64,
        to_y: f64,
        layers: f64,
        exclude: f64,
        flags: u8,
    ) -> i8 {
        let (Ok(start), Ok(end)) = (self.map.locate([x, y]), self.map.locate([to_x, to_y])) else {
            return INVALID_POSITION;
        };
        let ray = MapRay::between(start, end);
        with_query!(self, layers, exclude, flags, |query| query.is_blocked(&ray)).into()
    }

    #[wasm_bindgen(js_name = checkPosition)]
    pub fn check_position(&self, argument: &str, x: f64, y: f64) -> Outcome<()> {
        self.locate(argument, x, y).map(drop)
    }

    /// Fills the distances, and the objects and the normals unless those are empty.
    #[wasm_bindgen(js_name = castMany)]
    pub fn cast_many(
        &self,
        rays: &[f64],
        distances: &mut [f32],
        objects: &mut [f64],
        normals: &mut [f32],
        max_distance: f64,
        layers: f64,
        exclude: f64,
        flags: u8,
    ) -> Outcome<()> {
        let normals = normals.as_chunks_mut().0;
        let mut batch = Vec::new();
        let mut index = 0;
        for chunk in rays.as_chunks().0.chunks(RAYS_PER_CHUNK) {
            batch.clear();
            for (ray_index, &ray) in (index..).zip(chunk) {
                let ray = self.create_ray(ray, max_distance);
                batch.push(ray.map_err(|error| cause(format_args!("ray {ray_index}: {error}")))?);
            }
            let store_hit = |hit: Option<MapHit<'_>>| {
                distances[index] = hit.map_or(f32::INFINITY, |hit| hit.distance);
                if let Some(object) = objects.get_mut(index) {
                    *object = hit.map_or(-1.0, |hit| number_of(hit.object));
                }
                if let Some(normal) = normals.get_mut(index) {
                    *normal = hit.map_or([f32::NAN; 2], |hit| hit.normal().to_array());
                }
                index += 1;
            };
            with_query!(self, layers, exclude, flags, |query| query.cast_batch(&batch, store_hit));
        }
        Ok(())
    }

    pub fn sweep(
        &self,
        shape: &[f64],
        angle: f64,
        x: f64,
        y: f64,
        dx: f64,
        dy: f64,
        max_distance: f64,
        layers: f64,
        exclude: f64,
        flags: u8,
    ) -> Outcome<bool> {
        let (body, origin) = self.locate_body(shape, angle, "origin", [x, y])?;
        let ray = MapRay::new(origin, [dx, dy]).and_then(|ray| ray.with_max_distance(max_distance));
        let ray = ray.map_err(attribute_to("direction"))?;
        Ok(write_hit(with_query!(self, layers, exclude, flags, |query| query.sweep(&body, &ray))))
    }

    /// Writes the hit that stopped the projectile or zeros, and then its position and its direction.
    pub fn advance(
        &self,
        x: f64,
        y: f64,
        dx: f64,
        dy: f64,
        length: f64,
        radius: f64,
        layers: f64,
        exclude: f64,
        flags: u8,
    ) -> Outcome<bool> {
        let ray =
            self.create_ray([x, y, dx, dy], f64::INFINITY).map_err(attribute_to("position"))?;
        let bounces = |&hit: &MapHit<'_>| write_hit(Some(hit)) && ricochets();
        let flight = with_query!(self, layers, exclude, flags, |query| query
            .advance(&ray, radius, length, bounces));
        let flight = flight.map_err(attribute_to("length"))?;
        let hit = flight.stopped_by.as_ref().map_or([0.0; 7], numbers_of);
        write(hit.into_iter().chain(flight.position).chain(flight.direction.as_dvec2().to_array()));
        Ok(flight.stopped_by.is_some())
    }

    pub fn overlapping(
        &self,
        shape: &[f64],
        angle: f64,
        x: f64,
        y: f64,
        layers: f64,
        exclude: f64,
        flags: u8,
    ) -> Outcome<Vec<f64>> {
        let (body, point) = self.locate_body(shape, angle, "position", [x, y])?;
        let ids = with_query!(self, layers, exclude, flags, |query| query
            .objects_overlapping(&body, point));
        Ok(numbers_of_ids(ids))
    }

    #[wasm_bindgen(js_name = objectsAt)]
    pub fn objects_at(
        &self,
        x: f64,
        y: f64,
        layers: f64,
        exclude: f64,
        flags: u8,
    ) -> Outcome<Vec<f64>> {
        let point = self.locate("point", x, y)?;
        let ids = with_query!(self, layers, exclude, flags, |query| query.objects_at(point));
        Ok(numbers_of_ids(ids))
    }

    /// Writes the object, the distance and the point.
    pub fn nearest(&self, x: f64, y: f64, layers: f64, exclude: f64, flags: u8) -> Outcome<bool> {
        let point = self.locate("point", x, y)?;
        let nearest = with_query!(self, layers, exclude, flags, |query| query.nearest(point));
        if let Some(MapNearest { object, distance, point: [x, y], .. }) = nearest {
            write([number_of(object), distance.into(), x, y]);
        }
        Ok(nearest.is_some())
    }

    /// Returns the vertices, the objects that bound the view, and those on the layers `targets` that it reaches.
    /// Writes its area, and the lengths of the first two lists.
    pub fn view(
        &self,
        x: f64,
        y: f64,
        range: f64,
        heading: f64,
        fov: f64,
        targets: f64,
        layers: f64,
        exclude: f64,
        flags: u8,
    ) -> Outcome<Vec<f64>> {
        let viewpoint = MapPose::new(self.locate("position", x, y)?, heading)
            .and_then(|pose| MapViewpoint::new(pose).with_range(range)?.with_field_of_view(fov))
            .map_err(attribute_to("fov"))?;
        let view = with_query!(self, layers, exclude, flags, |query| query.view(&viewpoint));
        let reached =
            with_query!(self, targets, exclude, flags, |query| query.objects_in_view(&view));
        let ring = if self.has_origin() {
            view.outline().to_ring().map_err(attribute_to("maxDistance"))?
        } else {
            view.outline().vertices().collect()
        };
        let objects = view.objects();
        let mut numbers = ring.into_flattened();
        write([view.measures().area, numbers.len() as f64, objects.len() as f64]);
        numbers.extend(objects.iter().map(|seen| seen.object).chain(reached).map(number_of));
        Ok(numbers)
    }
}
