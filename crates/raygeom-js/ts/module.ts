// Loading the WebAssembly half, and reading its output buffer.
//
// The module is embedded as text. That needs no fetch, no path and no plugin, so one line works under every bundler.

import embedded from "./embedded.js";
import { initSync, outputAddress, World } from "./raygeom.js";

// A function that returns `i32x4.splat(0)`, which is valid only with SIMD.
const SIMD_PROBE = "AGFzbQEAAAABBQFgAAF7AwIBAAoIAQYAQQD9EQs=";

let loading: Promise<void> | undefined;
let memory: WebAssembly.Memory | undefined;
let buffer: Float64Array = new Float64Array();

function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

async function start(module: WebAssembly.Module | undefined): Promise<void> {
  if (typeof WebAssembly !== "object" || !WebAssembly.validate(bytesOf(SIMD_PROBE))) {
    throw new Error("raygeom needs WebAssembly with SIMD, which this browser or runtime lacks or has switched off");
  }
  // The generated asynchronous loader reads the global `Response`, which in Node loads the whole of `fetch`.
  ({ memory } = initSync({ module: module ?? (await WebAssembly.compile(bytesOf(embedded))) }));
}

/**
 * Loads raygeom. Await this before you make a scene, and again in each worker. Further calls do nothing.
 *
 * @param module The compiled `raygeom/raygeom.wasm`, for a runtime that forbids compiling from bytes.
 * @throws Error If there is no WebAssembly, or it has no SIMD.
 */
export function init(module?: WebAssembly.Module): Promise<void> {
  loading ??= start(module).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

export function newWorld(): World {
  if (memory === undefined) throw new Error("raygeom is not loaded; call `await init()` first");
  return new World();
}

/** Returns the numbers that the last call wrote. */
export function output(): Float64Array {
  // When the memory grows, every view of it becomes empty.
  if (buffer.length === 0) buffer = new Float64Array(memory!.buffer, outputAddress(), 16);
  return buffer;
}
