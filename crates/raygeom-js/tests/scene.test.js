// Edits, filters, characters, levels and bad input.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { init, Scene } from "raygeom";

await init();
const [ZERO, EAST, DOWN, UP] = [
  { x: 0, y: 0 },
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: 0, y: -1 },
];
const SQUARE = { box: [-1, -1, 1, 1] };
const BODY = { box: [-8, -28, 8, 0] };

/** Walls whose near sides are at x = 4, 8 and 12, on the layers 1, 2 and 4. */
function walls() {
  const scene = new Scene();
  ["a", "b", "c"].forEach((data, i) => scene.add({ box: [4 + 4 * i, -5, 5 + 4 * i, 5] }, { data, layers: 1 << i }));
  return scene;
}

test("filters choose what is hit", () => {
  const scene = walls();
  const cases = [
    [{ layers: 6 }, "b"],
    [{ layers: ~3 }, "c"],
    [{ layers: 0 }, undefined],
    [{ exclude: 0 }, "b"],
    [{ exclude: [0, 1, 99] }, "c"],
    [{ exclude: [0], filter: (_, data) => data !== "b" }, "c"],
    [{ maxDistance: 3 }, undefined],
  ];
  for (const [options, data] of cases) assert.equal(scene.cast(ZERO, EAST, options)?.data, data);
  assert.equal(scene.cast({ x: 4.5, y: 0 }, EAST, { skipInside: true }).data, "b");
  assert.equal(scene.cast({ x: 5, y: 0 }, EAST, { allowTouch: true }).data, "b");
  assert.ok(!scene.isBlocked(ZERO, { x: 9, y: 0 }, { exclude: [0, 1] }));
  const { objects, targets } = scene.view(ZERO, { layers: 2, targets: 5 });
  assert.deepEqual([objects, targets], [[1], [0]]);
});

test("objects move, change and describe themselves", () => {
  const scene = walls();
  assert.deepEqual(scene.centerOrigin(0), { x: 4.5, y: 0 });
  scene.setPose(0, { x: 7, y: 0 }, Math.PI / 2);
  scene.setPose(0, { x: 6, y: 0 });
  assert.equal(scene.cast(ZERO, EAST).distance, 1);
  scene.setShape(0, { circle: { center: ZERO, radius: 2 } });
  scene.setLayers(0, 8);
  scene.setData(0, "ball");
  const shape = { circle: { center: [6, 0], radius: 2 } };
  assert.deepEqual(scene.get(0), {
    shape,
    position: { x: 6, y: 0 },
    angle: Math.fround(Math.PI / 2),
    layers: 8,
    data: "ball",
  });
  assert.deepEqual(scene.nearest(ZERO), { object: 0, data: "ball", distance: 4, point: { x: 4, y: 0 } });
});

test("a stale id never names the object that has its slot", () => {
  const scene = walls();
  let id = 0;
  for (let round = 0; round < 600; round++) {
    const stale = id;
    assert.ok(scene.remove(stale));
    id = scene.add({ box: [4, -5, 5, 5] }, { data: round });
    assert.ok(!scene.has(stale) && !scene.remove(stale));
    assert.throws(() => scene.setPose(stale, ZERO), { name: "RangeError", message: /^object: .* removed/ });
    const { object, data } = scene.cast(ZERO, EAST, { exclude: stale });
    assert.deepEqual([object, data], [id, round]);
  }
  assert.deepEqual(scene.ids(), [id, 1, 2]);
});

