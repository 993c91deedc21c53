/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./protocol.js" */
/** @import { Context } from "./paint.js" */
import { FONT, TAU, caption, disc, glow, noise, ring } from "./paint.js";
import { ahead } from "./protocol.js";

const MAX_EFFECTS = 200; // at once; a hidden tab draws no frames to end them

/**
 * "ground" and "air" draw in metres, under and over the bodies; "screen" in CSS pixels.
 * @typedef {"ground" | "air" | "screen"} Level
 */
/** @typedef {(ctx: Context, age: number, camera: Camera) => void} Drawing Its age runs from 0 to 1. */

/** Short-lived visual effects. */
export class Effects {
  /** @type {{level: Level, start: number, seconds: number, draw: Drawing}[]} */
  #running = [];

  /** @param {Level} level @param {number} seconds @param {Drawing} draw */
  add(level, seconds, draw) {
    this.#running.push({ level, start: performance.now(), seconds, draw });
    if (this.#running.length > MAX_EFFECTS) this.#running.shift();
  }

  /** @param {Context} ctx @param {Camera} camera @param {Level} level */
  draw(ctx, camera, level) {
    const now = performance.now();
    this.#running = this.#running.filter((effect) => now - effect.start < effect.seconds * 1000);
    for (const effect of this.#running) {
      if (effect.level !== level) continue;
      ctx.save();
      effect.draw(ctx, (now - effect.start) / 1000 / effect.seconds, camera);
      ctx.restore();
    }
  }

  /** @param {Point} pos @param {string} colour @param {number} count @param {number} radius Metres. */
  sparks(pos, colour, count, radius) {
    const seed = Math.floor(Math.random() * 1e6);
    this.add("air", 0.25 + radius / 6, (ctx, age) => {
      for (let i = 0; i < count; i++) {
        const [x, y] = ahead(pos, noise(seed, i, 0) * TAU, radius * (0.3 + 0.7 * noise(seed, i, 1)) * (1 - (1 - age) ** 3));
        disc(ctx, x, y, (0.05 + 0.08 * noise(seed, i, 2)) * (1 - age), i % 3 ? colour : "#ffffff");
      }
    });
  }

  /** @param {Point} pos @param {string} colour As #rrggbb. @param {number} radius */
  flash(pos, colour, radius) {
    this.add("air", 0.13, (ctx, age) => {
      ctx.translate(...pos);
      ctx.globalAlpha = 1 - age;
      glow(ctx, radius, colour, "ff");
    });
  }

  /** @param {Point} pos @param {string} colour @param {number} radius @param {number} seconds */
  wave(pos, colour, radius, seconds) {
    this.add("air", seconds, (ctx, age) => {
      ctx.globalAlpha = 1 - age;
      ring(ctx, ...pos, radius * (1 - (1 - age) ** 2), colour, 0.1);
    });
  }

  /** @param {Point} pos @param {string} colour */
  stain(pos, colour) {
    const seed = Math.floor(Math.random() * 1e6);
    this.add("ground", 9, (ctx, age) => {
      ctx.globalAlpha = 0.45 * Math.min(1, 3 * (1 - age));
      disc(ctx, ...pos, 0.45, colour);
      for (let i = 0; i < 7; i++) disc(ctx, ...ahead(pos, noise(seed, i, 0) * TAU, 0.5 + 0.5 * noise(seed, i, 1)), 0.06 + 0.12 * noise(seed, i, 2), colour);
    });
  }

  /** @param {Point} pos @param {string} text @param {string} colour */
  float(pos, text, colour) {
    this.add("screen", 0.9, (ctx, age, camera) => {
      const [x, y] = camera.toScreen(pos);
      ctx.globalAlpha = Math.min(1, 3 * (1 - age));
      ctx.font = `700 14px ${FONT}`;
      caption(ctx, text, x + camera.scale * 0.6 + 12, y + 6 - 22 * age, colour);
    });
  }
}
