// Checks of arguments, whose errors name them.

import type { ObjectRef, Point } from "./types.js";

export const MAX_COORDINATE = 1e12;

export function typeError(name: string, expected: string, value: unknown): TypeError {
  const kind = value === null ? "null" : Array.isArray(value) ? `an array of ${value.length}` : typeof value;
  return new TypeError(`${name}: expected ${expected}, not ${kind}`);
}

/** Returns a built-in object's type, such as "Float32Array". Unlike `instanceof`, this works in a test runner's realm. */
export function getTypeTag(value: unknown): unknown {
  return (value as { [Symbol.toStringTag]?: string } | null | undefined)?.[Symbol.toStringTag];
}

/** Returns a number that is within a range, inclusive. */
export function checkNumber(name: string, value: unknown, min = -MAX_COORDINATE, max = MAX_COORDINATE): number {
  if (typeof value !== "number") throw typeError(name, "a number", value);
  if (value >= min && value <= max) return value;
  const expected =
    value < min && min === 0
      ? "a number that is not negative"
      : max === MAX_COORDINATE
        ? "a finite number within ±1e12"
        : `a number from ${min} to ${max}`;
  throw new RangeError(`${name}: expected ${expected}, not ${value}`);
}

export function checkPoint(name: string, point: Point): void {
  const x: unknown = point?.x;
  const y: unknown = point?.y;
  if (typeof x !== "number" || typeof y !== "number") throw typeError(name, "{ x, y } with two numbers", point);
  if (!(Math.abs(x) <= MAX_COORDINATE && Math.abs(y) <= MAX_COORDINATE)) {
    throw new RangeError(`${name}: expected finite coordinates within ±1e12, not (${x}, ${y})`);
  }
}

export function checkDirection(name: string, direction: Point): void {
  checkPoint(name, direction);
  if (Math.fround(direction.x) === 0 && Math.fround(direction.y) === 0)
    throw new RangeError(`${name}: it has no length`);
}

/** Returns a distance, which is Infinity if there is none. */
export function checkMaxDistance(value: number | undefined): number {
  return value === undefined ? Infinity : checkNumber("maxDistance", value, 0, Infinity);
}

export function checkMask(name: string, value: unknown): number {
  if (typeof value !== "number") throw typeError(name, "a bit mask", value);
  if (Number.isInteger(value) && value >= -(2 ** 63) && value < 2 ** 64) return value;
  throw new RangeError(`${name}: expected a whole number of at most 64 bits, not ${value}`);
}

/** Returns the id of an object or a character, which need not be in any scene. */
export function checkId(name: string, value: ObjectRef): number {
  const id: unknown = typeof value === "number" ? value : value?.object;
  if (typeof id !== "number") throw typeError(name, "an id or a character", value);
  if (Number.isSafeInteger(id) && id >= 0) return id;
  throw new RangeError(`${name}: ${id} is not an id`);
}

/** Returns a check that options are an object with only these keys, since a misspelt one would be ignored in silence. */
export function optionsCheck(...keys: string[]): (options: object) => void {
  const known = new Set(keys);
  // A loop of casts often passes one object again and again.
  let lastChecked: object = {};
  return (options) => {
    if (options === lastChecked) return;
    if (typeof options !== "object" || options === null) throw typeError("options", "an object", options);
    for (const key in options) {
      if (!known.has(key)) throw new TypeError(`options: there is no ${key}; expected ${keys.join(", ")}`);
    }
    lastChecked = options;
  };
}

export function checkFunction(name: string, value: unknown): void {
  if (value !== undefined && typeof value !== "function") throw typeError(name, "a function", value);
}

/** Makes a call into WebAssembly, which throws the cause of bad input as a string, and blames that on an argument. */
export function blaming<R>(name: string, call: () => R): R {
  try {
    return call();
  } catch (error) {
    throw typeof error === "string" ? new RangeError(`${name}: ${error}`) : error;
  }
}
