// Numbers, times and failures in words.

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

/** @param {number} value */
export function formatNumber(value) {
  return NUMBERS.format(value);
}

/** @param {number} count */
export function formatRows(count) {
  return `${formatNumber(count)} ${count === 1 ? "row" : "rows"}`;
}

/** @param {number} ms */
export function formatDuration(ms) {
  return ms < 1000 ? `${ms} ms` : `${formatNumber(ms / 1000)} s`;
}

/** @param {string} instant in ISO 8601, ending in Z */
export function formatInstant(instant) {
  return instant.replace("T", " ").replace(/(\.\d+)?Z$/, " UTC");
}

/** @param {unknown} failure */
export function messageOf(failure) {
  return failure instanceof Error ? failure.message : String(failure);
}
