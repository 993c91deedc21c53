// What the person sees and hears of each event.

/** @import { Camera } from "./camera.js" */
/** @import { Entity, GameEvent, Perception, Point } from "./protocol.js" */
/** @import { Hud } from "./hud.js" */
/** @import { Scene } from "./scene.js" */
/** @import { World } from "./world.js" */
import { GOLD, GREEN, ITEM_COLOURS, OUTLINE, WHITE, line, outline, teamColours } from "./paint.js";
import { ahead, alive, bearing, distance, nearest } from "./protocol.js";
import { playSound } from "./sound.js";

const HEARING_RANGE = 26; // metres
const reducedMotion = matchMedia("(prefers-reduced-motion)");

export class Feedback {
  /** @type {Map<number, Entity>} The tick before, where the newly dead were last seen. */
  #earlier = new Map();
  #world;
  #scene;
  #camera;
  #hud;

  /** @param {World} world @param {Scene} scene @param {Camera} camera @param {Hud} hud */
  constructor(world, scene, camera, hud) {
    this.#world = world;
    this.#scene = scene;
    this.#camera = camera;
    this.#hud = hud;
  }

  /** Call it once the world has taken the perception in. @param {Perception} perception */
  show(perception) {
    const { entities } = this.#world;
    for (const entity of entities.values()) {
      const before = this.#earlier.get(entity.id);
      if (entity.kind === "projectile" && !before) this.#fired(entity);
      if (before && !alive(before) && alive(entity)) this.#scene.effects.wave(entity.pos, teamColours(entity.team).light, 1.6, 0.6);
    }
    for (const event of perception.events ?? []) this.#showEvent(event);
    this.#earlier = entities;
  }

