// Runs before the game page and takes over its socket and its clocks, so that
// every picture is of an exact moment however slow the machine is.
{
  const TICK_MILLISECONDS = 50;
  let now = 0;
  let lastTimer = 0;
  /** @type {Map<number, {due: number, run: () => void}>} */
  const timers = new Map();
  /** @type {FrameRequestCallback | undefined} */
  let nextFrame;
  /** @type {{onmessage?: (event: {data: string}) => void, send: () => void}} */
  const socket = { send() {} };

  Object.assign(performance, { now: () => now });
  Object.assign(globalThis, {
    WebSocket: function () {
      return socket;
    },
    /** @param {FrameRequestCallback} callback */
    requestAnimationFrame: (callback) => (nextFrame = callback),
    /** @param {() => void} run @param {number} delay */
    setTimeout(run, delay) {
      timers.set(++lastTimer, { due: now + delay, run });
      return lastTimer;
    },
    /** @param {number} id */
    clearTimeout: (id) => timers.delete(id),

    /** @param {string[]} frames @param {boolean} draw */
    playTick(frames, draw) {
      for (const data of frames) socket.onmessage?.({ data });
      now += TICK_MILLISECONDS;
      for (const [id, { due, run }] of timers) {
        if (due <= now && timers.delete(id)) run();
      }
      if (draw) nextFrame?.(now);
      for (const animation of document.getAnimations()) animation.finish();
    },
  });
}
