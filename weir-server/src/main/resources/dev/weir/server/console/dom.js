// The only ways in which the console finds and makes elements. Neither parses markup.

/**
 * Returns an element of the page, and fails at once if the page and the code disagree.
 *
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`The page has no ${type.name} '${id}'`);
  }
  return found;
}

/**
 * Makes an element. A child that is a string becomes text.
 *
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Shows the text in the element, or hides the element if there is none.
 *
 * @param {HTMLElement} target
 * @param {string} text
 */
export function showText(target, text) {
  // Setting the same text again would make a screen reader repeat it.
  if (target.textContent !== text) {
    target.textContent = text;
  }
  target.hidden = text === "";
}
