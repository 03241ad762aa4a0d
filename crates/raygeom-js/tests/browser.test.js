// The package and the example game in headless Chromium. `CHROMIUM` names that, and `SCREENSHOTS` may name a folder.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import * as vite from "vite";

const project = new URL("..", import.meta.url).pathname;
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--enable-unsafe-swiftshader"] });
after(() => browser.close());

async function visit(context, server, path, use) {
  context.after(() => {
    server.closeAllConnections();
    server.close();
  });
  const page = await browser.newPage({ viewport: { width: 1000, height: 670 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(`http://127.0.0.1:${server.address().port}/${path}`);
  await use(page).finally(() => assert.deepEqual(errors, []));
  await page.close();
}

const HOST = { host: "127.0.0.1", port: 0 };
const configOf = (folder) => ({ root: join(project, folder), logLevel: "error", server: HOST, preview: HOST });

async function built(folder) {
  await vite.build(configOf(folder));
  return (await vite.preview(configOf(folder))).httpServer;
}

const castsInPageAndWorker = (page) => page.getByText("page 10, worker 10").waitFor();

test("a plain page and its worker", async (context) => {
  const server = createServer(async (request, response) => {
    const text = await readFile(join(project, request.url), "utf8");
    response.setHeader("content-type", request.url.endsWith(".js") ? "text/javascript" : "text/html");
    response.end(text.replace('from "raygeom"', 'from "/node_modules/raygeom/dist/index.js"'));
  });
  await new Promise((resolve) => server.listen(HOST, resolve));
  await visit(context, server, "tests/page/index.html", castsInPageAndWorker);
});

test("the same under Vite's development server", async (context) => {
  const server = await (await vite.createServer(configOf("tests/page"))).listen();
  await visit(context, server.httpServer, "", castsInPageAndWorker).finally(() => server.close());
});

test("the same once Vite has built it", async (context) => {
  await visit(context, await built("tests/page"), "", castsInPageAndWorker);
});

const STEP_MILLISECONDS = 200;

test("the game is played by keyboard", async (context) => {
  await visit(context, await built("example"), "", async (page) => {
    // Excalibur counts a frame that takes over 200 ms as 1 ms, so on its own clock the game stalls under software rendering.
    const stepUntil = async (condition) => {
      for (let elapsed = 0; !(await page.evaluate(condition)); elapsed += STEP_MILLISECONDS) {
        assert.ok(elapsed < 30_000, `still false after 30 s of game time: ${condition}`);
        await page.evaluate(`engine.clock.step(${STEP_MILLISECONDS})`);
      }
    };
    const picture = (name) =>
      process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    await page.getByText("Take the lift").waitFor();
    await page.evaluate("void engine.debug.useTestClock()");

    await page.keyboard.down("ArrowRight");
    await stepUntil("game.hero.floor?.normal.x < -0.7");
    await page.keyboard.down("x");
    await stepUntil("game.hero.position.x > 300 && game.shots.some((shot) => shot.ricochets > 1)");
    await picture("hall");
    await page.keyboard.up("x");
    await stepUntil("game.hero.floor?.object === game.lift && game.hero.position.y < 145");
    await page.keyboard.up("ArrowRight");

    await page.keyboard.down("ArrowLeft");
    await stepUntil("game.hero.isOnWall && game.hero.position.x < 540");
    await stepUntil("game.stun === 0 && game.guard.position.x > 380 && game.guardFacing > 0");
    await picture("gallery");
    await page.keyboard.down("ArrowUp");
    await stepUntil("game.hero.position.x < 520");
    await page.keyboard.up("ArrowUp");
    await stepUntil("document.querySelector('#status').textContent.startsWith('The guard saw you')");
  });
});
