//! Reads a map's path, some filters and some rays as JSON, and prints the results of each kind of query.
//!
//! `benches/languages/compare.py` checks that every front end gives the same bits as this program.

use raygeom::{Body, Circle, Filters, Map, MapHit, MapRay, MapViewpoint};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Request {
    path: String,
    layer: Option<String>,
    exclude: Vec<usize>,
    allow_touch: bool,
    skip_inside: bool,
    /// Each has an origin, a direction, and the end of a line of sight.
    rays: Vec<[[f64; 2]; 3]>,
    range: f64,
    radius: f32,
}

fn convert_hit(hit: Option<MapHit<'_>>) -> Value {
    hit.map_or(json!([]), |hit| {
        let [x, y] = hit.point();
        json!([hit.object.index(), hit.distance, x, y, hit.normal().x, hit.normal().y])
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let request: Request = serde_json::from_reader(std::io::stdin().lock())?;
    let map = Map::open(&request.path)?;
    let mut filters = Filters::default();
    filters.layers = request.layer.map(|name| map.get_layer_mask(&[name])).transpose()?;
    filters.exclude = map.ids().filter(|id| request.exclude.contains(&id.index())).collect();
    filters.allow_touch = request.allow_touch;
    filters.skip_inside = request.skip_inside;
    let query = map.query_with(&filters);
    let ball = Body::from(Circle::new([0.0, 0.0], request.radius)?);

    let mut results = Vec::new();
    for [origin, direction, end] in request.rays {
        let origin = map.locate(origin)?;
        let ray = MapRay::new(origin, direction)?.with_max_distance(request.range)?;
        let view = query.view(&MapViewpoint::new(origin).with_range(request.range)?);
        results.push(json!({
            "cast": convert_hit(query.cast(&ray)),
            "sweep": convert_hit(query.sweep(&ball, &ray)),
            "is_blocked": query.is_blocked(&MapRay::between(origin, map.locate(end)?)),
            "area": view.measures().area,
            "polygon": view.outline().to_ring()?.as_flattened(),
        }));
    }
    println!("{}", Value::from(results));
    Ok(())
}