  /** @param {GameEvent} event */
  #showEvent(event) {
    const { effects, speech } = this.#scene;
    const own = this.#world.welcome.id;
    switch (event.type) {
      case "hit":
        return this.#hurt(event.angle);
      case "sound":
        return this.#heard(event.pos, event.what, event.team);
      case "died":
        return this.#died(event.id, event.by ?? 0);
      case "said":
        speech.add(event.from, event.text, event.intent);
        this.#hud.said(event.from, event.text, event.intent);
        return playSound("speech");
      case "x-impact":
        if (!event.id) return effects.sparks(event.pos, "#d8d2b8", 5, 0.5);
        effects.sparks(event.pos, teamColours(this.#world.entities.get(event.id)?.team).main, 9, 0.9);
        effects.flash(event.pos, WHITE, 0.7);
        if (event.from !== own) return;
        effects.float(event.pos, String(event.damage), GOLD);
        return playSound("hit");
      case "x-flag":
      case "x-zone":
        this.#hud.objectiveChanged(event);
        effects.wave(event.pos, teamColours(event.team).light, event.what === "captured" ? 5 : 2, 0.8);
        return playSound(event.what === "captured" ? "capture" : "flag");
      case "x-stab":
        return this.#stabbed(event.pos, event.angle);
      case "x-blast":
        return this.#exploded(event.pos);
      case "x-healed":
        effects.wave(event.pos, GREEN, 1.2, 0.5);
        effects.float(event.pos, `+${Math.round(event.damage)}`, GREEN);
        if (event.id !== event.from && this.#world.players.has(event.from)) this.#hud.healed(event.id, event.from);
        return playSound("pickup", Number(event.id === own));
      case "x-took":
        effects.wave(event.pos, ITEM_COLOURS[event.what] ?? WHITE, 1, 0.4);
        if (event.id !== own || event.what === "health") return;
        effects.float(event.pos, event.what, ITEM_COLOURS[event.what] ?? WHITE);
        return playSound("pickup");
    }
  }

  /** @param {Entity} shot */
  #fired(shot) {
    const shooter = nearest(this.#world.entities.values(), shot.pos, 0.01, (entity) => entity.kind === "player" || entity.kind === "turret");
    if (!shooter) return; // it flew into view
    // The picture runs a little behind, so the muzzle is where the shooter just was.
    this.#scene.effects.flash(ahead((this.#earlier.get(shooter.id) ?? shooter).pos, shooter.facing ?? 0, 0.9), "#ffe9a8", 0.55);
    if (shooter.id === this.#world.welcome.id) playSound("shot");
  }

  /** @param {Point} pos @param {string} what @param {string | undefined} team */
  #heard(pos, what, team) {
    const { self, entities } = this.#world;
    playSound(what, 0.6 * (1 - distance(pos, self?.pos ?? this.#camera.centre) / HEARING_RANGE));
    const seen = nearest(entities.values(), pos, this.#world.cell, (entity) => entity.kind === "player" || entity.kind === "turret");
    if (!self || team === self.team) return;
    if (!this.#camera.shows(pos, 0)) this.#showDirection(bearing(self.pos, pos), "#ffffff70", 0.15);
    else if (!seen) this.#scene.effects.wave(pos, teamColours(team).main, 1.1, 0.7);
  }

  /** Shows a blade that sweeps the knife's arc. @param {Point} pos @param {number} angle */
  #stabbed(pos, angle) {
    const { range = 0, arc = 0 } = this.#world.ability("knife") ?? {};
    this.#scene.effects.add("air", 0.25, (ctx, age) => {
      const start = angle - arc / 2;
      const end = start + arc * Math.min(1, 3 * age);
      ctx.globalAlpha = 1 - age;
      ctx.beginPath();
      ctx.arc(...pos, range, start, end);
      outline(ctx, WHITE, 0.12);
      line(ctx, [...ahead(pos, end, range / 2), ...ahead(pos, end, range)], WHITE, 0.12);
    });
    playSound("stab", 1 - distance(pos, this.#camera.centre) / HEARING_RANGE);
  }

  /** @param {Point} pos */
  #exploded(pos) {
    const radius = this.#world.ability("grenade")?.radius ?? 0;
    const { effects } = this.#scene;
    effects.stain(pos, OUTLINE);
    effects.flash(pos, GOLD, 1.5 * radius);
    effects.sparks(pos, "#ff7a2e", 50, radius);
    effects.wave(pos, GOLD, radius, 0.4);
  }

  /** @param {number | undefined} angle */
  #hurt(angle) {
    playSound("hurt");
    if (!reducedMotion.matches) this.#camera.shake = 12;
    if (angle !== undefined) this.#showDirection(angle, "#ff4b3e", 0.4);
    this.#scene.effects.add("screen", 0.35, (ctx, age, { width, height }) => {
      const edge = ctx.createRadialGradient(width / 2, height / 2, Math.min(width, height) * 0.4, width / 2, height / 2, Math.hypot(width, height) / 2);
      edge.addColorStop(0, "#e0201000");
      edge.addColorStop(1, "#e0201070");
      ctx.globalAlpha = 1 - age;
      ctx.fillStyle = edge;
      ctx.fillRect(0, 0, width, height);
    });
  }

  /** Shows a direction as an arc round one's own body. @param {number} angle @param {string} colour @param {number} halfWidth */
  #showDirection(angle, colour, halfWidth) {
    this.#scene.effects.add("air", 0.7, (ctx, age) => {
      const { self } = this.#world;
      if (!self) return;
      ctx.globalAlpha = 1 - age;
      ctx.beginPath();
      ctx.arc(...self.pos, 1.9, angle - halfWidth, angle + halfWidth);
      outline(ctx, colour, 0.16);
    });
  }

  /** @param {number} id @param {number} by */
  #died(id, by) {
    this.#hud.died(id, by);
    const victim = this.#earlier.get(id);
    if (!victim) return;
    const { effects } = this.#scene;
    const colours = teamColours(victim.team);
    effects.stain(victim.pos, colours.dark);
    effects.flash(victim.pos, colours.light, 1.8);
    effects.sparks(victim.pos, colours.main, 30, 2.3);
    effects.wave(victim.pos, colours.light, 2, 0.45);
    playSound("death", 1 - distance(victim.pos, this.#camera.centre) / HEARING_RANGE);
  }
}
