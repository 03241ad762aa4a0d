// Excalibur's actors, which only draw the game's state.

import { Actor, Canvas, Color, type ExcaliburGraphicsContext, Polygon, Rectangle, Vector, vec } from "excalibur";
import type { Character, Shape, Vertex, View } from "raygeom";
import type { Game } from "./game.js";

export const SIZE = { width: 640, height: 368 };

const COLORS: Record<string, string> = { Walls: "#46506a", Obstacles: "#8a6a48", Platforms: "#7fa3c4" };

function vectorOf(vertex: Vertex): Vector {
  return "x" in vertex ? vec(vertex.x, vertex.y) : vec(vertex[0]!, vertex[1]!);
}

function cornersOf(shape: Shape): Vector[] {
  if ("box" in shape) {
    const [left = 0, top = 0, right = 0, bottom = 0] = shape.box;
    return [vec(left, top), vec(right, top), vec(right, bottom), vec(left, bottom)];
  } else if ("circle" in shape) {
    const { center, radius } = shape.circle;
    return Array.from({ length: 32 }, (_, i) =>
      Vector.fromAngle((i * Math.PI) / 16)
        .scale(radius)
        .add(vectorOf(center)),
    );
  }
  return ("hull" in shape ? shape.hull : "polygon" in shape ? shape.polygon : []).map(vectorOf);
}

function actorOf(shape: Shape, color: string): Actor {
  const points = cornersOf(shape);
  const offset = points.reduce((corner, point) => Vector.min(corner, point));
  const actor = new Actor({ anchor: Vector.Zero, offset, z: 1 });
  actor.graphics.use(new Polygon({ points, color: Color.fromHex(color), quality: 3 }));
  return actor;
}

function actorOfCharacter(character: Character, color: string, facing: () => number): Actor {
  const actor = new Actor({ anchor: vec(0.5, 1), z: 2 });
  actor.graphics.use(new Rectangle({ width: 11, height: 21, color: Color.fromHex(color) }));
  actor.graphics.onPostDraw = (context) => context.drawCircle(vec(3 * facing(), -16), 1.8, Color.White);
  actor.onPostUpdate = () => void (actor.pos = vectorOf(character.position));
  return actor;
}

function fill(context: CanvasRenderingContext2D, { polygon }: View, style: string | CanvasGradient): void {
  context.beginPath();
  for (let i = 0; i < polygon.length; i += 2) context.lineTo(polygon[i]!, polygon[i + 1]!);
  context.fillStyle = style;
  context.fill();
}

function drawViews(context: CanvasRenderingContext2D, game: Game): void {
  const { x, y } = game.lamp;
  const glow = context.createRadialGradient(x, y, 0, x, y, 300);
  glow.addColorStop(0, "#ffd98ad0");
  glow.addColorStop(1, "#ffb04000");
  fill(context, game.light, glow);
  if (game.stun === 0) fill(context, game.sight, "#ff504066");
}

function drawLampAndShots(context: ExcaliburGraphicsContext, game: Game): void {
  context.drawLine(vectorOf(game.marker("lamp")), vectorOf(game.lamp), Color.Gray, 1);
  context.drawCircle(vectorOf(game.lamp), 4, Color.White);
  for (const { trail } of game.shots) {
    trail.slice(1).forEach((end, i) => context.drawLine(vectorOf(trail[i]!), vectorOf(end), Color.Cyan, 0.4 + i / 6));
  }
}

export function actorsOf(game: Game): Actor[] {
  const { level } = game;
  const views = new Actor({ anchor: Vector.Zero });
  views.graphics.use(new Canvas({ ...SIZE, quality: 2, draw: (context) => drawViews(context, game) }));
  views.graphics.onPostDraw = (context) => drawLampAndShots(context, game);

  const objects = level.ids().flatMap((id) => {
    const { shape, data } = level.get(id);
    if (data === undefined) return [];
    const actor = actorOf(shape, COLORS[data.layer]!);
    if (id === game.lift) actor.onPostUpdate = () => void (actor.pos = vectorOf(level.get(id).position));
    return [actor];
  });
  return [
    views,
    ...objects,
    actorOf(level.regions.find(({ name }) => name === "exit")!.shape, "#3ecf7a"),
    actorOfCharacter(game.hero, "#38b6ff", () => game.heroFacing),
    actorOfCharacter(game.guard, "#e8483c", () => game.guardFacing),
  ];
}
