// The rows of a run. A stream's result comes in many batches, and only its newest rows are kept.

import { formatNumber, formatRows } from "./format.js";

/** @import { Column, Row } from "./protocol.js" */

/** @param {Column} column */
export function isNumeric({ type }) {
  return /^(tinyint|smallint|int|bigint|float|double|decimal\(.*\))$/.test(type);
}

export class Result {
  /** @type {Row[]} */
  rows = [];
  /** How many older rows have made way for newer ones. */
  dropped = 0;
  /** Whether the server left rows out. */
  #truncated = false;
  #rowLimit;

  /**
   * @param {Column[]} columns
   * @param {number} rowLimit
   */
  constructor(columns, rowLimit) {
    this.columns = columns;
    this.#rowLimit = rowLimit;
  }

  /**
   * @param {Row[]} rows
   * @param {boolean} truncated
   */
  addBatch(rows, truncated) {
    const all = this.rows.concat(rows);
    this.rows = all.slice(-this.#rowLimit);
    this.dropped += all.length - this.rows.length;
    this.#truncated ||= truncated;
  }

  get isCut() {
    return this.#truncated || this.dropped > 0;
  }

  get summary() {
    const kept = this.rows.length;
    if (this.dropped > 0) {
      return this.#truncated
        ? `${formatRows(kept)}; others were left out`
        : `Newest ${formatRows(kept)} of ${formatNumber(this.dropped + kept)}`;
    }
    return this.#truncated ? `First ${formatRows(kept)}; there are more` : formatRows(kept);
  }
}
