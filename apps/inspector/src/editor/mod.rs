//! The document with its history and its selection, and the edits that tools and panels make.

mod layers;

use crate::model::{Body, Changes, Command, Document, Figure, History, Item, ItemId, Kind, Layers};
use fastrand::Rng;
use glam::DAffine2;
use raygeom::random::scattered_polygons;
use raygeom_scene::{Aabb, GeometryError, Query, Scene, Vec2};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Marks the polygons that [`Editor::generate`] made, and will replace. Editing one makes it the user's own.
const GENERATED: &str = "generated";

pub type Items = Vec<(ItemId, Arc<Item>)>;

/// A query that leaves out the hidden layers. With none hidden it also sees objects on no layer.
pub fn query_shown(scene: &Scene<Body>, hidden_layers: u64) -> Query<'_, Body> {
    if hidden_layers == 0 { scene.query() } else { scene.query().layers(!hidden_layers) }
}

#[derive(Debug)]
pub struct Editor {
    pub document: Document,
    pub history: History,
    pub selection: BTreeSet<ItemId>,
    /// The layers that are switched off: neither drawn nor hit.
    pub hidden_layers: u64,
    /// The bit of the layer that new figures go on.
    pub active_layer: u32,
    /// The last thing worth telling the user.
    pub notice: String,
}

impl Editor {
    pub fn new(document: Document) -> Self {
        Self {
            active_layer: document.layers().mask().trailing_zeros(),
            document,
            history: History::default(),
            selection: BTreeSet::new(),
            hidden_layers: 0,
            notice: String::new(),
        }
    }

