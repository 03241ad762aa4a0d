//! The real UI, driven by pointer and keys, without a display.

mod editing;
mod explaining;
mod files;
mod input;
mod layers;
mod levels;
mod user;
