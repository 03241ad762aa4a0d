// Shapes in the flat form that `shapes.rs` reads: the kind's number, and then the coordinates.

import { checkNumber, typeError } from "./checks.js";
import type { Shape } from "./types.js";

const KINDS = ["box", "circle", "capsule", "hull", "polyline", "polygon"] as const;

type Fields = Partial<Record<string, unknown>> | null | undefined;

function listOf(name: string, value: unknown): unknown[] {
  if (!Array.isArray(value)) throw typeError(name, "an array", value);
  return value;
}

function vertexOf(name: string, vertex: unknown): number[] {
  if (typeof vertex !== "object" || vertex === null || (Array.isArray(vertex) && vertex.length !== 2)) {
    throw typeError(name, "[x, y] or { x, y }", vertex);
  }
  const parts: unknown[] = Array.isArray(vertex) ? vertex : [(vertex as Fields)?.x, (vertex as Fields)?.y];
  return parts.map((part) => checkNumber(name, part));
}

function verticesOf(name: string, vertices: unknown): number[] {
  return listOf(name, vertices).flatMap((vertex, i) => vertexOf(`${name}[${i}]`, vertex));
}

function numbersOf(shape: Fields, kind: (typeof KINDS)[number]): number[] {
  const [name, value] = [`shape.${kind}`, shape?.[kind]];
  switch (kind) {
    case "box":
      if (!Array.isArray(value) || value.length !== 4) throw typeError(name, "[minX, minY, maxX, maxY]", value);
      if (value[0] > value[2] || value[1] > value[3])
        throw new RangeError(`${name}: expected [minX, minY, maxX, maxY], not [${value.join(", ")}]`);
      return value.map((part) => checkNumber(name, part));
    case "circle":
    case "capsule": {
      const keys = kind === "circle" ? ["center"] : ["start", "end"];
      const centers = keys.flatMap((key) => vertexOf(`${name}.${key}`, (value as Fields)?.[key]));
      return [...centers, checkNumber(`${name}.radius`, (value as Fields)?.radius, 0)];
    }
    default: {
      const holes = listOf("shape.holes", shape?.holes ?? []);
      if (holes.length > 0 && kind !== "polygon") throw new TypeError("shape.holes: only a polygon can have holes");
      return verticesOf(name, value).concat(
        holes.flatMap((hole, i) => [NaN, NaN].concat(verticesOf(`shape.holes[${i}]`, hole))),
      );
    }
  }
}

export function flatten(shape: Shape): Float64Array {
  const [kind, other] = KINDS.filter((key) => (shape as Fields)?.[key] !== undefined);
  if (kind === undefined || other !== undefined) {
    throw new TypeError(`shape: expected an object with exactly one of the keys ${KINDS.join(", ")}`);
  }
  return new Float64Array([KINDS.indexOf(kind)].concat(numbersOf(shape as Fields, kind)));
}