    /// A query that sees what is shown.
    pub fn query(&self) -> Query<'_, Body> {
        query_shown(self.document.scene(), self.hidden_layers)
    }

    pub fn shows(&self, layers: u64) -> bool {
        self.hidden_layers == 0 || layers & !self.hidden_layers != 0
    }

    /// The bit of the layer whose colour and place an item has: its lowest that is shown.
    pub fn layer_drawn_on(&self, layers: u64) -> u32 {
        (layers & !self.hidden_layers).trailing_zeros() % 64
    }

    pub fn selected(&self) -> impl Iterator<Item = (ItemId, &Arc<Item>)> {
        self.selection.iter().filter_map(|&id| Some((id, self.document.items().get(&id)?)))
    }

    pub fn selected_items(&self) -> Items {
        self.selected().map(|(id, item)| (id, item.clone())).collect()
    }

    pub fn only_selected(&self) -> Option<(ItemId, &Arc<Item>)> {
        self.selected().next().filter(|_| self.selection.len() == 1)
    }

    pub fn selection_bounds(&self) -> Option<Aabb> {
        self.selected()
            .map(|(_, item)| item.object().world_shape().bounds())
            .reduce(|a, b| a.union(&b))
    }

    pub fn select_all(&mut self) {
        let shown =
            self.document.items().iter().filter(|(_, item)| self.shows(item.object().layers()));
        self.selection = shown.map(|(&id, _)| id).collect();
    }

    /// Shows these items as the latest state of a gesture. If one is invalid, nothing changes.
    pub fn preview(
        &mut self,
        name: &'static str,
        items: impl IntoIterator<Item = (ItemId, Result<Item, GeometryError>)>,
    ) {
        let changes = items.into_iter().map(|(id, item)| Ok((id, Some(Arc::new(as_own(item?)?)))));
        match changes.collect::<Result<Vec<_>, GeometryError>>() {
            Ok(changes) if changes.is_empty() => {}
            Ok(changes) => {
                self.history.preview(&mut self.document, name, Command::Edit(changes, None));
            }
            Err(error) => self.notice = format!("Cannot {name}: {error}."),
        }
    }

    pub fn preview_transform(
        &mut self,
        name: &'static str,
        originals: &Items,
        transform: DAffine2,
    ) {
        let moved = originals
            .iter()
            .map(|(id, item)| (*id, item.with_figure(item.figure().transformed(transform))));
        self.preview(name, moved);
    }

    /// An edit that is a whole gesture by itself.
    fn perform(&mut self, name: &'static str, edit: impl FnOnce(&mut Self, &'static str)) {
        self.history.commit();
        edit(self, name);
        self.history.commit();
        self.forget_missing();
    }

    fn change(&mut self, name: &'static str, changes: Changes, layers: Option<Layers>) {
        if !changes.is_empty() || layers.is_some() {
            let command = Command::Edit(changes, layers.map(Box::new));
            self.perform(name, |editor, name| {
                editor.history.preview(&mut editor.document, name, command);
            });
        }
    }

    /// Adds items, and selects them.
    pub fn add(
        &mut self,
        name: &'static str,
        items: impl IntoIterator<Item = Result<Item, GeometryError>>,
    ) {
        let items: Vec<_> = items.into_iter().map(|item| (self.document.new_id(), item)).collect();
        self.selection = items.iter().map(|&(id, _)| id).collect();
        self.perform(name, |editor, name| editor.preview(name, items));
    }

    /// Adds a new figure on the active layer, and shows that layer.
    pub fn draw(&mut self, figure: Figure) {
        let (label, mask) = self.show_active_layer();
        self.add("draw", [Item::new(figure, label, mask)]);
    }

    pub fn set_figure(&mut self, name: &'static str, id: ItemId, figure: Figure) {
        let item = self.document.items()[&id].with_figure(figure);
        self.perform(name, |editor, name| editor.preview(name, [(id, item)]));
    }

    pub fn transform_selection(&mut self, name: &'static str, transform: DAffine2) {
        self.perform(name, |editor, name| {
            editor.preview_transform(name, &editor.selected_items(), transform);
        });
    }

    pub fn duplicate_selection(&mut self, offset: Vec2) {
        let shift = DAffine2::from_translation(offset.as_dvec2());
        let copies: Vec<_> = self
            .selected()
            .map(|(_, item)| item.with_figure(item.figure().transformed(shift)))
            .collect();
        self.add("duplicate", copies);
    }

    pub fn delete_selection(&mut self) {
        self.change("delete", self.selected().map(|(id, _)| (id, None)).collect(), None);
    }

    /// Replaces the polygons generated before with `count` new ones, and returns their field.
    pub fn generate(&mut self, count: usize, seed: u64) -> Option<Aabb> {
        let is_generated = |item: &Item| item.object().data().class == GENERATED;
        let (old, kept): (Vec<_>, Vec<_>) =
            self.document.items().iter().partition(|(_, item)| is_generated(item));
        let mut changes: Vec<_> = old.into_iter().map(|(&id, _)| (id, None)).collect();
        // Beside the user's own work, so as not to bury it.
        let own = kept
            .into_iter()
            .map(|(_, item)| item.object().world_shape().bounds())
            .reduce(|a, b| a.union(&b));
        let corner = own.map_or(Vec2::ZERO, |own| Vec2::new(own.max().x + 5.0, own.min().y));

        let (hulls, size) = scattered_polygons(&mut Rng::with_seed(seed), count);
        let (mut label, mask) = self.show_active_layer();
        label.class = GENERATED.to_owned();
        for hull in hulls {
            let figure = Figure::new(Kind::Hull, hull.vertices())
                .transformed(DAffine2::from_translation(corner.as_dvec2()));
            changes.push((
                self.document.new_id(),
                Some(Arc::new(Item::new(figure, label.clone(), mask).ok()?)),
            ));
        }
        self.change("generate", changes, None);
        Aabb::new(corner, corner + size).ok()
    }

    pub fn undo(&mut self) {
        self.history.undo(&mut self.document);
        self.forget_missing();
    }

    pub fn redo(&mut self) {
        self.history.redo(&mut self.document);
        self.forget_missing();
    }

    fn forget_missing(&mut self) {
        let layers = self.document.layers().mask();
        self.hidden_layers &= layers;
        if layers >> self.active_layer & 1 == 0 {
            self.active_layer = layers.trailing_zeros();
        }
        let shown = self.selected().filter(|(_, item)| self.shows(item.object().layers()));
        self.selection = shown.map(|(id, _)| id).collect();
    }
}

