#![doc = include_str!("../README.md")]

mod character;
mod configure;
mod contact;
mod crowd;
mod lift;
mod obstacles;
mod one_way;
mod one_way_surface;
mod platformer;
mod platforms;
mod queries;
mod ride;
#[cfg(feature = "serde")]
mod saved;
mod settings;
mod state;
mod support;
mod upright_move;

pub use character::Character;
pub use contact::{Contact, Surface};
