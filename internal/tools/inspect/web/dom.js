// Text reaches the page only through these, and only as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function elementOf(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/** @param {string} id */
export const byId = (id) => elementOf(id, HTMLElement);

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export const make = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export const makeSVG = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id @param {string} text */
export function setText(id, text) {
  const element = byId(id);
  if (element.textContent !== text) element.textContent = text;
}

/** Shows an element with a text, or hides it if that is empty. @param {string} id @param {string} text */
export function showText(id, text) {
  setText(id, text);
  byId(id).hidden = !text;
}

/** @param {Element} button @param {boolean} pressed */
export const setPressed = (button, pressed) => button.setAttribute("aria-pressed", String(pressed));

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Builds an element's children anew if the data differs from last time, so that
 * text which has not changed can be selected.
 * @param {Element} element @param {unknown} data @param {() => (Node | string)[]} build
 */
export function refresh(element, data, build) {
  const key = JSON.stringify(data);
  if (shown.get(element) === key) return;
  shown.set(element, key);
  element.replaceChildren(...build());
}

/**
 * Makes rows the children of a list. Those that are there already stay in
 * place, and keep the focus and a click that is under way.
 * @param {Element} list @param {Element[]} rows
 */
export function setRows(list, rows) {
  for (const row of [...list.children]) if (!rows.includes(row)) row.remove();
  for (const [i, row] of rows.entries()) {
    if (list.children[i] !== row) list.insertBefore(row, list.children[i] ?? null);
  }
}