test("bad input is named, and changes nothing", () => {
  const scene = walls();
  const [nan, rays, one] = [{ x: NaN, y: 0 }, new Float32Array([0, 0, 1, 0]), new Float32Array(1)];
  const rangeErrors = {
    origin: [
      () => scene.cast(nan, EAST),
      () => scene.castAll({ x: 1e13, y: 0 }, EAST),
      () => scene.sweep(SQUARE, nan, EAST),
    ],
    direction: [
      () => scene.cast(ZERO, ZERO),
      () => scene.cast(ZERO, nan),
      () => scene.advance(ZERO, { x: 1e-60, y: 0 }, 1),
    ],
    maxDistance: [
      () => scene.cast(ZERO, EAST, { maxDistance: NaN }),
      () => scene.view(ZERO, { maxDistance: -1 }),
      () => scene.castMany(rays, one, { maxDistance: NaN }),
    ],
    to: [() => scene.isBlocked(ZERO, nan)],
    layers: [() => scene.cast(ZERO, EAST, { layers: 0.5 }), () => scene.add(SQUARE, { layers: NaN })],
    exclude: [() => scene.cast(ZERO, EAST, { exclude: NaN })],
    "rays: ray 1": [() => scene.castMany(new Float32Array([...rays, 0, NaN, 1, 0]), new Float32Array(2))],
    rays: [() => scene.castMany(new Float32Array(3), one)],
    distances: [() => scene.castMany(rays, new Float32Array())],
    "shape.box": [() => scene.add({ box: [1, 1, 0, 0] }), () => scene.add({ box: [0, 0, NaN, 1] })],
    "shape.polygon[1]": [
      () =>
        scene.add({
          polygon: [
            [0, 0],
            [Infinity, 0],
          ],
        }),
    ],
    "shape.circle.radius": [() => scene.add({ circle: { center: ZERO, radius: -1 } })],
    shape: [
      () => scene.add({ hull: [] }),
      () => scene.add({ polygon: [] }),
      () => scene.character({ polyline: [ZERO, EAST, DOWN] }),
    ],
    position: [() => scene.setPose(0, nan), () => scene.view(nan), () => scene.character(BODY, { position: nan })],
    angle: [() => scene.setPose(0, ZERO, NaN)],
    fov: [() => scene.view(ZERO, { fov: 90 }), () => scene.view(ZERO, { fov: NaN })],
    length: [() => scene.advance(ZERO, EAST, Infinity)],
    maxSlope: [() => scene.character(BODY, { up: UP, maxSlope: 45 })],
    object: [() => scene.getCharacter(0), () => scene.get(3)],
    path: [() => Scene.open("a.tmx", {})],
    files: [() => Scene.open("a", { a: "" }), () => Scene.open("a.tmx", { "a.tmx": "<map" })],
  };
  const typeErrors = {
    origin: [() => scene.cast([0, 0], EAST), () => scene.cast(null, EAST), () => scene.cast({ x: "1", y: 0 }, EAST)],
    options: [
      () => scene.cast(ZERO, EAST, { maxDist: 5 }),
      () => scene.character(BODY, { Up: UP }),
      () => scene.cast(ZERO, EAST, 50),
      () => scene.add(SQUARE, null),
    ],
    layers: [() => scene.cast(ZERO, EAST, { layers: "walls" })],
    filter: [() => scene.cast(ZERO, EAST, { filter: true })],
    shape: [() => scene.add({ rect: [0, 0, 1, 1] }), () => scene.add(), () => scene.add({ ...SQUARE, hull: [] })],
    rays: [() => scene.castMany([0, 0, 1, 0], one)],
    up: [() => scene.character(BODY, { stepHeight: 4 })],
    'files["a"]': [() => Scene.open("a", { a: 3 })],
  };
  for (const [type, cases] of [
    [RangeError, rangeErrors],
    [TypeError, typeErrors],
  ]) {
    for (const [name, calls] of Object.entries(cases)) {
      for (const call of calls)
        assert.throws(call, (error) => error instanceof type && error.message.startsWith(`${name}: `), `${call}`);
    }
  }
  assert.deepEqual([scene.size, scene.cast(ZERO, EAST).distance], [3, 4]);
});

