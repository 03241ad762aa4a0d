//! Adding objects, and choosing the origin at which `f32` serves them best.

use super::origin::{OriginState, choose_posed_frame, get_origin};
use super::{Feature, Geometry, Map, MapError, Placement};
use crate::{Crs, Frame, Object, ObjectId, Report, Scene, Vec2};
use glam::DVec2;
use raygeom_io::internal::{
    center_frame, frame_on_earth, get_map_build_options, precision_warning, unit_of,
};

/// A batch that stays this many widths from the origin rounds by a 2,000th of its width.
const WIDTHS_BEFORE_WARNING: f64 = 4096.0;
/// A shape that starts within this fraction of the origin's distance from (0, 0) is a model that will be posed.
const MODEL_DISTANCE_RATIO: f64 = 0.01;

/// The options of [`Map::add`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct AddOptions<'a> {
    /// The name of a layer to put every feature on, instead of its own mask. The layer is created if it is new.
    pub layer: Option<&'a str>,
    /// The features' coordinate system, which the map takes on. In lon/lat or Mercator, distances become metres.
    pub crs: Option<Crs<'a>>,
}

/// The result of [`Map::add`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Added {
    /// The id of each feature, or `None` for one that has no parts.
    pub ids: Vec<Option<ObjectId>>,
    /// Any warnings about the coordinates, and the unit of distance if the coordinate system determines it.
    pub report: Report,
}

/// True if building a BVH of `object_count` objects is better than making `change_count` edits to the old one.
pub fn should_rebuild(change_count: usize, object_count: usize) -> bool {
    2 * change_count > object_count
}

pub(super) fn build_scene<T>(parts: impl IntoIterator<Item = Object<T>>) -> Scene<T> {
    Scene::build_with(parts, get_map_build_options())
}

/// Returns the id that [`Scene::build`] assigns to the object at `index`.
pub(super) fn get_initial_id(index: usize) -> ObjectId {
    ObjectId::from_bits(1 << 32 | index as u64).expect("a scene has under 2³² objects")
}

/// Returns the longer side of the bounding box of some positions.
fn measure_width(positions: impl Iterator<Item = DVec2>) -> f64 {
    let (min, max) = positions.fold((DVec2::MAX, DVec2::MIN), |(min, max), position| {
        (min.min(position), max.max(position))
    });
    (max - min).max_element().max(0.0)
}

/// Returns where some features lie: their vertices or, if they have poses, the positions of those.
fn list_positions<T>(features: &[Feature<T>]) -> impl Iterator<Item = DVec2> + Clone {
    features.iter().flat_map(|feature| {
        let vertices = feature.pose.is_none().then(|| feature.positions()).into_iter().flatten();
        vertices.chain(feature.pose.map(|[x, y, _]| DVec2::new(x, y)))
    })
}

fn measure_batch_width<T>(features: &[Feature<T>]) -> f64 {
    let models = features.iter().filter(|feature| feature.pose.is_some());
    let radius = features
        .iter()
        .flat_map(|feature| &feature.parts)
        .map(Geometry::radius)
        .fold(0.0, f64::max);
    measure_width(list_positions(features))
        + measure_width(models.flat_map(Feature::positions))
        + 2.0 * radius
}

/// The frames of a batch of features.
struct BatchFrames {
    /// The map's frame once the batch has been added.
    map_frame: Frame,
    /// The frame that suits the batch alone, if that is too far from the other for its shapes to keep their precision.
    distant_frame: Option<Frame>,
}

impl<T: Clone> Map<T> {
    /// Adds one feature, and returns its id. To add many, [`add`](Self::add) is faster.
    ///
    /// # Errors
    /// If the feature has no parts, or its geometry or pose is invalid.
    pub fn insert(&mut self, feature: Feature<T>) -> Result<ObjectId, MapError> {
        let added = self.add(vec![feature], &AddOptions::default())?;
        added.ids[0].ok_or_else(|| MapError::new("geometry", "the feature has no parts"))
    }

