// The files that were picked, dropped, downloaded or recovered.
//
// Files that come together form a group, and each path starts with its group's unique name. So two files of one
// name are never confused, and a map finds only the tilesets that came with it.

const contents = new Map();

// A dropped folder may hold a whole game, so only these are read from it. Pictures matter only to a ROS map.
const MAP_PART = /\.(json|geojson|tmx|tmj|tsx|tsj|tx|tj|world|tiled-project|xml|svg|ya?ml|map)$/i;
const PICTURE = /\.(png|jpe?g|bmp|pgm|ppm|pbm)$/i;
const MOST_ENTRIES = 20_000;

export const uniqueName = () => `${Date.now()}-${Math.random().toString(36).slice(2)}`;
const groupOf = (path) => path.split("/")[0];
export const nameOf = (path) => path.split("/").at(-1);
const inGroupOf = (path) => [...contents.keys()].filter((other) => groupOf(other) === groupOf(path));

export function put(path, bytes) {
  contents.set(path, bytes);
}

// Files that are picked one by one have no folders, so a name that only one of them has is enough.
export function find(path) {
  if (contents.has(path)) return path;
  const namesakes = inGroupOf(path).filter((other) => nameOf(other) === nameOf(path));
  return namesakes.length === 1 ? namesakes[0] : undefined;
}

export function readFile(path) {
  return contents.get(find(path));
}

// Returns the Tiled project in the nearest folder at or above a map.
export function projectOf(path) {
  const isAbove = (project) => path.startsWith(project.slice(0, -nameOf(project).length));
  const projects = inGroupOf(path).filter((other) => other.endsWith(".tiled-project") && isAbove(other));
  return projects.sort((a, b) => b.split("/").length - a.split("/").length || a.localeCompare(b))[0];
}

// Reads pairs of a path and a File as a new group, and returns their full paths.
export async function addGroup(files) {
  const group = uniqueName();
  const buffers = await Promise.all(files.map(([, file]) => file.arrayBuffer()));
  return files.map(([path], index) => {
    put(`${group}/${path}`, new Uint8Array(buffers[index]));
    return `${group}/${path}`;
  });
}

const resultOf = (call) => new Promise(call);

// Returns pairs of a path and a File for what was dropped, with the folders opened.
export async function filesDropped(transfer) {
  // The transfer is emptied once the event has been handled, so nothing may be awaited before this.
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return [...transfer.files].map((file) => [file.name, file]);
  for (const entry of entries) {
    const reader = entry.isDirectory && entry.createReader();
    while (reader && entries.length < MOST_ENTRIES) {
      const more = await resultOf((resolve, reject) => reader.readEntries(resolve, reject));
      if (more.length === 0) break;
      entries.push(...more.filter(({ name }) => !name.startsWith(".") && name !== "node_modules"));
    }
  }
  const hasRosMap = entries.some(({ name }) => /\.ya?ml$/i.test(name));
  const wanted = entries.filter(({ isFile, name }) => isFile && (MAP_PART.test(name) || (hasRosMap && PICTURE.test(name))));
  if (wanted.length === 0) throw new Error("the folder holds no map or scene");
  return Promise.all(wanted.map(async (entry) => [entry.fullPath.slice(1), await resultOf((resolve, reject) => entry.file(resolve, reject))]));
}
