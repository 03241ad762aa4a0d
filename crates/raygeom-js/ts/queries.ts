// The queries of a scene.

import {
  blaming,
  checkDirection,
  checkFunction,
  checkId,
  checkMask,
  checkMaxDistance,
  checkNumber,
  getTypeTag,
  optionsCheck,
  checkPoint,
  typeError,
} from "./checks.js";
import type { Hooks } from "./hooks.js";
import { output } from "./module.js";
import type { World } from "./raygeom.js";
import { flatten } from "./shapes.js";
import type { Store } from "./store.js";
import type {
  AdvanceOptions,
  CastManyOptions,
  CastOptions,
  Filters,
  Flight,
  Hit,
  Nearest,
  ObjectRef,
  Point,
  Shape,
  ShapeOptions,
  View,
  ViewOptions,
} from "./types.js";

// The constants of `queries.rs`.
const ALLOWS_TOUCH = 1;
const SKIPS_INSIDE = 2;
const HAS_FILTER = 4;
const INVALID_POSITION = -1;

const NO_OPTIONS = {};
const HIT_LENGTH = 7;

const FILTERS = ["layers", "exclude", "filter", "allowTouch", "skipInside"];
const checkFilters = optionsCheck(...FILTERS);
const checkCast = optionsCheck(...FILTERS, "maxDistance");
const checkCastMany = optionsCheck(...FILTERS, "maxDistance", "objects", "normals");
const checkSweep = optionsCheck(...FILTERS, "maxDistance", "angle");
const checkOverlap = optionsCheck(...FILTERS, "angle");
const checkAdvance = optionsCheck(...FILTERS, "radius", "ricochets");
const checkView = optionsCheck(...FILTERS, "maxDistance", "heading", "fov", "targets");

function layersOf(layers: number | undefined): number {
  return layers === undefined ? NaN : checkMask("layers", layers);
}

function flagsOf<T>(filters: Filters<T>): number {
  return (filters.allowTouch ? ALLOWS_TOUCH : 0) | (filters.skipInside ? SKIPS_INSIDE : 0);
}

/** Returns the one id to exclude, or -1. */
function excludedOf(exclude: Filters<unknown>["exclude"]): number {
  return exclude === undefined || Array.isArray(exclude) ? -1 : checkId("exclude", exclude as ObjectRef);
}

function needsHooks<T>(filters: Filters<T>): boolean {
  return filters.filter !== undefined || Array.isArray(filters.exclude);
}

function checkArray(name: string, array: Float32Array | Float64Array, types: string[], length: number): void {
  if (!types.includes(getTypeTag(array) as string)) throw typeError(name, `a ${types.join(" or a ")}`, array);
  if (array.length < length)
    throw new RangeError(`${name}: it has room for ${array.length} numbers, but needs ${length}`);
}

/** The even-odd rule, along a ray toward +x. */
function polygonContains(polygon: Float32Array | Float64Array, point: Point): boolean {
  checkPoint("point", point);
  const [x, y] = polygon instanceof Float32Array ? [Math.fround(point.x), Math.fround(point.y)] : [point.x, point.y];
  let isInside = false;
  for (let end = 0, start = polygon.length - 2; end < polygon.length; start = end, end += 2) {
    const [ax, ay, bx, by] = [polygon[start]! - x, polygon[start + 1]! - y, polygon[end]! - x, polygon[end + 1]! - y];
    const area = ax * by - ay * bx;
    if (area === 0 && ax * bx + ay * by <= 0) return true;
    if (ay > 0 !== by > 0 && area > 0 === by > ay) isInside = !isInside;
  }
  return isInside;
}

/** The read-only queries of a {@link Scene}. */
export class Queries<T> {
  /** @internal */
  protected store: Store<T>;

  /** @internal */
  constructor(store: Store<T>) {
    this.store = store;
  }

  /** Vue does not wrap an object that has a tag in a proxy, through which private fields would be unreachable. */
  get [Symbol.toStringTag](): string {
    return "Scene";
  }

