// A result as CSV (RFC 4180) that a spreadsheet opens as data.

/** @import { Row } from "./protocol.js" */
/** @import { Result } from "./result.js" */

/** Without it, Excel reads UTF-8 as the system's legacy encoding. */
const BYTE_ORDER_MARK = "\uFEFF";
/** Spreadsheets skip leading blanks, and East Asian ones take the full-width signs too. */
const FORMULA_START = /^([\t\r]|\s*[=+\-@＝＋－＠])/;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?(e[+-]?\d+)?$/i;
/** Some locales split fields at semicolons or tabs. */
const NEEDS_QUOTES = /^$|[",;\t\r\n]/;

/** @param {Result} result */
export function toCsv({ columns, rows }) {
  return BYTE_ORDER_MARK + [columns.map(({ name }) => name), ...rows].map(line).join("");
}

/** @param {Row} row */
function line(row) {
  // Readers skip a blank line, which would lose the row.
  return `${row.map(field).join(",") || '""'}\r\n`;
}

/** @param {string | null} value */
function field(value) {
  if (value === null) {
    return "";
  }
  const text = FORMULA_START.test(value) && !NEGATIVE_NUMBER.test(value) ? `'${value}` : value;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
