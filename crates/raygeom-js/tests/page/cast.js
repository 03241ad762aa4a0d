import { init, Scene } from "raygeom";

export async function cast() {
  await init();
  const scene = new Scene();
  scene.add({ box: [10, -5, 11, 5] });
  return scene.cast({ x: 0, y: 0 }, { x: 1, y: 0 }).distance;
}
