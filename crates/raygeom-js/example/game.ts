// The rules of the game. Lengths are pixels with y down, and times are frames of 1/60 s.

import { type Character, type Level, Scene, type Vector, type View } from "raygeom";

const WALKING_SPEED = 2;
const JUMP_SPEED = 5.4;
const GRAVITY = 0.28;
const SHOT_SPEED = 7;
const UP = { x: 0, y: -1 };

// The level's own layers have the lowest bits.
const ACTORS = 1 << 8;

/** A body's (0, 0) is at its feet. */
export const BODY = { capsule: { start: [0, -15], end: [0, -6], radius: 6 } };

export interface Input {
  /** -1 for left, 1 for right, or 0. */
  walk: number;
  jump: boolean;
  drop: boolean;
  shoot: boolean;
}

export interface Shot {
  direction: Vector;
  /** Its last few positions, ending with the present one. */
  trail: Vector[];
  ricochets: number;
}

export class Game {
  readonly level: Level;
  readonly hero: Character;
  readonly guard: Character;
  readonly lift: number;
  shots: Shot[] = [];
  lamp: Vector;
  light!: View;
  sight!: View;
  message = "Take the lift, and reach the green door unseen.";
  heroFacing = 1;
  guardFacing = 1;
  /** How many more frames the guard is stunned for. */
  stun = 0;

  #frame = 0;
  #nextShot = 0;
  #velocity = { x: 0, y: 0 };
  readonly #walls: number;

  constructor(map: string) {
    const level = (this.level = Scene.open("level.tmx", { "level.tmx": map }));
    this.#walls = level.layerMask("Walls", "Obstacles");
    const settings = { up: UP, solidLayers: this.#walls, oneWayLayers: level.layerMask("Platforms"), layers: ACTORS };
    this.hero = level.character(BODY, { ...settings, position: this.marker("hero") });
    this.guard = level.character(BODY, { ...settings, position: this.marker("guard") });
    this.lift = level.ids().find((id) => level.get(id).data?.name === "lift")!;
    this.lamp = this.marker("lamp");
    this.#look();
  }

  marker(name: string): Vector {
    return this.level.markers.find((marker) => marker.name === name)!.position;
  }

  step(input: Input): void {
    this.#frame++;
    // Platforms move first. The lift rests for a while at each end.
    const height = Math.min(Math.max(0.5 - 0.65 * Math.cos(this.#frame / 70), 0), 1);
    this.level.setPose(this.lift, { x: 0, y: -208 * height });
    const [pivot, swing] = [this.marker("lamp"), 0.9 * Math.sin(this.#frame / 50)];
    this.lamp = { x: pivot.x + 64 * Math.sin(swing), y: pivot.y + 64 * Math.cos(swing) };

    this.#moveHero(input);
    this.#moveGuard();
    this.#moveShots(input);
    this.#look();

    if (this.stun === 0 && this.sight.targets.includes(this.hero.object)) {
      this.#restart("The guard saw you! A shot would stun him.");
    } else if (this.level.regionsOverlapping(BODY, this.hero.position).some(({ name }) => name === "exit")) {
      this.#restart("You got out! Once more?");
    }
  }

  #restart(message: string): void {
    this.message = message;
    this.hero.position = this.marker("hero");
  }

  #moveHero({ walk, jump, drop }: Input): void {
    const fall = jump && this.hero.isOnFloor ? -JUMP_SPEED : this.#velocity.y + GRAVITY;
    const motion = { x: walk * WALKING_SPEED, y: fall };
    this.hero.move(motion, { dropThrough: drop });
    this.#velocity = this.hero.remainingVelocity(motion);
    this.heroFacing = walk || this.heroFacing;
  }

  #moveGuard(): void {
    this.stun = Math.max(this.stun - 1, 0);
    const { x, y } = this.guard.position;
    const ahead = this.level.regionsAt({ x: x + 8 * this.guardFacing, y: y - 8 });
    if (!ahead.some(({ name }) => name === "patrol")) this.guardFacing *= -1;
    this.guard.move({ x: this.stun > 0 ? 0 : 0.7 * this.guardFacing, y: 1 });
  }

  #moveShots({ shoot }: Input): void {
    if (shoot && this.#frame >= this.#nextShot) {
      const { x, y } = this.hero.position;
      this.shots.push({ direction: { x: this.heroFacing, y: 0.15 }, trail: [{ x, y: y - 13 }], ricochets: 0 });
      this.#nextShot = this.#frame + 20;
    }
    this.shots = this.shots.filter((shot) => {
      const flight = this.level.advance(shot.trail.at(-1)!, shot.direction, SHOT_SPEED, {
        layers: this.#walls | ACTORS,
        exclude: this.hero,
        ricochets: ({ object, point }) => {
          shot.trail.push(point);
          return object !== this.guard.object && ++shot.ricochets <= 5;
        },
      });
      shot.direction = flight.direction;
      shot.trail = [...shot.trail.slice(-8), flight.position];
      if (flight.stoppedBy?.object === this.guard.object) this.stun = 240;
      return flight.stoppedBy === null;
    });
  }

  #look(): void {
    this.light = this.level.view(this.lamp, { maxDistance: 300 });
    const { x, y } = this.guard.position;
    const cone = { maxDistance: 130, heading: this.guardFacing > 0 ? 0 : Math.PI, fov: 0.8 };
    // Only walls block the guard's sight, and any part of an actor that it reaches is seen.
    this.sight = this.level.view({ x, y: y - 16 }, { ...cone, layers: this.#walls, targets: ACTORS });
  }
}
