//! The `serde` form of a character. Every released version must stay loadable.
//!
//! Version 2 appends `history` to the fields of version 1. A format without field names cannot tell whether a field
//! follows, so version 2 says so in `passing`, a list of ids that only version 1 used.

use crate::crowd::Crowd;
use crate::platforms::PlatformRecord;
use crate::settings::Settings;
use crate::state::State;
use crate::support::Support;
use crate::{Character, Contact};
use raygeom_scene::{Pose, Vec2};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

/// The value of `passing` in version 2. No id has these bits.
const VERSION_2: [u64; 1] = [2];

const FIELDS: &[&str] = &[
    "settings",
    "pose",
    "contacts",
    "is_crushed",
    "support",
    "passing",
    "wants_to_drop",
    "dropped_from",
    "crowd",
    "history",
];

#[derive(Deserialize, Serialize)]
#[serde(rename = "Character")]
struct Saved {
    settings: Settings,
    pose: Pose,
    contacts: Vec<Contact>,
    is_crushed: bool,
    support: Option<Support>,
    passing: Vec<u64>,
    wants_to_drop: bool,
    dropped_from: Option<Support>,
    crowd: Crowd,
    #[serde(default)]
    history: History,
}

#[derive(Default, Deserialize, Serialize)]
struct History {
    floor_displacement: Vec2,
    descent: f32,
    is_teleported: bool,
    platforms: Vec<PlatformRecord>,
}

impl Serialize for Character {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { settings, state, contacts, platforms } = self.clone();
        let State {
            pose,
            is_crushed,
            support,
            floor_displacement,
            descent,
            is_teleported,
            is_drop_requested,
            dropped_from,
            crowd,
        } = state;
        Saved {
            settings,
            pose,
            contacts,
            is_crushed,
            support,
            passing: VERSION_2.into(),
            wants_to_drop: is_drop_requested,
            dropped_from,
            crowd,
            history: History { floor_displacement, descent, is_teleported, platforms },
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Character {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved {
            settings,
            pose,
            contacts,
            is_crushed,
            support,
            wants_to_drop,
            dropped_from,
            crowd,
            history,
            ..
        } = deserializer.deserialize_struct("Character", FIELDS, SavedVisitor)?;
        let History { floor_displacement, descent, is_teleported, platforms } = history;
        let state = State {
            pose,
            is_crushed,
            support,
            floor_displacement,
            descent,
            is_teleported,
            is_drop_requested: wants_to_drop,
            dropped_from,
            crowd,
        };
        Ok(Self { settings, state, contacts, platforms })
    }
}

struct SavedVisitor;

impl<'de> Visitor<'de> for SavedVisitor {
    type Value = Saved;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("struct Character")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Saved, A::Error> {
        Saved::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Saved, A::Error> {
        let fields = &mut fields;
        let mut saved = Saved {
            settings: read_field(fields, "settings")?,
            pose: read_field(fields, "pose")?,
            contacts: read_field(fields, "contacts")?,
            is_crushed: read_field(fields, "is_crushed")?,
            support: read_field(fields, "support")?,
            passing: read_field(fields, "passing")?,
            wants_to_drop: read_field(fields, "wants_to_drop")?,
            dropped_from: read_field(fields, "dropped_from")?,
            crowd: read_field(fields, "crowd")?,
            history: History::default(),
        };
        if saved.passing == VERSION_2 {
            saved.history = read_field(fields, "history")?;
        }
        Ok(saved)
    }
}

fn read_field<'de, A: SeqAccess<'de>, V: Deserialize<'de>>(
    fields: &mut A,
    name: &'static str,
) -> Result<V, A::Error> {
    fields.next_element()?.ok_or_else(|| A::Error::missing_field(name))
}
