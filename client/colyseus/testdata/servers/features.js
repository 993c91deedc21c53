// A room for each less common way in which Colyseus talks to its clients. features.yaml is its binding.

export default ({ core, schema, declare, minor }) => {
  const Unit = declare({ name: "string", x: "number", y: "number", health: "number" });
  const Report = declare({ title: "string", best: Unit, scores: ["number"] });
  const State = declare({ units: { map: Unit } });
  const hasViews = minor >= 16;
  if (hasViews) {
    for (const field of ["x", "y", "health"]) schema.view()(Unit.prototype, field);
  }

  return class extends core.Room {
    onCreate({ rate }) {
      if (rate) this.maxMessagesPerSecond = rate;
      this.setState(Object.assign(new State(), { units: new schema.MapSchema() }));
      this.onMessage("echo", (client, payload) => client.send("echoed", payload));
      this.onMessage("kick me", (client, reason) => client.leave(4002, reason));
      this.onMessage("report", (client) => {
        const best = Object.assign(new Unit(), { name: "Ada", x: 1.5 });
        client.send(Object.assign(new Report(), { title: "end", best, scores: new schema.ArraySchema(3, 300) }));
      });
      this.onMessage("seat", async (client) => {
        client.send("seat", await core.matchMaker.create("features", {}));
      });
      this.onMessage("look", (_, sees) => {
        for (const client of this.clients) this.look(client, sees);
      });
      if (minor >= 17) {
        const refuseAll = { "~standard": { validate: () => ({ issues: [{ message: "no" }] }) } };
        this.onMessage("invalid", refuseAll, () => {});
      }
    }

    onJoin(client, { tiles }) {
      const unit = Object.assign(new Unit(), { name: "unit", x: 2 + 2 * this.state.units.size, y: 5, health: 100 });
      this.state.units.set(client.sessionId, unit);
      if (hasViews) {
        client.view = new schema.StateView();
        client.view.add(unit);
      }
      if (tiles) client.send("map", { tiles: Array(tiles).fill(1), width: 30 });
    }

    /** Puts all other units in a client's view, or takes them out. */
    look(client, sees) {
      this.state.units.forEach((unit, id) => {
        if (id !== client.sessionId) client.view[sees ? "add" : "remove"](unit);
      });
    }
  };
};
