//! What a panel was asked for. Panels change nothing but the settings that they show.

use crate::action::Action;
use crate::model::{Item, ItemId};
use raygeom_bvh::BuildOptions;
use raygeom_scene::{Aabb, GeometryError, Vec2};
use std::path::PathBuf;

#[derive(Debug)]
pub enum Request {
    Act(Action),
    OpenRecent(PathBuf),

    /// Shows an item as the latest state of a gesture, which has this name in the history.
    Preview(&'static str, ItemId, Box<Result<Item, GeometryError>>),
    PreviewLayerName(String),
    Commit,
    CancelEdit,

    /// Selects an item and brings it into view.
    Reveal(ItemId),
    LookAt(Vec2),
    Frame(Aabb),

    MoveSelectionToLayer(u32),
    SetSelectionLayer {
        bit: u32,
        is_on: bool,
    },
    ToggleLayer(u32),
    ActivateLayer(u32),
    AddLayer,
    DeleteLayer,
    /// Adds a layer of the imported file that was not taken as solid.
    TakeLayer(String),

    ChooseUnderlay,
    RemoveUnderlay,
    ImportUnderlay,
    Generate,
    RebuildTree(BuildOptions),
    StartExperiment,
    CancelExperiment,
}
