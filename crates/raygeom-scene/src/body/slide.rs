//! Character movement: push the body out of any overlaps, then slide it along what it hits.

use super::Contact;
use super::mtv::{inflate_if_thin, rounding_margin};
use super::push_out::MAX_PUSHERS;
use super::surfaces::Surfaces;
use crate::search::{HitRules, Search};
use crate::{Body, GeometryError, Hit, Object, ObjectId, Query, Vec2};
use arrayvec::ArrayVec;
use glam::DVec2;
use raygeom_core::internal::{PlacedBody, Sweep, check_point};

/// A body that is still being deflected after this many sweeps stops where it is.
const MAX_SWEEPS: usize = 16;

/// The result of [`Query::slide`]: the body's final position, and what it touched.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    /// The final position of the body's origin.
    pub position: Vec2,
    /// True if the body overlapped something and had no free space nearby to be pushed to, as under
    /// a descending elevator. The body may then still overlap, but goes no deeper into any straight edge.
    pub is_crushed: bool,
    pub(super) contacts: ArrayVec<Contact, { MAX_PUSHERS + MAX_SWEEPS }>,
}

impl Slide {
    /// Returns the slide's contacts: first the objects that the body was pushed out of, with their
    /// penetration depths, then the objects that it hit, in order and with depth 0.
    ///
    /// Each normal is the surface's own, so an upward normal indicates a floor.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }
}

impl<T, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool,
    H: Fn(&Hit, &Object<T>) -> bool,
{
    /// Moves a body from `position` by `motion`, as a game moves a character.
    ///
    /// The body is first pushed out of any overlaps by the shortest translation, so a moving door
    /// or elevator carries it along. It then moves, and at each surface the remaining motion is
    /// projected onto that surface. A slide always [allows touching](Self::allowing_touch), so the
    /// body comes to rest on a surface with no skin width to tune. For floors, steps and one-way platforms,
    /// see `raygeom-character`.
    ///
    /// ```
    /// # use raygeom_scene::{Aabb, Body, Circle, Object, Scene};
    /// let scene = Scene::build([Object::new(Aabb::new([-9.0, -1.0], [9.0, 0.0])?, "floor")]);
    /// let ball = Body::from(Circle::new([0.0, 0.0], 0.5)?);
    /// let slide = scene.query().slide(&ball, [0.0, 1.0], [3.0, -2.0])?;
    /// assert_eq!(slide.position.to_array(), [3.0, 0.5]);
    /// assert!(slide.contacts().iter().any(|contact| contact.normal.y > 0.7));
    /// # Ok::<(), raygeom_scene::GeometryError>(())
    /// ```
    ///
    /// # Errors
    /// If the position or the motion is not finite or is beyond ±10¹².
    pub fn slide(
        &self,
        body: &Body,
        position: impl Into<Vec2>,
        motion: impl Into<Vec2>,
    ) -> Result<Slide, GeometryError> {
        let body = PlacedBody::new(body, check_point("position", position)?);
        let search = self.search();
        let hit_rules =
            HitRules { allows_touch: true, skips_started_inside: false, ..search.hit_rules };
        Ok(Search { hit_rules, ..search }.slide(body, check_point("motion", motion)?.as_dvec2()))
    }
}

impl Search<'_> {
    fn slide(&self, body: PlacedBody<'_>, motion: DVec2) -> Slide {
        let mut body = inflate_if_thin(&body, body.magnitude());
        let slop = body.slop();
        let mut slide =
            Slide { position: Vec2::ZERO, is_crushed: false, contacts: ArrayVec::new() };
        // Push-out may use half of the slop, which leaves the other half for the sweeps.
        match self.push_out(&body, (slop / 2.0).max(rounding_margin(&body)), &mut slide) {
            Some(mtv) => body = body.moved_by(mtv),
            None => {
                (slide.is_crushed, body) = (true, body.moved_by(self.ease_crowding(&body, &slide)));
            }
        }

        let (mut surfaces, mut remaining) = (Surfaces::default(), motion);
        for _ in 0..MAX_SWEEPS {
            let Some(step) = surfaces.next_step(remaining) else { break };
            let Some((hit, impact)) = self.first_impact(&Sweep::by(body, step, slop)) else {
                body = body.moved_by(step);
                break;
            };
            (body, remaining) =
                (body.moved_by(step * impact.time), remaining * (1.0 - impact.time));
            if impact.time > 0.0 {
                surfaces = Surfaces::default();
            }
            surfaces.add(&body, impact.normal.normalize());
            let Hit { object, point, normal, .. } = hit;
            if !slide.contacts.iter().any(|old| (old.object, old.normal) == (object, normal)) {
                slide.contacts.push(Contact { object, point, normal, depth: 0.0 });
            }
        }
        Slide { position: body.position.as_vec2() + Vec2::ZERO, ..slide }
    }
}
