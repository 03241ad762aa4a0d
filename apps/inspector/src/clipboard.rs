//! Copying and pasting items, as the text of a scene file.

use crate::editor::Editor;
use crate::model::{Item, Snapshot};
use glam::{DAffine2, DVec2};
use raygeom::Options;
use raygeom_scene::Vec2;
use std::io::ErrorKind;
use std::sync::Arc;

/// There is none if nothing is selected.
pub fn text_of_selection(editor: &Editor) -> Option<String> {
    let items: Vec<_> = editor.selected().map(|(_, item)| item.clone()).collect();
    let snapshot = Snapshot { items, frame: editor.document.frame, extras: Arc::default() };
    String::from_utf8(snapshot.to_bytes().ok()?).ok().filter(|_| !snapshot.items.is_empty())
}

/// Adds the objects of any scene or map, moved by whole steps of the grid to be about `target`.
pub fn paste(editor: &mut Editor, text: &str, target: Vec2, step: DVec2) {
    let opened = raygeom::open_bytes("the clipboard", text, &Options::default(), |_| {
        Err(ErrorKind::NotFound.into())
    });
    if let (Err(error), true) = (&opened, text.trim_start().starts_with(['{', '<'])) {
        editor.notice = format!("Could not paste: {error}");
        return;
    }
    let Some((bounds, scene)) =
        opened.ok().and_then(|opened| Some((opened.scene.bounds()?, opened.scene)))
    else {
        return "There are no objects on the clipboard.".clone_into(&mut editor.notice);
    };
    let shift =
        DAffine2::from_translation(((target - bounds.center()).as_dvec2() / step).round() * step);
    let place = |item: Item| {
        let mask = editor.mask_for_pasted(&item);
        item.with_figure(item.figure().transformed(shift))?
            .on_layers(mask, editor.document.layers().name_of(mask))
    };
    let items: Vec<_> = scene.into_iter().map(Item::from_object).map(place).collect();
    editor.hidden_layers &=
        !items.iter().flatten().fold(0, |mask, item| mask | item.object().layers());
    editor.add("paste", items);
}
