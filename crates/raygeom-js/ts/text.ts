// Jest's jsdom environment removes these globals, which the generated bindings use as soon as they are imported.

type Codecs = Pick<typeof globalThis, "TextDecoder" | "TextEncoder">;
declare const process: { getBuiltinModule(name: "node:util"): Codecs };

export const { TextDecoder, TextEncoder }: Codecs =
  typeof globalThis.TextDecoder === "function" ? globalThis : process.getBuiltinModule("node:util");
