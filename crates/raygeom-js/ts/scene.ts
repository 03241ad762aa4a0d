/// <reference lib="esnext.disposable" preserve="true" />

import { applySettings, Character, checkCharacterOptions } from "./character.js";
import { blaming, checkId, checkMask, checkNumber, optionsCheck, checkPoint, typeError } from "./checks.js";
import { checkNames, type Files, readerOf } from "./files.js";
import { withHooks } from "./hooks.js";
import { newWorld } from "./module.js";
import { Queries } from "./queries.js";
import { World } from "./raygeom.js";
import { flatten } from "./shapes.js";
import { Store } from "./store.js";
import type {
  AddOptions,
  CharacterOptions,
  Label,
  Marker,
  ObjectRef,
  OpenOptions,
  Point,
  Region,
  SceneObject,
  Shape,
  Vector,
} from "./types.js";

const ORIGIN = { x: 0, y: 0 };
const NO_POSITION = { x: NaN, y: NaN };
const checkAdd = optionsCheck("layers", "data", "position", "angle");
const checkOpen = optionsCheck("layers", "addLayers", "separateTiles");

/**
 * A set of objects for ray casts and other queries. Each has a shape, a layer mask and user data of type `T`.
 *
 * A scene frees its memory when it is garbage-collected, or at once with `using` or {@link free}. Bad input throws a
 * `TypeError` or a `RangeError`, and changes nothing.
 *
 * ```ts
 * await init();
 * const scene = new Scene<string>();
 * scene.add({ box: [4, -1, 5, 1] }, { data: "door" });
 * const hit = scene.cast({ x: 0, y: 0 }, { x: 1, y: 0 });
 * console.assert(hit?.data === "door" && hit.distance === 4);
 * ```
 */
export class Scene<T = unknown> extends Queries<T> {
  /** Makes an empty scene. Call `await init()` first. */
  constructor();
  /** @internal */
  constructor(store: Store<T>);
  constructor(store?: Store<T>) {
    super(store instanceof Store ? store : new Store<T>(newWorld(), []));
  }

  /**
   * Opens a Tiled map or a scene file.
   *
   * Each imported object's data is its {@link Label}. `T` is the data type of any objects that you add later.
   *
   * @param path The key in `files` of the map or scene file to open.
   * @param files The map, and the tilesets, templates and project that it needs. Images are not needed.
   */
  static open<T = never>(path: string, files: Files, options: OpenOptions = {}): Level<T> {
    if (typeof path !== "string") throw typeError("path", "a string", path);
    checkOpen(options);
    const readFile = readerOf(files);
    if (readFile(path) === undefined)
      throw new RangeError(`path: ${path} is not among the files: ${Object.keys(files).join(", ")}`);
    const importOptions = JSON.stringify({
      layers: checkNames("layers", options.layers ?? []),
      extra_layers: checkNames("addLayers", options.addLayers ?? []),
      separate_tiles: Boolean(options.separateTiles),
      tiled_project: Object.keys(files).find((name) => name.endsWith(".tiled-project")),
    });
    const [world, regions] = [newWorld(), newWorld()];
    const open = (): string => world.open(regions, path, importOptions);
    const about = JSON.parse(withHooks({ readFile }, () => blaming("files", open))) as About;
    return new Level(new Store<Label | T>(world, about.labels), new Scene(new Store(regions, [])), {
      ...about,
      markers: about.markers.map(([label, position]) => ({ ...label, position })),
      regions: about.regions.map(([label, shape]) => ({ ...label, shape })),
    });
  }

  /** The number of objects in the scene, including characters. */
  get size(): number {
    return this.store.world.size();
  }

  /** Returns the id of every object. */
  ids(): number[] {
    return Array.from(this.store.world.ids());
  }

  /** Returns true if an object is in the scene. */
  has(object: ObjectRef): boolean {
    return this.store.world.has(checkId("object", object));
  }

  /** Returns a copy of an object's current shape, pose and layers, with its data. Throws if it has been removed. */
  get(object: ObjectRef): SceneObject<T> {
    const id = this.store.liveId("object", object);
    return { ...(JSON.parse(this.store.world.describe(id)) as SceneObject<T>), data: this.store.dataOf(id) };
  }

  /** Adds an object, and returns its id. Ids start at 0, and the id of a removed object is never reused. */
  add(shape: Shape, options: AddOptions<T> = {}): number {
    checkAdd(options);
    const { layers = 1, data, position, angle } = options;
    if (position !== undefined) checkPoint("position", position);
    const { x, y } = position ?? (angle === undefined ? NO_POSITION : ORIGIN);
    const id = blaming("shape", () =>
      this.store.forEdit().add(flatten(shape), checkMask("layers", layers), x, y, checkNumber("angle", angle ?? 0)),
    );
    this.store.recordAddition(id, data);
    return id;
  }

  /** Removes an object or a character. Returns false if it was not in the scene. */
  remove(object: ObjectRef): boolean {
    const id = checkId("object", object);
    if (!this.store.forEdit().remove(id)) return false;
    this.store.setData(id, undefined);
    return true;
  }

