//! A character walks through a Tiled level, and raises an event as it enters or leaves each region.

use raygeom_character::Character;
use raygeom_scene::Aabb;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let level = raygeom_io::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/triggers.tmx"))?;
    let spawn =
        level.markers.iter().find(|marker| marker.label.name == "spawn").ok_or("no spawn")?;
    // Tiled's y axis points down.
    let body = Aabb::new([-6.0, -24.0], [6.0, 0.0])?;
    let mut hero = Character::new(body, spawn.position)?.with_up([0.0, -1.0])?;

    let (mut inside, mut was_inside) = (Vec::new(), Vec::new());
    for frame in 0..150 {
        hero.move_by(&level.scene, [2.0, 4.0])?;

        std::mem::swap(&mut inside, &mut was_inside);
        level.regions.query().objects_overlapping_into(hero.body(), hero.position(), &mut inside);
        for &id in was_inside.iter().filter(|id| !inside.contains(id)) {
            println!("frame {frame}: leaves the {}", level.regions[id].data().name);
        }
        for &id in inside.iter().filter(|id| !was_inside.contains(id)) {
            let label = level.regions[id].data();
            println!("frame {frame}: enters the {} (class {})", label.name, label.class);
        }
    }
    Ok(())
}
