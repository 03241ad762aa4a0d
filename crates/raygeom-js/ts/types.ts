/** Anything with an x and a y, such as an engine's own vector. Coordinates are rounded to 32-bit floats, relative to the scene file's origin if it has one. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** A point that a query returns. It is a new object, which is yours to keep or change. */
export interface Vector {
  x: number;
  y: number;
}

/** A vertex of a shape, as `[x, y]` or as a point. */
export type Vertex = readonly number[] | Point;

/** A box, circle, capsule, hull, polygon or polyline. Sweeps, overlap tests and characters need a convex shape. */
export type Shape =
  /** An axis-aligned box, as `[minX, minY, maxX, maxY]`. */
  | { readonly box: readonly number[] }
  | { readonly circle: { readonly center: Vertex; readonly radius: number } }
  | { readonly capsule: { readonly start: Vertex; readonly end: Vertex; readonly radius: number } }
  /** The convex hull of any points. */
  | { readonly hull: readonly Vertex[] }
  /** A solid that may be concave. Its rings may wind either way. */
  | { readonly polygon: readonly Vertex[]; readonly holes?: readonly (readonly Vertex[])[] }
  /** A wall that has no thickness and no inside. */
  | { readonly polyline: readonly Vertex[] };

/** An object's id, or a character. */
export type ObjectRef = number | { readonly object: number };

/** The options of {@link Scene.add}. */
export interface AddOptions<T> {
  /** A bit mask of the layers that the object is on. By default 1. */
  layers?: number | undefined;
  /** Any value of yours, which comes back with each hit. */
  data?: T | undefined;
  /** The position of the shape's local (0, 0) in the scene. By default (0, 0). */
  position?: Point | undefined;
  /** The shape's rotation about its local (0, 0), in radians from +x toward +y. By default 0. */
  angle?: number | undefined;
}

/** A snapshot of an object's shape, pose, layers and data. See {@link Scene.get}. */
export interface SceneObject<T> {
  /** The object's shape in the scene's coordinates, with its pose applied. */
  shape: Shape;
  /** The position of the object's local (0, 0) in the scene. */
  position: Vector;
  /** The object's rotation, in radians from +x toward +y. */
  angle: number;
  /** A bit mask of the layers that the object is on. */
  layers: number;
  /** The object's user data. */
  data: T | undefined;
}

/** The filters that every query accepts. */
export interface Filters<T> {
  /** Restricts the query to objects on at least one of the layers in this bit mask. By default, all objects. */
  layers?: number | undefined;
  /** One or several objects to ignore, such as the shooter. The id of a removed object is allowed. */
  exclude?: ObjectRef | readonly ObjectRef[] | undefined;
  /** Restricts the query to objects for which this returns true. The function may query the scene, but not edit it. */
  filter?: ((object: number, data: T | undefined) => boolean) | undefined;
  /** If true, touching an object is not a hit, so a ray can leave a wall and a body can slide along a floor. */
  allowTouch?: boolean | undefined;
  /** If true, leaves out the objects that the query starts in or on, instead of hitting them at distance 0. */
  skipInside?: boolean | undefined;
}

/** The options of a ray cast or a sweep. */
export interface CastOptions<T> extends Filters<T> {
  /** The maximum hit distance, inclusive, in the scene's units. By default there is no limit. */
  maxDistance?: number | undefined;
}

/** The options of {@link Scene.castMany}. */
export interface CastManyOptions<T> extends CastOptions<T> {
  /** Receives the id of the object that each ray hits, or -1 for a miss. */
  objects?: Float64Array | undefined;
  /** Receives the x and y of each hit's normal, or NaN for a miss. */
  normals?: Float32Array | undefined;
}

/** The options of a query that takes a shape. */
export interface ShapeOptions<T> extends Filters<T> {
  /** The shape's rotation about its local (0, 0), in radians from +x toward +y. By default 0. */
  angle?: number | undefined;
}

/** The options of {@link Scene.advance}. */
export interface AdvanceOptions<T> extends Filters<T> {
  /** The projectile's radius. By default 0. */
  radius?: number | undefined;
  /**
   * Called for each hit. Return true to bounce, or false to stop. The function must not edit the scene.
   *
   * By default, every hit stops the projectile.
   */
  ricochets?: ((hit: Hit<T>) => boolean) | undefined;
}

/** The options of {@link Scene.view}. Its filters choose what blocks sight. */
export interface ViewOptions<T> extends Filters<T> {
  /** The view distance, in the scene's units. By default, the view ends at a box a little larger than the scene. */
  maxDistance?: number | undefined;
  /** The direction of the centre of the field of view, in radians from +x toward +y. By default 0. */
  heading?: number | undefined;
  /** The field of view, in radians, centred on `heading`. By default, a full turn. */
  fov?: number | undefined;
  /** A bit mask of layers whose objects are listed in {@link View.targets} if they are in view. By default, none. */
  targets?: number | undefined;
}