  /** Makes a query with its filters. Bad input that only WebAssembly can find is blamed on the argument `name`. */
  #query<R>(
    name: string,
    filters: Filters<T>,
    query: (world: World, layers: number, exclude: number, flags: number) => R,
    hooks?: Hooks,
  ): R {
    const { store } = this;
    const [world, isFiltered] = [store.forQuery(), needsHooks(filters)];
    const [layers, exclude, flags] = [layersOf(filters.layers), excludedOf(filters.exclude), flagsOf(filters)];
    const call = (): R => blaming(name, () => query(world, layers, exclude, flags | (isFiltered ? HAS_FILTER : 0)));
    if (!isFiltered && hooks === undefined) return call();
    const { filter, exclude: several } = filters;
    checkFunction("filter", filter);
    const excluded = Array.isArray(several) ? several.map((object: ObjectRef) => checkId("exclude", object)) : [];
    const accepts = (id: number): boolean =>
      !excluded.includes(id) && (filter === undefined || filter(id, store.dataOf(id)));
    return store.withHooks({ ...hooks, accepts }, call);
  }

  /**
   * Returns a ray's closest hit, or null for a miss. The direction need not be normalised.
   *
   * A ray that starts in or on an object hits it at distance 0, so `exclude` the shooter.
   */
  cast(origin: Point, direction: Point, options: CastOptions<T> = NO_OPTIONS): Hit<T> | null {
    checkCast(options);
    checkPoint("origin", origin);
    checkDirection("direction", direction);
    // Without callbacks, this makes no closure and nothing else but the hit.
    const result = needsHooks(options)
      ? this.#castWithHooks(origin, direction, options)
      : this.store
          .forQuery()
          .cast(
            origin.x,
            origin.y,
            direction.x,
            direction.y,
            checkMaxDistance(options.maxDistance),
            layersOf(options.layers),
            excludedOf(options.exclude),
            flagsOf(options),
          );
    if (result === INVALID_POSITION) this.store.world.checkPosition("origin", origin.x, origin.y);
    return result === 1 ? this.store.hitAt(output(), 0) : null;
  }

  #castWithHooks({ x, y }: Point, direction: Point, options: CastOptions<T>): number {
    const reach = checkMaxDistance(options.maxDistance);
    return this.#query("origin", options, (world, ...filters) =>
      world.cast(x, y, direction.x, direction.y, reach, ...filters),
    );
  }

  /** Returns the first hit on each object along a ray, nearest first. */
  castAll(origin: Point, direction: Point, options: CastOptions<T> = NO_OPTIONS): Hit<T>[] {
    checkCast(options);
    checkPoint("origin", origin);
    checkDirection("direction", direction);
    const numbers = this.#query("origin", options, (world, ...filters) =>
      world.castAll(origin.x, origin.y, direction.x, direction.y, checkMaxDistance(options.maxDistance), ...filters),
    );
    return Array.from({ length: numbers.length / HIT_LENGTH }, (_, i) => this.store.hitAt(numbers, i * HIT_LENGTH));
  }

  /** Returns true if any object blocks the segment between two points. By default a touch blocks, even at an end. */
  isBlocked(from: Point, to: Point, options: Filters<T> = NO_OPTIONS): boolean {
    checkFilters(options);
    checkPoint("from", from);
    checkPoint("to", to);
    const result = needsHooks(options)
      ? this.#isBlockedWithHooks(from, to, options)
      : this.store
          .forQuery()
          .isBlocked(
            from.x,
            from.y,
            to.x,
            to.y,
            layersOf(options.layers),
            excludedOf(options.exclude),
            flagsOf(options),
          );
    if (result === INVALID_POSITION) {
      this.store.world.checkPosition("from", from.x, from.y);
      this.store.world.checkPosition("to", to.x, to.y);
    }
    return result === 1;
  }

  #isBlockedWithHooks(from: Point, to: Point, options: Filters<T>): number {
    return this.#query("from", options, (world, ...filters) => world.isBlocked(from.x, from.y, to.x, to.y, ...filters));
  }

  /**
   * Casts many rays in one call, which is quicker than a loop.
   *
   * @param rays The x, y, dx and dy of each ray. A scene that has an origin needs a `Float64Array`.
   * @param distances Receives each ray's hit distance, or Infinity for a miss. This array is also returned.
   */
  castMany(
    rays: Float32Array | Float64Array,
    distances: Float32Array,
    options: CastManyOptions<T> = NO_OPTIONS,
  ): Float32Array {
    checkCastMany(options);
    checkArray("rays", rays, this.store.world.hasOrigin() ? ["Float64Array"] : ["Float32Array", "Float64Array"], 0);
    if (rays.length % 4 !== 0) throw new RangeError(`rays: expected 4 numbers for each ray, not ${rays.length} in all`);
    checkArray("distances", distances, ["Float32Array"], rays.length / 4);
    if (options.objects !== undefined) checkArray("objects", options.objects, ["Float64Array"], rays.length / 4);
    if (options.normals !== undefined) checkArray("normals", options.normals, ["Float32Array"], rays.length / 2);
    const { objects = new Float64Array(), normals = new Float32Array(), maxDistance } = options;
    this.#query("rays", options, (world, ...filters) =>
      // Copying the rays into WebAssembly widens 32-bit ones.
      world.castMany(rays as Float64Array, distances, objects, normals, checkMaxDistance(maxDistance), ...filters),
    );
    return distances;
  }

  /**
   * Returns the first hit of a convex shape whose local (0, 0) moves along a ray, or null for a miss.
   *
   * The hit's distance is how far the shape travels.
   */
  sweep(
    shape: Shape,
    origin: Point,
    direction: Point,
    options: CastOptions<T> & ShapeOptions<T> = NO_OPTIONS,
  ): Hit<T> | null {
    checkSweep(options);
    checkPoint("origin", origin);
    checkDirection("direction", direction);
    const [body, angle, reach] = [
      flatten(shape),
      checkNumber("angle", options.angle ?? 0),
      checkMaxDistance(options.maxDistance),
    ];
    const isHit = this.#query("shape", options, (world, ...filters) =>
      world.sweep(body, angle, origin.x, origin.y, direction.x, direction.y, reach, ...filters),
    );
    return isHit ? this.store.hitAt(output(), 0) : null;
  }

  /** Advances a projectile by the distance `length`, with optional ricochets. It never tunnels through a wall. */
  advance(position: Point, direction: Point, length: number, options: AdvanceOptions<T> = NO_OPTIONS): Flight<T> {
    checkAdvance(options);
    checkPoint("position", position);
    checkDirection("direction", direction);
    checkNumber("length", length, 0);
    checkFunction("ricochets", options.ricochets);
    const radius = checkNumber("radius", options.radius ?? 0, 0);
    const ricochets = (): boolean => options.ricochets?.(this.store.hitAt(output(), 0)) ?? false;
    const isStopped = this.#query(
      "length",
      options,
      (world, ...filters) =>
        world.advance(position.x, position.y, direction.x, direction.y, length, radius, ...filters),
      { ricochets },
    );
    const numbers = output();
    return {
      position: { x: numbers[HIT_LENGTH]!, y: numbers[HIT_LENGTH + 1]! },
      direction: { x: numbers[HIT_LENGTH + 2]!, y: numbers[HIT_LENGTH + 3]! },
      stoppedBy: isStopped ? this.store.hitAt(numbers, 0) : null,
    };
  }

  /** Returns the ids of the objects that contain a point, outline included, as for picking. */
  objectsAt(point: Point, options: Filters<T> = NO_OPTIONS): number[] {
    checkFilters(options);
    checkPoint("point", point);
    return Array.from(
      this.#query("point", options, (world, ...filters) => world.objectsAt(point.x, point.y, ...filters)),
    );
  }

  /** Returns the ids of the objects that a convex shape touches or overlaps, with its local (0, 0) at `position`. */
  objectsOverlapping(shape: Shape, position: Point, options: ShapeOptions<T> = NO_OPTIONS): number[] {
    checkOverlap(options);
    checkPoint("position", position);
    const [body, angle] = [flatten(shape), checkNumber("angle", options.angle ?? 0)];
    return Array.from(
      this.#query("shape", options, (world, ...filters) =>
        world.overlapping(body, angle, position.x, position.y, ...filters),
      ),
    );
  }

  /** Returns the closest point to `point` on any object, or null if no object passes the filters. */
  nearest(point: Point, options: Filters<T> = NO_OPTIONS): Nearest<T> | null {
    checkFilters(options);
    checkPoint("point", point);
    if (!this.#query("point", options, (world, ...filters) => world.nearest(point.x, point.y, ...filters))) return null;
    const [object = 0, distance = 0, x = 0, y = 0] = output();
    return { object, data: this.store.dataOf(object), distance, point: { x, y } };
  }

  /**
   * Returns the exact visibility polygon from a position, for a light or a guard.
   *
   * The polygon is empty from inside an object, so `exclude` the object that carries the light.
   */
  view(position: Point, options: ViewOptions<T> = NO_OPTIONS): View {
    checkView(options);
    checkPoint("position", position);
    const [reach, heading] = [checkMaxDistance(options.maxDistance), checkNumber("heading", options.heading ?? 0)];
    const fov = options.fov === undefined ? 2 * Math.PI : checkNumber("fov", options.fov, 0);
    const targets = checkMask("targets", options.targets ?? 0);
    const numbers = this.#query("fov", options, (world, ...filters) =>
      world.view(position.x, position.y, reach, heading, fov, targets, ...filters),
    );
    const [area = 0, coordinates = 0, objects = 0] = output();
    const polygon = new (this.store.world.hasOrigin() ? Float64Array : Float32Array)(numbers.subarray(0, coordinates));
    return {
      polygon,
      area,
      objects: Array.from(numbers.subarray(coordinates, coordinates + objects)),
      targets: Array.from(numbers.subarray(coordinates + objects)),
      contains: (point) => polygonContains(polygon, point),
    };
  }
}
