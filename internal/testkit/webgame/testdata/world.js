// The rules that the games share: a square field with no walls, where round bodies
// walk and shoot. Angles are radians from +x towards +y, and each game converts them.

import { EventEmitter } from "node:events";

export const TICK = 0.05; // seconds
const RESPAWN = 1; // seconds

/** Emits joined, left, spawned, fired, spent, hurt, died and tick. */
export class World extends EventEmitter {
  players = new Map();
  shots = new Set();
  scores = []; // of all who ever joined
  time = 0;
  lastShot = 0;

  /** Takes size, radius, speed, health, damage, shotSpeed and cooldown. */
  constructor(rules) {
    super();
    this.rules = rules;
    setInterval(() => this.step(), TICK * 1000);
  }

  join(id, name) {
    const score = { name, travelled: 0, shots: 0, hits: 0 };
    const player = { id, name, score, move: { x: 0, y: 0 }, angle: 0, trigger: false, loadedAt: 0, kills: 0 };
    this.scores.push(score);
    this.players.set(id, player);
    this.place(player);
    this.emit("joined", player);
    return player;
  }

  leave(player) {
    if (this.players.delete(player?.id)) this.emit("left", player);
  }

  /** Adds one of the game's own players, who strolls, and now and then shoots at somebody. */
  addDummy(id) {
    const dummy = this.join(id, "dummy");
    setInterval(() => {
      const heading = Math.random() * 2 * Math.PI;
      dummy.move = Math.random() < 0.5 ? { x: Math.cos(heading), y: Math.sin(heading) } : { x: 0, y: 0 };
      const prey = [...this.players.values()].find((other) => other.name !== "dummy");
      if (!prey) return;
      dummy.angle = Math.atan2(prey.y - dummy.y, prey.x - dummy.x);
      this.fire(dummy);
    }, 900 + 400 * Math.random());
  }

  place(player) {
    const somewhere = () => this.rules.size * (0.3 + 0.4 * Math.random());
    Object.assign(player, { x: somewhere(), y: somewhere(), health: this.rules.health });
  }

  fire(player) {
    if (player.health <= 0 || this.time < player.loadedAt) return;
    player.loadedAt = this.time + this.rules.cooldown;
    player.score.shots++;
    const shot = { id: ++this.lastShot, owner: player, x: player.x, y: player.y, angle: player.angle };
    this.shots.add(shot);
    this.emit("fired", shot);
  }

  /** Moves a living player for some seconds, at no more than full speed. */
  walk(player, { x, y }, seconds) {
    if (player.health <= 0) return;
    const { size, radius, speed } = this.rules;
    const step = (speed * seconds) / Math.max(1, Math.hypot(x, y));
    const inside = (value) => Math.min(Math.max(value, radius), size - radius);
    const to = { x: inside(player.x + x * step), y: inside(player.y + y * step) };
    player.score.travelled += Math.hypot(to.x - player.x, to.y - player.y) / size;
    Object.assign(player, to);
  }

  step() {
    this.time += TICK;
    for (const player of this.players.values()) {
      if (player.health <= 0 && this.time >= player.respawnAt) {
        this.place(player);
        this.emit("spawned", player);
      }
      this.walk(player, player.move, TICK);
      if (player.trigger) this.fire(player);
    }
    for (const shot of this.shots) this.fly(shot);
    this.emit("tick");
  }

  fly(shot) {
    const { size, radius, shotSpeed } = this.rules;
    shot.x += Math.cos(shot.angle) * shotSpeed * TICK;
    shot.y += Math.sin(shot.angle) * shotSpeed * TICK;
    const victim = [...this.players.values()].find(
      (player) => player !== shot.owner && player.health > 0 && Math.hypot(player.x - shot.x, player.y - shot.y) < 1.3 * radius,
    );
    if (victim) this.hurt(victim, shot.owner);
    if (victim || Math.min(shot.x, shot.y, size - shot.x, size - shot.y) < 0) {
      this.shots.delete(shot);
      this.emit("spent", shot);
    }
  }

  hurt(victim, shooter) {
    shooter.score.hits++;
    victim.health = Math.max(0, victim.health - this.rules.damage);
    this.emit("hurt", victim, shooter);
    if (victim.health > 0) return;
    shooter.kills++;
    victim.respawnAt = this.time + RESPAWN;
    this.emit("died", victim, shooter);
  }
}

export const round = (value) => Math.round(value * 100) / 100;
