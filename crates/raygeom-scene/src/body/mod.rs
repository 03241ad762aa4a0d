//! Queries for circles and other bodies: sweeps, overlaps, contacts and slides.

mod boundary;
mod contacts;
mod impacts;
mod mtv;
mod mtv_search;
mod push_out;
mod slide;
mod surfaces;
mod sweep;

pub use contacts::Contact;
pub use slide::Slide;
