use crate::*;
use raygeom::{
    FacadePoint, FacadeSampler, Footprint, Grid, MapPose, OccupancyGrid, Options, Polygon,
};

fn sample_facades(map: &Map, spacing: f64) -> (Vec<FacadePoint>, f64) {
    let sampler = FacadeSampler::new(map.query(), spacing).unwrap();
    let parts = sampler.list_parts();
    let points = parts.iter().flat_map(|&part| sampler.sample(part)).flatten().collect();
    (points, parts.iter().map(|&part| sampler.count_points(part)).sum())
}

#[test]
fn shared_walls_get_no_facade_points() {
    let mut map = Map::new();
    map.insert(create_feature([create_box([0.0, 0.0], 4.0), create_box([4.0, 0.0], 4.0)])).unwrap();
    assert_eq!(sample_facades(&map, 1.0).0.len(), 2 * (8 + 4));
}

#[test]
fn facade_count_includes_both_sides_of_a_wall() {
    let mut map = Map::new();
    map.insert(create_feature([Geometry::Polyline(vec![[0.0, 0.0], [6.0, 8.0]])])).unwrap();
    let (points, count) = sample_facades(&map, 1.0);
    assert_eq!((points.len(), count), (20, 20.0));
}

/// The L has sides of whole and half lengths, so that samples fall on its vertices.
#[test]
fn facade_points_at_vertices_are_in_free_space() {
    let corners = [[0.0, 0.0], [8.0, 0.0], [8.0, 3.5], [4.0, 3.5], [4.0, 8.0], [0.0, 8.0]];
    for step in 0..200 {
        let (sin, cos) = (f64::from(step) * 0.031).sin_cos();
        let ring = corners.map(|[x, y]| [x * cos - y * sin, x * sin + y * cos]);
        let mut map = Map::new();
        map.insert(create_feature([Geometry::Polygon(vec![ring.into()])])).unwrap();
        let (points, _) = sample_facades(&map, 1.0);
        assert!(points.len() >= 29, "{} points", points.len());
        assert!(
            points.iter().all(|point| map
                .query()
                .objects_at(map.locate(point.position).unwrap())
                .is_empty())
        );
    }
}

#[test]
fn concave_footprint_fits_round_a_post() {
    let mut map = Map::new();
    map.insert(create_feature([create_box(offset_position(UTM, 1.5, -0.25), 0.5)])).unwrap();
    let fork = [
        [0.0, -2.0],
        [3.0, -2.0],
        [3.0, -1.0],
        [1.0, -1.0],
        [1.0, 1.0],
        [3.0, 1.0],
        [3.0, 2.0],
        [0.0, 2.0],
    ];
    let mut footprint = Footprint::new(&[Polygon::new(fork).unwrap().into()]).unwrap();
    let pose = MapPose::from(map.locate(UTM).unwrap());
    assert!(!map.query().overlaps_footprint(&mut footprint, &pose));
    let hit = map.query().sweep_footprint(&mut footprint, &pose, [2.0, 0.0]).unwrap();
    assert_near(hit.unwrap().distance, 0.5, 1e-5);
}

#[test]
fn merged_outlines_are_the_edges_between_solid_and_free_cells() {
    let cells = [true, true, true, true, false, true, true, true, true];
    let map = Map::from(OccupancyGrid::new(3, cells).open(&Options::default()).unwrap());
    let [shape] = &map.merge_outlines()[..] else { panic!("expected one ring with a hole") };
    let edges = shape.iter().flat_map(|outline| outline.vertices.array_windows());
    assert_eq!(edges.map(|[a, b]| (a[0] - b[0]).hypot(a[1] - b[1])).sum::<f64>(), 12.0 + 4.0);
}

#[test]
fn free_grid_omits_solid_and_unknown_cells() {
    let grid = OccupancyGrid::new(2, [100i8, 0, -1, 0]).with_origin([10.0, 20.0], 0.0);
    let map = Map::from(grid.open(&Options::default()).unwrap());
    let grid = Grid::new(&map.get_extent().unwrap(), map.frame(), 1.0, 4).unwrap();
    let centers = (0..grid.cell_count()).map(|index| grid.get_center(index));
    let free: Vec<_> =
        centers.filter(|&center| map.query().is_free(map.locate(center).unwrap(), 0.0)).collect();
    assert_eq!(free, [[11.5, 20.5], [11.5, 21.5]]);
    let error = Grid::new(&map.get_extent().unwrap(), map.frame(), 0.5, 4).unwrap_err();
    assert_eq!(error.to_string(), "spacing: 0.5 gives over 4 cells, which is the limit");
}