  /**
   * Sets an object's pose: its shape is rotated about its local (0, 0), which is then moved to `position`. A character
   * that stands on the object is carried along on its next move.
   *
   * @param angle The rotation, in radians from +x toward +y. By default, the object keeps its angle.
   */
  setPose(object: ObjectRef, position: Point, angle?: number): void {
    checkPoint("position", position);
    const [id, turn] = [this.store.liveId("object", object), angle === undefined ? NaN : checkNumber("angle", angle)];
    blaming("position and angle", () => this.store.forEdit().setPose(id, position.x, position.y, turn));
  }

  /** Replaces the local shape of an object or a character, as for crouching. The pose is kept. */
  setShape(object: ObjectRef, shape: Shape): void {
    const id = this.store.liveId("object", object);
    blaming("shape", () => this.store.forEdit().setShape(id, flatten(shape)));
  }

  /** Sets an object's layer mask, which has one bit for each layer that the object is on. */
  setLayers(object: ObjectRef, layers: number): void {
    this.store.forEdit().setLayers(this.store.liveId("object", object), checkMask("layers", layers));
  }

  /** Replaces an object's data. */
  setData(object: ObjectRef, data: T): void {
    this.store.setData(this.store.liveId("object", object), data);
  }

  /**
   * Moves an object's local (0, 0) to the centre of its bounding box, and returns that position. The object stays put.
   *
   * A level's objects are in the map's coordinates, so call this before you move or turn one.
   */
  centerOrigin(object: ObjectRef): Vector {
    const id = this.store.liveId("object", object);
    blaming("object", () => this.store.forEdit().centerOrigin(id));
    return this.get(id).position;
  }

  /** Adds and returns a character with a convex shape. A new scene object represents it and follows its moves. */
  character(shape: Shape, options: CharacterOptions<T> = {}): Character<T> {
    checkCharacterOptions(options);
    blaming("shape", () => World.checkBody(flatten(shape)));
    const id = this.add(shape, { position: options.position ?? ORIGIN, layers: options.layers, data: options.data });
    blaming("options", () => this.store.world.makeCharacter(id));
    return applySettings(new Character(this.store, id), options);
  }

  /** Returns the character with this id, such as in a {@link clone}. Throws a `RangeError` if there is none. */
  getCharacter(object: ObjectRef): Character<T> {
    const id = this.store.liveId("object", object);
    if (!this.store.world.isCharacter(id)) throw new RangeError(`object: ${id} is not a character`);
    return new Character(this.store, id);
  }

  /** Returns a copy for rollback, with the same ids and characters. The objects' data is shared, not copied. */
  clone(): Scene<T> {
    return new Scene(this.store.copy());
  }

  /** Throws a `TypeError`, since `JSON.stringify` cannot see the objects and would give an empty result. */
  toJSON(): never {
    throw new TypeError("a scene cannot be converted to JSON; to save its objects, call get(id) for each of ids()");
  }

  /** Frees the scene's memory now. Results stay valid, and any other use of the scene throws. */
  free(): void {
    this.store.free();
  }

  /** Frees the scene at the end of a `using` block. */
  [Symbol.dispose](): void {
    this.free();
  }
}

/** What `level.rs` says about a file. */
interface About extends Omit<Details, "markers" | "regions"> {
  labels: Label[];
  markers: [Label, Vector][];
  regions: [Label, Shape][];
}

/** What a level shares with its clones. */
type Details = Pick<Level, "markers" | "regions" | "tileSize" | "warnings" | "report">;

/** A scene from {@link Scene.open}, with the map's markers, regions, tile size and import report. */
export class Level<T = never> extends Scene<Label | T> {
  /** The map's labelled points, such as spawn points. */
  readonly markers: readonly Marker[];
  /** The map's non-solid shapes, such as triggers and paths. They block nothing, and clones of the level share them. */
  readonly regions: readonly Region[];
  /** The width and height of a tile, or null if the map has no tiles. */
  readonly tileSize: Vector | null;
  /** Warnings from the import, such as guesses that were made and missing parts. */
  readonly warnings: readonly string[];
  /** A text summary of the import: the objects from each layer, and what was skipped and why. */
  readonly report: string;
  readonly #regionScene: Scene;
  readonly #details: Details;

  /** @internal */
  constructor(store: Store<Label | T>, regionScene: Scene, details: Details) {
    super(store);
    this.#regionScene = regionScene;
    this.#details = details;
    ({
      markers: this.markers,
      regions: this.regions,
      tileSize: this.tileSize,
      warnings: this.warnings,
      report: this.report,
    } = details);
  }

  /**
   * Returns the bit mask of the map's layers that have these names, ignoring case.
   *
   * @throws RangeError If a named layer does not exist, or nothing on it was loaded.
   */
  layerMask(...names: string[]): number {
    return this.store.world.getLayerMask(checkNames("names", names));
  }

  /** Returns the non-solid regions, such as triggers, that contain a point. */
  regionsAt(point: Point): Region[] {
    return this.#regionScene.objectsAt(point).map((id) => this.regions[id]!);
  }

  /** Returns the regions that a convex shape touches or overlaps, when its (0, 0) is at a position. */
  regionsOverlapping(shape: Shape, position: Point = ORIGIN): Region[] {
    return this.#regionScene.objectsOverlapping(shape, position).map((id) => this.regions[id]!);
  }

  override clone(): Level<T> {
    return new Level(this.store.copy(), this.#regionScene.clone(), this.#details);
  }

  override free(): void {
    super.free();
    this.#regionScene.free();
  }
}
