// The choices of what to chart, and the chart that follows from them.

import { byId, element, showText } from "./dom.js";
import { formatRows } from "./format.js";
import { isNumeric } from "./result.js";

/** @import { ChartKind } from "./plot.js" */
/** @import { Column } from "./protocol.js" */
/** @import { Result } from "./result.js" */

/** Beyond these, marks are too thin to see or too slow to draw. */
const MOST_ROWS = { bar: 500, line: 10_000, scatter: 10_000 };
const SERIES_AT_FIRST = 2;

export class ChartPanel {
  #placeholder = byId("no-chart", HTMLElement);
  #content = byId("chart", HTMLElement);
  #kind = byId("chart-kind", HTMLSelectElement);
  #x = byId("chart-x", HTMLSelectElement);
  #series = byId("chart-series", HTMLElement);
  #cut = byId("chart-cut", HTMLElement);
  #canvas = byId("chart-canvas", HTMLCanvasElement);
  /** @type {Result | undefined} */
  #result;
  /** @type {Column[]} */
  #offered = [];

  constructor() {
    byId("chart-choices", HTMLFormElement).addEventListener("change", () => this.#draw());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw());
  }

  /** @param {Result | undefined} result */
  show(result) {
    const canChart = result?.columns.some(isNumeric) ?? false;
    this.#result = canChart ? result : undefined;
    this.#placeholder.hidden = canChart;
    this.#content.hidden = !canChart;
    // The choices outlast a run that gives the same columns again.
    if (this.#result && JSON.stringify(this.#result.columns) !== JSON.stringify(this.#offered)) {
      this.#offer(this.#result.columns);
    }
    this.#draw();
  }

  /** @param {Column[]} columns */
  #offer(columns) {
    this.#offered = columns;
    // A changelog's own columns say nothing about the data.
    const x = Math.max(
      0,
      columns.findIndex(({ name }) => name !== "_op" && name !== "_batch"),
    );
    this.#x.replaceChildren(...columns.map(({ name }) => new Option(name)));
    this.#x.selectedIndex = x;

    const numeric = [...columns.entries()].filter(([, column]) => isNumeric(column));
    const afterX = numeric.filter(([index]) => index > x);
    const chosen = (afterX.length > 0 ? afterX : numeric).slice(0, SERIES_AT_FIRST);
    this.#series.replaceChildren(
      ...numeric.map((entry) => {
        const [index, { name }] = entry;
        const box = { type: "checkbox", value: String(index), checked: chosen.includes(entry) };
        return element("label", {}, element("input", box), name);
      }),
    );
  }

  async #draw() {
    if (!this.#result) {
      return;
    }
    const { columns, rows } = this.#result;
    const kind = /** @type {ChartKind} */ (this.#kind.value);
    const x = this.#x.selectedIndex;
    const series = [...this.#series.querySelectorAll("input")]
      .filter((box) => box.checked)
      .map((box) => Number(box.value));
    const most = MOST_ROWS[kind];
    showText(this.#cut, rows.length > most ? `Only the first ${formatRows(most)} are drawn` : "");

    // Chart.js is large, and most visits never need it.
    const { plot } = await import("./plot.js");
    plot(this.#canvas, { kind, columns, rows: rows.slice(0, most), x, series });
  }
}
