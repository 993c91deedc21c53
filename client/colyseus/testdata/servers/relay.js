// A free-for-all with no state: everything travels in messages with numeric
// types. The ground is x and z round the origin, players click where to walk,
// and strike a target by its id. relay.yaml is its binding.

const [WELCOME, MOVED, LEFT, WALK, STRIKE, HURT] = [1, 2, 3, 4, 5, 200];

export default ({ core }) =>
  class extends core.Room {
    onCreate() {
      this.serial = 0;
      this.units = new Map();
      this.goals = new Map();
      this.onMessage(WALK, (client, [x, , z]) => this.goals.set(client.sessionId, { x, z }));
      this.onMessage(STRIKE, (client, id) => {
        const target = [...this.units.values()].find((unit) => unit.id === id);
        if (target) this.broadcast(HURT, { id, by: this.units.get(client.sessionId).id, life: --target.life });
      });
      this.setSimulationInterval(() => this.step(), 50);
    }

    onJoin(client) {
      const unit = { id: ++this.serial, life: 100, position: [this.serial * 4 - 6, 0, 0] };
      this.units.set(client.sessionId, unit);
      client.send(WELCOME, { you: unit.id, units: [...this.units.values()] });
      this.broadcast(MOVED, unit);
    }

    onLeave(client) {
      this.broadcast(LEFT, this.units.get(client.sessionId).id);
      this.units.delete(client.sessionId);
      this.goals.delete(client.sessionId);
    }

    step() {
      for (const [session, goal] of this.goals) {
        const { id, position } = this.units.get(session);
        const [dx, dz] = [goal.x - position[0], goal.z - position[2]];
        const share = Math.min(1, 0.25 / Math.hypot(dx, dz));
        position[0] += dx * share;
        position[2] += dz * share;
        this.broadcast(MOVED, { id, position });
      }
    }
  };
