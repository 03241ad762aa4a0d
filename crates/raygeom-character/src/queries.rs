//! Scene queries for each class of object that a character's layer masks define.

use crate::settings::Settings;
use raygeom_scene::{Object, ObjectId, Query, Scene};

/// Returns a query of the objects on `layers` and on none of `excluded_layers`, apart from the character's own.
pub(crate) fn objects_on<'a, T>(
    scene: &'a Scene<T>,
    settings: &Settings,
    layers: u64,
    excluded_layers: u64,
) -> Query<'a, T, impl Fn(ObjectId, &Object<T>) -> bool + Clone + use<T>> {
    let character_id = settings.object;
    scene.query().allowing_touch().layers(layers & !excluded_layers).matching(move |id, object| {
        object.layers() & excluded_layers == 0 && Some(id) != character_id
    })
}

/// Returns a query of the solid objects.
pub(crate) fn solids<'a, T>(
    scene: &'a Scene<T>,
    settings: &Settings,
) -> Query<'a, T, impl Fn(ObjectId, &Object<T>) -> bool + Clone + use<T>> {
    objects_on(
        scene,
        settings,
        settings.solid_layers,
        settings.one_way_layers | settings.soft_layers,
    )
}

/// Returns a query of the one-way objects.
pub(crate) fn one_ways<'a, T>(
    scene: &'a Scene<T>,
    settings: &Settings,
) -> Query<'a, T, impl Fn(ObjectId, &Object<T>) -> bool + Clone + use<T>> {
    objects_on(scene, settings, settings.one_way_layers, settings.soft_layers)
}
