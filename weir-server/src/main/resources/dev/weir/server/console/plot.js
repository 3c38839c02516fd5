// Draws rows on a canvas, with Chart.js.

import { Chart, registerables } from "chart.js";
import { isNumeric } from "./result.js";

/** @import { Column, Row } from "./protocol.js" */
/** @typedef {"bar" | "line" | "scatter"} ChartKind */

const MOST_DOTS_ON_A_LINE = 100;

Chart.register(...registerables);

/**
 * Replaces the canvas's chart.
 *
 * @param {HTMLCanvasElement} canvas
 * @param {object} chart
 * @param {ChartKind} chart.kind
 * @param {Column[]} chart.columns
 * @param {Row[]} chart.rows
 * @param {number} chart.x the index of the column along the x axis
 * @param {number[]} chart.series the indexes of the columns to draw
 */
export function plot(canvas, { kind, columns, rows, x, series }) {
  const style = getComputedStyle(canvas);
  const colors = style.getPropertyValue("--series").trim().split(/\s+/);
  const grid = { color: style.getPropertyValue("--line") };
  Chart.defaults.color = style.getPropertyValue("--muted");
  Chart.defaults.font.family = style.fontFamily;

  const xColumn = columns[x];
  const isScaled = kind !== "bar" && xColumn !== undefined && isNumeric(xColumn);
  const datasets = series.map((column, index) => ({
    label: columns[column]?.name,
    // Rows are placed by position, not by label, so that equal labels do not hide each other.
    data: rows.map((row, position) => ({
      x: isScaled ? numberIn(row[x]) : position,
      y: numberIn(row[column]),
    })),
    backgroundColor: colors[index % colors.length],
    borderColor: colors[index % colors.length],
    borderWidth: kind === "line" ? 2 : 0,
    pointRadius: kind === "line" && rows.length > MOST_DOTS_ON_A_LINE ? 0 : 3,
  }));

  canvas.ariaLabel = `Chart of ${datasets.map(({ label }) => label).join(", ")} by ${xColumn?.name}`;
  Chart.getChart(canvas)?.destroy();
  new Chart(canvas, {
    type: kind,
    data: { labels: isScaled ? [] : rows.map((row) => row[x] ?? "null"), datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: kind === "scatter" ? "nearest" : "index", intersect: false },
      plugins: { legend: { position: "bottom", labels: { boxWidth: 12 } } },
      scales: {
        x: {
          type: isScaled ? "linear" : "category",
          grid: { display: false },
          ticks: { maxRotation: 0, autoSkipPadding: 16 },
        },
        y: { grid },
      },
    },
  });
}

/**
 * A null is a gap in the chart, not a zero.
 *
 * @param {string | null | undefined} cell
 */
function numberIn(cell) {
  return Number(cell ?? NaN);
}
