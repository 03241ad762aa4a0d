//! What a character touched during a move.

use raygeom_scene::{ObjectId, Vec2};

/// A surface that a character stands on, ran into or was pushed by.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize, serde::Serialize))]
#[non_exhaustive]
pub struct Contact {
    /// The object that the surface belongs to.
    pub object: ObjectId,
    /// The point of contact.
    pub point: Vec2,
    /// The unit normal, which points toward the character.
    pub normal: Vec2,
    /// Whether the surface is a floor, a wall or a ceiling.
    pub surface: Surface,
}

/// Whether a surface is a floor, a wall or a ceiling, by its slope. For a top-down character, every
/// surface is a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize, serde::Serialize))]
pub enum Surface {
    /// A surface that faces up, and is no steeper than the character's maximum slope.
    Floor,
    /// A surface that is steeper than the character's maximum slope, or any surface for a top-down
    /// character.
    Wall,
    /// A surface that faces down, and is no steeper than the character's maximum slope.
    Ceiling,
}
