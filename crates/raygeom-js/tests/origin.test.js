// Scene files that have an origin, and snapping.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene } from "raygeom";

await init();
const EAST = { x: 1, y: 0 };
// 32-bit floats are half a unit apart here.
const [X, Y] = [645_000, 5_772_000];
const getPoint = (x, y) => ({ x: X + x, y: Y + y });

function openLevel(origin = { offset: [X, Y] }) {
  const objects = [{ box: [4, -1, 5, 1] }, { box: [-9, -3, 9, -2] }];
  const file = { raygeom: 1, origin, objects, markers: [{ point: [0, 0.125] }], regions: [{ box: [0, 0, 1, 0.25] }] };
  return Scene.open("a.json", { "a.json": JSON.stringify(file) });
}

test("queries take and return the source's coordinates", () => {
  const level = openLevel();
  const start = level.markers[0].position;
  assert.deepEqual(start, getPoint(0, 0.125));
  assert.deepEqual(level.cast(start, EAST).point, getPoint(4, 0.125));
  assert.deepEqual(level.nearest(getPoint(3, 0.125)).point, getPoint(4, 0.125));
  assert.deepEqual(level.advance(start, EAST, 1.5).position, getPoint(1.5, 0.125));
  assert.deepEqual(level.get(0).shape, { box: [X + 4, Y - 1, X + 5, Y + 1] });
  assert.deepEqual(level.regionsAt(start)[0].shape, { box: [X, Y, X + 1, Y + 0.25] });
  const view = level.view(start, { maxDistance: 0.1 });
  assert.deepEqual([view.contains(getPoint(0, 0.2)), view.contains(getPoint(0, 0.24))], [true, false]);
});

test("castMany needs 64-bit rays", () => {
  const [level, rays] = [openLevel(), [X + 0.125, Y + 0.9, 1, 0]];
  assert.equal(level.castMany(new Float64Array(rays), new Float32Array(1))[0], 3.875);
  assert.throws(() => level.castMany(new Float32Array(rays), new Float32Array(1)), /rays: expected a Float64Array/);
});

test("edits take the source's coordinates", () => {
  const level = openLevel();
  const start = getPoint(0, 0.125);
  const ball = level.add({ circle: { center: [0, 0], radius: 0.25 } });
  level.setPose(ball, getPoint(3, 0.125));
  assert.deepEqual([level.cast(start, EAST).distance, level.get(ball).position], [2.75, getPoint(3, 0.125)]);
  level.add({ polyline: [getPoint(2, 0.1), getPoint(2, 0.15)] });
  assert.equal(level.cast(start, EAST).distance, 2);
  assert.deepEqual(level.centerOrigin(0), getPoint(4.5, 0));
});

test("a character moves in the source's coordinates", () => {
  const hero = openLevel().character({ box: [-0.5, 0, 0.5, 1] }, { position: getPoint(0.125, 0), up: { x: 0, y: 1 } });
  hero.move({ x: 0, y: -5 });
  assert.deepEqual([hero.position, hero.floor.point.y], [getPoint(0.125, -2), Y - 2]);
});

test("a position that is not on the earth is named", () => {
  const level = openLevel({ lon_lat: [5.1, 52.09] });
  assert.ok(Math.abs(level.cast({ x: 5.1, y: 52.09 }, EAST).distance - 4) < 1e-6);
  assert.throws(() => level.cast({ x: 5, y: 95 }, EAST), /^RangeError: origin: \(5.0, 95.0\) is not a longitude/);
  assert.throws(() => level.isBlocked({ x: 5, y: 52 }, { x: 5, y: 95 }), /^RangeError: to: /);
});

test("with allowTouch, every ray leaves a slanted wall", () => {
  const scene = new Scene();
  scene.add({ hull: [0, 37, 0].map((y, index) => [index > 0 ? 100 : 0, y]) });
  const [up, options] = [{ x: 0, y: 1 }, { allowTouch: true }];
  for (let x = 1; x < 100; x++) {
    const { point } = scene.cast({ x, y: 99 }, { x: 0, y: -1 });
    assert.equal(scene.cast(point, up, options), null);
    assert.deepEqual(scene.castAll(point, up, options), []);
    assert.equal(scene.castMany(new Float32Array([point.x, point.y, 0, 1]), new Float32Array(1), options)[0], Infinity);
    assert.equal(scene.isBlocked({ x, y: 99 }, point, options), false);
  }
});

test("a shape keeps its precision whether it is drawn about zero or in the map", () => {
  const level = openLevel();
  const start = getPoint(0, 0.125);
  const inMap = { box: [X + 2, Y + 0.0625, X + 3, Y + 0.1875] };
  const id = level.add(inMap, { angle: 0 });
  assert.deepEqual(level.get(id).shape, inMap);
  level.setShape(id, { box: [0, -0.0625, 1, 0.0625] });
  level.setPose(id, getPoint(2, 0.125));
  assert.deepEqual([level.get(id).shape, level.cast(start, EAST).distance], [inMap, 2]);
  const overlapCounts = [0.25, 0.3].map((y) => level.regionsOverlapping({ box: [X, Y + y, X + 1, Y + 1] }).length);
  assert.deepEqual(overlapCounts, [1, 0]);
});

test("an empty file keeps its origin", () => {
  const level = Scene.open("a", { a: JSON.stringify({ raygeom: 1, origin: { offset: [X, Y] }, objects: [] }) });
  const hero = level.character({ circle: { center: [0, 0], radius: 1 } });
  hero.position = getPoint(0, 0.125);
  assert.deepEqual(hero.position, getPoint(0, 0.125));
});

test("in lon/lat, a character's y is north", () => {
  const position = { x: 5.3, y: 52.09 };
  const hero = openLevel({ lon_lat: [5.1, 52.09] }).character({ circle: { center: [0, 0], radius: 1 } }, { position });
  hero.move({ x: 0, y: 1000 });
  assert.ok(Math.abs(hero.position.x - position.x) < 1e-6, `longitude ${hero.position.x}`);
});
