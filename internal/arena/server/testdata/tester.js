// A test's eyes and feet inside the page, as `tester`. It walks by pressing
// keys from here, because a busy machine would deliver the test's own too late.
(async () => {
  const page = await import("/main.js");
  const { Game } = await import("/game.js");
  const held = new Set();

  const tester = {
    page,
    events: [],
    /** Every line of the feed, hint and notice so far, since a busy machine may miss one while it shows. */
    posted: "",
    shots: 0,
    /** Set it to a function that returns where to walk to, or nothing to stand still. */
    goal: undefined,
    get world() {
      return page.game?.world;
    },
    get self() {
      return tester.world?.self;
    },
    get companion() {
      const { players, entities, welcome } = tester.world;
      return entities.get([...players.values()].find(({ partner }) => partner === welcome.id)?.id);
    },
    landmark: (kind, team) => [...tester.world.landmarks.values()].find((e) => e.kind === kind && (!team || e.team === team)),
    colourAt(point) {
      const stage = globalThis.document.querySelector("#stage").getContext("2d");
      return [...stage.getImageData(...page.camera.toScreen(point), 1, 1).data].slice(0, 3);
    },
    distance: (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]),
  };

  function directionTo(goal) {
    const { world, self } = tester;
    const here = self.pos.map(Math.floor);
    const frontier = [goal.map(Math.floor)];
    // A body that is met head on stops the walk, so its cell is never entered.
    const bodies = [...world.entities.values()].filter(({ kind, id }) => kind === "player" && id !== self.id);
    const reached = new Set([frontier[0], ...bodies.map(({ pos }) => pos.map(Math.floor))].map(String));
    for (const [x, y] of frontier) {
      if (Math.abs(x - here[0]) + Math.abs(y - here[1]) <= 1) return [x + 0.5 - self.pos[0], y + 0.5 - self.pos[1]];
      for (const next of [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]]) {
        if (".,".includes(world.letter(...next)) && !reached.has(String(next))) {
          reached.add(String(next));
          frontier.push(next);
        }
      }
    }
    return [0, 0];
  }

  function walk() {
    const goal = tester.self && tester.goal?.();
    const [dx, dy] = goal && tester.distance(goal, tester.self.pos) > 0.6 ? directionTo(goal) : [0, 0];
    for (const [code, down] of Object.entries({ KeyD: dx > 0.2, KeyA: dx < -0.2, KeyS: dy > 0.2, KeyW: dy < -0.2 })) {
      if (down === held.has(code)) continue;
      held[down ? "add" : "delete"](code);
      globalThis.dispatchEvent(new globalThis.KeyboardEvent(down ? "keydown" : "keyup", { code }));
    }
  }

  const observer = new globalThis.MutationObserver((changes) => {
    for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes])) tester.posted += node.textContent + "\n";
  });
  for (const element of globalThis.document.querySelectorAll("#feed, #hint, #notice")) observer.observe(element, { childList: true });

  // Without a graphics card, sixty frames a second would take a whole processor.
  const { requestAnimationFrame } = globalThis;
  globalThis.requestAnimationFrame = (draw) => globalThis.setTimeout(() => requestAnimationFrame(draw), 300);

  const { perceive } = Game.prototype;
  Game.prototype.perceive = function (perception) {
    if (perception.self && perception.self.items.ammo === this.world.self?.items.ammo - 1) tester.shots++;
    perceive.call(this, perception);
    tester.events.push(...(perception.events ?? []));
    walk();
  };
  globalThis.tester = tester;
})();
