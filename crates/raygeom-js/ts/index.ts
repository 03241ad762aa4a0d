/**
 * Fast, exact 2D ray casting, lights and character movement.
 *
 * ```ts
 * import { init, Scene } from "raygeom";
 * await init();
 * const scene = new Scene<string>();
 * scene.add({ box: [10, -5, 11, 5] }, { data: "wall" });
 * scene.cast({ x: 0, y: 0 }, { x: 1, y: 0 })?.distance; // 10
 * ```
 *
 * @module
 */

export { Character } from "./character.js";
export type { Files } from "./files.js";
export { init } from "./module.js";
export { Level, Scene } from "./scene.js";
export type * from "./types.js";