fn as_own(item: Item) -> Result<Item, GeometryError> {
    if item.object().data().class != GENERATED {
        return Ok(item);
    }
    let mut label = item.object().data().clone();
    label.class.clear();
    item.with_properties(label, item.object().layers())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Corner;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use raygeom::{Frame, Label};

    type Choice = (u8, usize, [i8; 2]);

    fn act(editor: &mut Editor, (action, pick, [x, y]): Choice) {
        let point = Vec2::new(x.into(), y.into());
        let ids: Vec<_> = editor.document.items().keys().copied().collect();
        editor.selection =
            ids.iter().copied().skip(pick % ids.len().max(1)).take(1 + pick % 2).collect();
        let first = editor.selected_items().into_iter().next();
        match (action, first) {
            (0, _) => editor.draw(Figure::boxed(Vec2::ZERO, point)),
            (1, _) => editor.draw(Figure::new(Kind::Hull, [Vec2::ZERO, Vec2::X, point, Vec2::Y])),
            (2, _) => editor.delete_selection(),
            (3, _) => editor.duplicate_selection(point),
            (4, _) => editor.transform_selection("rotate", DAffine2::from_angle(x.into())),
            // The second of these goes out of range, and is refused.
            (5, _) => editor.transform_selection("scale", DAffine2::from_scale([1e8; 2].into())),
            // Past the size at which the scene is edited rather than rebuilt.
            (6, _) => _ = editor.generate([5, 600][pick % 2], pick as u64),
            (7, _) => editor.undo(),
            (8, _) => editor.redo(),
            (9, _) => editor.perform("aim", |e, name| {
                e.history.preview(&mut e.document, name, Command::Ray([point; 2]));
            }),
            (12, _) => editor.add_layer(),
            (13, _) => editor.move_selection_to(editor.active_layer),
            (14, _) => editor.delete_layer(),
            (15, _) => {
                editor.perform("rename", |editor, _| editor.preview_layer_name(&x.to_string()));
            }
            (_, Some((id, item))) => {
                for to in [Vec2::ZERO, point] {
                    editor.preview(
                        "drag",
                        [(
                            id,
                            item.with_figure(
                                item.figure().with_corner_at(Corner { ring: 0, index: 0 }, to),
                            ),
                        )],
                    );
                }
                if action == 10 {
                    editor.history.commit();
                } else {
                    editor.history.cancel(&mut editor.document);
                }
            }
            _ => {}
        }
    }

    fn assert_scene_is_in_step(document: &Document) {
        assert_eq!(document.scene().len(), document.items().len());
        assert_eq!(
            document.counts().map(|(_, count)| count).sum::<usize>(),
            document.items().len()
        );
        for (_, body) in document.scene().iter() {
            assert_eq!(body.shape(), document.items()[&body.data().item].object().world_shape());
        }
    }

    #[test]
    fn the_history_drops_its_oldest_steps_rather_than_grow_without_bound() {
        let mut editor = Editor::new(crate::sample::courtyard());
        let (id, item) = editor
            .document
            .items()
            .first_key_value()
            .map(|(&id, item)| (id, item.clone()))
            .unwrap();
        for _ in 0..3 {
            editor.change(
                "huge",
                vec![(id, Some(item.clone())); crate::model::MOST_KEPT_ITEMS / 2],
                None,
            );
        }
        (0..2).for_each(|_| editor.undo());
        assert_eq!((editor.history.next_undo(), editor.history.next_redo()), (None, Some("huge")));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn undo_goes_back_to_the_start_and_redo_to_the_end(choices in prop::collection::vec((0..16u8, 0..99usize, any::<[i8; 2]>()), 0..40)) {
            let first = Item::new(Figure::circle(Vec2::ONE, 2.0), Label::named("first"), 1).unwrap();
            let mut editor = Editor::new(Document::new([first], Frame::default(), Default::default(), [Vec2::ZERO, Vec2::X]));
            let state = |editor: &Editor| (editor.document.items().clone(), editor.document.layers().clone(), editor.document.ray(), editor.history.revision());
            let start = state(&editor);
            for choice in choices {
                act(&mut editor, choice);
                assert_scene_is_in_step(&editor.document);
            }
            let (end, mut steps) = (state(&editor), 0);
            while editor.history.next_undo().is_some() {
                editor.undo();
                steps += 1;
            }
            assert_scene_is_in_step(&editor.document);
            prop_assert_eq!(state(&editor), start);
            (0..steps).for_each(|_| editor.redo());
            prop_assert_eq!(state(&editor), end);
        }
    }
}
