//! The columns that `--names` adds, which lead from a hit back to the file.

use crate::output::Cell;
use crate::tell;
use raygeom::{Label, Map, Value};

enum Column {
    Name,
    Class,
    Layer,
    Id,
    Row,
    /// The column or the row of a tile.
    Cell {
        axis: usize,
    },
    AllProperties,
    Property(String),
}

pub struct NameColumns {
    columns: Vec<Column>,
    pub titles: Vec<String>,
}

impl NameColumns {
    pub const NONE: Self = Self { columns: Vec::new(), titles: Vec::new() };

    /// The name, the class and the layer, and then those that are asked for. A property whose name is
    /// among `taken` is titled as `properties.NAME`, which is also a way to ask for one.
    pub fn new(wanted: &[String], taken: &[&str], map: &Map) -> Self {
        let mut all = Self::NONE;
        for word in
            ["name", "class", "layer"].into_iter().chain(wanted.iter().map(|word| word.trim()))
        {
            match word {
                "" => {}
                "name" => all.add(word, Column::Name),
                "class" => all.add(word, Column::Class),
                "layer" => all.add(word, Column::Layer),
                "id" => all.add(word, Column::Id),
                "row" => all.add(word, Column::Row),
                "cell" => {
                    all.add("cell_x", Column::Cell { axis: 0 });
                    all.add("cell_y", Column::Cell { axis: 1 });
                }
                "properties" => all.add(word, Column::AllProperties),
                _ => {
                    let name = word.trim_prefix("properties.");
                    if !map
                        .scene()
                        .iter()
                        .any(|(_, object)| object.data().properties.get(name).is_some())
                    {
                        tell(format_args!("warning: --names: no object has the property {name:?}"));
                    }
                    let title = if taken.contains(&word) {
                        format!("properties.{word}")
                    } else {
                        word.to_owned()
                    };
                    all.add(&title, Column::Property(name.to_owned()));
                }
            }
        }
        all
    }

    fn add(&mut self, title: &str, column: Column) {
        if !self.titles.iter().any(|earlier| earlier == title) {
            self.titles.push(title.to_owned());
            self.columns.push(column);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.columns.is_empty()
    }

    /// The cells for a label. `texts` is room for those that must first be turned into text.
    pub fn cells<'a>(
        &'a self,
        label: &'a Label,
        texts: &'a mut Vec<String>,
    ) -> impl Iterator<Item = Cell<'a>> {
        texts.clear();
        texts.extend(self.columns.iter().map(|column| match column {
            Column::Cell { axis } => label.cell.map_or_default(|cell| cell[*axis].to_string()),
            Column::AllProperties => Value::Group(label.properties.clone()).to_string(),
            Column::Property(name) => label.properties.get(name).map_or_default(Value::to_string),
            _ => String::new(),
        }));
        self.columns.iter().zip(&*texts).map(|(column, text)| match column {
            Column::Name => Cell::Text(&label.name),
            Column::Class => Cell::Text(&label.class),
            Column::Layer => Cell::Text(&label.layer),
            Column::Id => Cell::Text(&label.id),
            Column::Row => label.row.map_or(Cell::Empty, |row| Cell::Count(row.into())),
            Column::Cell { .. } => label.cell.map_or(Cell::Empty, |_| Cell::Literal(text)),
            Column::AllProperties => Cell::Json(text),
            Column::Property(name) => match label.properties.get(name) {
                None => Cell::Empty,
                Some(Value::Text(_)) => Cell::Text(text),
                Some(Value::Bool(_) | Value::Integer(_) | Value::Float(_)) => Cell::Literal(text),
                Some(_) => Cell::Json(text),
            },
        })
    }
}
