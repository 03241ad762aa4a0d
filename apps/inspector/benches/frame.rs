//! The inspector's own work for one frame, from input to triangles, with 100,000 polygons.

use criterion::{Criterion, criterion_group, criterion_main};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect};
use raygeom::random::scattered_polygons;
use raygeom::{Frame, Label};
use raygeom_inspector::{Desktop, Inspector, SystemDialogs};
use raygeom_scene::{Object, Scene};

struct Window {
    ctx: egui::Context,
    app: Inspector,
}

impl Window {
    fn frame(&mut self, events: Vec<Event>) -> usize {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, egui::vec2(1920.0, 1080.0)));
        let mut output =
            self.ctx.run_ui(RawInput { events, screen_rect, ..RawInput::default() }, |ui| {
                self.app.show(ui);
            });
        output.textures_delta.clear();
        self.ctx.tessellate(output.shapes, 1.0).len()
    }

    fn key(&mut self, key: Key) {
        self.frame(vec![Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Modifiers::NONE,
        }]);
    }

    /// Times frames in which the pointer circles with a button held. Escape then undoes any edit.
    fn drag(&mut self, c: &mut Criterion, name: &str, pos: Pos2, button: PointerButton) {
        let held =
            |pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        self.frame(vec![Event::PointerMoved(pos)]);
        self.frame(vec![held(true)]);
        let mut places = (0..60).map(|i| pos + 20.0 * egui::Vec2::angled(i as f32 * 0.1)).cycle();
        c.bench_function(name, |b| {
            b.iter(|| self.frame(vec![Event::PointerMoved(places.next().unwrap())]));
        });
        self.key(Key::Escape);
        self.frame(vec![Event::PointerMoved(pos), held(false)]);
        self.key(Key::Escape);
    }
}

fn frames(c: &mut Criterion) {
    let (hulls, size) = scattered_polygons(&mut fastrand::Rng::with_seed(1), 100_000);
    let scene: Scene<Label> =
        hulls.into_iter().map(|hull| Object::new(hull, Label::default())).collect();
    let polygon = scene.query().nearest(size / 2.0).unwrap().point;
    let file = tempfile::NamedTempFile::new().unwrap();
    raygeom::save(file.path(), &scene, &Frame::default()).unwrap();

    let mut window = Window {
        ctx: egui::Context::default(),
        app: Inspector::new(Box::new(Desktop::new(Box::new(SystemDialogs), None))),
    };
    window.app.open(file.path());
    window.frame(Vec::new());
    // Each step of zoom is 1.5 times, from the whole scene in view.
    for step in 0..8 {
        window.drag(
            c,
            &format!("pan/zoom {step}"),
            window.app.to_screen(polygon),
            PointerButton::Middle,
        );
        window.drag(
            c,
            &format!("drag/zoom {step}"),
            window.app.to_screen(polygon),
            PointerButton::Primary,
        );
        window.key(Key::Plus);
    }
}

criterion_group!(all, frames);
criterion_main!(all);
