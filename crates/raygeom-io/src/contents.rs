use crate::frame::Frame;
use crate::label::{Label, Marker};
use crate::report::Report;
use raygeom_scene::{Object, Vec2};
use std::collections::BTreeMap;

/// What a reader finds in a file. With its objects built into a scene, it is an [`Opened`](crate::Opened).
#[derive(Default)]
pub(crate) struct Contents {
    pub objects: Vec<Object<Label>>,
    pub frame: Frame,
    pub report: Report,
    pub markers: Vec<Marker>,
    pub regions: Vec<Object<Label>>,
    pub tile_size: Option<Vec2>,
    pub grid_corners: Option<[Vec2; 4]>,
    pub anchors: BTreeMap<usize, [f64; 2]>,
}
