// Starts the inspector, or says why it cannot start.

import { listen } from "./host.js";
import load, { start, wake } from "./raygeom-inspector.js";
import { findLeftOvers } from "./unsaved.js";

const status = document.querySelector("p");

function hasWebGl() {
  return ["webgl2", "webgl"].some((kind) => document.createElement("canvas").getContext(kind));
}

try {
  if (!hasWebGl()) {
    throw new Error("it draws with WebGL, which this browser lacks or has switched off");
  }
  await Promise.all([findLeftOvers(), load()]);
  await start(document.querySelector("canvas"));
  listen(wake);
  status.remove();
} catch (error) {
  status.textContent = `The inspector cannot start: ${error.message ?? error}.`;
}
