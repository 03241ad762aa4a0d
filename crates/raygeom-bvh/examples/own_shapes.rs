//! The tree alone, over a shape that raygeom does not have: upright ellipses.

use raygeom_bvh::{Aabb, Bvh, GeometryError, Ray, Vec2};

struct Ellipse {
    center: Vec2,
    radii: Vec2,
}

impl Ellipse {
    fn bounds(&self) -> Result<Aabb, GeometryError> {
        Aabb::new(self.center - self.radii, self.center + self.radii)
    }

    /// Squashes the ellipse into a unit circle. The direction had unit length before that, so the
    /// root is a distance in the world.
    fn distance_along(&self, ray: &Ray) -> Option<f32> {
        let origin = (ray.origin() - self.center) / self.radii;
        let direction = ray.direction() / self.radii;
        let (outside, toward) = (origin.length_squared() - 1.0, -origin.dot(direction));
        if outside <= 0.0 {
            return Some(0.0);
        }
        let discriminant = toward * toward - direction.length_squared() * outside;
        (toward > 0.0 && discriminant >= 0.0).then(|| outside / (toward + discriminant.sqrt()))
    }
}

fn main() -> Result<(), GeometryError> {
    let mut ellipses: Vec<_> = (1..=100)
        .map(|i| Ellipse { center: Vec2::new(10.0 * i as f32, 0.0), radii: Vec2::new(3.0, 1.0) })
        .collect();
    // A box's key is its position in the list.
    let mut tree = Bvh::build(ellipses.iter().map(Ellipse::bounds).collect::<Result<Vec<_>, _>>()?);

    let ray = Ray::new([0.0, 0.0], [1.0, 0.0])?;
    for _ in 0..3 {
        let Some((key, distance)) =
            tree.cast(&ray, |key| ellipses[key as usize].distance_along(&ray))
        else {
            break;
        };
        println!("ellipse {key} is hit at {distance}, and moves aside");
        let ellipse = &mut ellipses[key as usize];
        ellipse.center.y += 5.0;
        tree.replace(key, ellipse.bounds()?);
    }
    Ok(())
}
