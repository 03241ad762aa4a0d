// The files that a level is opened from.

import { getTypeTag, typeError } from "./checks.js";
import { TextDecoder, TextEncoder } from "./text.js";

/** The files for {@link Scene.open}: a map from each path to the file's content, as bytes or as text. */
export type Files = Readonly<Record<string, Uint8Array | ArrayBuffer | string>>;

/** Returns the parts of a path, without `.` and with `..` resolved. */
function partsOf(path: string): string[] {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts;
}

/** Returns a file as UTF-8 with no byte-order mark, which is all that the WebAssembly half reads. */
function utf8Of(path: string, content: Files[string]): Uint8Array {
  const name = `files[${JSON.stringify(path)}]`;
  if (typeof content === "string") return new TextEncoder().encode(content.replace(/^\ufeff/, ""));
  const bytes = getTypeTag(content) === "ArrayBuffer" ? new Uint8Array(content) : (content as Uint8Array);
  if (!ArrayBuffer.isView(bytes)) throw typeError(name, "bytes or text", content);
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  try {
    return new TextEncoder().encode(new TextDecoder(encoding, { fatal: true }).decode(bytes));
  } catch {
    throw new RangeError(`${name}: it is not text in UTF-8 or UTF-16; save it as UTF-8, or pass it as a string`);
  }
}

/** Returns a function that finds a file by its path or, if it was given without a folder, by its name. */
export function readerOf(files: Files): (path: string) => Uint8Array | undefined {
  if (typeof files !== "object" || files === null) throw typeError("files", "an object of files by their paths", files);
  const keys = new Map(Object.keys(files).map((key) => [partsOf(key).join("/"), key]));
  return (path) => {
    const key = keys.get(partsOf(path).join("/")) ?? keys.get(partsOf(path).at(-1) ?? "");
    return key === undefined ? undefined : utf8Of(key, files[key]!);
  };
}

export function checkNames(name: string, names: unknown): string[] {
  if (Array.isArray(names) && names.every((each) => typeof each === "string")) return names;
  throw typeError(name, "an array of names", names);
}