test("a callback may throw or query, but not edit", () => {
  const scene = walls();
  const hero = scene.character(BODY, { position: { x: -50, y: 0 } });
  const queries = [
    (filter) => scene.cast(ZERO, EAST, { filter }),
    (filter) => scene.view(ZERO, { filter }),
    (filter) =>
      scene.castMany(
        new Float32Array(256).map((_, i) => i % 4 === 2),
        new Float32Array(64),
        { filter },
      ),
    (ricochets) => scene.advance(ZERO, EAST, 9, { ricochets }),
  ];
  const edits = [
    () => scene.add(SQUARE),
    () => scene.remove(0),
    () => scene.setPose(0, EAST),
    () => hero.move(EAST),
    () => scene.free(),
  ];
  for (const query of queries) {
    for (const thrown of [new Error("mine"), "text", undefined]) {
      const fail = () => {
        throw thrown;
      };
      assert.throws(
        () => query(fail),
        (error) => error === thrown,
      );
    }
    for (const edit of edits)
      assert.throws(() => query(edit), { name: "TypeError", message: /inside a query's callback/ });
    const asksAgain = () =>
      scene.view(DOWN, { filter: (id) => id === 2 }).objects[0] === 2 && scene.castAll(DOWN, EAST).length === 3;
    assert.equal(JSON.stringify(query(asksAgain)), JSON.stringify(query(() => true)));
  }
  scene.remove(0);
  assert.equal(scene.cast(ZERO, EAST).data, "b");
});

test("a freed scene says so, and its results stay", () => {
  const scene = walls();
  const [view, hero] = [scene.view(ZERO), scene.character(BODY)];
  scene[Symbol.dispose]();
  scene.free();
  for (const use of [() => scene.cast(ZERO, EAST), () => scene.add(SQUARE), () => scene.clone(), () => hero.position]) {
    assert.throws(use, { name: "TypeError", message: /freed/ });
  }
  assert.ok(view.contains(EAST) && view.contains({ x: 4, y: 0 }) && !view.contains({ x: 6, y: 0 }));
});

test("results outlive a growth of memory, even in the middle of a query", () => {
  const scene = walls();
  const [hit, view] = [scene.cast(ZERO, EAST), scene.view(ZERO)];
  const before = structuredClone([hit, view.polygon]);
  let count = 1 << 20;
  const grow = () => Boolean(new Scene().castMany(new Float32Array(4 * (count *= 2)).fill(1), new Float32Array(count)));
  const memory = process.memoryUsage().external;
  grow();
  assert.ok(process.memoryUsage().external > memory + 3e7);
  assert.deepEqual([hit, view.polygon], before);
  assert.deepEqual(scene.cast(ZERO, EAST, { filter: (id) => id === 0 && (count > 4e6 || grow()) }), hit);
});

test("a character's settings change between moves", () => {
  const scene = new Scene();
  scene.add({ box: [-100, 0, 100, 16] });
  scene.add({ box: [-100, -116, 100, -100] }, { data: "ceiling" });
  scene.add({ box: [20, -100, 30, 0] }, { layers: 2 });
  const hero = scene.character(BODY, { up: UP, layers: 4 });
  assert.deepEqual([hero.up, hero.stepHeight, hero.solidLayers, hero.softLayers], [UP, 7, -1, 0]);

  hero.solidLayers &= ~2;
  hero.move({ x: 50, y: 1 });
  assert.deepEqual(hero.position, { x: 50, y: 0 });
  hero.up = DOWN;
  hero.move({ x: 0, y: -200 });
  assert.deepEqual([hero.floor.data, hero.position.y], ["ceiling", -72]);

  Object.assign(hero, { up: null, maxSlope: 0.5, stepHeight: 1, snapDistance: 2, oneWayLayers: 8, softLayers: 16 });
  assert.throws(() => (hero.stepHeight = -1), /^RangeError: stepHeight: .* not -1/);
  assert.throws(() => (hero.up = ZERO), /^RangeError: up/);
  const { up, maxSlope, stepHeight, snapDistance, oneWayLayers, softLayers } = hero;
  assert.deepEqual([up, maxSlope, stepHeight, snapDistance, oneWayLayers, softLayers], [null, 0.5, 1, 2, 8, 16]);
});

test("a character reports its floor's displacement", () => {
  const scene = new Scene();
  const lift = scene.add({ box: [-100, 0, 100, 16] });
  const hero = scene.character(BODY, { up: UP });
  hero.move(DOWN);
  scene.setPose(lift, { x: 3, y: -2 });
  hero.move({ x: 0, y: -5 });
  assert.deepEqual(hero.floorDisplacement, { x: 3, y: -2 });
});

test("a rejected move does not leave a drop pending", () => {
  const scene = new Scene();
  scene.add({ box: [-100, 0, 100, 16] }, { layers: 2 });
  const hero = scene.character(BODY, { up: UP, oneWayLayers: 2 });
  hero.move(DOWN);
  assert.throws(() => hero.move({ x: -1e12, y: 0 }, { dropThrough: true }), RangeError);
  hero.move(DOWN);
  assert.ok(hero.isOnFloor);
});

test("a character climbs a step, rides a lift, drops through it, and replays from a clone", () => {
  const scene = new Scene();
  scene.add({ box: [-100, 0, 200, 16] }, { data: "floor" });
  scene.add({ box: [40, -8, 200, 0] }, { data: "step" });
  scene.add({ box: [120, -400, 130, 0] }, { data: "wall" });
  const lift = scene.add({ box: [90, -8, 120, -6] }, { layers: 2, data: "lift" });
  const hero = scene.character(BODY, { up: UP, stepHeight: 9, oneWayLayers: 2, layers: 4, data: "hero" });
  for (let frame = 0; frame < 60; frame++) hero.move({ x: 2, y: 1 });
  assert.deepEqual(
    [hero.position.x, hero.isOnFloor, hero.isOnWall, hero.isOnCeiling, hero.isCrushed],
    [112, true, true, false, false],
  );
  assert.deepEqual(hero.remainingVelocity({ x: 2, y: 1 }), ZERO);
  assert.equal(scene.cast({ x: 0, y: -20 }, EAST).data, "hero");

  assert.throws(() => (hero.position.x += 1), TypeError);

  const saved = scene.clone();
  const play = (world) => {
    const player = world.getCharacter(hero);
    return Array.from({ length: 60 }, (_, frame) => {
      world.setPose(lift, { x: 0, y: -Math.min(frame, 40) });
      player.move({ x: 0, y: 5 }, { dropThrough: frame === 45 });
      return [player.position.y, player.floor?.data];
    });
  };
  const frames = play(scene);
  assert.deepEqual(
    [frames[44], frames[59]],
    [
      [-48, "lift"],
      [-8, "step"],
    ],
  );
  assert.deepEqual(play(saved), frames);
  assert.equal(saved.add(SQUARE), scene.add(SQUARE));
  scene.remove(hero);
  assert.throws(() => hero.move(EAST), { name: "RangeError", message: /^character: / });
});

test("top-down characters on a soft layer come apart", () => {
  const scene = new Scene();
  const pair = [0, 1].map((x) =>
    scene.character({ circle: { center: ZERO, radius: 8 } }, { position: { x, y: 0 }, layers: 2, softLayers: 2 }),
  );
  for (let frame = 0; frame < 30; frame++) pair.forEach((each) => each.move(ZERO));
  assert.ok(pair[1].position.x - pair[0].position.x >= 16 && !pair[0].isOnFloor);
});

test("a level finds its tileset, and keeps its markers and regions", () => {
  const map = `<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
    <tileset firstgid="1" source="../sets/rock.tsx"/>
    <layer name="Ground" width="2" height="1"><data encoding="csv">0,1</data></layer>
    <objectgroup name="Events"><object name="spawn" x="1" y="2"><point/></object>
      <object name="pond" x="0" y="0" width="8" height="8"><properties><property name="depth" type="int" value="3"/></properties></object>
    </objectgroup></map>`;
  const tileset = `<tileset name="rock" tilewidth="16" tileheight="16"><tile id="0"><objectgroup><object x="2" y="0" width="8" height="6"/></objectgroup></tile></tileset>`;
  for (const name of ["sets/rock.tsx", "rock.tsx"]) {
    const files = {
      "maps/cave.tmx": Buffer.from(`\ufeff${map}`, "utf16le"),
      [name]: new TextEncoder().encode(tileset).buffer,
    };
    const level = Scene.open("maps/cave.tmx", files).clone();
    const { distance, data } = level.cast(level.markers[0].position, EAST, { layers: level.layerMask("ground") });
    assert.deepEqual([distance, data.layer, level.tileSize, level.warnings], [17, "Ground", { x: 16, y: 16 }, []]);
    assert.deepEqual(
      level.regionsAt(EAST).map(({ properties, shape }) => [properties, shape]),
      [[{ depth: 3 }, { box: [0, 0, 8, 8] }]],
    );
    assert.deepEqual(level.regionsOverlapping(SQUARE, { x: 9, y: 9 }), level.regions);
    assert.equal(level.clone().regions[0], level.regions[0]);
    assert.throws(() => level.layerMask("Events"), /nothing on the layer "Events" was loaded; addLayers/);
    assert.equal(Scene.open("maps/cave.tmx", files, { addLayers: ["Events"] }).size, 2);
  }
  assert.throws(() => Scene.open("cave.tmx", { "cave.tmx": map }), /rock\.tsx: add it to the files/);
});

function outputOf(program) {
  return execFileSync(
    process.execPath,
    ["--input-type=module", "--expose-gc", "-e", `import { init, Scene } from "raygeom"; ${program}`],
    { encoding: "utf8" },
  );
}

test("without SIMD, or before init, the error says what is missing", () => {
  assert.match(
    outputOf("WebAssembly.validate = () => false; await init().catch((error) => console.log(error.message));"),
    /needs WebAssembly with SIMD/,
  );
  assert.match(outputOf("try { new Scene(); } catch (error) { console.log(error.message); }"), /await init\(\)/);
});

test("a scene that is dropped is freed", () => {
  const growth = outputOf(`await init();
    const sizes = [];
    for (let round = 0; round < 12; round++) {
      new Scene().add({ polyline: Array.from({ length: 100000 }, (_, i) => [i, i % 2]) });
      gc();
      await new Promise((resolve) => setTimeout(resolve, 10));
      sizes.push(process.memoryUsage().external);
    }
    console.log(sizes[11] - sizes[3]);`);
  assert.ok(Number(growth) < 3e6, growth);
});

test("it runs in a worker, from the WebAssembly file", async () => {
  const file = new URL(import.meta.resolve("raygeom/raygeom.wasm"));
  const program = `import(${JSON.stringify(import.meta.resolve("raygeom"))}).then(async ({ init, Scene }) => {
    const { parentPort, workerData } = require("node:worker_threads");
    await init(workerData);
    parentPort.postMessage(new Scene().add({ box: [0, 0, 1, 1] }));
  })`;
  const worker = new Worker(program, { eval: true, workerData: new WebAssembly.Module(readFileSync(file)) });
  assert.equal(await new Promise((resolve, reject) => worker.on("message", resolve).on("error", reject)), 0);
});