    /// Adds features as objects. The origin moves to suit the widest batch that has been added.
    ///
    /// # Errors
    /// If a feature's geometry or pose is invalid, or a new layer would be the 65th. Nothing is added then.
    pub fn add(
        &mut self,
        features: Vec<Feature<T>>,
        options: &AddOptions<'_>,
    ) -> Result<Added, MapError> {
        let layer_mask = options.layer.map(|name| self.layers.choose_mask(name)).transpose()?;
        let width = measure_batch_width(&features);
        let mut report = Report::default();
        let frames = self.choose_frames(&features, width, options.crs, &mut report);

        let mut parts = Vec::with_capacity(features.len());
        let mut objects = Vec::with_capacity(features.len());
        let mut is_rounded = false;
        for (index, mut feature) in features.into_iter().enumerate() {
            feature.layers = layer_mask.unwrap_or(feature.layers);
            let model_frame = choose_model_frame(&feature, &frames.map_frame);
            is_rounded |= model_frame.is_none() && width > 0.0;
            let anchor_frame = model_frame.or_else(|| self.choose_anchor_frame(&frames));
            let placement = Placement {
                anchor: anchor_frame.map(|frame| get_origin(&frame).into()),
                pose: feature.pose,
            };
            objects.push((feature.parts.len(), placement));
            convert_feature(feature, placement, anchor_frame, &frames.map_frame, &mut parts)
                .map_err(|error| error.with_index(index))?;
        }
        match frames.distant_frame {
            Some(frame) if is_rounded => {
                let step = get_origin(&frame).distance(get_origin(&frames.map_frame))
                    * f64::from(f32::EPSILON);
                report.warnings.push(format!(
                    "these are so far from the rest of the map that positions round by {step:.1e}"
                ));
            }
            _ if options.crs.is_some() => {
                report.warnings.extend(precision_warning(measure_reach(&parts), &frames.map_frame));
            }
            _ => {}
        }

        let widest = match self.origin_state {
            OriginState::Fitted(widest) if !self.is_empty() => widest.max(width),
            _ => width,
        };
        self.move_origin(frames.map_frame).map_err(|error| {
            MapError::new(
                "geometry",
                format_args!("the existing objects cannot move to its origin: {error}"),
            )
        })?;
        if self.origin_state != OriginState::Fixed && !parts.is_empty() {
            self.origin_state = OriginState::Fitted(widest);
        }
        options
            .layer
            .zip(layer_mask)
            .into_iter()
            .for_each(|(name, mask)| self.layers.set_mask(name, mask));
        Ok(Added { ids: self.insert_objects(&objects, parts), report })
    }
}

/// Returns the frame in which to measure a feature that has a pose, or that is drawn about (0, 0) as a robot is.
fn choose_model_frame<T>(feature: &Feature<T>, frame: &Frame) -> Option<Frame> {
    let vertex = feature.positions().next();
    if feature.pose.is_some() {
        return Some(choose_posed_frame(vertex.map(Into::into), frame));
    }
    let is_near_zero =
        |vertex: DVec2| vertex.length() < MODEL_DISTANCE_RATIO * get_origin(frame).length();
    (!frame.is_on_earth() && vertex.is_some_and(is_near_zero)).then(Frame::default)
}

/// Appends a feature's parts to `parts`. Their shapes are measured in `anchor_frame`, or else in `frame`.
fn convert_feature<T: Clone>(
    feature: Feature<T>,
    placement: Placement,
    anchor_frame: Option<Frame>,
    frame: &Frame,
    parts: &mut Vec<Object<T>>,
) -> Result<(), MapError> {
    for (geometry, data) in
        feature.parts.iter().zip(std::iter::repeat_n(feature.data, feature.parts.len()))
    {
        let mut part =
            Object::new(geometry.to_shape(anchor_frame.as_ref().unwrap_or(frame))?, data);
        if anchor_frame.is_some() {
            let parameter = if feature.pose.is_some() { "pose" } else { "geometry" };
            let pose =
                placement.to_local_pose(frame).map_err(|error| error.with_parameter(parameter))?;
            part = part.with_pose(pose).map_err(MapError::attribute_to("geometry"))?;
        }
        parts.push(part.with_layers(feature.layers));
    }
    Ok(())
}

/// Returns a bound on how far some parts reach from the origin.
fn measure_reach<T>(parts: &[Object<T>]) -> f64 {
    let bounds = parts.iter().map(|part| part.world_shape().bounds());
    let corners = bounds.map(|bounds| bounds.min().abs().max(bounds.max().abs()));
    corners.fold(Vec2::ZERO, Vec2::max).length().into()
}

