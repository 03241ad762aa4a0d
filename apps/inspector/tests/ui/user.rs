//! Someone at the inspector, with a pointer, keys and a folder of their own.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::Harness;
use egui_kittest::kittest::{AccessKitNode, Queryable};
use raygeom::Opened;
use raygeom_inspector::{Choice, Desktop, Dialogs, Inspector, Purpose};
use raygeom_scene::Shape;
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use tempfile::TempDir;

#[derive(Debug)]
struct Scripted(Rc<RefCell<Choice>>);

impl Dialogs for Scripted {
    fn choose(&mut self, _: Purpose, _: &Path) -> Choice {
        self.0.borrow().clone()
    }
}

pub struct User {
    pub harness: Harness<'static, Inspector>,
    answer: Rc<RefCell<Choice>>,
    pub folder: Rc<TempDir>,
}

impl User {
    pub fn in_folder(folder: Rc<TempDir>) -> Self {
        let answer = Rc::new(RefCell::new(Choice::Cancelled));
        let desktop =
            Desktop::new(Box::new(Scripted(answer.clone())), Some(folder.path().join("recovery")));
        let app = Inspector::new(Box::new(desktop));
        let builder = Harness::builder()
            .with_size([1280.0, 1500.0])
            .with_step_dt(1.0 / 60.0)
            .with_max_steps(120);
        let mut harness = builder.build_ui_state(|ui, app: &mut Inspector| app.show(ui), app);
        harness.run();
        Self { harness, answer, folder }
    }

    /// With an empty document, snapping to a grid of one, and the ray from (-20, -10) to (20, 10).
    pub fn on_blank_page() -> Self {
        let mut user = Self::in_folder(Rc::new(TempDir::new().unwrap()));
        user.command(Key::N);
        user.key(Key::S);
        user.sees("grid 1");
        user
    }

    pub fn key(&mut self, key: Key) {
        self.harness.key_press(key);
        self.harness.run();
    }

    pub fn command(&mut self, key: Key) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, key);
        self.harness.run();
    }

    pub fn press(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.harness.run();
    }

    pub fn move_to(&mut self, point: [f32; 2]) {
        self.harness.hover_at(self.harness.state().to_screen(point));
        self.harness.run();
    }

    pub fn button(&mut self, point: [f32; 2], button: PointerButton, pressed: bool) {
        self.move_to(point);
        let pos = self.harness.state().to_screen(point);
        self.harness.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.run();
    }

    pub fn drag(&mut self, path: &[[f32; 2]]) {
        self.button(path[0], PointerButton::Primary, true);
        path.iter().for_each(|&point| self.move_to(point));
        self.button(path[path.len() - 1], PointerButton::Primary, false);
    }

    pub fn draw(&mut self, tool: &str, points: &[[f32; 2]]) {
        self.press(tool);
        points.iter().for_each(|&point| self.drag(&[point]));
        self.key(Key::Enter);
        self.press("Select");
    }

    #[track_caller]
    pub fn sees(&self, text: &str) {
        assert!(self.is_shown(text), "{text:?} is not shown");
    }

    #[track_caller]
    pub fn sees_hit(&self, name: &str, distance: &str) {
        self.sees(&format!("Hits {name}"));
        self.sees(&format!("Distance {distance}"));
    }

    pub fn is_shown(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Replaces what is in a field.
    pub fn enter(&mut self, role: Role, label: &str, text: &str) {
        self.type_in(role, label, text);
        self.key(Key::Enter);
    }

    /// Types into a field, and stays in it.
    pub fn type_in(&mut self, role: Role, label: &str, text: &str) {
        self.harness.get_by_role_and_label(role, label).focus();
        self.harness.run();
        self.command(Key::A);
        self.harness.event(Event::Text(text.into()));
        self.harness.run();
    }

    /// Pastes the objects of a scene file about a point, and leaves nothing selected.
    pub fn paste(&mut self, objects: &str, center: [f32; 2]) {
        self.move_to(center);
        self.harness.event(Event::Paste(format!(r#"{{"raygeom": 1, "objects": [{objects}]}}"#)));
        self.harness.run();
        self.key(Key::Escape);
    }

    pub fn saved(&mut self) -> Opened {
        let path = self.will_choose("saved.json");
        self.command(Key::S);
        raygeom::open(path).unwrap()
    }

    pub fn exported(&mut self) -> String {
        let path = self.will_choose("picture.svg");
        self.command(Key::E);
        std::fs::read_to_string(path).unwrap()
    }

    /// Presses the first button whose label starts with a text.
    pub fn press_first(&mut self, start: &str) {
        let is_it = |node: &AccessKitNode<'_>| {
            node.role() == Role::Button
                && node.label().is_some_and(|label| label.starts_with(start))
        };
        self.harness.get_all_by(is_it).next().unwrap().click();
        self.harness.run();
    }

    pub fn open(&mut self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.will_choose(name), content).unwrap();
        self.command(Key::O);
    }

    pub fn will_choose(&self, name: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        self.answer.replace(Choice::File(path.clone()));
        path
    }

    /// The shapes as they are saved.
    pub fn shapes(&mut self) -> Vec<Shape> {
        self.saved().scene.into_iter().map(|object| object.shape().clone()).collect()
    }

    pub fn bounds(&mut self) -> Vec<[[f32; 2]; 2]> {
        self.shapes()
            .iter()
            .map(Shape::bounds)
            .map(|bounds| [bounds.min().into(), bounds.max().into()])
            .collect()
    }
}

pub const SQUARE: [[f32; 2]; 4] = [[2.0, -8.0], [10.0, -8.0], [10.0, -2.0], [2.0, -2.0]];
