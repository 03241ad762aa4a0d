use crate::{ObjectId, Pose};

/// A sensor's pose and an optional object for it to ignore, for
/// [`Query::scan_batch`](crate::Query::scan_batch). A [`Pose`] converts into a `Sensor`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sensor {
    pub(super) pose: Pose,
    pub(super) carrier: Option<ObjectId>,
}

impl Sensor {
    /// Creates a sensor at `pose` that excludes no object of its own. The query's filters still
    /// apply.
    pub fn new(pose: Pose) -> Self {
        Self { pose, carrier: None }
    }

    /// Hides one object from this sensor alone, such as the robot that carries it. A later call
    /// replaces the object.
    #[must_use]
    pub fn excluding(self, id: ObjectId) -> Self {
        Self { carrier: Some(id), ..self }
    }
}

impl From<Pose> for Sensor {
    fn from(pose: Pose) -> Self {
        Self::new(pose)
    }
}
