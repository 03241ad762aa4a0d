// The package inside frameworks and test runners.

import { reactive } from "@vue/reactivity";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { init, Scene } from "raygeom";

await init();
const [ZERO, EAST] = [
  { x: 0, y: 0 },
  { x: 1, y: 0 },
];
const FILE = '{"raygeom": 1, "objects": [{"box": [4, -1, 5, 1], "name": "tür", "layer": "Walls"}]}';

test("a level works in Vue's reactive state", () => {
  const state = reactive({ level: Scene.open("a.json", { "a.json": FILE }) });
  state.hero = state.level.character({ circle: { center: ZERO, radius: 1 } });
  state.hero.move({ x: 9, y: 0 });
  assert.equal(state.hero.position.x, 3);
  assert.equal(state.level.clone().cast(ZERO, EAST, { exclude: [state.hero] }).distance, 4);
});

test("a level opens without the TextDecoder and TextEncoder globals", () => {
  const program = `delete globalThis.TextDecoder; delete globalThis.TextEncoder;
    const { init, Scene } = await import("raygeom");
    await init();
    console.log(Scene.open("a.json", { "a.json": ${JSON.stringify(FILE)} }).get(0).data.name);`;
  assert.equal(execFileSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8" }), "tür\n");
});

test("arrays from another realm are accepted", () => {
  const bytes = [...new TextEncoder().encode(FILE)];
  const level = Scene.open("a.json", { "a.json": runInNewContext(`new Uint8Array([${bytes}]).buffer`) });
  const [rays, distances] = runInNewContext("[new Float32Array([0, 0, 1, 0]), new Float32Array(1)]");
  assert.equal(level.castMany(rays, distances)[0], 4);
});

test("JSON.stringify refuses a scene", () => {
  assert.throws(() => JSON.stringify({ scene: new Scene() }), /TypeError: a scene cannot be converted to JSON/);
});

test("the package runs no script on install", () => {
  const { scripts } = JSON.parse(readFileSync(new URL(import.meta.resolve("raygeom/package.json"))));
  assert.deepEqual(Object.keys(scripts), ["prepack"]);
});