/** Where a ray or a swept shape meets an object. */
export interface Hit<T> {
  /** The id of the object that was hit. */
  object: number;
  /** The user data of the object that was hit. */
  data: T | undefined;
  /** How far the ray or the shape went, in the scene's units. */
  distance: number;
  /** The point of contact. */
  point: Vector;
  /** The surface's unit normal, which faces the ray. */
  normal: Vector;
  /** True if the ray or the shape started in or on the object. The distance is then 0. */
  startedInside: boolean;
}

/** The closest point in a scene to a query point. See {@link Scene.nearest}. */
export interface Nearest<T> {
  /** The id of the nearest object. */
  object: number;
  /** The user data of the nearest object. */
  data: T | undefined;
  /** The distance to the object, in the scene's units, or 0 from inside it. */
  distance: number;
  /** The closest point on the object, or the query point itself from inside. */
  point: Vector;
}

/** A projectile's state after {@link Scene.advance}. Pass its position and direction to the next call. */
export interface Flight<T> {
  /** The projectile's new position. */
  position: Vector;
  /** The projectile's unit direction, after any ricochets. */
  direction: Vector;
  /** The hit that stopped the projectile, or null if it is still in flight. */
  stoppedBy: Hit<T> | null;
}

/** A visibility polygon and the objects in it. See {@link Scene.view}. */
export interface View {
  /**
   * The polygon's vertices as x, y pairs, winding from +x toward +y. Empty if the viewer is inside an object.
   *
   * It is a `Float64Array` only in a scene that has an origin.
   */
  polygon: Float32Array | Float64Array;
  /** The polygon's area, in the scene's units squared. */
  area: number;
  /** The ids of the objects that bound the view, which a light at the viewer would illuminate. */
  objects: number[];
  /**
   * The ids of the objects on the `targets` layers that are at least partly in view.
   *
   * Targets hide each other only if the view's filters also include them, so set `layers` to the occluders.
   */
  targets: number[];
  /** Returns true if a point is in the polygon or on its outline. */
  contains(point: Point): boolean;
}

/** The options of {@link Scene.character}. */
export interface CharacterOptions<T> {
  /** The starting position of the shape's local (0, 0). By default (0, 0). */
  position?: Point | undefined;
  /** The up direction, which on a canvas is `{ x: 0, y: -1 }`. By default, the character is top-down, with no floor. */
  up?: Point | null | undefined;
  /** The steepest slope that counts as a floor, in radians. By default 50°. Requires `up`. */
  maxSlope?: number | undefined;
  /** The highest step that the character walks up or down. By default, a quarter of its height. Requires `up`. */
  stepHeight?: number | undefined;
  /**
   * How far the character is pulled down to stay on the floor, as over a crest. By default, a quarter of its height.
   * Requires `up`.
   */
  snapDistance?: number | undefined;
  /** A bit mask of the layers that block the character. By default, all that are neither one-way nor soft. */
  solidLayers?: number | undefined;
  /** A bit mask of the layers that block the character only from above. By default, none. Requires `up`. */
  oneWayLayers?: number | undefined;
  /** A bit mask of layers that push the character away over a few moves instead of blocking it. By default, none. */
  softLayers?: number | undefined;
  /** The layer mask of the object that represents the character in the scene. By default 1. */
  layers?: number | undefined;
  /** The user data of the object that represents the character in the scene. */
  data?: T | undefined;
}

/** A surface that a character stands on, ran into or was pushed by. */
export interface Contact<T> {
  /** The id of the object that the surface belongs to. */
  object: number;
  /** The object's user data, or undefined if the object has since been removed. */
  data: T | undefined;
  /** The point of contact. */
  point: Vector;
  /** The unit normal, which points toward the character. */
  normal: Vector;
  /** The kind of surface, by its slope. For a top-down character, always "wall". */
  surface: "floor" | "wall" | "ceiling";
}

/** The options of {@link Scene.open}. */
export interface OpenOptions {
  /** The names of layers to import as solid. All other layers are then skipped. */
  layers?: readonly string[] | undefined;
  /** The names of layers to import as solid, in addition to what the map marks as solid. */
  addLayers?: readonly string[] | undefined;
  /** If true, each tile is an object of its own, which can be removed. Otherwise neighbours are merged. */
  separateTiles?: boolean | undefined;
}

/** An imported item's name, class, layer and properties. A field that the file does not give is empty or null. */
export interface Label {
  /** The item's name or, if it has none, its id or its location in the file. */
  name: string;
  /** The item's class in Tiled. */
  class: string;
  /** The name of the item's layer. */
  layer: string;
  /** The item's id in Tiled, as text. This is not the scene's object id. */
  id: string;
  /** The index of the item's feature in the GeoJSON file that the scene was converted from, or null. */
  row: number | null;
  /** The column and row of the item's tile, or null if it is not a tile or was merged from several. */
  cell: [number, number] | null;
  /** The item's custom properties, by name. */
  properties: Record<string, unknown>;
}

/** A labelled point in a map, such as a spawn point. */
export interface Marker extends Label {
  /** The marker's position, in the scene's coordinates. */
  position: Vector;
}

/** A shape in a map that is not solid, such as a trigger or a path. */
export interface Region extends Label {
  /** The region's shape, in the scene's coordinates. */
  shape: Shape;
}
