// The buttons that start and cancel a run, and the line that says how it is going.

import { byId } from "./dom.js";
import { formatNumber } from "./format.js";

/** @import { Mode, Progress } from "./protocol.js" */

export class Toolbar {
  #run = byId("run", HTMLButtonElement);
  #check = byId("check", HTMLButtonElement);
  #dryRun = byId("dry-run", HTMLButtonElement);
  #cancel = byId("cancel", HTMLButtonElement);
  #progress = byId("progress", HTMLProgressElement);
  #status = byId("status", HTMLElement);
  #rowLimit = byId("row-limit", HTMLSelectElement);

  /**
   * @param {object} actions
   * @param {(mode: Mode) => void} actions.onStart
   * @param {() => void} actions.onCancel
   */
  constructor({ onStart, onCancel }) {
    this.#run.addEventListener("click", () => onStart("run"));
    this.#check.addEventListener("click", () => onStart("check"));
    this.#dryRun.addEventListener("click", () => onStart("dryRun"));
    this.#cancel.addEventListener("click", onCancel);
    document.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        this.#run.click();
      }
    });
  }

  get rowLimit() {
    return Number(this.#rowLimit.value);
  }

  /** @param {boolean} hasSelection */
  showSelection(hasSelection) {
    this.#run.textContent = hasSelection ? "Run selection" : "Run";
  }

  showStarted() {
    this.#setBusy(true);
    this.#progress.removeAttribute("value");
    this.showStatus("Starting");
  }

  /** @param {Progress} progress */
  showProgress({ state, line, activity, tasksDone, tasks }) {
    const parts = [
      state === "queued" ? "Waiting for its turn" : `Running${line ? ` line ${line}` : ""}`,
    ];
    if (activity) {
      parts.push(activity);
    }
    if (tasks > 0) {
      parts.push(`tasks done: ${formatNumber(tasksDone)} of ${formatNumber(tasks)}`);
      this.#progress.value = tasksDone / tasks;
    } else {
      this.#progress.removeAttribute("value");
    }
    this.showStatus(parts.join(" · "));
  }

  showEnded() {
    this.#setBusy(false);
  }

  /** @param {string} text */
  showStatus(text) {
    this.#status.textContent = text;
    this.#status.classList.remove("failed");
  }

  /** @param {string} text */
  showFailure(text) {
    this.#status.textContent = text;
    this.#status.classList.add("failed");
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    for (const button of [this.#run, this.#check, this.#dryRun]) {
      button.disabled = busy;
    }
    this.#cancel.disabled = !busy;
    this.#progress.hidden = !busy;
    // A screen reader then waits for the outcome, instead of reading each step.
    this.#status.ariaBusy = String(busy);
  }
}
