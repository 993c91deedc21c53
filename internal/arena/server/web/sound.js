// Sounds are synthesised, so that the page needs no files for them.

/** @type {Record<string, [shape: OscillatorType, fromHertz: number, toHertz: number, seconds: number, volume: number]>} */
const SOUNDS = {
  shot: ["square", 520, 90, 0.11, 0.04],
  stab: ["sine", 1900, 500, 0.09, 0.07],
  blast: ["sawtooth", 110, 22, 0.6, 0.2],
  hit: ["triangle", 1300, 1000, 0.05, 0.1],
  hurt: ["sawtooth", 150, 55, 0.18, 0.11],
  death: ["sawtooth", 240, 30, 0.5, 0.09],
  pickup: ["sine", 520, 1150, 0.14, 0.1],
  flag: ["triangle", 440, 660, 0.25, 0.1],
  capture: ["triangle", 520, 1560, 0.6, 0.12],
  speech: ["sine", 700, 820, 0.07, 0.07],
};

/** @type {AudioContext | undefined} */
let audio;
let enabled = false;

/** @param {boolean} on */
export function enableSound(on) {
  enabled = on;
}

// Browsers allow sound to start only from a click, a tap or a key.
for (const type of ["click", "touchend", "keydown"]) {
  addEventListener(type, (event) => {
    if (!enabled || !event.isTrusted) return;
    audio ??= new AudioContext();
    if (audio.state === "suspended") audio.resume();
  });
}

/** @param {string} name @param {number} [loudness] From 0 to 1. */
export function playSound(name, loudness = 1) {
  const recipe = SOUNDS[name];
  if (!enabled || audio?.state !== "running" || !recipe || loudness <= 0 || document.hidden) return;
  const [type, from, to, seconds, volume] = recipe;
  const [start, end] = [audio.currentTime, audio.currentTime + seconds];
  const tone = new OscillatorNode(audio, { type });
  const gain = new GainNode(audio);
  tone.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
  gain.gain.setValueAtTime(volume * loudness, start).exponentialRampToValueAtTime(0.0001, end);
  tone.connect(gain).connect(audio.destination);
  tone.start();
  tone.stop(end);
}
