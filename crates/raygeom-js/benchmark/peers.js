// Each peer's closest hit, with its normal, among the same shapes. Each function returns one that casts a ray.

import RAPIER from "@dimforge/rapier2d-compat";
import * as ex from "excalibur";
import * as planck from "planck";

/** Returns a shape as parts that every peer has: a circle, a convex polygon of up to 8 corners, or segments. */
function partsOf(shape) {
  if (shape.circle) return [shape];
  if (shape.capsule) throw new Error("the benchmark takes no capsules");
  const [left, top, right, bottom] = shape.box ?? [];
  const points = shape.hull ??
    shape.polygon ??
    shape.polyline ?? [
      [left, top],
      [right, top],
      [right, bottom],
      [left, bottom],
    ];
  const turns = points.map(([x, y], i) => {
    const [[ax, ay], [bx, by]] = [points.at(i - 2), points.at(i - 1)];
    return Math.sign((bx - ax) * (y - by) - (by - ay) * (x - bx));
  });
  if (
    !shape.polyline &&
    !shape.holes &&
    points.length <= 8 &&
    Math.abs(turns.reduce((a, b) => a + b)) === points.length
  ) {
    return [{ convex: points }];
  }
  const edges = [points, ...(shape.holes ?? [])].flatMap((ring) =>
    ring.map((end, i) => ({ segment: [ring.at(i - 1), end] })),
  );
  return edges.slice(shape.polyline ? 1 : 0).filter(({ segment: [a, b] }) => a[0] !== b[0] || a[1] !== b[1]);
}

const pointOf = ([x, y]) => ({ x, y });

export async function rapier(shapes, range) {
  await RAPIER.init();
  const [world, { ColliderDesc }] = [new RAPIER.World({ x: 0, y: 0 }), RAPIER];
  for (const { circle, convex, segment } of shapes.flatMap(partsOf)) {
    if (circle) world.createCollider(ColliderDesc.ball(circle.radius).setTranslation(...circle.center));
    if (convex) world.createCollider(ColliderDesc.convexHull(new Float32Array(convex.flat())));
    if (segment) world.createCollider(ColliderDesc.segment(...segment.map(pointOf)));
  }
  // A step builds the broad phase.
  world.step();
  return (origin, direction) =>
    world.castRayAndGetNormal(new RAPIER.Ray(origin, direction), range, true)?.timeOfImpact ?? Infinity;
}

export function planckWorld(shapes, range) {
  const world = new planck.World();
  const body = world.createBody();
  for (const { circle, convex, segment } of shapes.flatMap(partsOf)) {
    if (circle) body.createFixture(new planck.Circle(pointOf(circle.center), circle.radius));
    if (convex) body.createFixture(new planck.Polygon(convex.map(pointOf)));
    if (segment) body.createFixture(new planck.Edge(...segment.map(pointOf)));
  }
  let nearest;
  const clip = (_fixture, _point, _normal, fraction) => (nearest = fraction);
  return (origin, direction) => {
    nearest = Infinity;
    world.rayCast(origin, { x: origin.x + range * direction.x, y: origin.y + range * direction.y }, clip);
    return nearest * range;
  };
}

export function excalibur(shapes, range) {
  const grid = new ex.SparseHashGridCollisionProcessor({ size: range / 10 });
  const vector = (point) => ex.vec(...point);
  for (const { circle, convex, segment } of shapes.flatMap(partsOf)) {
    const collider = circle
      ? new ex.CircleCollider({ radius: circle.radius, offset: vector(circle.center) })
      : convex
        ? new ex.PolygonCollider({ points: convex.map(vector) })
        : new ex.EdgeCollider({ begin: vector(segment[0]), end: vector(segment[1]) });
    new ex.Actor({ collider, collisionType: ex.CollisionType.Fixed }).collider.update();
    grid.track(collider);
  }
  const options = { maxDistance: range };
  return (origin, direction) =>
    grid.rayCast(new ex.Ray(ex.vec(origin.x, origin.y), ex.vec(direction.x, direction.y)), options)[0]?.distance ??
    Infinity;
}
