// The lists of the session's tables, variables and functions.

import { byId, element } from "./dom.js";

/** @import { Session, Table } from "./protocol.js" */

export class SessionLists {
  #user = byId("user", HTMLElement);
  #tables = byId("tables", HTMLElement);
  #variables = byId("variables", HTMLElement);
  #functions = byId("functions", HTMLElement);
  /** @type {Set<string>} The tables whose columns are shown, which outlasts a refresh. */
  #unfolded = new Set();

  /** @param {Session} session */
  show({ user, tables, variables, functions }) {
    this.#user.textContent = user;
    this.#tables.replaceChildren(...tables.map((table) => this.#tableItem(table)));
    this.#variables.replaceChildren(
      ...variables.map(({ name, value, scope }) =>
        entry(name, value, `${name} = ${value} (${scope})`),
      ),
    );
    this.#functions.replaceChildren(...functions.map(({ name, scope }) => entry(name, scope)));
  }

  /** @param {Table} table */
  #tableItem({ name, stream, columns }) {
    const details = element(
      "details",
      { open: this.#unfolded.has(name) },
      element(
        "summary",
        { title: name },
        element("code", {}, name),
        element("span", { className: "count" }, stream ? "stream" : ""),
      ),
      element("ul", {}, ...columns.map((column) => entry(column.name, column.type))),
    );
    details.addEventListener("toggle", () =>
      details.open ? this.#unfolded.add(name) : this.#unfolded.delete(name),
    );
    return element("li", {}, details);
  }
}

/**
 * @param {string} name
 * @param {string} detail
 * @param {string} title the whole of it, since either may be cut to fit
 */
function entry(name, detail, title = `${name}: ${detail}`) {
  return element(
    "li",
    { className: "entry", title },
    element("code", {}, name),
    element("span", {}, detail),
  );
}
