use crate::{GeometryError, Pose, Shape};
use raygeom_core::internal::is_character_pose;

/// A scene object: a shape with a pose, a layer mask and user data.
///
/// ```
/// use raygeom_scene::{Circle, Object, Pose};
///
/// const ENEMIES: u64 = 1 << 3;
/// let goblin = Object::new(Circle::new([0.0, 0.0], 0.5)?, "goblin")
///     .with_layers(ENEMIES)
///     .with_pose(Pose::new([10.0, 2.0], 0.0)?)?;
/// assert!(goblin.shape().contains([0.0, 0.0]));
/// assert!(goblin.world_shape().contains([10.0, 2.0]));
/// # Ok::<(), raygeom_scene::GeometryError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Object<T = ()> {
    shape: Shape,
    /// Boxed, so that an object with the identity pose pays only one pointer for it.
    posed: Option<Box<Posed>>,
    pub(crate) layers: u64,
    pub(crate) data: T,
}

#[derive(Clone, Debug, PartialEq)]
struct Posed {
    pose: Pose,
    world_shape: Shape,
}

impl<T> Object<T> {
    /// Creates an object with the identity pose and the layer mask 1.
    pub fn new(shape: impl Into<Shape>, data: T) -> Self {
        Self { shape: shape.into(), posed: None, layers: 1, data }
    }

    /// Sets the layer mask, which has one bit for each layer that the object is on. The default is
    /// 1.
    #[must_use]
    pub fn with_layers(self, layers: u64) -> Self {
        Self { layers, ..self }
    }

    /// Sets the pose. The local shape is kept, so repeated moves accumulate no rounding error.
    ///
    /// # Errors
    /// If a transformed coordinate is beyond ±10¹².
    pub fn with_pose(mut self, pose: Pose) -> Result<Self, GeometryError> {
        self.set_pose(pose)?;
        Ok(self)
    }

    /// Returns the shape in local space, before the pose is applied.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Returns the shape in world space, which is what queries test.
    pub fn world_shape(&self) -> &Shape {
        self.posed.as_ref().map_or(&self.shape, |posed| &posed.world_shape)
    }

    /// Returns the transform from local to world space.
    pub fn pose(&self) -> Pose {
        self.posed.as_ref().map_or(Pose::IDENTITY, |posed| posed.pose)
    }

    /// Returns the layer mask, which has one bit for each layer that the object is on.
    pub fn layers(&self) -> u64 {
        self.layers
    }

    /// Returns the user data.
    pub fn data(&self) -> &T {
        &self.data
    }

    /// Converts the user data with `map`, for example from a map's labels to a game's own type.
    pub fn map_data<U>(self, map: impl FnOnce(T) -> U) -> Object<U> {
        Object { shape: self.shape, posed: self.posed, layers: self.layers, data: map(self.data) }
    }

    /// Consumes the object and returns its user data.
    pub fn into_data(self) -> T {
        self.data
    }

    pub(crate) fn set_pose(&mut self, pose: Pose) -> Result<(), GeometryError> {
        if pose == Pose::IDENTITY && !is_character_pose(&pose) {
            self.posed = None;
            return Ok(());
        }
        let posed = Posed { pose, world_shape: self.shape.posed(&pose)? };
        match &mut self.posed {
            Some(old) => **old = posed,
            None => self.posed = Some(Box::new(posed)),
        }
        Ok(())
    }

    pub(crate) fn center_origin(&mut self) -> Result<(), GeometryError> {
        let (center, old) = (self.shape.bounds().center(), self.pose());
        let shape = self.shape.posed(&Pose::new(-center, 0.0)?)?;
        let pose = Pose::new(old.transform_point(center), old.angle())?;
        let world_shape = shape.posed(&pose)?;
        (self.shape, self.posed) =
            (shape, (pose != Pose::IDENTITY).then(|| Box::new(Posed { pose, world_shape })));
        Ok(())
    }

    pub(crate) fn set_shape(&mut self, shape: Shape) -> Result<Shape, GeometryError> {
        if let Some(posed) = &mut self.posed {
            posed.world_shape = shape.posed(&posed.pose)?;
        }
        Ok(std::mem::replace(&mut self.shape, shape))
    }
}
