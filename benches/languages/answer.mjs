// Answers a request of compare.py with the JavaScript package.

import { readFileSync } from "node:fs";
import { init, Scene } from "raygeom";

await init();
const request = JSON.parse(readFileSync(0, "utf8"));
const level = Scene.open("map.json", { "map.json": readFileSync(request.scene_path) });
const filters = {
  layers: request.layer === null ? undefined : level.layerMask(request.layer),
  exclude: request.exclude,
  allowTouch: request.allow_touch,
  skipInside: request.skip_inside,
};
const options = { ...filters, maxDistance: request.range };
const ball = { circle: { center: [0, 0], radius: request.radius } };

function convertHit(hit) {
  return hit === null ? [] : [hit.object, hit.distance, hit.point.x, hit.point.y, hit.normal.x, hit.normal.y];
}

const results = request.rays.map((ray) => {
  const [origin, direction, end] = ray.map(([x, y]) => ({ x, y }));
  const view = level.view(origin, options);
  return {
    cast: convertHit(level.cast(origin, direction, options)),
    sweep: convertHit(level.sweep(ball, origin, direction, options)),
    is_blocked: level.isBlocked(origin, end, filters),
    area: view.area,
    polygon: [...view.polygon],
  };
});
process.stdout.write(JSON.stringify(results));
