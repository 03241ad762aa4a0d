//! A copy of a shape of up to eight vertices in one cache line, which a scene stores for each BVH leaf.

use crate::block::VertexBlock;
use crate::capsule::unchecked_capsule;
use crate::convexity::convex_winding;
use crate::exact::Side;
use crate::outline::{EdgeBlock, Outline, Topology};
use crate::simplicity::simple_winding;
use crate::{Capsule, Geometry};
use glam::Vec2;

/// Describes the [`VertexBlock`] that a shape was packed into.
#[derive(Clone, Copy, Debug)]
pub struct Packing {
    pub(crate) kind: Kind,
    /// A bit for each lane that starts an edge.
    pub(crate) edge_lanes: u8,
    /// The index of the edge in lane 0.
    pub(crate) first_edge: u8,
    /// See [`winding`](Self::winding).
    pub(crate) winding: i8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A convex ring of non-zero area.
    Convex,
    /// Any other ring.
    Ring,
    /// An open chain.
    Chain,
    /// A circle or a capsule. Lanes 0 and 1 hold its ends, and lane 2 its radius.
    Round,
    /// A shape that is not in the block, because it has holes or more than eight vertices.
    TooLarge,
}

impl Packing {
    /// The packing of a shape that is not in the block.
    pub const TOO_LARGE: Self =
        Self { kind: Kind::TooLarge, edge_lanes: 0, first_edge: 0, winding: 0 };

    /// Packs a shape, if it fits.
    ///
    /// The spare lanes of an outline repeat the end of its last edge. Those of any other shape are NaN,
    /// which is on neither side of a ray, so the orientation filter never rejects the shape.
    #[inline]
    pub fn pack(geometry: &Geometry<'_>) -> (VertexBlock, Self) {
        let outline = match geometry {
            Geometry::Round(capsule) => {
                let lanes = [capsule.start(), capsule.end(), Vec2::splat(capsule.radius())];
                let block = VertexBlock::padded(&lanes, Vec2::NAN);
                return (block, Self { kind: Kind::Round, ..Self::TOO_LARGE });
            }
            Geometry::Outline(outline) if outline.vertices.len() <= 8 && !outline.has_bvh() => {
                outline
            }
            Geometry::Outline(_) => return (VertexBlock([Vec2::NAN; 8]), Self::TOO_LARGE),
        };
        let (kind, inside) = match outline.topology {
            Topology::Convex => (Kind::Convex, Side::Left),
            Topology::Chain => (Kind::Chain, Side::On),
            Topology::Rings => convex_winding(outline.vertices)
                .map_or((Kind::Ring, Side::On), |side| (Kind::Convex, side)),
        };
        let edges = outline.single_run();
        let edge_lanes = u8::MAX >> (8 - edges.starts.len());
        let packing =
            Self { kind, edge_lanes, first_edge: outline.first_edge as u8, winding: inside as i8 };
        (VertexBlock::padded(outline.vertices, edges.end), packing)
    }

    /// Also finds the [winding](Self::winding) of a concave ring, given the shape that was packed. The
    /// test for self-intersection costs more than packing, so only a full build does it.
    #[inline]
    pub fn with_winding(self, geometry: &Geometry<'_>) -> Self {
        match geometry {
            Geometry::Outline(outline)
                if self.winding == 0 && outline.is_solid() && !outline.has_bvh() =>
            {
                Self {
                    winding: simple_winding(outline.vertices).map_or(0, |side| side as i8),
                    ..self
                }
            }
            _ => self,
        }
    }

    /// Returns the shape that was packed, unless it was too large.
    #[inline(always)]
    pub fn unpack(self, block: &VertexBlock) -> Option<Geometry<'_>> {
        let topology = match self.kind {
            Kind::Convex if self.winding > 0 => Topology::Convex,
            Kind::Convex | Kind::Ring => Topology::Rings,
            Kind::Chain => Topology::Chain,
            Kind::Round => return self.round(block).map(Geometry::Round),
            Kind::TooLarge => return None,
        };
        let vertex_count = self.edge_lanes.trailing_ones() + u32::from(!self.is_solid());
        let outline = Outline::new(&block.0[..vertex_count as usize], topology);
        Some(Geometry::Outline(Outline { first_edge: self.first_edge.into(), ..outline }))
    }

    #[inline(always)]
    pub(crate) fn round(
        self,
        &VertexBlock([start, end, radius, ..]): &VertexBlock,
    ) -> Option<Capsule> {
        (self.kind == Kind::Round).then(|| unchecked_capsule([start, end], radius.x))
    }

    /// Returns the edges that were packed, unless the shape was round or too large.
    #[inline(always)]
    pub fn edges(self, block: &VertexBlock) -> Option<EdgeBlock> {
        let (lanes, first_index) = (self.edge_lanes, self.first_edge.into());
        (lanes != 0).then_some(EdgeBlock { vertices: *block, lanes, first_index })
    }

    /// False if the shape is known to have no interior.
    #[inline(always)]
    pub fn is_solid(self) -> bool {
        self.kind != Kind::Chain
    }

    /// True if the shape is known to be a convex ring.
    #[inline(always)]
    pub fn is_convex(self) -> bool {
        self.kind == Kind::Convex
    }

    /// Returns 1 for a simple counter-clockwise ring, -1 for a simple clockwise one, and otherwise 0. From
    /// outside a simple ring, its back-facing edges can be culled.
    #[inline(always)]
    pub fn winding(self) -> f32 {
        self.winding.into()
    }
}
