// The result as a table. Only the rows in view are in the page, so its size does not matter.

import { byId, element, showText } from "./dom.js";
import { isNumeric } from "./result.js";

/** @import { Column, Row } from "./protocol.js" */
/** @import { Result } from "./result.js" */

const ROW_HEIGHT_PX = 26;
/** Rows drawn beyond each edge, so that most steps of scrolling draw nothing. */
const SPARE_ROWS = 10;
/** More than a cell can show. The whole value appears under the grid. */
const CELL_CHARACTERS = 200;
const SELECTED_ID = "selected-cell";

export class Grid {
  #scroller = byId("grid-scroller", HTMLElement);
  #table = byId("grid", HTMLTableElement);
  #value = byId("cell-value", HTMLElement);
  #head = this.#table.createTHead();
  #body = this.#table.createTBody();
  /** @type {Result | undefined} */
  #result;
  /**
   * Its row is counted from the first that ever came, since a stream's older rows are dropped.
   *
   * @type {{ row: number, column: number } | undefined}
   */
  #selected;
  #firstDrawn = 0;

  constructor() {
    this.#table.style.setProperty("--row-height", `${ROW_HEIGHT_PX}px`);
    this.#scroller.addEventListener("scroll", () => this.#drawIfUncovered());
    new ResizeObserver(() => this.#draw()).observe(this.#scroller);
    this.#table.addEventListener("keydown", (event) => this.#onKey(event));
    this.#table.addEventListener("focus", () => {
      if (!this.#selectedPlace() && this.#table.matches(":focus-visible")) {
        this.#select(0, 0);
      }
    });
    this.#body.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLTableCellElement) {
        const row = target.closest("tr")?.sectionRowIndex ?? 0;
        this.#select(this.#firstDrawn + row, target.cellIndex - 1);
      }
    });
  }

  /** @param {Result | undefined} result a new result, the same with more rows, or none */
  show(result) {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const isNew = result !== this.#result;
    const follows = !isNew && scrollHeight - scrollTop - clientHeight < ROW_HEIGHT_PX;
    if (isNew) {
      this.#result = result;
      this.#selected = undefined;
      this.#head.replaceChildren(headerRow(result?.columns ?? []));
      this.#body.replaceChildren();
      this.#scroller.scrollTo(0, 0);
    }
    this.#table.hidden = !result;
    this.#draw();
    if (follows) {
      this.#scroller.scrollTop = this.#scroller.scrollHeight;
    }
  }

  /** @param {number} spare how many rows to add beyond each edge */
  #rowsInView(spare) {
    const { scrollTop, clientHeight } = this.#scroller;
    const count = this.#result?.rows.length ?? 0;
    return {
      first: clamp(Math.floor(scrollTop / ROW_HEIGHT_PX) - spare, count),
      end: clamp(Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT_PX) + spare, count),
    };
  }

  #drawIfUncovered() {
    const { first, end } = this.#rowsInView(0);
    if (first < this.#firstDrawn || end > this.#firstDrawn + this.#body.rows.length) {
      this.#draw();
    }
  }

  #draw() {
    const { columns = [], rows = [], dropped = 0 } = this.#result ?? {};
    const { first, end } = this.#rowsInView(SPARE_ROWS);
    this.#firstDrawn = first;
    this.#table.ariaRowCount = String(dropped + rows.length + 1);
    this.#body.style.setProperty("--above", `${first * ROW_HEIGHT_PX}px`);
    this.#body.style.setProperty("--below", `${(rows.length - end) * ROW_HEIGHT_PX}px`);
    this.#body.replaceChildren(
      ...rows
        .slice(first, end)
        .map((row, index) => bodyRow(row, dropped + first + index + 1, columns)),
    );
    this.#markSelected();
    this.#holdColumnWidths();
  }

  /** A column may widen for the rows in view, but would jitter if it also narrowed. */
  #holdColumnWidths() {
    const headers = [...this.#head.querySelectorAll("th")];
    const widths = headers.map((header) => header.getBoundingClientRect().width);
    headers.forEach((header, index) => (header.style.minWidth = `${widths[index]}px`));
  }

  /** Returns the selected cell's place among the rows that are kept, unless it has been dropped. */
  #selectedPlace() {
    const { row = -1, column = -1 } = this.#selected ?? {};
    const kept = row - (this.#result?.dropped ?? 0);
    return kept < 0 ? undefined : { row: kept, column };
  }

  #markSelected() {
    const { row = -1, column = -1 } = this.#selectedPlace() ?? {};
    const cell = this.#body.rows[row - this.#firstDrawn]?.cells[column + 1];
    if (cell) {
      Object.assign(cell, { id: SELECTED_ID, ariaSelected: "true" });
    }
    this.#table.setAttribute("aria-activedescendant", cell ? SELECTED_ID : "");
    const value = this.#result?.rows[row]?.[column];
    showText(this.#value, value === undefined ? "" : (value ?? "(null)") || "(empty text)");
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { row, column } = this.#selectedPlace() ?? { row: 0, column: 0 };
    const page = Math.floor(this.#scroller.clientHeight / ROW_HEIGHT_PX) - 2;
    /** @type {Record<string, [number, number]>} */
    const targets = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      PageUp: [row - page, column],
      PageDown: [row + page, column],
      Home: [0, column],
      End: [Infinity, column],
    };
    const target = targets[event.key];
    if (target) {
      event.preventDefault();
      this.#select(...target);
    }
  }

  /**
   * Selects the cell nearest to a place, and brings it into view.
   *
   * @param {number} row
   * @param {number} column
   */
  #select(row, column) {
    if (!this.#result?.rows.length) {
      return;
    }
    const { rows, columns, dropped } = this.#result;
    const kept = clamp(row, rows.length - 1);
    this.#selected = {
      row: dropped + kept,
      column: clamp(column, columns.length - 1),
    };
    // The value's pane takes its height from the grid, so it comes before any measuring.
    this.#markSelected();

    const top = kept * ROW_HEIGHT_PX;
    const room = this.#scroller.clientHeight - this.#head.offsetHeight - ROW_HEIGHT_PX;
    this.#scroller.scrollTop = Math.min(top, Math.max(top - room, this.#scroller.scrollTop));
    this.#draw();
    document.getElementById(SELECTED_ID)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

/**
 * @param {number} value
 * @param {number} most
 */
function clamp(value, most) {
  return Math.max(0, Math.min(value, most));
}

/** @param {Column[]} columns */
function headerRow(columns) {
  const headers = columns.map((column) =>
    element(
      "th",
      { scope: "col", className: alignment(column), title: `${column.name}: ${column.type}` },
      oneLine(column.name),
      element("small", {}, oneLine(column.type)),
    ),
  );
  return element("tr", { ariaRowIndex: "1" }, element("td", {}), ...headers);
}

/**
 * @param {Row} row
 * @param {number} number
 * @param {Column[]} columns
 */
function bodyRow(row, number, columns) {
  const cells = columns.map((column, index) => {
    const value = row[index] ?? null;
    const cell = element("td", { className: alignment(column) }, oneLine(value ?? "null"));
    cell.classList.toggle("null", value === null);
    return cell;
  });
  const header = element("th", { scope: "row" }, String(number));
  return element("tr", { ariaRowIndex: String(number + 1) }, header, ...cells);
}

/** @param {Column} column */
function alignment(column) {
  return isNumeric(column) ? "number" : "";
}

/** @param {string} text */
function oneLine(text) {
  return text.slice(0, CELL_CHARACTERS).replace(/\r\n?|\n/g, "↵");
}
