//! The names by which a layer, a class or a shape says that it blocks rays, or that it does not.

/// Whatever starts with one of these is about solids, in any inflection.
const STEMS: [&str; 5] = ["collis", "collid", "obstacle", "walls", "solids"];
/// These also start unrelated words, so they must stand alone or before a known ending.
const WORDS: [&str; 3] = ["wall", "solid", "colli"];
const ENDINGS: [&str; 30] = [
    "layer", "map", "tile", "object", "group", "shape", "box", "block", "mask", "area", "line",
    "path", "poly", "rect", "segment", "bod", "ground", "floor", "platform", "wall", "top",
    "bottom", "left", "right", "north", "south", "east", "west", "inner", "outer",
];
/// These are unrelated however they are spelt: `WallPaper`, `solid-color`.
const UNRELATED: [&str; 4] = ["wallpaper", "solidworks", "solidcolo", "solidfill"];

/// A longer name is prose, and a map may repeat it a million times.
const MAX_NAME_BYTES: usize = 80;

/// True if a name starts or ends with a word for solids, as `wall_2` and `Interior Walls` do, and `No Collision` does not.
pub(super) fn is_solid_name(name: &str) -> bool {
    starts_with_solid_word(name)
        || (ends_with_solid_word(name)
            && !is_trigger_name(name)
            && !has_word(name, &["no", "non", "not", "without"]))
}

/// `Walls`, `wall_2` and `Interior Walls` do, and `wall_lamp` does not.
pub(super) fn ends_with_solid_word(name: &str) -> bool {
    let last_word = split_words(name).rfind(|word| word[0].is_ascii_alphabetic());
    last_word.and_then(|word| str::from_utf8(word).ok()).is_some_and(starts_with_solid_word)
}

/// `Walls`, `wall_2`, `WallNorth` and `collisionlayer` do, and `Wallpaper` and `Collins` do not.
fn starts_with_solid_word(name: &str) -> bool {
    let letters: String = name.chars().take(40).filter(char::is_ascii_alphanumeric).collect();
    if UNRELATED.iter().any(|word| after(&letters, word).is_some()) {
        return false;
    }
    let ends_word = |rest: &str| {
        let word = &name[..name.len() - rest.len()];
        let starts_new_word =
            |next: char| next.is_uppercase() && word.ends_with(char::is_lowercase);
        rest.chars().next().is_none_or(|next| !next.is_alphabetic() || starts_new_word(next))
            || ENDINGS.iter().any(|ending| after(rest, ending).is_some())
    };
    STEMS.iter().any(|stem| after(name, stem).is_some())
        || WORDS.iter().filter_map(|word| after(name, word)).any(ends_word)
}

/// True if a name has the word `trigger` or `sensor`, which marks a shape as not solid even among walls.
pub(super) fn is_trigger_name(name: &str) -> bool {
    has_word(name, &["trigger", "sensor"])
}

/// True if a name suggests a shape that is not solid, for a map in which nothing is marked.
pub(super) fn suggests_region(name: &str) -> bool {
    const WORDS: [&str; 10] = [
        "path",
        "patrol",
        "route",
        "waypoint",
        "zone",
        "region",
        "checkpoint",
        "spawn",
        "exit",
        "ladder",
    ];
    is_trigger_name(name) || has_word(name, &WORDS)
}

/// True if a name has one of these words or its plural, as in `door_trigger`, `PatrolPath` and `Zones 2`.
fn has_word(name: &str, words: &[&str]) -> bool {
    split_words(name).any(|part| {
        let singular = part.strip_suffix(b"s").or(part.strip_suffix(b"S")).unwrap_or(part);
        words.iter().any(|word| singular.eq_ignore_ascii_case(word.as_bytes()))
    })
}

/// Iterates over a name's words, and over each byte between them.
fn split_words(name: &str) -> impl DoubleEndedIterator<Item = &[u8]> {
    let is_same_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic()
            && b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    if name.len() <= MAX_NAME_BYTES { name.as_bytes() } else { &[] }.chunk_by(is_same_word)
}

/// What follows a prefix, ignoring case.
fn after<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    name.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::is_solid_name;

    #[test]
    fn a_name_marks_a_solid_only_by_a_whole_word() {
        for name in [
            "Walls",
            "wall_2",
            "wall2",
            "WALL",
            "WallStone",
            "walllayer",
            "collisionlayer",
            "Colliders",
            "solid tiles",
            "OBSTACLES",
            "Interior Walls",
            "Object Collisions 2",
            "northWall",
        ] {
            assert!(is_solid_name(name), "{name}");
        }
        for name in [
            "Wallpaper",
            "WALLPAPER",
            "wall_paper",
            "WallPaper",
            "wallet",
            "Collins",
            "collie",
            "SolidWorks",
            "solidarity",
            "drywall",
            "No Collision",
            "non-solid",
            "trigger_wall",
            "Old Wallpaper",
            "Outer Wall Lamps",
            "wal",
            "",
        ] {
            assert!(!is_solid_name(name), "{name}");
        }
    }
}
