// What the inspector asks of the page. src/platform/browser.rs is the other half of this.

import { addGroup, filesDropped, nameOf, put } from "./files.js";
import { onFailure } from "./unsaved.js";

export { projectOf, readFile } from "./files.js";
export { adoptLeftOver, discardLeftOver, keep, leftOvers, setCopyAside } from "./unsaved.js";

let wake;
let arrived = [];
let failure;

// A map needs its tilesets or image at once, so nothing is handed over until every file has been read.
async function handOver(files) {
  try {
    arrived = await addGroup(await files);
    wake();
  } catch (error) {
    alert(`Cannot read the files: ${error.message}`);
  }
}

export function listen(waker) {
  wake = waker;
  onFailure((error) => {
    failure = error.message;
    wake();
  });
  // These listen on the way down to the canvas, so that eframe does not read the same files again.
  for (const kind of ["dragover", "drop"]) {
    const listener = (event) => {
      event.preventDefault();
      event.stopPropagation();
      if (kind === "drop") handOver(filesDropped(event.dataTransfer));
    };
    addEventListener(kind, listener, { capture: true });
  }
}

export function takeArrived() {
  return arrived.splice(0);
}

export function takeFailure() {
  const taken = failure;
  failure = undefined;
  return taken;
}

export function setTitle(title) {
  document.title = title;
}

// With a list of endings it asks for one such file, and otherwise for any files.
export function pick(endings) {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: !endings, accept: endings ?? "" });
  input.onchange = () => handOver([...input.files].map((file) => [file.name, file]));
  input.click();
}

export function download(path, content) {
  // The bytes are a view of WebAssembly's memory, which is good only during this call.
  put(path, content.slice());
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: nameOf(path) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
