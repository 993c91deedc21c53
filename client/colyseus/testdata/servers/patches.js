// A room that changes its state at random when told to, and then sends its own JSON of it.

export default ({ core, schema, declare, minor }) => {
  const { ArraySchema, MapSchema, SetSchema } = schema;
  const Point = declare({ x: "number", y: "float64" });
  const Item = declare({ name: "string", count: "number", at: Point, tags: ["string"] });
  const Weapon = declare({ damage: "uint16" }, Item);
  const Potion = declare({ cures: "boolean" }, Item);
  const sized = {
    int8: [-128, 127],
    uint8: [0, 255],
    int16: [-32768, 32767],
    uint16: [0, 65535],
    int32: [-(2 ** 31), 2 ** 31 - 1],
    uint32: [0, 2 ** 32 - 1],
    uint64: [0, 2 ** 45],
    float32: [-1000, 1000],
  };
  const quantized = { turn: { min: 0, max: 360, bits: 8, mode: "wrap" }, tilt: { min: -1, max: 1, bits: 16 } };
  const State = declare({
    title: "string",
    flag: "boolean",
    ...Object.fromEntries(Object.keys(sized).map((type) => [type, type])),
    held: Item,
    list: [Item],
    numbers: ["number"],
    byKey: { map: Item },
    words: { map: "string" },
    bag: { set: "number" },
    ...(minor >= 18 && { turn: { quantized: quantized.turn }, tilt: { quantized: quantized.tilt } }),
  });

  return class extends core.Room {
    onCreate({ seed }) {
      this.seed = seed;
      this.serial = 0;
      this.setState(
        Object.assign(new State(), {
          list: new ArraySchema(),
          numbers: new ArraySchema(),
          byKey: new MapSchema(),
          words: new MapSchema(),
          bag: new SetSchema(),
        }),
      );
      this.setPatchRate(3_600_000);
      this.onMessage("change", (client, count) => {
        for (let i = 0; i < count; i++) this.pick(this.changes())();
        if (count > 0) this.state.title = this.text();
        this.broadcastPatch();
        client.send("json", JSON.stringify(this.state));
      });
      this.onMessage(300, (client, payload) => {
        client.send(300, { payload, type: typeof payload.whole, missing: undefined, date: new Date(1700000000250) });
      });
    }

    between(least, most) {
      this.seed = (this.seed * 48271) % 2147483647;
      return least + Math.floor((this.seed / 2147483647) * (most - least + 1));
    }

    pick(list) {
      return list[this.between(0, list.length - 1)];
    }

    number() {
      return this.pick([1, -1, 0.25, 300, -70000]) * this.between(1, 120);
    }

    text() {
      return this.pick(["", "é", "名前", "x".repeat(40), "y".repeat(300)]) + this.serial++;
    }

    item() {
      const item = this.pick([
        () => new Item(),
        () => Object.assign(new Weapon(), { damage: this.between(0, 999) }),
        () => Object.assign(new Potion(), { cures: true }),
      ])();
      const at = Object.assign(new Point(), { x: this.number(), y: this.number() / 7 });
      return Object.assign(item, { name: this.text(), at, tags: new ArraySchema(this.text()) });
    }

    changes() {
      const { state } = this;
      const { list, numbers, byKey, words, bag } = state;
      const key = () => `k${this.between(0, 9)}`;
      const withItem = (change) => () => {
        const item = this.pick([...list.toArray(), ...byKey.values(), state.held]);
        if (item) change(item);
      };
      const rarely = (change) => () => this.between(0, 5) === 0 && change();
      // With the others, a version's own decoder loses track of the array too.
      const reorderings = [
        minor !== 16 && minor !== 17 && (() => list.reverse()),
        minor <= 15 && (() => list.sort((a, b) => a.at.x - b.at.x)),
        minor >= 18 && (() => list.unshift(this.item())),
      ].filter(Boolean);
      return [
        () => (state.flag = !state.flag),
        () => {
          const type = this.pick(Object.keys(sized));
          state[type] = this.between(...sized[type]);
        },
        () => minor >= 18 && Object.assign(state, { turn: this.number(), tilt: this.number() / 100 }),
        () => (state.held = this.item()),
        rarely(() => (state.held = undefined)),
        () => list.push(this.item()),
        () => list.push(this.item(), this.item()),
        () => list.pop(),
        () => list.shift(),
        () => list.length > 0 && list.splice(this.between(0, list.length - 1), 1),
        rarely(() => list.clear()),
        ...reorderings,
        () => numbers.push(this.serial++, this.serial++),
        () => numbers.pop(),
        () => numbers.shift(),
        rarely(() => numbers.clear()),
        () => byKey.set(key(), this.item()),
        () => byKey.set(key(), this.item()),
        () => [key()].filter((k) => byKey.has(k)).forEach((k) => byKey.delete(k)),
        rarely(() => byKey.clear()),
        () => words.set(key(), this.text()),
        () => [key()].filter((k) => words.has(k)).forEach((k) => words.delete(k)),
        rarely(() => (state.words = new MapSchema())),
        () => bag.add(this.serial++),
        () => bag.size > 0 && bag.delete(this.pick(bag.toArray())),
        withItem((item) => (item.count = this.number())),
        withItem((item) => (item.at.x = this.number())),
        withItem((item) => item.tags.push(this.text())),
      ];
    }
  };
};
