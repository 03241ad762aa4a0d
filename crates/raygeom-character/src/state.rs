//! What one move of a character leaves for the next.

use crate::crowd::Crowd;
use crate::support::Support;
use raygeom_scene::{Pose, Vec2};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct State {
    pub pose: Pose,
    pub is_crushed: bool,
    /// Where the character stands, if it is on a floor.
    pub support: Option<Support>,
    pub floor_displacement: Vec2,
    /// How far the feet are below the greatest height that they have had since they left a floor.
    pub descent: f32,
    /// True from a teleport until the next move.
    pub is_teleported: bool,
    pub is_drop_requested: bool,
    /// The point under the character of the one-way surface that it is dropping through, until its centre is below that.
    pub dropped_from: Option<Support>,
    pub crowd: Crowd,
}
