// The built page, used as a visitor would. `.ci/web` runs this.

import assert from "node:assert/strict";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { download, drag, drop, dropFolder, hasTitle, pick, pressKeys, settle, visit } from "./visit.mjs";

// The page is one canvas, so things are found by where they are in a window of 1280 by 800.
const SAMPLE_RAY_END = [749, 281];
const EMPTY_GROUND = [[60, 120], [120, 170]];

const MAP = {
  "cave.tmx": `<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
    <tileset firstgid="1" source="sets/rock.tsx"/>
    <layer name="Decoration" width="3" height="1"><data encoding="csv">1,0,0</data></layer>
  </map>`,
  "rock.tsx": `<tileset name="rock" tilewidth="16" tileheight="16" tilecount="1" columns="1">
    <tile id="0"><objectgroup><object id="1" x="2" y="4" width="8" height="6"/></objectgroup></tile>
  </tileset>`,
};

function onPage(name, use) {
  test(name, async (context) => {
    const { page, openTab, errors, close } = await visit(process.env.PAGE);
    context.after(close);
    await hasTitle(page, "Untitled");
    await use(page, openTab, context);
    assert.deepEqual(errors, []);
  });
}

async function savedObjects(page) {
  return JSON.parse(await download(page, "Control+s")).objects;
}

onPage("dragging the ray's end changes the picture that is exported", async (page) => {
  const before = await download(page, "Control+e");
  assert.equal(await download(page, "Control+e"), before);
  await drag(page, SAMPLE_RAY_END, [300, 700]);
  assert.notEqual(await download(page, "Control+e"), before);
  assert.match(await page.title(), /^Untitled -/, "no shape was moved");
});

for (const [way, give] of Object.entries({ picked: pick, dropped: drop })) {
  onPage(`a map that is ${way} with its tileset opens, and is saved as a download`, async (page) => {
    await give(page, MAP);
    await hasTitle(page, "cave");
    assert.deepEqual((await savedObjects(page)).map((object) => object.box), [[2, 4, 10, 10]]);
  });
}

onPage("a map does not take another map's tileset, and a stray file does not hide it", async (page) => {
  await pick(page, { "README.md": "Notes", ...MAP });
  await hasTitle(page, "cave.tmx");
  await pick(page, { "mine.tmx": MAP["cave.tmx"] });
  await settle(page);
  await settle(page);
  assert.match(await page.title(), /^cave.tmx/);
});

const room = (width) => JSON.stringify({ raygeom: 1, objects: [{ box: [0, 0, width, 3] }] });

async function openAndEdit(page, files) {
  const [name] = Object.keys(files);
  await pick(page, files);
  await hasTitle(page, `${name} `);
  await page.keyboard.press("b");
  await drag(page, ...EMPTY_GROUND);
  await hasTitle(page, `${name}*`);
}

async function reload(page) {
  await page.reload();
  await hasTitle(page, "Untitled");
}

onPage("a reload offers the work of every tab that has ended", async (page, openTab) => {
  await openAndEdit(page, { "a.json": room(4) });
  const other = await openTab();
  await hasTitle(other, "Untitled");
  await openAndEdit(other, { "b.json": room(5) });
  await other.close();

  // The latest is first, and each has two buttons.
  await reload(page);
  await pressKeys(page, "Tab", "Tab", "Enter");
  await hasTitle(page, "a.json*");
  assert.equal((await savedObjects(page)).length, 2);
  await pressKeys(page, "Control+Shift+U", "Enter");
  await hasTitle(page, "b.json*");
});

onPage("work whose download is cancelled comes back, even after another file was opened", async (page) => {
  await openAndEdit(page, { "room.json": room(4) });
  const [file] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Control+s")]);
  await file.cancel();
  await hasTitle(page, "room.json ");
  await reload(page);
  await pressKeys(page, "Enter");
  await hasTitle(page, "room.json*");

  await savedObjects(page);
  await pick(page, { "other.json": room(5) });
  await hasTitle(page, "other.json");
  await reload(page);
  await pressKeys(page, "Enter");
  await hasTitle(page, "room.json*");
  assert.equal((await savedObjects(page)).length, 2);
});

onPage("of two files that have one name, the one that was picked opens", async (page) => {
  await openAndEdit(page, { "scene.json": room(4) });
  await pick(page, { "scene.json": room(5) });
  await Promise.all([page.waitForEvent("download"), pressKeys(page, "Shift", "Enter")]);
  await hasTitle(page, "scene.json ");
  assert.deepEqual(await savedObjects(page), [{ box: [0, 0, 5, 3] }]);
});

onPage("a map is read again from its own files, after a namesake is refused and after recovery", async (page) => {
  await openAndEdit(page, MAP);
  await pick(page, { "cave.tmx": "<map" });
  await pressKeys(page, "Shift", "Escape");
  await reload(page);
  await pressKeys(page, "Enter");
  await hasTitle(page, "cave.tmx*");
  // The form's first button imports the map again, and the question's second discards the edit.
  await pressKeys(page, "Control+i", "Enter", "Tab", "Enter");
  await hasTitle(page, "cave.tmx ");
  assert.deepEqual((await savedObjects(page)).map((object) => object.box), [[2, 4, 10, 10]]);
});

onPage("leaving asks first only if the work could not be stored", async (page) => {
  const questions = [];
  page.on("dialog", (dialog) => (questions.push(dialog.type()), dialog.accept()));
  await openAndEdit(page, { "room.json": room(4) });
  await reload(page);
  assert.deepEqual(questions, []);

  await pressKeys(page, "Escape");
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("the disk is full", "QuotaExceededError");
    };
  });
  await openAndEdit(page, { "room.json": room(4) });
  await reload(page);
  assert.deepEqual(questions, ["beforeunload"]);
});

onPage("a dropped folder keeps its subfolders, and asks which of its maps to open", async (page, _, context) => {
  const folder = await mkdtemp(join(tmpdir(), "raygeom-"));
  context.after(() => rm(folder, { recursive: true }));
  const files = {
    "maps/a.tmx": MAP["cave.tmx"],
    "maps/b.tmx": MAP["cave.tmx"].replace("sets/", "../art/"),
    "maps/sets/rock.tsx": MAP["rock.tsx"],
    "art/rock.tsx": MAP["rock.tsx"].replace('width="8"', 'width="3"'),
  };
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
  await page.mouse.click(...EMPTY_GROUND[0]);
  await dropFolder(page, folder);
  await pressKeys(page, "Shift", "Shift", "Tab", "Enter");
  await hasTitle(page, "b.tmx");
  assert.deepEqual((await savedObjects(page)).map((object) => object.box), [[2, 4, 5, 10]]);
});

test("without WebGL the page says so", async (context) => {
  const { page, close } = await visit(process.env.PAGE, { flags: ["--disable-3d-apis"] });
  context.after(close);
  await page.getByText("cannot start: it draws with WebGL").waitFor();
});
