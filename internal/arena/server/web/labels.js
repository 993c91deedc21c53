// Names, roles, health bars and speech, drawn in CSS pixels so that they stay legible at any zoom.

/** @import { Camera } from "./camera.js" */
/** @import { Entity, Point } from "./protocol.js" */
/** @import { Context } from "./paint.js" */
/** @import { World } from "./world.js" */
import { FONT, GOLD, GREEN, OUTLINE, WHITE, box, caption, teamColours } from "./paint.js";
import { alive } from "./protocol.js";

const NAME_LETTERS = 18;
const NAME_HEIGHT = 13;
const BUBBLE_WIDTH = 210;
const BUBBLE_LINES = 4;
const LINE_HEIGHT = 16;

/** @type {Record<string, string>} */
const INTENT_COLOURS = { accept: "#e4fbe9", done: "#e4fbe9", refuse: "#ffe0dc", notice: "#fff3cf" };

/**
 * A name that would overlap an earlier one goes a line higher, or is left out. A role that would overlap is left out.
 * @param {Context} ctx @param {Camera} camera @param {World} world @param {Entity[]} entities
 */
export function drawLabels(ctx, camera, world, entities) {
  const living = entities.filter((entity) => entity.max_hp && alive(entity));
  for (const entity of living) drawHealth(ctx, camera, entity);

  ctx.font = `600 ${camera.scale < 22 ? 11 : 12}px ${FONT}`;
  /** @type {{x: number, y: number, width: number}[]} */
  const drawn = [];
  for (const { id, pos, team } of living.filter(({ kind }) => kind === "player")) {
    const letters = [...world.nameOf(id)];
    const name = letters.length > NAME_LETTERS ? letters.slice(0, NAME_LETTERS - 1).join("") + "…" : letters.join("");
    const [x, head] = aboveHead(camera, pos);
    const { width } = ctx.measureText(name);
    const beside = drawn.filter((other) => Math.abs(other.x - x) < (other.width + width) / 2 + 2);
    const y = [head, head - NAME_HEIGHT].find((line) => beside.every((other) => Math.abs(other.y - line) >= NAME_HEIGHT - 2));
    if (y === undefined) continue;
    drawn.push({ x, y, width });
    caption(ctx, name, x, y - 10, id === world.welcome.id ? WHITE : teamColours(team).light);
  }

  ctx.font = `600 10px ${FONT}`;
  for (const { id, pos } of living) {
    const role = world.players.get(id)?.assignment?.role;
    if (!role) continue;
    const [x, feet] = camera.toScreen([pos[0], pos[1] + 0.6]);
    const y = feet + 19;
    const { width } = ctx.measureText(role);
    if (drawn.some((other) => Math.abs(other.x - x) < (other.width + width) / 2 && Math.abs(other.y - y) < NAME_HEIGHT - 2)) continue;
    drawn.push({ x, y, width });
    caption(ctx, role, x, y - 10, GOLD);
  }
}

/** @param {Camera} camera @param {Point} pos */
const aboveHead = (camera, [x, y]) => camera.toScreen([x, y - 0.7]);

/** @param {Context} ctx @param {Camera} camera @param {Entity} entity */
function drawHealth(ctx, camera, { kind, pos, hp = 0, max_hp = 1 }) {
  const share = hp / max_hp;
  if (kind !== "player" && share === 1) return;
  const [x, y] = aboveHead(camera, pos);
  const width = Math.max(18, camera.scale * 1.1);
  box(ctx, [x - width / 2 - 1, y - 6, width + 2, 6], 3, "#0a0e14d0");
  box(ctx, [x - width / 2, y - 5, width * share, 4], 2, share > 0.5 ? GREEN : share > 0.25 ? GOLD : "#ff5d4d");
}

/** The newest thing that each player said, for as long as it takes to read. */
export class Speech {
  /** @type {Map<number, {text: string, colour: string, until: number, lines?: string[]}>} */
  bubbles = new Map();

  /** @param {number} id @param {string} text @param {string} [intent] */
  add(id, text, intent = "") {
    const until = performance.now() + Math.min(9000, 2800 + 55 * text.length);
    this.bubbles.set(id, { text, colour: INTENT_COLOURS[intent] ?? WHITE, until });
  }

  /** @param {Context} ctx @param {Camera} camera @param {Entity[]} entities Those on the screen. */
  draw(ctx, camera, entities) {
    ctx.font = `13px ${FONT}`;
    ctx.textAlign = "center";
    for (const [id, bubble] of this.bubbles) {
      const left = bubble.until - performance.now();
      const speaker = entities.find((entity) => entity.id === id);
      if (left <= 0) this.bubbles.delete(id);
      if (left <= 0 || !speaker) continue;
      bubble.lines ??= wrap(ctx, bubble.text);
      ctx.globalAlpha = Math.min(1, left / 300);
      drawBubble(ctx, camera, speaker.pos, bubble.lines, bubble.colour);
    }
    ctx.globalAlpha = 1;
  }
}

/** @param {Context} ctx @param {Camera} camera @param {Point} pos @param {string[]} lines @param {string} colour */
function drawBubble(ctx, camera, pos, lines, colour) {
  const [tip, head] = aboveHead(camera, pos);
  const width = Math.max(12, ...lines.map((text) => ctx.measureText(text).width)) + 18;
  const height = lines.length * LINE_HEIGHT + 9;
  const x = Math.min(Math.max(tip, width / 2 + 4), camera.width - width / 2 - 4);
  const top = Math.max(4, head - 31 - height);
  box(ctx, [x - width / 2, top, width, height], 9, colour);
  ctx.beginPath();
  ctx.moveTo(tip - 6, top + height - 1);
  ctx.lineTo(tip, top + height + 7);
  ctx.lineTo(tip + 6, top + height - 1);
  ctx.fill();
  ctx.fillStyle = OUTLINE;
  lines.forEach((text, i) => ctx.fillText(text, x, top + (i + 1) * LINE_HEIGHT + 1));
}

/** Breaks text at spaces, or anywhere in a word that has none. @param {Context} ctx @param {string} text */
function wrap(ctx, text) {
  const lines = [];
  let current = "";
  for (const letter of text.replace(/\s+/g, " ")) {
    if (ctx.measureText(current + letter).width > BUBBLE_WIDTH) {
      if (lines.length === BUBBLE_LINES - 1) return [...lines, current + "…"];
      const end = current.lastIndexOf(" ") + 1 || current.length;
      lines.push(current.slice(0, end).trimEnd());
      current = current.slice(end);
    }
    current += letter;
  }
  return [...lines, current];
}
