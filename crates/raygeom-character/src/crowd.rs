//! Soft layers: characters that overlap push each other apart.
//!
//! The push becomes part of the character's motion, so walls stop it. With an up direction it is sideways only.

use crate::queries::objects_on;
use crate::settings::Settings;
use raygeom_scene::{Contact, Scene, Vec2};
use std::cell::RefCell;

/// The fraction of an overlap that is added to a character's push in one move.
const STIFFNESS: f32 = 0.1;

/// The fraction of the last push that is kept while the overlaps still point its way, and while they oppose it.
/// Momentum spreads a crowd in far fewer moves, and the damping brings one that is confined to rest.
const MOMENTUM: [f32; 2] = [0.9, 0.5];

/// A character that overlaps this many others along a line is in a pile.
const MIN_PILE: usize = 6;

thread_local! {
    static OVERLAPS: RefCell<Vec<Contact>> = const { RefCell::new(Vec::new()) };
}

/// The push on a character in its last move, and how many more moves repeat it on the way out of a pile.
///
/// On a line, pushes between neighbours would take hundreds of moves to spread a pile. So each character in it
/// counts the others on either side, which gives its place in the row, and goes straight there. It starts on
/// the next move, so that all of them count the same positions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Crowd {
    push: Vec2,
    moves_left: u8,
}

impl Crowd {
    /// Returns the push for this move.
    pub fn push<T>(&mut self, scene: &Scene<T>, settings: &Settings, position: Vec2) -> Vec2 {
        if settings.soft_layers == 0 {
            return Vec2::ZERO;
        } else if self.moves_left > 0 {
            self.moves_left -= 1;
            return if self.moves_left > 0 { self.push } else { std::mem::take(&mut self.push) };
        }
        let last_push = std::mem::take(&mut self.push);
        OVERLAPS.with_borrow_mut(|overlaps| {
            let others = objects_on(scene, settings, settings.soft_layers, 0);
            others.contacts_into(&settings.body, position, overlaps);
            if overlaps.is_empty() {
                return Vec2::ZERO;
            }
            let center = position + settings.center();
            let away = |overlap: &Contact| away_from(scene, overlap, settings, center);
            let width = match settings.up {
                Some(up) => settings.size_along(up.perp()),
                None => settings.size_along(Vec2::X).min(settings.size_along(Vec2::Y)),
            };
            if settings.up.is_some() && overlaps.len() >= MIN_PILE {
                // Each other character moves this one by half a width, and a tenth more leaves gaps in the row.
                let offset = overlaps.iter().map(away).sum::<Vec2>() * 0.55 * width;
                let moves = overlaps.len().min(60) as u8;
                *self = Self { push: offset / f32::from(moves), moves_left: moves };
                return Vec2::ZERO;
            }
            // Aiming for a small gap ends an overlap in finitely many moves.
            let pushes =
                overlaps.iter().map(|overlap| away(overlap) * (overlap.depth + width / 32.0));
            let force = pushes.sum::<Vec2>();
            let kept = last_push * MOMENTUM[usize::from(force.dot(last_push) < 0.0)];
            self.push = (kept + force * STIFFNESS).clamp_length_max(width);
            self.push
        })
    }
}

/// Returns the unit direction in which a character whose centre is at `center` moves away from another.
fn away_from<T>(scene: &Scene<T>, overlap: &Contact, settings: &Settings, center: Vec2) -> Vec2 {
    let offset = center - scene[overlap.object].world_shape().bounds().center();
    // Characters on one spot part by their ids, in directions that are opposite for the two of a pair.
    let is_apart = |distance: f32| distance > 4.0 * f32::EPSILON * center.abs().max_element();
    let ids =
        [settings.object, Some(overlap.object)].map(|id| id.map_or(-1.0, |id| id.index() as f64));
    match settings.up.map(Vec2::perp) {
        Some(side) if is_apart(offset.dot(side).abs()) => side * offset.dot(side).signum(),
        Some(side) => side * (ids[0] - ids[1]).signum() as f32,
        // The contact normal is the quickest way out, but alone it would spread boxes along a single line.
        None if is_apart(offset.length()) => {
            (overlap.normal + offset.normalize()).normalize_or(overlap.normal)
        }
        None => {
            let [own, theirs] = ids.map(|id| Vec2::new(libm::cos(id) as f32, libm::sin(id) as f32));
            (own - theirs).normalize_or(Vec2::X)
        }
    }
}
