//! Everything that a menu, a button or a key can ask for, with its name and its shortcut.

use crate::tools::Tool;
use egui::{Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    New,
    Open,
    Reimport,
    Recover,
    Save,
    SaveAs,
    Export,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    Fit,
    ZoomIn,
    ZoomOut,
    Grid,
    Snap,
    Panel,
    Shortcuts,
    Use(Tool),
    /// By one step of the grid, right and down on the screen.
    Nudge(i8, i8),
    Finish,
    Cancel,
}

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn command_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

/// An action's first row has the shortcut that is shown. Rows with Shift come before those without,
/// since a shortcut also matches when Shift is held.
pub const BINDINGS: &[(Action, &str, KeyboardShortcut)] = &[
    (Action::New, "New", command(Key::N)),
    (Action::Recover, "Recover unsaved work…", command_shift(Key::U)),
    (Action::Reimport, "Import options…", command(Key::I)),
    (Action::Open, "Open…", command(Key::O)),
    (Action::SaveAs, "Save as…", command_shift(Key::S)),
    (Action::Save, "Save", command(Key::S)),
    (Action::Export, "Export SVG…", command(Key::E)),
    // A page is closed as any other is.
    #[cfg(not(target_arch = "wasm32"))]
    (Action::Quit, "Quit", command(Key::Q)),
    (Action::Redo, "Redo", command_shift(Key::Z)),
    (Action::Redo, "Redo", command(Key::Y)),
    (Action::Undo, "Undo", command(Key::Z)),
    (Action::Cut, "Cut", command(Key::X)),
    (Action::Copy, "Copy", command(Key::C)),
    (Action::Paste, "Paste", command(Key::V)),
    (Action::Duplicate, "Duplicate", command(Key::D)),
    (Action::Delete, "Delete", plain(Key::Delete)),
    (Action::Delete, "Delete", plain(Key::Backspace)),
    (Action::SelectAll, "Select all", command(Key::A)),
    (Action::Fit, "Fit to view", plain(Key::F)),
    (Action::ZoomIn, "Zoom in", plain(Key::Plus)),
    (Action::ZoomIn, "Zoom in", plain(Key::Equals)),
    (Action::ZoomOut, "Zoom out", plain(Key::Minus)),
    (Action::Grid, "Grid", plain(Key::G)),
    (Action::Snap, "Snap", plain(Key::S)),
    (Action::Panel, "Panel", plain(Key::T)),
    (Action::Shortcuts, "Shortcuts", plain(Key::F1)),
    (Action::Use(Tool::Select), "Select", plain(Key::V)),
    (Action::Use(Tool::Hull), "Convex", plain(Key::H)),
    (Action::Use(Tool::Polygon), "Polygon", plain(Key::P)),
    (Action::Use(Tool::Box), "Box", plain(Key::B)),
    (Action::Use(Tool::Wall), "Wall", plain(Key::W)),
    (Action::Use(Tool::Circle), "Circle", plain(Key::C)),
    (Action::Use(Tool::Capsule), "Capsule", plain(Key::U)),
    (Action::Use(Tool::Lidar), "Lidar", plain(Key::R)),
    (Action::Use(Tool::Light), "Light", plain(Key::L)),
    (Action::Use(Tool::Character), "Character", plain(Key::K)),
    (Action::Nudge(-1, 0), "Nudge", plain(Key::ArrowLeft)),
    (Action::Nudge(1, 0), "Nudge", plain(Key::ArrowRight)),
    (Action::Nudge(0, -1), "Nudge", plain(Key::ArrowUp)),
    (Action::Nudge(0, 1), "Nudge", plain(Key::ArrowDown)),
    (Action::Finish, "Finish", plain(Key::Enter)),
    (Action::Cancel, "Cancel", plain(Key::Escape)),
];

impl Action {
    pub fn concerns_file(self) -> bool {
        matches!(
            self,
            Self::New
                | Self::Open
                | Self::Reimport
                | Self::Recover
                | Self::Save
                | Self::SaveAs
                | Self::Export
                | Self::Quit
        )
    }

    /// The system turns these shortcuts into events of their own.
    pub fn concerns_clipboard(self) -> bool {
        matches!(self, Self::Cut | Self::Copy | Self::Paste)
    }

    pub fn name_and_shortcut(self) -> (&'static str, KeyboardShortcut) {
        let row =
            BINDINGS.iter().find(|(action, ..)| *action == self).expect("every action is bound");
        (row.1, row.2)
    }
}
