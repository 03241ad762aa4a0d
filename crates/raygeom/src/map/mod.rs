//! A scene together with its frame, layers, labels and multi-part objects.

mod add;
mod coordinates;
mod edit;
mod error;
pub(crate) mod extent;
mod file;
mod geometry;
mod layers;
mod origin;
mod parts;
mod state;
mod table;

pub use add::{AddOptions, Added, should_rebuild};
pub(crate) use coordinates::{convert_pose, convert_position, get_heading};
pub use error::MapError;
pub use extent::{Extent, Grid};
pub use file::MapMarker;
pub use geometry::{Feature, Geometry};
pub use origin::Placement;
pub use state::{MapState, ObjectState};
pub use table::{TableSelection, select_solids};

use crate::{Frame, Label, Object, ObjectId, Scene};
use file::Source;
use layers::Layers;
use origin::OriginState;
use parts::Parts;
use std::sync::Arc;

/// A [`Scene`] whose edits and queries take and return the source's own coordinates, in `f64`.
///
/// The scene itself stores `f32` *local* coordinates, measured from an origin that suits its objects. In lon/lat and
/// Mercator, distances are ground metres, and directions are (east, north).
///
/// An object may have several parts, as a multipolygon does. Each part is an object of the scene, and the first
/// one's id stands for all of them.
///
/// ```no_run
/// use raygeom::{Map, MapViewpoint};
///
/// let map = Map::open("buildings.geojson")?;
/// let viewpoint = MapViewpoint::new(map.locate([5.1214, 52.0907])?).with_range(200.0)?;
/// println!("{:.0} m² are visible", map.query().view(&viewpoint).measures().area);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Map<T = Label> {
    scene: Scene<T>,
    frame: Frame,
    origin_state: OriginState,
    /// An object that last kept the origin from following the others. Testing it first saves a pass over them.
    outlier: Option<ObjectId>,
    pub(crate) parts: Parts,
    /// By [`ObjectId::index`]. An object beyond its end has the default placement.
    placements: Vec<Placement>,
    layers: Layers,
    pub(crate) source: Arc<Source>,
    /// How many parts the scene has gained since its BVH was built.
    growth: usize,
    /// False while the scene's ids are those that [`Scene::build`] would assign.
    has_removals: bool,
}

impl<T> Map<T> {
    /// Creates an empty map, whose origin will follow the objects that are added to it.
    pub fn new() -> Self {
        Self { origin_state: OriginState::Unset, has_removals: false, ..Scene::new().into() }
    }

    /// Returns the scene of all the objects' parts, in local coordinates.
    #[inline]
    pub fn scene(&self) -> &Scene<T> {
        &self.scene
    }

    /// Returns the conversion between the source's coordinates and the scene's. An edit may change it, unless the
    /// map was made from a file or a scene.
    #[inline]
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Returns the number of objects. One with several parts counts once.
    pub fn len(&self) -> usize {
        self.scene.len() - self.parts.secondary_count()
    }

    /// True if there are no objects.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.scene.is_empty()
    }

    /// Iterates over the objects' ids, in ascending order.
    pub fn ids(&self) -> impl Iterator<Item = ObjectId> {
        self.scene.iter().map(|(id, _)| id).filter(|&id| self.get_owner(id) == id)
    }

    /// True if an object has this id.
    pub fn contains(&self, id: ObjectId) -> bool {
        self.scene.get(id).is_some() && self.get_owner(id) == id
    }

    /// Returns the id of the object that a part of the [`scene`](Self::scene) belongs to.
    #[inline]
    pub fn get_owner(&self, part: ObjectId) -> ObjectId {
        self.parts.get_owner(part)
    }

    /// Converts every part's user data with `convert`. Ids are renumbered, as by [`compact`](Self::compact).
    pub fn map_data<U>(mut self, mut convert: impl FnMut(T) -> U) -> Map<U> {
        let parts = self.take_parts().map(|part: Object<T>| part.map_data(&mut convert));
        Map {
            scene: add::build_scene(parts),
            frame: self.frame,
            origin_state: self.origin_state,
            outlier: None,
            parts: self.parts,
            placements: self.placements,
            layers: self.layers,
            source: self.source,
            growth: 0,
            has_removals: false,
        }
    }

    fn check_id(&self, id: ObjectId) -> Result<(), MapError> {
        if self.contains(id) {
            Ok(())
        } else {
            Err(MapError::new("id", format_args!("{id:?} is not in the map")))
        }
    }
}

impl<T> Default for Map<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// The map's coordinates are the scene's, and its origin never moves.
impl<T> From<Scene<T>> for Map<T> {
    fn from(scene: Scene<T>) -> Self {
        Self {
            layers: Layers::new(scene.iter().fold(0, |mask, (_, part)| mask | part.layers())),
            has_removals: true,
            scene,
            frame: Frame::default(),
            origin_state: OriginState::Fixed,
            outlier: None,
            parts: Parts::default(),
            placements: Vec::new(),
            source: Arc::default(),
            growth: 0,
        }
    }
}
