//! The document, and the scene that is kept in step with it.

use super::{Figure, Layers, bits_of};
use raygeom::Extras;
use raygeom::{Frame, Label, should_rebuild};
use raygeom_bvh::BuildOptions;
use raygeom_scene::{GeometryError, Object, ObjectId, Scene, Vec2};
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

/// The document's own name for an item. Unlike a scene's ids, it survives undo and redo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(u64);

/// One thing in the document. It is always valid, and never changes: an edit replaces it.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    figure: Figure,
    /// What is saved. It keeps a file's local shape and pose until the figure is edited.
    object: Object<Label>,
}

impl Item {
    pub fn new(figure: Figure, label: Label, layers: u64) -> Result<Self, GeometryError> {
        Ok(Self { object: Object::new(figure.to_shape()?, label).with_layers(layers), figure })
    }

    pub fn from_object(object: Object<Label>) -> Self {
        Self { figure: Figure::from_shape(object.world_shape()), object }
    }

    pub fn with_figure(&self, figure: Figure) -> Result<Self, GeometryError> {
        Self::new(figure, self.object.data().clone(), self.object.layers())
    }

    pub fn with_properties(&self, label: Label, layers: u64) -> Result<Self, GeometryError> {
        let object =
            Object::new(self.object.shape().clone(), label).with_pose(self.object.pose())?;
        Ok(Self { figure: self.figure.clone(), object: object.with_layers(layers) })
    }

    /// Returns the item on other layers, with the name of the first of those in its label.
    pub fn on_layers(&self, mask: u64, name: &str) -> Result<Self, GeometryError> {
        let mut label = self.object.data().clone();
        name.clone_into(&mut label.layer);
        self.with_properties(label, mask)
    }

    pub fn figure(&self) -> &Figure {
        &self.figure
    }

    pub fn object(&self) -> &Object<Label> {
        &self.object
    }
}

/// The ends of the ray that is being explained.
pub type RayEnds = [Vec2; 2];

/// Puts each item under its id, or removes what is there.
pub type Changes = Vec<(ItemId, Option<Arc<Item>>)>;

/// The only way to change a document.
#[derive(Clone, Debug)]
pub enum Command {
    /// Changes some items, and perhaps replaces the layers.
    Edit(Changes, Option<Box<Layers>>),
    Ray(RayEnds),
}

/// What the derived scene holds with each shape.
#[derive(Clone, Debug)]
pub struct Body {
    pub item: ItemId,
    /// The triangles that fill a polygon, made when it is first drawn.
    pub triangles: OnceLock<Box<[Vec2]>>,
}

#[derive(Debug)]
pub struct Document {
    pub frame: Frame,
    /// They are not edited, but are saved with the rest.
    pub extras: Arc<Extras>,
    items: BTreeMap<ItemId, Arc<Item>>,
    ray: RayEnds,
    next_id: u64,
    /// Shared with a running experiment, which keeps the scene that it started with.
    scene: Arc<Scene<Body>>,
    objects: HashMap<ItemId, ObjectId>,
    layers: Layers,
    /// How many items are on each layer.
    counts: [usize; 64],
}

impl Document {
    pub fn new(
        items: impl IntoIterator<Item = Item>,
        frame: Frame,
        mut extras: Extras,
        ray: RayEnds,
    ) -> Self {
        // Anchors go by an object's index in the file, which edits change.
        extras.anchors.clear();
        let items: Vec<_> = items.into_iter().map(Arc::new).collect();
        let mut document = Self {
            frame,
            layers: Layers::of(items.iter().map(Arc::as_ref), &extras.layers),
            extras: extras.into(),
            items: BTreeMap::new(),
            ray,
            next_id: 0,
            scene: Arc::new(Scene::new()),
            objects: HashMap::new(),
            counts: [0; 64],
        };
        let changes = items.into_iter().map(|item| (document.new_id(), Some(item))).collect();
        document.apply(Command::Edit(changes, None));
        document
    }

    pub fn new_id(&mut self) -> ItemId {
        self.next_id += 1;
        ItemId(self.next_id)
    }

    /// Carries out a command, and returns the one that takes it back.
    pub fn apply(&mut self, command: Command) -> Command {
        let (changes, layers) = match command {
            Command::Ray(ends) => return Command::Ray(std::mem::replace(&mut self.ray, ends)),
            Command::Edit(changes, layers) => (changes, layers),
        };
        let old_layers = layers.map(|new| std::mem::replace(&mut self.layers, *new).into());
        // A fresh tree is quicker than many edits, and on a small scene shows the splits as built.
        let rebuilds = self.items.len() < 500 || should_rebuild(changes.len(), self.items.len());
        let replace = |(id, new): (ItemId, Option<Arc<Item>>)| {
            if !rebuilds {
                self.update_scene(id, new.as_deref());
            }
            (id, self.replace(id, new))
        };
        let mut inverse: Vec<_> = changes.into_iter().map(replace).collect();
        if rebuilds {
            self.rebuild_scene(self.scene.options());
        }
        inverse.reverse();
        Command::Edit(inverse, old_layers)
    }

    fn replace(&mut self, id: ItemId, new: Option<Arc<Item>>) -> Option<Arc<Item>> {
        let bits = |item: &Option<Arc<Item>>| {
            bits_of(item.as_ref().map_or(0, |item| item.object.layers()))
        };
        bits(&new).for_each(|bit| self.counts[bit as usize] += 1);
        let old = match new {
            Some(new) => self.items.insert(id, new),
            None => self.items.remove(&id),
        };
        bits(&old).for_each(|bit| self.counts[bit as usize] -= 1);
        old
    }

    fn update_scene(&mut self, id: ItemId, new: Option<&Item>) {
        let scene = Arc::make_mut(&mut self.scene);
        if let Some(old) = self.objects.remove(&id) {
            scene.remove(old);
        }
        self.objects.extend(new.map(|item| (id, scene.insert(body(id, item)))));
    }

    /// The tree's options are a way of looking at the document, so this is not a command.
    pub fn rebuild_scene(&mut self, options: BuildOptions) {
        self.scene = Arc::new(Scene::build_with(
            self.items.iter().map(|(&id, item)| body(id, item)),
            options,
        ));
        self.objects = self.scene.iter().map(|(object, body)| (body.data().item, object)).collect();
    }

    pub fn items(&self) -> &BTreeMap<ItemId, Arc<Item>> {
        &self.items
    }

    pub fn scene(&self) -> &Arc<Scene<Body>> {
        &self.scene
    }

    pub fn ray(&self) -> RayEnds {
        self.ray
    }

    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    /// Returns each layer's bit, and how many items are on it.
    pub fn counts(&self) -> impl Iterator<Item = (u32, usize)> {
        self.layers.names.keys().map(|&bit| (bit, self.counts[bit as usize]))
    }

    pub fn id_of(&self, object: ObjectId) -> ItemId {
        self.scene[object].data().item
    }

    /// What to call an item in a sentence.
    pub fn name_of(&self, id: ItemId) -> String {
        let item = &self.items[&id];
        match item.object.data().name.as_str() {
            "" => format!("{} {}", item.figure.kind.name(), id.0 - 1),
            name => name.to_owned(),
        }
    }
}

fn body(item: ItemId, Item { object, .. }: &Item) -> Object<Body> {
    Object::new(object.world_shape().clone(), Body { item, triangles: OnceLock::new() })
        .with_layers(object.layers())
}
