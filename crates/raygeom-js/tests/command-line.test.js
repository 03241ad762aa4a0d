// Each query against the command line's results, bit for bit. `RAYGEOM` names that program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { init, Scene } from "raygeom";

await init();
let seed = 7;
// Sums of these are 32-bit floats too, so their decimals round to the same ones in both programs.
const random = (most) => Math.floor((2 ** 14 * most * (seed = (seed * 48271) % 2147483647)) / 2147483647) / 2 ** 14;
// Half of the coordinates are whole numbers, so that rays meet corners and run along edges.
const coordinate = (most) => (random(1) < 0.5 ? Math.floor(random(most)) : random(most));
const vertices = (count) => Array.from({ length: count }, () => [coordinate(4), coordinate(4)]);
const SHAPES = [
  () => ({ box: [0, 0, 1 + coordinate(2), 1] }),
  () => ({ circle: { center: [0, 1], radius: 0.5 + random(1) } }),
  () => ({ capsule: { start: [0, 0], end: vertices(1)[0], radius: 0.5 } }),
  () => ({ hull: vertices(5) }),
  () => ({ polygon: vertices(6), holes: [vertices(3)] }),
  () => ({ polyline: vertices(4) }),
];
const objects = Array.from({ length: 120 }, (_, i) => ({
  ...SHAPES[i % 6](),
  pose: { position: [coordinate(60), coordinate(60)], angle: i % 5 ? 0 : random(6) },
}));

const folder = mkdtempSync(join(tmpdir(), "raygeom-"));
after(() => rmSync(folder, { recursive: true }));
const sceneFile = join(folder, "scene.json");
writeFileSync(sceneFile, JSON.stringify({ raygeom: 2, objects }));
const built = new Scene();
for (const {
  pose: {
    position: [x, y],
    angle,
  },
  ...shape
} of objects)
  built.add(shape, { position: { x, y }, angle });

const levelFile = new URL("../example/level.tmx", import.meta.url).pathname;
const opened = (path) => Scene.open(path, { [path]: readFileSync(path) });

