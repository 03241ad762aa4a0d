// Keeps each document's unsaved work in IndexedDB, under a key of its own.
//
// A tab holds a lock of that name while it has the document, so that another tab does not take the work for left
// over. A page that is served over plain HTTP has no locks, and there any tab's work is offered.

import { find, put, readFile, uniqueName } from "./files.js";

const STORE = "unsaved";
// The files that some work was made from seldom change, so they are stored apart, under its key with this ending.
const FILES = "/files";
const SCENE = "/unsaved work.json";

let database;
let reportFailure = () => {};
// The present document's copy: its key, what it holds, the paths of its stored files, and whether it is up to date.
let own;
// What is known about each left-over copy, by its key.
const abandoned = new Map();

function startCopy(key = uniqueName()) {
  own?.release();
  let release;
  const released = new Promise((resolve) => (release = resolve));
  navigator.locks?.request(key, () => released);
  own = { key, release, work: undefined, paths: undefined, isStored: true };
}
startCopy();

addEventListener("beforeunload", (event) => {
  if (!own.isStored) event.preventDefault();
});

function openDatabase() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("raygeom-inspector");
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function transact(makeRequest) {
  database ??= openDatabase();
  const transaction = (await database).transaction(STORE, "readwrite");
  const request = makeRequest(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

function remove(key) {
  return transact((store) => (store.delete(key + FILES), store.delete(key))).catch(() => {});
}

// The lock of a page that was just reloaded takes a moment to be released, so this waits a little for it.
async function hasEnded(key) {
  if (!navigator.locks) return true;
  return navigator.locks.request(key, { signal: AbortSignal.timeout(500) }, () => true).catch(() => false);
}

function noteLeftOver(key, { content, about, origin }) {
  put(key + SCENE, content);
  abandoned.set(key, about ?? origin ?? "");
}

// Reads all the work that ended visits left. Storage that fails is reported at the first edit instead.
export async function findLeftOvers() {
  const keys = await transact((store) => store.getAllKeys()).catch(() => []);
  const read = async (key) => {
    if (key.endsWith(FILES) || !(await hasEnded(key))) return;
    noteLeftOver(key, await transact((store) => store.get(key)));
    for (const [path, bytes] of (await transact((store) => store.get(key + FILES))) ?? []) put(path, bytes);
  };
  await Promise.allSettled(keys.map(read));
}

export function onFailure(listener) {
  reportFailure = listener;
}

export function keep(content, about, paths) {
  // The bytes are a view of WebAssembly's memory, which is good only during this call.
  const [copy, work] = [own, content && { content: content.slice(), about }];
  Object.assign(copy, { work, isStored: !work });
  if (!work) {
    copy.paths = undefined;
    return void remove(copy.key);
  }
  const files = copy.paths === paths.join() ? undefined : paths.map(find).filter(Boolean).map((path) => [path, readFile(path)]);
  copy.paths = paths.join();
  transact((store) => (files && store.put(files, copy.key + FILES), store.put(work, copy.key))).then(
    () => (copy.isStored = copy.work === work || !copy.work),
    (error) => {
      copy.paths = undefined;
      reportFailure(error);
    },
  );
}

export function setCopyAside() {
  if (own.work) noteLeftOver(own.key, own.work);
  startCopy();
}

// Returns the path and the description of each copy, one after the other.
export function leftOvers() {
  return [...abandoned].flatMap(([key, about]) => [key + SCENE, about]);
}

// Another tab may have been offered the same copy, so the work moves to this one's own key.
export function adoptLeftOver(path) {
  const key = path.slice(0, -SCENE.length);
  const [work, ownKey] = [{ content: readFile(path), about: abandoned.get(key) }, own.key];
  abandoned.delete(key);
  transact((store) => store.put(work, ownKey)).then(() => remove(key), reportFailure);
}

export function discardLeftOver(path) {
  const key = path.slice(0, -SCENE.length);
  abandoned.delete(key);
  remove(key);
}
