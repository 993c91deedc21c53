// What the page remembers across a reload. Each tab is a player of its own, so
// a new tab inherits a visit only from one that has closed.

const KEY = "squadmate-visit";

/**
 * @typedef {object} Visit
 * @property {string} name
 * @property {string} [team]
 * @property {string} [room] As the address named it.
 * @property {string} [resume] The secret that gets the body back.
 * @property {string} [token] The arena's. It stays in this tab, like the next.
 * @property {boolean} [seated] The person has not left.
 * @property {boolean} [muted]
 */

/** @type {Visit} */
export const visit = {
  name: `Player ${Math.floor(10 + 90 * Math.random())}`,
  ...useStorage(() => {
    const stored = sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
    localStorage.removeItem(KEY);
    return JSON.parse(stored ?? "{}");
  }),
};

/** @param {Partial<Visit>} changes */
export function remember(changes) {
  Object.assign(visit, changes);
  useStorage(() => sessionStorage.setItem(KEY, JSON.stringify(visit)));
}

addEventListener("pagehide", () => {
  const inherited = { ...visit, token: undefined, seated: undefined };
  if (visit.resume) useStorage(() => localStorage.setItem(KEY, JSON.stringify(inherited)));
});

/** A browser may forbid storage, and the page then only forgets. @template T @param {() => T} action */
function useStorage(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