for (const [name, scene, file, size] of [
  ["built", built, sceneFile, 60],
  ["opened", opened(sceneFile), sceneFile, 60],
  ["Tiled", opened(levelFile), levelFile, 400],
]) {
  const rays = Array.from({ length: 1500 }, () => [
    coordinate(size),
    coordinate(size),
    coordinate(6) - 3,
    1 + coordinate(2),
  ]);
  const each = (query) => rays.map(([x, y, dx, dy]) => query({ x, y }, { x: dx, y: dy }));
  const maxDistance = size / 4;
  const run = (args, input) =>
    execFileSync(process.env.RAYGEOM, [args[0], file, ...args.slice(1)], { input, encoding: "utf8", stdio: "pipe" })
      .trim()
      .split("\n")
      .slice(1)
      .map((row) => row.split(","));

  /** Returns the command's hits, as a list for each ray. */
  function hitsOf(flags, header = "x,y,dx,dy,max", rows = rays.map((ray) => [...ray, maxDistance])) {
    const hits = rays.map(() => []);
    for (const [ray, object, ...rest] of run(["cast", "--rays", "-", ...flags], [header, ...rows].join("\n"))) {
      const [distance, x, y, normalX, normalY] = rest.map(Math.fround);
      if (object === "") continue;
      const { data } = scene.get(Number(object));
      hits[ray].push({
        object: Number(object),
        data,
        distance,
        point: { x, y },
        normal: { x: normalX, y: normalY },
        startedInside: rest[5] === "true",
      });
    }
    return hits;
  }
  const closest = (...flags) => hitsOf(flags).map(([hit]) => hit ?? null);

  test(`casts in the ${name} scene`, () => {
    const expected = closest();
    assert.ok(expected.filter((hit) => hit?.distance > 0).length > 300);
    assert.deepEqual(
      each((origin, direction) => scene.cast(origin, direction, { maxDistance })),
      expected,
    );
    assert.deepEqual(
      each((origin, direction) => scene.cast(origin, direction, { maxDistance, filter: () => true })),
      expected,
    );
    assert.deepEqual(
      each((origin, direction) => scene.castAll(origin, direction, { maxDistance })),
      hitsOf(["--all"]),
    );

    const [objects, normals] = [new Float64Array(rays.length), new Float32Array(2 * rays.length)];
    const distances = scene.castMany(new Float32Array(rays.flat()), new Float32Array(rays.length), {
      maxDistance,
      objects,
      normals,
    });
    assert.deepEqual(
      [...distances],
      expected.map((hit) => hit?.distance ?? Infinity),
    );
    assert.deepEqual(
      [...objects],
      expected.map((hit) => hit?.object ?? -1),
    );
    assert.deepEqual(
      [...normals],
      expected.flatMap((hit) => [hit?.normal.x ?? NaN, hit?.normal.y ?? NaN]),
    );
    const stops = each((origin, direction) => scene.advance(origin, direction, maxDistance).stoppedBy?.object);
    assert.deepEqual(
      stops,
      expected.map((hit) => hit?.object),
    );
  });

  test(`lines of sight, points and overlaps in the ${name} scene`, () => {
    const blocked = hitsOf([], "x,y,to_x,to_y", rays).map((hits) => hits.length > 0);
    assert.deepEqual(
      each((from, to) => scene.isBlocked(from, to)),
      blocked,
    );
    const startedIn = (...flags) =>
      hitsOf(["--all", ...flags]).map((hits) => hits.filter((hit) => hit.startedInside).map((hit) => hit.object));
    const inside = startedIn();
    assert.deepEqual(
      each((point) => scene.objectsAt(point)),
      inside,
    );
    assert.deepEqual(
      each((point) => scene.objectsOverlapping({ box: [-1, -0.5, 1, 0.5] }, point)),
      startedIn("--box", "2,1"),
    );
    assert.deepEqual(
      each((point) => scene.nearest(point).distance <= 1.3),
      startedIn("--radius", "1.3").map((ids) => ids.length > 0),
    );
  });

  test(`sweeps in the ${name} scene`, () => {
    const sweeps = (shape, allowTouch) =>
      each((origin, direction) => scene.sweep(shape, origin, direction, { maxDistance, allowTouch }));
    assert.deepEqual(sweeps({ circle: { center: [0, 0], radius: 0.75 } }), closest("--radius", "0.75"));
    assert.deepEqual(sweeps({ box: [-1, -0.5, 1, 0.5] }), closest("--box", "2,1"));
    assert.deepEqual(sweeps({ box: [-1, -0.5, 1, 0.5] }, true), closest("--box", "2,1", "--allow-touch"));
  });

  test(`views in the ${name} scene`, () => {
    for (const [i, [x, y]] of rays.slice(0, 16).entries()) {
      const [cone, flags] =
        i % 2 ? [{ heading: Math.PI / 2, fov: Math.PI }, ["--heading", "90", "--fov", "180"]] : [{}, []];
      const view = scene.view({ x, y }, { maxDistance, ...cone });
      const vertices = run(["view", "--at", `${x},${y}`, "--range", `${maxDistance}`, ...flags]);
      assert.deepEqual(view.polygon, new Float32Array(vertices.flatMap((row) => row.slice(-2))));
      const [[, , , area]] = run(["view", "--points", "-", "--range", `${maxDistance}`, ...flags], `x,y\n${x},${y}`);
      assert.equal(Math.fround(view.area), Math.fround(area));
      for (let probe = 0; probe < 100; probe++) {
        const point = { x: x + random(maxDistance) - maxDistance / 2, y: y + random(maxDistance / 2) };
        assert.equal(view.contains(point), !scene.isBlocked({ x, y }, point));
      }
    }
  });
}
