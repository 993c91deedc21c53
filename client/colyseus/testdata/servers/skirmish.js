// A small team shooter. Lengths are pixels, y runs up, and angles are degrees
// clockwise from up. Inputs hold until replaced. skirmish.yaml is its binding.

const SIZE = 400;
const RADIUS = 8;
const STEP = 5;
const SHOT_STEP = 15;
const WALL = { left: 180, bottom: 160, width: 40, height: 80 };

export default ({ core, schema, declare }) => {
  const { ArraySchema, MapSchema } = schema;
  const Point = declare({ x: "float32", y: "float32" });
  const Player = declare({ name: "string", side: "string", at: Point, aim: "float32", health: "int8", seq: "uint32" });
  const Shot = declare({ by: "string", x: "float32", y: "float32", aim: "float32" });
  const Wall = declare({ left: "number", bottom: "number", width: "number", height: "number" });
  const State = declare({ size: "number", players: { map: Player }, shots: [Shot], walls: [Wall] });

  const blocked = (x, y, radius) =>
    Math.min(x, y, SIZE - x, SIZE - y) < radius ||
    Math.hypot(
      Math.max(WALL.left - x, 0, x - WALL.left - WALL.width),
      Math.max(WALL.bottom - y, 0, y - WALL.bottom - WALL.height),
    ) < radius;

  return class extends core.Room {
    onCreate({ messagesPerSecond = Infinity }) {
      this.maxMessagesPerSecond = messagesPerSecond;
      // Since 0.17, onDrop takes a client that did not ask to leave.
      if (messagesPerSecond < Infinity) this.onDrop = (client) => this.allowReconnection(client, 60).catch(() => {});
      this.maxClients = 8;
      this.ticks = 0;
      this.controls = new Map();
      const walls = new ArraySchema(Object.assign(new Wall(), WALL));
      this.setState(Object.assign(new State(), { size: SIZE, players: new MapSchema(), shots: new ArraySchema(), walls }));
      this.onMessage("input", (client, input) => (this.controls.get(client.sessionId).input = input));
      this.onMessage("spawn", (client) => this.spawn(this.state.players.get(client.sessionId)));
      this.onMessage("chat", (client, text) => this.broadcast("chat", { from: client.sessionId, text }));
      this.onMessage("cut", (client, id) => this.clients.find((other) => other.sessionId === id).ref.terminate());
      this.setSimulationInterval(() => this.step(), 50);
    }

    onAuth(client, options) {
      return options.password !== "wrong-password";
    }

    onJoin(client, { name, side }) {
      const count = (side) => [...this.state.players.values()].filter((player) => player.side === side).length;
      side ||= count("red") <= count("blue") ? "red" : "blue";
      const at = Object.assign(new Point(), { x: 0, y: 0 });
      this.state.players.set(client.sessionId, Object.assign(new Player(), { name, side, at, aim: 0, health: 0 }));
      this.controls.set(client.sessionId, { input: { x: 0, y: 0 }, loadedAt: 0 });
    }

    // The second argument was a boolean before it became a close code.
    async onLeave(client, how) {
      if (how !== true && how !== 4000) {
        try {
          return await this.allowReconnection(client, 5);
        } catch {
          // It did not come back.
        }
      }
      this.state.players.delete(client.sessionId);
      this.controls.delete(client.sessionId);
    }

    spawn(player) {
      if (player.health > 0) return;
      Object.assign(player.at, { x: player.side === "red" ? 100 : 300, y: 40 + 80 * Math.random() });
      player.health = 3;
    }

    step() {
      this.ticks++;
      this.state.players.forEach((player, id) => this.stepPlayer(player, id));
      for (const shot of this.state.shots.toArray().filter((shot) => !this.stepShot(shot))) {
        this.state.shots.splice(this.state.shots.indexOf(shot), 1);
      }
    }

    stepPlayer(player, id) {
      const control = this.controls.get(id);
      const { x, y, aim = 0, fire, seq = 0 } = control.input;
      Object.assign(player, { aim, seq });
      if (player.health <= 0) return;
      if (!blocked(player.at.x + x * STEP, player.at.y, RADIUS)) player.at.x += x * STEP;
      if (!blocked(player.at.x, player.at.y + y * STEP, RADIUS)) player.at.y += y * STEP;
      if (fire && this.ticks >= control.loadedAt) {
        control.loadedAt = this.ticks + 9;
        this.state.shots.push(Object.assign(new Shot(), { by: id, x: player.at.x, y: player.at.y, aim }));
      }
    }

    /** Reports whether the shot flies on. */
    stepShot(shot) {
      shot.x += SHOT_STEP * Math.sin((shot.aim * Math.PI) / 180);
      shot.y += SHOT_STEP * Math.cos((shot.aim * Math.PI) / 180);
      const side = this.state.players.get(shot.by)?.side;
      const victim = [...this.state.players.values()].find(
        ({ at, health, side: other }) => other !== side && health > 0 && Math.hypot(at.x - shot.x, at.y - shot.y) < 12,
      );
      if (victim) victim.health--;
      return !victim && !blocked(shot.x, shot.y, 1);
    }
  };
};
