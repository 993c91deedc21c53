// The inspector's requests, all of which only read.

/** @import { BotInfo, Frame, BotList } from "./types.js" */

/** An answer other than 200, with the server's message. */
export class ServerError extends Error {}

/** Another process now answers at this address, and its ids mean other bots. */
export class NewProcess extends Error {}

/** @type {string | null} The process that answered last. */
let process = null;

/** @param {string} path @param {Record<string, string>} query */
async function get(path, query = {}) {
  // The page's own address may hold a password, which fetch refuses.
  const url = new URL(`api/${path}?${new URLSearchParams(query)}`, location.origin + location.pathname);
  const response = await fetch(url);
  const before = process;
  process = response.headers.get("Squadmate-Process") ?? process; // a proxy's error page has none
  if (before !== null && before !== process) throw new NewProcess();
  if (!response.ok) throw new ServerError((await response.text()).trim());
  return response.json();
}

/** @param {string} match @returns {Promise<BotList>} */
export const getBots = (match) => get("bots", { match });

/** @param {number} id @returns {Promise<BotInfo>} */
export const getBotInfo = (id) => get(`bots/${id}`);

/** @param {number} id @param {Record<string, string>} query @returns {Promise<Frame>} */
export const getFrame = (id, query) => get(`bots/${id}/frame`, query);
