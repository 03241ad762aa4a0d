//! Seeded random drawings, against a painter that knows only winding numbers and paint order.

use crate::common::{distance, open, open_files};
use crate::painting::page;
use fastrand::Rng;
use raygeom_io::{Opened, Options};
use raygeom_scene::Shape;

type Point = [f64; 2];

struct Path {
    rings: Vec<Vec<Point>>,
    is_even_odd: bool,
}

impl Path {
    /// On a coarse lattice, edges often coincide and vertices often lie on edges.
    fn random(rng: &mut Rng, step: f64) -> Self {
        let coordinate = |rng: &mut Rng| ((rng.f64() * 120.0 - 10.0) / step).round() * step;
        let ring = |rng: &mut Rng| {
            (0..rng.usize(3..6)).map(|_| [coordinate(rng), coordinate(rng)]).collect()
        };
        Self { rings: (0..rng.usize(1..3)).map(|_| ring(rng)).collect(), is_even_odd: rng.bool() }
    }

    fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        self.rings
            .iter()
            .flat_map(|ring| (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()])))
    }

    /// Sums the angles that the edges subtend.
    fn covers(&self, [x, y]: Point) -> bool {
        let angles = self.edges().map(|(a, b)| {
            let (a, b) = ([a[0] - x, a[1] - y], [b[0] - x, b[1] - y]);
            (a[0] * b[1] - a[1] * b[0]).atan2(a[0] * b[0] + a[1] * b[1])
        });
        let winding = (angles.sum::<f64>() / std::f64::consts::TAU).round() as i32;
        if self.is_even_odd { winding % 2 != 0 } else { winding != 0 }
    }

    fn is_near(&self, [x, y]: Point) -> bool {
        self.edges().any(|(a, b)| {
            let (dx, dy) = (b[0] - a[0], b[1] - a[1]);
            (dx * (y - a[1]) - dy * (x - a[0])).abs() < 0.02 * dx.hypot(dy)
        })
    }

    fn element(&self, attributes: &str) -> String {
        let ring =
            |ring: &Vec<Point>| ring.iter().map(|[x, y]| format!(" {x} {y}")).collect::<String>();
        let data: String = self.rings.iter().map(|points| format!("M{}Z", ring(points))).collect();
        let rule = if self.is_even_odd { "evenodd" } else { "nonzero" };
        format!(r#"<path d="{data}" fill-rule="{rule}" clip-rule="{rule}" {attributes}/>"#)
    }
}

/// A speck in a corner, so that something is solid and the page is known to be white.
const SPECK: &str = r#"<rect width=".001" height=".001" fill="green"/>"#;

fn is_within(opened: &Opened, [x, y]: Point, radius: f32) -> bool {
    opened
        .scene
        .query()
        .nearest([x as f32, y as f32])
        .is_some_and(|nearest| nearest.distance <= radius)
}

