// What the WebAssembly half calls in the middle of a query. An exception must not unwind through it, since that
// would leave the scene borrowed. So one is kept until the query returns.

/** The callbacks of one running call. */
export interface Hooks {
  accepts?: ((object: number) => boolean) | undefined;
  ricochets?: () => boolean;
  readFile?: (path: string) => Uint8Array | undefined;
}

let running: { hooks: Hooks; thrown: unknown[] } = { hooks: {}, thrown: [] };

/** Makes a call with its hooks, and then throws the first exception that any of them threw. */
export function withHooks<R>(hooks: Hooks, call: () => R): R {
  const outer = running;
  let thrown: unknown;
  running = { hooks, thrown: [] };
  try {
    const result = call();
    if (running.thrown.length === 0) return result;
  } catch (error) {
    // A hook that threw may well be why the call failed.
    running.thrown.push(error);
  } finally {
    [thrown, running] = [running.thrown[0], outer];
  }
  throw thrown;
}

function guarded<A, R>(hook: ((argument: A) => R) | undefined, argument: A): R | undefined {
  try {
    return running.thrown.length > 0 ? undefined : hook?.(argument);
  } catch (error) {
    running.thrown.push(error);
    return undefined;
  }
}

export function accepts(object: number): boolean {
  return Boolean(guarded(running.hooks.accepts, object));
}

export function ricochets(): boolean {
  return Boolean(guarded(running.hooks.ricochets, undefined));
}

export function readFile(path: string): Uint8Array | undefined {
  return guarded(running.hooks.readFile, path);
}
