// Serves the built page, and opens it in headless Chromium.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

export async function visit(folder, { flags = [], colorScheme = "dark", device = {} } = {}) {
  const server = createServer(async (request, response) => {
    const name = basename(request.url) || "index.html";
    const content = await readFile(join(folder, name)).catch(() => undefined);
    response.writeHead(content ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" });
    response.end(content);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const args = ["--enable-unsafe-swiftshader", ...flags];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  const tabs = await browser.newContext({ viewport: { width: 1280, height: 800 }, colorScheme, ...device });
  const errors = [];
  async function openTab() {
    const page = await tabs.newPage();
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    // Playwright starts to catch file dialogs a moment after the first listener is added, so one that is added
    // only when a dialog is expected can miss it.
    page.on("filechooser", () => {});
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    return page;
  }
  return { page: await openTab(), openTab, errors, close: () => browser.close().finally(() => server.close()) };
}

// The inspector reads its input once a frame, and lays out what is new over the next few.
export async function settle(page) {
  for (let frame = 0; frame < 6; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

export async function hasTitle(page, start) {
  await page.waitForFunction((start) => document.title.startsWith(start), start);
  await settle(page);
}

export async function drag(page, from, to) {
  const { mouse } = page;
  for (const step of [() => mouse.move(...from), () => mouse.down(), () => mouse.move(...to), () => mouse.up()]) {
    await step();
    await settle(page);
  }
}

// `files` gives each file's text by its name.
export async function pick(page, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.keyboard.press("Control+o")]);
  const asUpload = ([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await chooser.setFiles(Object.entries(files).map(asUpload));
}

export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    Object.entries(files).forEach(([name, text]) => transfer.items.add(new File([text], name)));
    return transfer;
  }, files);
  await page.dispatchEvent("canvas", "drop", { dataTransfer });
}

// Drops a folder that is on the disk, as the system would.
export async function dropFolder(page, folder) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
}

// The first button of a question has the focus.
export async function pressKeys(page, ...keys) {
  for (const key of keys) {
    await settle(page);
    await page.keyboard.press(key);
  }
  await settle(page);
}

export async function download(page, keys) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.keyboard.press(keys)]);
  return readFile(await file.path(), "utf8");
}
