//! What a map says is solid.

use crate::import::names::{is_solid_name, is_trigger_name};
use crate::{Properties, Value};

/// The greater of two marks wins, so an explicit false beats everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    #[default]
    Unmarked,
    Solid,
    Passable,
}

/// The properties that mark a thing, ignoring case.
const KEYS: [&str; 5] = ["collides", "collision", "collidable", "solid", "bodytype"];

/// What is said about whether a layer, an object or a tile is solid.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    /// What its name, its class or its collision shapes say. Any property overrules this.
    implied: Mark,
    by_key: [Option<Mark>; KEYS.len()],
}

impl Marks {
    pub fn of_properties(properties: &Properties) -> Self {
        let mut marks = Self::default();
        marks.add(properties);
        marks
    }

    pub fn new(name: &str, class: &str, properties: &Properties) -> Self {
        let is_named = is_solid_name(name) || is_solid_name(class);
        Self::of_properties(properties).implying(if is_named {
            Mark::Solid
        } else {
            Mark::Unmarked
        })
    }

    /// Returns the marks of an object, which may also say that it is a trigger: by its name, its class, or a
    /// property such as `isSensor` that is true.
    pub fn of_object(name: &str, class: &str, properties: &Properties) -> Self {
        let is_flag = |(key, value): (&str, &Value)| {
            let mut flags =
                ["sensor", "issensor", "is_sensor", "trigger", "istrigger", "is_trigger"]
                    .into_iter();
            value.as_bool() == Some(true) && flags.any(|flag| flag.eq_ignore_ascii_case(key))
        };
        let is_named = |name| is_trigger_name(name) && !is_solid_name(name);
        let is_trigger = is_named(name) || is_named(class) || properties.iter().any(is_flag);
        Self::new(name, class, properties).implying(if is_trigger {
            Mark::Passable
        } else {
            Mark::Unmarked
        })
    }

    /// Adds what follows from something other than a property.
    pub fn implying(self, mark: Mark) -> Self {
        Self { implied: self.implied.max(mark), ..self }
    }

    /// The members of a class count as much as the thing's own properties.
    fn add(&mut self, properties: &Properties) {
        for (name, value) in properties.iter() {
            if let Value::Group(members) = value {
                self.add(members);
            } else if let Some(position) =
                KEYS.iter().position(|key| key.eq_ignore_ascii_case(name))
            {
                let mark = match (KEYS[position], &*value.to_string().to_lowercase()) {
                    ("bodytype", "static") => Some(Mark::Solid),
                    ("bodytype", _) => Some(Mark::Unmarked),
                    (_, "true" | "1" | "1.0") => Some(Mark::Solid),
                    (_, "false" | "0" | "0.0") => Some(Mark::Passable),
                    _ => None,
                };
                self.by_key[position] = self.by_key[position].max(mark);
            }
        }
    }

    /// What the properties say together.
    pub fn explicit(self) -> Mark {
        self.by_key.into_iter().flatten().max().unwrap_or_default()
    }

    /// These marks, with the properties that they inherit from a template, a tile or a class. The nearest
    /// that says solid or not solid decides, even if the two use different keys.
    pub fn over(self, inherited: Self) -> Self {
        if self.explicit() != Mark::Unmarked {
            return self;
        }
        Self {
            by_key: std::array::from_fn(|key| self.by_key[key].or(inherited.by_key[key])),
            ..self
        }
    }

    pub fn implied(self) -> Mark {
        self.implied
    }

    pub fn result(self) -> Mark {
        Some(self.explicit()).filter(|&mark| mark != Mark::Unmarked).unwrap_or(self.implied)
    }
}
