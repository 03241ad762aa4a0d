import { blaming, checkDirection, checkMask, checkNumber, optionsCheck, checkPoint } from "./checks.js";
import { output } from "./module.js";
import type { Store } from "./store.js";
import type { CharacterOptions, Contact, Point, Vector } from "./types.js";

const SURFACES = ["floor", "wall", "ceiling"] as const;
const AT_REST = { x: 0, y: 0 };
const checkMove = optionsCheck("dropThrough");
/** In the order that `characters.rs` uses. */
const SETTING_NAMES = ["maxSlope", "stepHeight", "snapDistance", "solidLayers", "oneWayLayers", "softLayers"] as const;
type SettingName = (typeof SETTING_NAMES)[number];
const checkOptionNames = optionsCheck("position", "up", ...SETTING_NAMES, "layers", "data");

function checkSetting(name: SettingName, value: number): number {
  if (name.endsWith("Layers")) return checkMask(name, value);
  checkNumber(name, value, 0);
  if (name === "maxSlope" && Math.fround(value) >= Math.PI / 2) {
    throw new RangeError(`maxSlope: expected radians under π/2, not ${value}`);
  }
  return value;
}

/** @internal Throws if a new character could not take these options. */
export function checkCharacterOptions<T>(options: CharacterOptions<T>): void {
  checkOptionNames(options);
  const { up } = options;
  if (up !== undefined && up !== null) checkDirection("up", up);
  for (const name of SETTING_NAMES) {
    const value = options[name];
    if (value === undefined) continue;
    if (up === undefined && name !== "solidLayers" && name !== "softLayers") {
      throw new TypeError(`up: ${name} needs an up direction, such as { x: 0, y: -1 }`);
    }
    checkSetting(name, value);
  }
}

/** @internal Applies the settings among a new character's options. */
export function applySettings<T>(character: Character<T>, options: CharacterOptions<T>): Character<T> {
  character.up = options.up ?? null;
  for (const name of SETTING_NAMES) {
    const value = options[name];
    if (value !== undefined) character[name] = value;
  }
  return character;
}

/**
 * A kinematic character controller, which handles slopes, steps, one-way platforms and moving platforms.
 *
 * Create one with {@link Scene.character}. Its state is part of that scene. Its settings are properties,
 * which you can assign between moves.
 */
export class Character<T = unknown> {
  /** The id of the scene object that represents the character. Removing that object removes the character. */
  readonly object: number;
  readonly #store: Store<T>;

  /** @internal */
  constructor(store: Store<T>, object: number) {
    this.#store = store;
    this.object = object;
  }

  /** Vue does not wrap an object that has a tag in a proxy, through which private fields would be unreachable. */
  get [Symbol.toStringTag](): string {
    return "Character";
  }

  #read(velocity: Point = AT_REST): Float64Array {
    blaming("character", () => this.#store.world.readCharacter(this.object, velocity.x, velocity.y));
    return output();
  }

  #readSettings(): Float64Array {
    blaming("character", () => this.#store.world.readSettings(this.object));
    return output();
  }

