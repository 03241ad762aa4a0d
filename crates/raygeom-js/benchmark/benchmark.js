// Casts the same rays with raygeom and its peers, in turns.
// Usage: node benchmark.js [--range 100] [--rounds 9] [--rays 20000] [SCENE_FILE_OR_TILED_MAP [ITS_OTHER_FILES...]]

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { init, Scene } from "raygeom";
import { excalibur, planckWorld, rapier } from "./peers.js";

const defaults = Object.entries({ range: "100", rounds: "9", rays: "20000" });
const options = Object.fromEntries(defaults.map(([name, value]) => [name, { type: "string", default: value }]));
const { values, positionals: paths } = parseArgs({ options, allowPositionals: true });
const [range, rounds, count] = [values.range, values.rounds, values.rays].map(Number);

// Park and Miller's generator.
let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

function generatedTown() {
  const town = new Scene();
  for (let i = 0; i < 1200; i++) {
    const [x, y, width, height] = [256, 256, 7, 7].map((most) => 1 + Math.floor(most * random()));
    town.add({ box: [x, y, x + width, y + height] });
  }
  return town;
}

/** Returns rays that start in free space, among the scene's objects. */
function raysIn(scene) {
  const far = 1e6;
  const [left, top, right, bottom] = [
    [-far, 0],
    [0, -far],
    [far, 0],
    [0, far],
  ].map(([x, y]) => scene.nearest({ x, y }).point[x ? "x" : "y"]);
  const rays = [];
  while (rays.length < count) {
    const origin = {
      x: Math.fround(left + (right - left) * random()),
      y: Math.fround(top + (bottom - top) * random()),
    };
    const angle = 2 * Math.PI * random();
    if (scene.objectsAt(origin).length === 0) rays.push([origin, { x: Math.cos(angle), y: Math.sin(angle) }]);
  }
  return rays;
}

await init();
const scene =
  paths.length > 0
    ? Scene.open(paths[0], Object.fromEntries(paths.map((path) => [path, readFileSync(path)])))
    : generatedTown();
const [shapes, rays, castOptions] = [
  scene.ids().map((id) => scene.get(id).shape),
  raysIn(scene),
  { maxDistance: range },
];
const packed = new Float32Array(rays.flat().flatMap(({ x, y }) => [x, y]));

const oneByOne = (cast) => (distances) => rays.forEach((ray, i) => (distances[i] = cast(ray[0], ray[1])));
const peers = {
  "rapier2d-compat": oneByOne(await rapier(shapes, range)),
  planck: oneByOne(planckWorld(shapes, range)),
  Excalibur: oneByOne(excalibur(shapes, range)),
};
const contenders = Object.entries({
  "raygeom, `cast`": oneByOne((origin, direction) => scene.cast(origin, direction, castOptions)?.distance ?? Infinity),
  "raygeom, `castMany`": (distances) => scene.castMany(packed, distances, castOptions),
  ...peers,
}).map(([name, run]) => ({ name, run, distances: new Float32Array(count), times: [] }));

// The first round only warms up the compilers.
for (let round = 0; round <= rounds; round++) {
  for (const { run, distances, times } of contenders) {
    const start = performance.now();
    run(distances);
    if (round > 0) times.push((1e6 * (performance.now() - start)) / count);
  }
}

const median = ({ times }) => times.toSorted((a, b) => a - b)[times.length >> 1];
const fastestPeer = Math.min(...contenders.filter(({ name }) => name in peers).map(median));
console.log(
  `${scene.size} objects\n\n| Library | ns a ray | × the fastest peer | Rays that agree |\n|---|--:|--:|--:|`,
);
for (const contender of contenders) {
  const agrees = (distance, i) =>
    Math.abs(Math.min(distance, range) - Math.min(contenders[0].distances[i], range)) < range / 1000;
  const [time, agreement] = [median(contender), contender.distances.filter(agrees).length / count];
  console.log(
    `| ${contender.name} | ${time.toFixed(0)} | ${(fastestPeer / time).toFixed(1)} | ${(100 * agreement).toFixed(2)}% |`,
  );
}