#[test]
fn solids_and_walls_are_where_the_painter_leaves_ink() {
    let (mut rng, mut counts) = (Rng::with_seed(1), [0; 4]);
    for round in 0..300 {
        let step = [10.0, 0.001][round % 2];
        let wall = Path::random(&mut rng, 0.001);
        let clip = [Path::random(&mut rng, step), Path::random(&mut rng, step)];
        let coats: Vec<_> =
            (0..5).map(|_| (Path::random(&mut rng, step), rng.bool(), rng.bool())).collect();
        let clipping = |is_clipped| if is_clipped { r#"clip-path="url(#c)""# } else { "" };
        let mut content = format!(
            r#"<clipPath id="c">{}{}</clipPath>"#,
            clip[0].element(""),
            clip[1].element("")
        );
        content += &wall.element(&format!(
            r#"fill="none" stroke="red" stroke-width=".001" {}"#,
            clipping(round % 3 == 0)
        ));
        for (path, is_ink, is_clipped) in &coats {
            let fill = if *is_ink { "black" } else { "white" };
            content += &path.element(&format!(r#"fill="{fill}" {}"#, clipping(*is_clipped)));
        }
        let opened = open(&page(&(content.clone() + SPECK)));

        for sample in 0..200 {
            let is_on_wall = sample % 2 == 0;
            let point = if is_on_wall {
                let edges: Vec<_> = wall.edges().collect();
                let ((a, b), t) = (edges[rng.usize(..edges.len())], rng.f64());
                [0, 1].map(|axis| a[axis] + t * (b[axis] - a[axis]))
            } else {
                [0, 1].map(|_| rng.f64() * 120.0 - 10.0)
            };
            if clip.iter().chain(coats.iter().map(|coat| &coat.0)).any(|path| path.is_near(point))
                || point.iter().any(|x| x.abs().min((x - 100.0).abs()) < 0.02)
                || (!is_on_wall && wall.is_near(point))
            {
                continue;
            }
            let is_open = clip.iter().any(|path| path.covers(point));
            let top = coats
                .iter()
                .rfind(|(path, _, is_clipped)| path.covers(point) && (is_open || !is_clipped));
            let is_ink = top.map_or(is_on_wall && (is_open || round % 3 != 0), |coat| coat.1)
                && point.iter().all(|x| (0.0..100.0).contains(x));
            assert_eq!(is_within(&opened, point, 1e-3), is_ink, "{point:?} in {content}");
            counts[2 * usize::from(is_on_wall) + usize::from(is_ink)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 3000), "{counts:?}");
}

#[test]
fn a_cut_opens_no_crack_against_a_neighbour() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..300 {
        // Two solids share a slanted edge. Floor cuts one of them at both ends, and a wall ends on a cut wall.
        let [dx, dy] = [(); 2].map(|()| rng.i32(3..9) as f32);
        let at = |steps: f32| [10.0 + steps * dx, 10.0 + steps * dy];
        let ([x, y], [x1, y1]) = (at(5.0), at(10.0));
        let floor = format!(
            r#"<path fill="white" d="M0 0H100V{}L0 11Z M0 99H100V{}L0 {}Z"/>"#,
            11.0 + rng.f32(),
            y1 - rng.f32(),
            y1 - 1.0
        );
        let cut = format!(r#"<path d="M10 10L{x1} {y1}H10Z"/>{floor}"#);
        let neighbour = format!(r#"<path d="M10 10L{x1} {y1}V10Z"/>"#);
        assert_eq!(open(&page(&(cut.clone() + &neighbour))).scene.len(), 2);
        let solid = open(&page(&cut));
        let wall = open(&page(&format!(
            r#"<path d="M10 10L{x1} {y1}" stroke="red" stroke-width=".1"/>{floor}"#
        )));
        for point in [at(2.0), [x, y], at(8.0)] {
            assert_eq!(distance(&solid, point, [1.0, -1.0]), Some(0.0), "{cut}");
            assert_eq!(distance(&wall, point, [1.0, -1.0]), Some(0.0), "{cut}");
        }
    }
}

#[test]
fn a_shape_that_nothing_cuts_keeps_its_coordinates() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..100 {
        let ring = [[10.0, 10.0], [80.0, 10.0], [10.0, 80.0]]
            .map(|point| point.map(|x: f32| x + rng.f32()));
        let points: String = ring.iter().map(|[x, y]| format!("{x} {y} ")).collect();
        // The clip and the floor both reach into the triangle's box.
        let opened = open(&page(&format!(
            r#"<clipPath id="c"><path d="M0 0H120L0 120Z"/></clipPath><polygon points="{points}" clip-path="url(#c)"/><circle cx="70" cy="70" r="9" fill="white"/>"#
        )));
        let Some(Shape::Polygon(polygon)) =
            opened.scene.iter().next().map(|(_, object)| object.shape())
        else {
            panic!("the triangle is not a polygon")
        };
        assert_eq!(polygon.vertices(), ring.map(raygeom_scene::Vec2::from));
    }
}

#[test]
fn extreme_numbers_give_a_scene_or_an_error() {
    const NUMBERS: [&str; 17] = [
        "0",
        "0",
        "1",
        "1",
        "-1",
        "50",
        "50",
        "100",
        "50.000004",
        "1e-7",
        "1e-44",
        "1e-300",
        "1e-320",
        "1e6",
        "9e11",
        "-9e11",
        "1e300",
    ];
    const TEMPLATES: [&str; 8] = [
        r#"<path d="M~ ~L~ ~ ~ ~ ~ ~Z M~ ~H~V~"/>"#,
        r#"<path d="M~ ~L~ ~ ~ ~ ~ ~" fill="white"/>"#,
        r#"<path d="M~ ~A~ ~ ~ 1 0 ~ ~L~ ~" stroke="red" stroke-width="~" clip-path="url(#c)"/>"#,
        r#"<path d="M~ ~Q~ ~ ~ ~L~ ~" fill="none" stroke="white" stroke-width="~" stroke-linejoin="round"/>"#,
        r#"<clipPath id="c" transform="rotate(~)"><path d="M~ ~L~ ~ ~ ~"/><circle r="~"/></clipPath>"#,
        r#"<rect width="~" height="~" rx="~" transform="matrix(~ ~ ~ ~ ~ ~)" clip-path="url(#c)"/>"#,
        r#"<svg x="~" width="~" viewBox="~ ~ ~ ~"><circle r="~" fill="white" stroke="red"/></svg>"#,
        r#"<marker id="m" orient="auto" refX="~"><circle r="~"/></marker><path d="M~ ~h~v~z" style="marker:url(#m)"/>"#,
    ];
    let (mut rng, mut opened) = (Rng::with_seed(4), 0);
    for _ in 0..3000 {
        let template: String = (0..4).map(|_| TEMPLATES[rng.usize(..TEMPLATES.len())]).collect();
        let wildest = rng.usize(8..=NUMBERS.len());
        let content: String = template
            .split_inclusive('~')
            .map(|part| part.replace('~', NUMBERS[rng.usize(..wildest)]))
            .collect();
        match open_files(
            &[("file", page(&(content.clone() + SPECK)).as_bytes())],
            &Options::default(),
        ) {
            Ok(_) => opened += 1,
            Err(error) => assert!(
                ["coordinate", "not a finite number"]
                    .iter()
                    .any(|cause| error.to_string().contains(cause)),
                "{error}: {content}"
            ),
        }
    }
    assert!(opened > 2000, "{opened}");
}
