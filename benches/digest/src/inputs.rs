//! Inputs that are made with integers and exact arithmetic, and so are the same on every processor.

use raygeom_scene::{
    Aabb, Capsule, Circle, ConvexHull, GeometryError, Object, Polygon, Polyline, Pose, Scene,
    Shape, Vec2,
};

/// The scenes reach this far from zero.
const REACH: f32 = 20.0;

/// Knuth's linear congruential generator.
#[derive(Default)]
pub struct Random(u64);

impl Random {
    /// A number from `-limit` to `limit`.
    pub fn within(&mut self, limit: f32) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((self.0 >> 40) as f32 / (1 << 23) as f32 - 1.0) * limit
    }

    fn offset(&mut self, limit: f32) -> Vec2 {
        Vec2::new(self.within(limit), self.within(limit))
    }

    /// Half of them are whole numbers, so that rays meet the corners of tiles and run along their sides.
    pub fn position(&mut self) -> Vec2 {
        let position = self.offset(REACH);
        if self.within(1.0) < 0.0 { position.floor() } else { position }
    }
}

/// Every kind of shape, on two layers and at any angle.
pub fn mixed_scene(random: &mut Random, count: u32) -> Result<Scene, GeometryError> {
    let object = |number: u32| {
        let points = [(); 6].map(|()| random.offset(0.8));
        let shape: Shape = match number % 6 {
            0 => ConvexHull::from_points(points)?.into(),
            1 => Polygon::new(points)?.into(),
            2 => Polyline::new(points)?.into(),
            3 => Circle::new(points[0], 0.4)?.into(),
            4 => Capsule::new(points[0], points[1], 0.2)?.into(),
            _ => Aabb::from_points(points)?.into(),
        };
        let pose = Pose::new(random.position(), random.within(7.0))?;
        Ok(Object::new(shape, ()).with_pose(pose)?.with_layers(1 << (number % 5 / 4)))
    };
    Ok(Scene::build((0..count).map(object).collect::<Result<Vec<_>, _>>()?))
}

/// Unit squares, many of which share a side or a corner.
pub fn tiled_scene(random: &mut Random) -> Result<Scene, GeometryError> {
    let tile = |_| {
        let corner = random.position().floor();
        Ok(Object::new(Aabb::new(corner, corner + 1.0)?, ()))
    };
    Ok(Scene::build((0..400).map(tile).collect::<Result<Vec<_>, _>>()?))
}

/// One polygon of many rings and one long wall, which each have a tree of their own. Their vertices are whole
/// numbers, so that edges overlap, and cross each other at one point.
pub fn tangled_scene(random: &mut Random) -> Result<Scene, GeometryError> {
    let mut scribble = |count: u32| -> Vec<Vec2> {
        let center = random.position();
        (0..count).map(|_| (center + random.offset(3.0)).floor()).collect()
    };
    let wall = Polyline::new(scribble(80))?;
    let polygon = Polygon::from_rings((0..40).map(|ring| scribble(3 + ring % 8)))?;
    Ok(Scene::build([Object::new(wall, ()), Object::new(polygon, ())]))
}
