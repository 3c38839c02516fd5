// One run of a script: sends it, and passes what happens on to the parts of the page.

import { formatDuration, messageOf } from "./format.js";
import { Result } from "./result.js";

/** @import { Api } from "./api.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Output } from "./output.js" */
/** @import { Mode, Row, RunEvent, ScriptError } from "./protocol.js" */
/** @import { Toolbar } from "./toolbar.js" */

const SUCCESS = { run: "Done", check: "Check passed", dryRun: "Dry run passed" };

export class Run {
  #api;
  #editor;
  #toolbar;
  #output;
  #mode;
  #rowLimit;
  #connection = new AbortController();
  /** @type {string | undefined} */
  #jobId;
  /** @type {Result | undefined} */
  #result;
  /** @type {Row[]} Rows are shown once their batch is whole, so a failure leaves no part behind. */
  #batch = [];
  #cancelled = false;

  /**
   * @param {{ api: Api, editor: Editor, toolbar: Toolbar, output: Output }} page
   * @param {Mode} mode
   */
  constructor({ api, editor, toolbar, output }, mode) {
    this.#api = api;
    this.#editor = editor;
    this.#toolbar = toolbar;
    this.#output = output;
    this.#mode = mode;
    this.#rowLimit = toolbar.rowLimit;
  }

  /** Resolves when the script has ended, in whatever way. */
  async start() {
    const script = { sql: this.#editor.submit(), mode: this.#mode, rowLimit: this.#rowLimit };
    this.#output.clear();
    this.#toolbar.showStarted();
    try {
      for await (const event of this.#api.run(script, this.#connection.signal)) {
        if ("done" in event) {
          return this.#succeed(event.done.ms);
        }
        if ("error" in event) {
          return this.#fail(event.error);
        }
        this.#show(event);
      }
      throw new Error("The server's answer stopped before the script ended.");
    } catch (failure) {
      this.#connection.abort();
      this.#fail({ text: messageOf(failure), diagnostics: [] });
    } finally {
      this.#toolbar.showEnded();
    }
  }

  /** Asks the server, whose answer then says when the work has stopped. Hanging up is the fallback. */
  cancel() {
    if (this.#jobId === undefined || this.#cancelled) {
      this.#connection.abort();
    } else {
      this.#api.kill(this.#jobId).catch(() => this.#connection.abort());
    }
    this.#cancelled = true;
    this.#toolbar.showStatus("Cancelling");
  }

  /** @param {RunEvent} event */
  #show(event) {
    if ("cells" in event) {
      this.#batch.push(event.cells);
    } else if ("columns" in event) {
      this.#result ??= new Result(event.columns, this.#rowLimit);
    } else if ("end" in event) {
      this.#result?.addBatch(this.#batch.splice(0), event.end.truncated);
      this.#output.showResult(this.#result);
    } else if ("job" in event) {
      this.#jobId = event.job.id;
    } else if ("progress" in event && !this.#cancelled) {
      this.#toolbar.showProgress(event.progress);
    } else if ("notice" in event) {
      this.#output.messages.addNotice(event.notice);
    } else if ("timing" in event) {
      this.#output.messages.addTiming(event.timing);
    }
  }

  /** @param {number} ms */
  #succeed(ms) {
    this.#toolbar.showStatus(`${SUCCESS[this.#mode]} in ${formatDuration(ms)}`);
    this.#output.showPlaceholder(this.#mode === "run" ? "The script has no result." : "No errors.");
  }

  /** @param {ScriptError} error */
  #fail({ text, diagnostics }) {
    if (this.#cancelled) {
      this.#toolbar.showStatus("Cancelled");
      return;
    }
    const line = diagnostics[0]?.line;
    this.#toolbar.showFailure(line ? `Failed at line ${line}` : "Failed");
    this.#output.showError(text);
    this.#editor.markErrors(diagnostics);
  }
}
