// What a run has to say: its error, its notices, and how long each statement took.

import { byId, element, showText } from "./dom.js";
import { formatDuration, formatNumber } from "./format.js";

/** @import { Notice, Timing } from "./protocol.js" */

/** A stream can give notices for ever. */
const MOST_LINES = 1000;

export class Messages {
  #error = byId("error", HTMLElement);
  #notices = byId("notices", HTMLElement);
  #timings = byId("timings", HTMLElement);
  #badge = byId("message-count", HTMLElement);
  #count = 0;

  clear() {
    showText(this.#error, "");
    this.#notices.replaceChildren();
    this.#timings.replaceChildren();
    this.#badge.textContent = "";
    this.#count = 0;
  }

  /** @param {string} text */
  showError(text) {
    showText(this.#error, text);
    this.#countOne();
  }

  /** @param {Notice} notice */
  addNotice({ line, message }) {
    addLine(this.#notices, line ? `line ${line}: ${message}` : message);
    this.#countOne();
  }

  /** @param {Timing} timing */
  addTiming({ line, ms }) {
    addLine(this.#timings, `line ${line}: ${formatDuration(ms)}`);
  }

  #countOne() {
    this.#badge.textContent = formatNumber(++this.#count);
  }
}

/**
 * @param {HTMLElement} list
 * @param {string} text
 */
function addLine(list, text) {
  list.append(element("li", {}, text));
  if (list.childElementCount > MOST_LINES) {
    list.firstElementChild?.remove();
  }
}