  #getSetting(name: SettingName): number {
    return this.#readSettings()[SETTING_NAMES.indexOf(name)]!;
  }

  #setSetting(name: SettingName, value: number): void {
    checkSetting(name, value);
    const id = this.#store.liveId("character", this);
    blaming(name, () => this.#store.forEdit().setSetting(id, SETTING_NAMES.indexOf(name), value));
  }

  /**
   * Moves the character by one frame's displacement, gravity included. Move any platforms before calling this.
   *
   * On a floor, the sideways part of `motion` is the distance walked along the floor, and any upward part is a jump.
   * With `dropThrough`, the character drops through the one-way platform that it stands on.
   */
  move(motion: Point, options: { dropThrough?: boolean | undefined } = {}): void {
    checkPoint("motion", motion);
    checkMove(options);
    this.#store.forQuery();
    const [world, id] = [this.#store.forEdit(), this.#store.liveId("character", this)];
    blaming("motion", () => world.moveCharacter(id, motion.x, motion.y, Boolean(options.dropThrough)));
  }

  /** The position of the character's local (0, 0), as a frozen point. Assign a new point to teleport the character. */
  get position(): Point {
    const numbers = this.#read();
    return Object.freeze({ x: numbers[0]!, y: numbers[1]! });
  }

  set position(position: Point) {
    checkPoint("position", position);
    const [world, id] = [this.#store.forEdit(), this.#store.liveId("character", this)];
    blaming("position", () => world.setPose(id, position.x, position.y, 0));
  }

  /** The unit up direction as a frozen point, or null for a top-down character. Assign its opposite to flip gravity. */
  get up(): Point | null {
    const [x = NaN, y = NaN] = this.#readSettings().subarray(SETTING_NAMES.length);
    return Number.isNaN(x) ? null : Object.freeze({ x, y });
  }

  set up(up: Point | null) {
    if (up !== null) checkDirection("up", up);
    const id = this.#store.liveId("character", this);
    blaming("up", () => this.#store.forEdit().setUp(id, up?.x ?? NaN, up?.y ?? NaN));
  }

  /** The steepest slope that counts as a floor, in radians. */
  get maxSlope(): number {
    return this.#getSetting("maxSlope");
  }

  set maxSlope(value: number) {
    this.#setSetting("maxSlope", value);
  }

  /** The highest step that the character walks up or down. */
  get stepHeight(): number {
    return this.#getSetting("stepHeight");
  }

  set stepHeight(value: number) {
    this.#setSetting("stepHeight", value);
  }

  /** How far the character is pulled down to stay on the floor, as over a crest. */
  get snapDistance(): number {
    return this.#getSetting("snapDistance");
  }

  set snapDistance(value: number) {
    this.#setSetting("snapDistance", value);
  }

  /** A bit mask of the layers that block the character. Clear a bit to dash through that layer. */
  get solidLayers(): number {
    return this.#getSetting("solidLayers");
  }

  set solidLayers(value: number) {
    this.#setSetting("solidLayers", value);
  }

  /** A bit mask of the layers that block the character only from above. */
  get oneWayLayers(): number {
    return this.#getSetting("oneWayLayers");
  }

  set oneWayLayers(value: number) {
    this.#setSetting("oneWayLayers", value);
  }

  /** A bit mask of the layers that push the character away over a few moves. */
  get softLayers(): number {
    return this.#getSetting("softLayers");
  }

  set softLayers(value: number) {
    this.#setSetting("softLayers", value);
  }

  /**
   * Returns `velocity` without the components that the last move's contacts block.
   *
   * A floor cancels falling, a ceiling cancels rising, and a wall cancels motion into it.
   */
  remainingVelocity(velocity: Point): Vector {
    checkPoint("velocity", velocity);
    const numbers = this.#read(velocity);
    return { x: numbers[2]!, y: numbers[3]! };
  }

  /**
   * How far the floor moved under the character before the last move, or (0, 0) if it was airborne.
   *
   * To keep a platform's momentum, add this to the velocity after the move in which the character leaves the floor.
   */
  get floorDisplacement(): Vector {
    const numbers = this.#read();
    return { x: numbers[4]!, y: numbers[5]! };
  }

  /** True if the last move ended on a floor. */
  get isOnFloor(): boolean {
    return this.#read()[6] === 1;
  }

  /** True if the last move ran into a wall, slid along one, or was pushed by one. */
  get isOnWall(): boolean {
    return this.#read()[7] === 1;
  }

  /** True if the last move ran into a ceiling, or was pushed by one. */
  get isOnCeiling(): boolean {
    return this.#read()[8] === 1;
  }

  /** True if, in the last move, a solid overlapped the character and there was no free space nearby to push it to. */
  get isCrushed(): boolean {
    return this.#read()[9] === 1;
  }

  /** The contact with the floor that the last move ended on, or null if the character is airborne or top-down. */
  get floor(): Contact<T> | null {
    return this.isOnFloor ? this.contacts.at(-1)! : null;
  }

  /** The surfaces that the last move touched, in order. The floor, if there is one, comes last. */
  get contacts(): Contact<T>[] {
    const store = this.#store;
    const numbers = blaming("character", () => store.world.contacts(this.object));
    return Array.from({ length: numbers.length / 6 }, (_, i) => {
      const [object = 0, x = 0, y = 0, normalX = 0, normalY = 0, surface = 0] = numbers.subarray(6 * i);
      const data = store.world.has(object) ? store.dataOf(object) : undefined;
      return { object, data, point: { x, y }, normal: { x: normalX, y: normalY }, surface: SURFACES[surface]! };
    });
  }
}
