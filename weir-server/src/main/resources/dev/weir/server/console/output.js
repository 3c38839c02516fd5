// The lower half of the page: the result as a grid, a chart or a download, and the messages.

import { ChartPanel } from "./chart-panel.js";
import { toCsv } from "./csv.js";
import { byId, element } from "./dom.js";
import { Grid } from "./grid.js";
import { Messages } from "./messages.js";
import { Tabs } from "./tabs.js";

/** @import { Result } from "./result.js" */

export class Output {
  messages = new Messages();
  #grid = new Grid();
  #chart = new ChartPanel();
  #tableTab = byId("table-tab", HTMLButtonElement);
  #chartTab = byId("chart-tab", HTMLButtonElement);
  #messagesTab = byId("messages-tab", HTMLButtonElement);
  #placeholder = byId("no-table", HTMLElement);
  #rowCount = byId("row-count", HTMLElement);
  #download = byId("download", HTMLButtonElement);
  #tabs = new Tabs(byId("tabs", HTMLElement), () => this.#drawChart());
  /** @type {Result | undefined} */
  #result;

  constructor() {
    this.#tabs.select(this.#tableTab);
    this.#download.addEventListener("click", () => this.#result && download(this.#result));
  }

  /** Empties the output, so that an earlier run's rows are never taken for this one's. */
  clear() {
    this.messages.clear();
    this.showPlaceholder("");
    this.showResult(undefined);
    if (this.#messagesTab.ariaSelected === "true") {
      this.#tabs.select(this.#tableTab);
    }
  }

  /** @param {string} text stands where the grid would, while there is no result */
  showPlaceholder(text) {
    this.#placeholder.textContent = text;
  }

  /** @param {Result | undefined} result */
  showResult(result) {
    this.#result = result;
    this.#placeholder.hidden = result !== undefined;
    this.#download.disabled = result === undefined;
    this.#rowCount.textContent = result?.summary ?? "";
    this.#rowCount.classList.toggle("warning", result?.isCut ?? false);
    this.#grid.show(result);
    this.#drawChart();
  }

  /** @param {string} text */
  showError(text) {
    this.#tabs.select(this.#messagesTab);
    this.messages.showError(text);
  }

  #drawChart() {
    if (this.#chartTab.ariaSelected === "true") {
      this.#chart.show(this.#result);
    }
  }
}

/** @param {Result} result */
function download(result) {
  const href = URL.createObjectURL(new Blob([toCsv(result)], { type: "text/csv" }));
  // The file outlives the page's warning, so its name carries one.
  element("a", { href, download: result.isCut ? "result-partial.csv" : "result.csv" }).click();
  URL.revokeObjectURL(href);
}
