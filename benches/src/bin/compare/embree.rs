//! Embree 4, on one thread with default flags. Each edge is a thin upright quad, and each
//! circle a sphere.

#![expect(unsafe_code, reason = "Embree is a C library")]

use crate::contender::{Answer, Contender, timed};
use crate::mode::Mode;
use crate::tasks::Scans;
use raygeom_benches::workload::{Piece, Shot, pieces_of};
use raygeom_scene::{BuildOptions, Shape, Vec2};
use std::ffi::{c_char, c_void};
use std::ptr::null;
use std::time::Duration;

type Handle = *mut c_void;

const QUAD_GEOMETRY: u32 = 1;
const SPHERE_GEOMETRY: u32 = 50;
const INDEX_BUFFER: u32 = 0;
const VERTEX_BUFFER: u32 = 1;
const FORMAT_UINT4: u32 = 0x5004;
const FORMAT_FLOAT3: u32 = 0x9003;
const FORMAT_FLOAT4: u32 = 0x9004;
const COHERENT: u32 = 1 << 16;
const NO_GEOMETRY: u32 = u32::MAX;
/// Half a quad's height. Rays run at z = 0.
const HALF_HEIGHT: f32 = 0.01;

/// `RTCRayHit` for `N` = 1 and `RTCRayHit8` for `N` = 8.
#[repr(C, align(32))]
struct RayHit<const N: usize> {
    origin: [[f32; N]; 3],
    near: [f32; N],
    direction: [[f32; N]; 3],
    time: [f32; N],
    far: [f32; N],
    mask_id_flags: [[u32; N]; 3],
    normal: [[f32; N]; 3],
    uv: [[f32; N]; 2],
    primitive: [u32; N],
    geometry: [u32; N],
    instance: [[u32; N]; 2],
}

#[repr(C)]
struct IntersectArguments {
    flags: u32,
    features: u32,
    context_and_callbacks: [*const c_void; 3],
    min_width: f32,
}

#[repr(C, align(32))]
struct Valid([i32; 8]);

#[link(name = "embree4")]
unsafe extern "C" {
    fn rtcNewDevice(config: *const c_char) -> Handle;
    fn rtcReleaseDevice(device: Handle);
    fn rtcNewScene(device: Handle) -> Handle;
    fn rtcCommitScene(scene: Handle);
    fn rtcReleaseScene(scene: Handle);
    fn rtcNewGeometry(device: Handle, kind: u32) -> Handle;
    fn rtcSetNewGeometryBuffer(
        geometry: Handle,
        kind: u32,
        slot: u32,
        format: u32,
        stride: usize,
        count: usize,
    ) -> *mut c_void;
    fn rtcCommitGeometry(geometry: Handle);
    fn rtcAttachGeometry(scene: Handle, geometry: Handle) -> u32;
    fn rtcReleaseGeometry(geometry: Handle);
    fn rtcIntersect1(scene: Handle, ray: *mut RayHit<1>, arguments: *const IntersectArguments);
    fn rtcOccluded1(scene: Handle, ray: *mut RayHit<1>, arguments: *const IntersectArguments);
    fn rtcIntersect8(
        valid: *const Valid,
        scene: Handle,
        rays: *mut RayHit<8>,
        arguments: *const IntersectArguments,
    );
}

impl<const N: usize> RayHit<N> {
    #[inline]
    fn new(shots: &[Shot; N]) -> Self {
        let zero = [0.0; N];
        Self {
            origin: [shots.map(|shot| shot.origin.x), shots.map(|shot| shot.origin.y), zero],
            near: zero,
            direction: [
                shots.map(|shot| shot.direction.x),
                shots.map(|shot| shot.direction.y),
                zero,
            ],
            time: zero,
            far: shots.map(|shot| shot.range),
            mask_id_flags: [[u32::MAX; N], [0; N], [0; N]],
            normal: [zero; 3],
            uv: [zero; 2],
            primitive: [0; N],
            geometry: [NO_GEOMETRY; N],
            instance: [[NO_GEOMETRY; N]; 2],
        }
    }

    #[inline]
    fn answer(&self, lane: usize) -> Answer {
        let normal = || Vec2::new(self.normal[0][lane], self.normal[1][lane]).normalize();
        (self.geometry[lane] != NO_GEOMETRY).then(|| (self.far[lane], normal()))
    }
}

#[derive(Default)]
pub struct Buffers {
    vertices: Vec<[f32; 3]>,
    quads: Vec<[u32; 4]>,
    spheres: Vec<[f32; 4]>,
}

