// What a scene and its characters share: the WebAssembly half, and the users' data.

import { checkId } from "./checks.js";
import { type Hooks, withHooks } from "./hooks.js";
import type { World } from "./raygeom.js";
import type { Hit, ObjectRef } from "./types.js";

/** An id's remainder by this is its slot, as in `output.rs`. */
const SLOTS = 2 ** 24;

export class Store<T> {
  #world: World | undefined;
  /** Each object's data, by its slot. */
  #data: (T | undefined)[];
  /** How many running queries may call back into the user's code. */
  #readers = 0;
  /** Whether objects have been added since the last query, so that the BVH may be due a rebuild. */
  #hasNewObjects = false;

  constructor(world: World, data: (T | undefined)[]) {
    this.#world = world;
    this.#data = data;
  }

  get world(): World {
    if (this.#world === undefined) throw new TypeError("the scene has been freed");
    return this.#world;
  }

  forQuery(): World {
    const world = this.world;
    if (this.#hasNewObjects && this.#readers === 0) {
      world.optimize();
      this.#hasNewObjects = false;
    }
    return world;
  }

  forEdit(): World {
    if (this.#readers > 0)
      throw new TypeError("the scene cannot be changed from inside a query's callback; do that after the query");
    return this.world;
  }

  withHooks<R>(hooks: Hooks, call: () => R): R {
    this.#readers++;
    try {
      return withHooks(hooks, call);
    } finally {
      this.#readers--;
    }
  }

  /** Returns the id of an object that is in the scene. */
  liveId(name: string, object: ObjectRef): number {
    const id = checkId(name, object);
    if (!this.world.has(id)) throw new RangeError(`${name}: ${id} has been removed, or was never in this scene`);
    return id;
  }

  dataOf(id: number): T | undefined {
    return this.#data[id < SLOTS ? id : id % SLOTS];
  }

  setData(id: number, data: T | undefined): void {
    this.#data[id % SLOTS] = data;
  }

  recordAddition(id: number, data: T | undefined): void {
    this.setData(id, data);
    this.#hasNewObjects = true;
  }

  /** Reads the hit that starts at an offset, in the order of `output.rs`. */
  hitAt(numbers: Float64Array, at: number): Hit<T> {
    const object = numbers[at]!;
    return {
      object,
      data: this.dataOf(object),
      distance: numbers[at + 1]!,
      point: { x: numbers[at + 2]!, y: numbers[at + 3]! },
      normal: { x: numbers[at + 4]!, y: numbers[at + 5]! },
      startedInside: numbers[at + 6] === 1,
    };
  }

  copy(): Store<T> {
    return new Store(this.forQuery().copy(), this.#data.slice());
  }

  free(): void {
    if (this.#world === undefined) return;
    this.forEdit().free();
    this.#world = undefined;
    this.#data = [];
  }
}
