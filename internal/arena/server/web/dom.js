// Text reaches the page only through these, and only as text.

/** Matches on a phone or a tablet. */
export const touchOnly = matchMedia("(pointer: coarse)");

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
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {HTMLElement | string} target An element or its id. @param {string | number} value */
export function setText(target, value) {
  const element = typeof target === "string" ? byId(target) : target;
  if (element.textContent !== String(value)) element.textContent = String(value);
}

/** Shows an element with a text, or hides it if that is empty. @param {string} id @param {string} text */
export function showText(id, text) {
  setText(id, text);
  byId(id).hidden = !text;
}