impl Buffers {
    /// Adds the first `edges` edges of a ring.
    fn add_walls(&mut self, ring: &[Vec2], edges: usize) {
        let first = self.vertices.len();
        self.vertices
            .extend(ring.iter().flat_map(|v| [[v.x, v.y, -HALF_HEIGHT], [v.x, v.y, HALF_HEIGHT]]));
        let foot = |i: usize| (first + 2 * (i % ring.len())) as u32;
        self.quads.extend((0..edges).map(|i| [foot(i), foot(i + 1), foot(i + 1) + 1, foot(i) + 1]));
    }
}

/// Gives a geometry a copy of `items`.
///
/// # Safety
/// The geometry is alive, and `format` describes `T`.
unsafe fn fill<T>(geometry: Handle, kind: u32, format: u32, items: &[T]) {
    // SAFETY: Embree allocates room for as many items as are copied.
    unsafe {
        let buffer =
            rtcSetNewGeometryBuffer(geometry, kind, 0, format, size_of::<T>(), items.len());
        buffer.cast::<T>().copy_from_nonoverlapping(items.as_ptr(), items.len());
    }
}

pub struct Embree {
    device: Handle,
    scene: Handle,
}

impl Contender for Embree {
    const NAME: &'static str = "embree";
    type Shapes = Buffers;
    type Ray = Shot;

    fn takes_part(mode: Mode, _: usize) -> bool {
        matches!(
            mode,
            Mode::Single
                | Mode::Batch
                | Mode::Fan
                | Mode::SparseFan
                | Mode::View
                | Mode::Blocked
                | Mode::Cloud
                | Mode::SightMatrix
        )
    }

    fn shapes(shapes: &[Shape]) -> Self::Shapes {
        let mut buffers = Buffers::default();
        for piece in shapes.iter().flat_map(pieces_of) {
            match piece {
                Piece::Convex(ring) => buffers.add_walls(&ring, ring.len()),
                Piece::Segment(ends) => buffers.add_walls(&ends, 1),
                Piece::Circle(c) => {
                    buffers.spheres.push([c.center().x, c.center().y, 0.0, c.radius()])
                }
            }
        }
        buffers
    }

    fn ray(shot: &Shot) -> Shot {
        *shot
    }

    fn build(Buffers { vertices, quads, spheres }: Buffers, _: BuildOptions) -> Self {
        // SAFETY: each handle is used only after it is made, and each format fits its items.
        unsafe {
            let device = rtcNewDevice(c"threads=1".as_ptr());
            assert!(!device.is_null(), "Embree could not start");
            let scene = rtcNewScene(device);
            let attach = |geometry| {
                rtcCommitGeometry(geometry);
                rtcAttachGeometry(scene, geometry);
                rtcReleaseGeometry(geometry);
            };
            let walls = rtcNewGeometry(device, QUAD_GEOMETRY);
            fill(walls, VERTEX_BUFFER, FORMAT_FLOAT3, &vertices);
            fill(walls, INDEX_BUFFER, FORMAT_UINT4, &quads);
            attach(walls);
            if !spheres.is_empty() {
                let balls = rtcNewGeometry(device, SPHERE_GEOMETRY);
                fill(balls, VERTEX_BUFFER, FORMAT_FLOAT4, &spheres);
                attach(balls);
            }
            rtcCommitScene(scene);
            Self { device, scene }
        }
    }

    fn cast(&self, shot: &Shot) -> Answer {
        let mut ray = RayHit::new(&[*shot]);
        // SAFETY: the scene is committed, and the ray has Embree's layout.
        unsafe { rtcIntersect1(self.scene, &mut ray, null()) };
        ray.answer(0)
    }

    fn is_blocked(&self, shot: &Shot) -> bool {
        let mut ray = RayHit::new(&[*shot]);
        // SAFETY: as in `cast`.
        unsafe { rtcOccluded1(self.scene, &mut ray, null()) };
        ray.far[0] < 0.0
    }

    fn time_dense_fans(&mut self, _: &Scans, beams: &[Shot], answers: &mut [Answer]) -> Duration {
        let arguments = IntersectArguments {
            flags: COHERENT,
            features: u32::MAX,
            context_and_callbacks: [null(); 3],
            min_width: 0.0,
        };
        timed(|| {
            for (shots, answers) in beams.as_chunks().0.iter().zip(answers.as_chunks_mut::<8>().0) {
                let mut rays = RayHit::new(shots);
                // SAFETY: as in `cast`.
                unsafe { rtcIntersect8(&Valid([-1; 8]), self.scene, &mut rays, &arguments) };
                *answers = std::array::from_fn(|lane| rays.answer(lane));
            }
        })
    }
}

impl Drop for Embree {
    fn drop(&mut self) {
        // SAFETY: both are alive, and are not used again.
        unsafe {
            rtcReleaseScene(self.scene);
            rtcReleaseDevice(self.device);
        }
    }
}
