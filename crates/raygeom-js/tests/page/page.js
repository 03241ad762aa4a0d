import { cast } from "./cast.js";

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
worker.addEventListener(
  "message",
  async ({ data }) => (document.body.textContent = `page ${await cast()}, worker ${data}`),
);
