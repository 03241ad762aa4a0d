//! A list of the objects, markers and regions, to search.

use super::counted;
use super::properties::describe_label;
use crate::editor::Editor;
use crate::model::ItemId;
use crate::request::Request;
use egui::{Button, ScrollArea, TextEdit, Ui};
use raygeom::Label;

#[derive(Clone, Copy, Debug)]
enum Row {
    Marker(usize),
    Region(usize),
    Item(ItemId),
}

#[derive(Debug, Default)]
pub struct ObjectList {
    search: String,
    /// Searching a large scene takes longer than a frame, so the rows are kept until something changes.
    rows: Vec<Row>,
    /// The revision and the hidden layers that they are for.
    listed_for: Option<(u64, u64)>,
}

impl ObjectList {
    fn list(&mut self, editor: &Editor) {
        let (search, document) = (self.search.trim().to_lowercase(), &editor.document);
        let has = |text: &str| text.to_lowercase().contains(&search);
        let is_found = |label: &Label| {
            [&label.name, &label.class, &label.layer, &label.id].into_iter().any(|text| has(text))
                || label.properties.iter().any(|(name, value)| has(name) || has(&value.to_string()))
        };
        let markers = document
            .extras
            .markers
            .iter()
            .enumerate()
            .filter(|(_, marker)| is_found(&marker.label));
        // A grid's regions are its unknown cells, which nobody looks for.
        let regions = (document.extras.regions.iter().enumerate()).filter(|(_, region)| {
            document.extras.grid_corners.is_none() && is_found(region.data())
        });
        let items = document.items().iter().filter(|(id, item)| {
            editor.shows(item.object().layers())
                && (is_found(item.object().data()) || has(&document.name_of(**id)))
        });
        self.rows = markers
            .map(|(number, _)| Row::Marker(number))
            .chain(regions.map(|(number, _)| Row::Region(number)))
            .chain(items.map(|(&id, _)| Row::Item(id)))
            .collect();
    }
}

pub fn show(ui: &mut Ui, list: &mut ObjectList, editor: &Editor) -> Option<Request> {
    let search = ui.horizontal(|ui| {
        let caption = ui.label("Search");
        let field =
            TextEdit::singleline(&mut list.search).hint_text("a name, class, layer or property");
        ui.add(field.desired_width(f32::INFINITY)).labelled_by(caption.id)
    });
    let now = Some((editor.history.revision(), editor.hidden_layers));
    if std::mem::replace(&mut list.listed_for, now) != now || search.inner.changed() {
        list.list(editor);
    }
    ui.label(format!("Found {}", counted(list.rows.len(), "thing")));
    let height = ui.spacing().interact_size.y;
    let area = ScrollArea::vertical()
        .id_salt("objects")
        .max_height(10.5 * height)
        .min_scrolled_height(10.5 * height)
        .auto_shrink([false, true]);
    let show_rows = |ui: &mut Ui, rows: std::ops::Range<usize>| {
        list.rows[rows].iter().fold(None, |chosen, &row| show_row(ui, editor, row).or(chosen))
    };
    area.show_rows(ui, height, list.rows.len(), show_rows).inner
}

fn show_row(ui: &mut Ui, editor: &Editor, row: Row) -> Option<Request> {
    let document = &editor.document;
    let (label, name, is_selected, request) = match row {
        Row::Marker(number) => {
            let marker = &document.extras.markers[number];
            (
                &marker.label,
                format!("{} (marker)", marker.label.name),
                false,
                Request::LookAt(marker.position),
            )
        }
        Row::Region(number) => {
            let region = &document.extras.regions[number];
            (
                region.data(),
                format!("{} (region)", region.data().name),
                false,
                Request::Frame(region.world_shape().bounds()),
            )
        }
        Row::Item(id) => (
            document.items().get(&id)?.object().data(),
            document.name_of(id),
            editor.selection.contains(&id),
            Request::Reveal(id),
        ),
    };
    let text = if label.layer.is_empty() { name } else { format!("{name} · {}", label.layer) };
    let button = ui.add(Button::selectable(is_selected, text).truncate());
    let has_more = !label.properties.is_empty() || !label.id.is_empty();
    let button = if has_more { button.on_hover_ui(|ui| describe_label(ui, label)) } else { button };
    button.clicked().then_some(request)
}