impl<T> Map<T> {
    fn choose_frames(
        &self,
        features: &[Feature<T>],
        width: f64,
        crs: Option<Crs<'_>>,
        report: &mut Report,
    ) -> BatchFrames {
        // An invalid position must not affect the frame. It is reported when its feature is converted.
        let is_geographic = crs.map_or(self.frame.is_lon_lat(), |crs| crs.is_geographic());
        let limit = if is_geographic { DVec2::new(360.0, 90.0) } else { DVec2::MAX };
        let positions =
            list_positions(features).filter(move |position| position.abs().cmple(limit).all());
        // A geographic map is one even while it is empty.
        let placeholder =
            (is_geographic && positions.clone().next().is_none()).then_some(DVec2::ZERO);
        let new_system = crs.and_then(|_| {
            frame_on_earth(positions.clone().chain(placeholder), crs, report).ok()?
        });
        let batch_frame = new_system.unwrap_or_else(|| center_frame(&self.frame, positions));

        let offset = if self.frame.is_on_earth() {
            0.0
        } else {
            get_origin(&self.frame).distance(get_origin(&batch_frame))
        };
        let has_parts = features.iter().any(|feature| !feature.parts.is_empty());
        let moves_origin = self.is_floating()
            || (has_parts && new_system.is_some())
            || matches!(self.origin_state, OriginState::Fitted(widest)
                if has_parts && width > widest && offset > width && !self.is_adjacent(&batch_frame, width));
        let map_frame = if moves_origin { batch_frame } else { self.frame };
        report.unit = unit_of(&map_frame, crs);
        let is_distant = !moves_origin && offset > WIDTHS_BEFORE_WARNING * width;
        BatchFrames { map_frame, distant_frame: is_distant.then_some(batch_frame) }
    }

    /// A distant shape is measured from its own batch, so that it is exact if it or the origin later moves. A scene's
    /// own coordinates are left as they are, so that results have the same bits as that scene's.
    fn choose_anchor_frame(&self, frames: &BatchFrames) -> Option<Frame> {
        frames
            .distant_frame
            .filter(|_| !(self.origin_state == OriginState::Fixed && self.frame.is_identity()))
    }

    /// True if a batch of this width, about the origin of `frame`, may share a vertex with an object that is measured
    /// from the scene's origin. Moving that origin would round the two copies differently, and open a crack.
    fn is_adjacent(&self, frame: &Frame, width: f64) -> bool {
        let unplaced = self
            .scene
            .query()
            .matching(|id, _| self.get_placement(self.get_owner(id)) == Placement::default());
        let nearest = unplaced.nearest(self.frame.to_scene(get_origin(frame).into()));
        nearest.is_some_and(|nearest| f64::from(nearest.distance) < 2.0 * width)
    }

    /// Inserts objects, each given as its number of `parts` and its placement, and returns their ids.
    fn insert_objects(
        &mut self,
        objects: &[(usize, Placement)],
        parts: Vec<Object<T>>,
    ) -> Vec<Option<ObjectId>> {
        self.layers.used_mask =
            parts.iter().fold(self.layers.used_mask, |mask, part| mask | part.layers());
        let old_count = self.scene.len();
        let new_count = old_count + parts.len();
        let part_ids: Vec<_> = if !self.has_removals && should_rebuild(parts.len(), new_count) {
            self.scene = build_scene(std::mem::take(&mut self.scene).into_iter().chain(parts));
            self.growth = 0;
            (old_count..new_count).map(get_initial_id).collect()
        } else {
            self.growth += parts.len();
            parts.into_iter().map(|part| self.scene.insert(part)).collect()
        };
        let mut part_ids = part_ids.into_iter();
        let register = |&(part_count, placement): &(usize, Placement)| {
            let mut own_ids = part_ids.by_ref().take(part_count);
            let id = own_ids.next()?;
            own_ids.for_each(|part| self.parts.attach(id, part));
            self.set_placement(id, placement);
            Some(id)
        };
        objects.iter().map(register).collect()
    }

    /// Rebuilds the BVH if over half of its objects were inserted into it one by one. Ids and results do not change.
    ///
    /// Call this between adding objects and querying them. It costs nothing if there is no need.
    pub fn optimize(&mut self) {
        if should_rebuild(self.growth, self.scene.len()) {
            self.scene.rebuild(get_map_build_options());
            self.growth = 0;
        }
    }
}
