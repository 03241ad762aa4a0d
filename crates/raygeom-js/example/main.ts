/// <reference types="vite/client" />

import { Color, DisplayMode, Engine, Keys } from "excalibur";
import { init } from "raygeom";
import { actorsOf, SIZE } from "./actors.js";
import { Game } from "./game.js";
import map from "./level.tmx?raw";

await init();
const game = new Game(map);

const engine = new Engine({
  ...SIZE,
  canvasElementId: "game",
  displayMode: DisplayMode.FitContainer,
  pixelRatio: 2,
  backgroundColor: Color.fromHex("#141826"),
  fixedUpdateFps: 60,
  physics: false,
});
actorsOf(game).forEach((actor) => engine.add(actor));
// Both can be inspected from the browser's console.
Object.assign(globalThis, { game, engine });

const status = document.querySelector("#status")!;
engine.onPreUpdate = ({ input: { keyboard } }) => {
  game.step({
    walk: Number(keyboard.isHeld(Keys.Right)) - Number(keyboard.isHeld(Keys.Left)),
    jump: keyboard.isHeld(Keys.Up),
    drop: keyboard.isHeld(Keys.Down),
    shoot: keyboard.isHeld(Keys.X),
  });
  if (status.textContent !== game.message) status.textContent = game.message;
};
await engine.start();
