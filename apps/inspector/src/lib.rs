//! A polygon editor that shows why a ray hits.
//!
//! This library is the inside of the `raygeom-inspector` program, and offers no API of its own.
//! Data flows one way: input → tool or panel → request → command → document → derived scene → draw
//! list → painter. Only `app` knows the whole, and only `platform` knows a desktop from a browser.

mod action;
mod app;
mod camera;
mod clipboard;
mod editor;
mod experiment;
mod files;
mod model;
mod overlay;
mod platform;
mod player;
mod request;
mod sample;
mod settings;
mod tools;
mod ui;
mod underlay;

// What the program's `main`, tests and benchmark need. It is outside the compatibility promise.
#[doc(hidden)]
pub use app::Inspector;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub use platform::Browser;
#[doc(hidden)]
pub use platform::{Choice, Platform, Purpose};
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use platform::{Desktop, Dialogs, SystemDialogs};
