// The script's editor, on CodeMirror.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import {
  drawSelection,
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { completion } from "./completion.js";
import { byId } from "./dom.js";
import { byzer } from "./language.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Suggest } from "./completion.js" */
/** @import { Diagnostic } from "./protocol.js" */

export class Editor {
  #view;
  /** The script as it was last submitted. The user may type on while it runs. */
  #submitted;
  #editsSinceSubmitted;

  /**
   * @param {object} options
   * @param {string} options.text
   * @param {Suggest} options.suggest
   * @param {(text: string) => void} options.onEdit
   * @param {(hasSelection: boolean) => void} options.onSelect
   */
  constructor({ text, suggest, onEdit, onSelect }) {
    this.#view = new EditorView({
      parent: byId("editor", HTMLElement),
      doc: text,
      extensions: [
        byzer,
        syntaxHighlighting(classHighlighter),
        completion(suggest),
        lintGutter(),
        lineNumbers(),
        highlightActiveLineGutter(),
        highlightSpecialChars(),
        drawSelection(),
        bracketMatching(),
        history(),
        // Mod-Enter runs the script, from anywhere in the page.
        keymap.of(defaultKeymap.filter(({ key }) => key !== "Mod-Enter")),
        keymap.of([...historyKeymap, ...searchKeymap]),
        EditorView.contentAttributes.of({ "aria-label": "Script" }),
        EditorView.cspNonce.of(byId("libraries", HTMLScriptElement).nonce ?? ""),
        EditorView.updateListener.of(({ state, changes, docChanged }) => {
          if (docChanged) {
            this.#editsSinceSubmitted = this.#editsSinceSubmitted.composeDesc(changes);
            onEdit(state.doc.toString());
          }
          onSelect(!state.selection.main.empty);
        }),
      ],
    });
    this.#submitted = this.#view.state;
    this.#editsSinceSubmitted = this.#submitted.changes().desc;
  }

  focus() {
    this.#view.focus();
  }

  /** Clears the marks, and returns the text to run: the selection, or else everything. */
  submit() {
    this.#view.dispatch(setDiagnostics(this.#view.state, []));
    this.#submitted = this.#view.state;
    this.#editsSinceSubmitted = this.#submitted.changes().desc;

    const { doc, selection } = this.#submitted;
    const { from, to, empty } = selection.main;
    if (empty) {
      return doc.toString();
    }
    // Blanks stand in for what comes before, so the server's lines and columns are the editor's.
    const line = doc.lineAt(from);
    const indent = [...doc.sliceString(line.from, from)].length;
    return "\n".repeat(line.number - 1) + " ".repeat(indent) + doc.sliceString(from, to);
  }

  /**
   * Marks the errors of the text last submitted, and scrolls to the first.
   *
   * @param {Diagnostic[]} diagnostics
   */
  markErrors(diagnostics) {
    const marks = diagnostics.flatMap(({ message, notes, line, column }) => {
      if (!line) {
        return [];
      }
      const { from, to } = wordAt(this.#submitted, line, column ?? 1);
      return {
        from: this.#editsSinceSubmitted.mapPos(from, 1),
        to: this.#editsSinceSubmitted.mapPos(to, 1),
        severity: /** @type {const} */ ("error"),
        message: [message, ...notes].join("\n"),
      };
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, marks), {
      effects: marks[0] && EditorView.scrollIntoView(marks[0].from, { yMargin: 40 }),
    });
  }
}

/**
 * Returns the range of the reference, word or character that starts at a place.
 *
 * @param {EditorState} state
 * @param {number} lineNumber
 * @param {number} column in code points, from 1
 */
function wordAt({ doc }, lineNumber, column) {
  const line = doc.line(Math.min(lineNumber, doc.lines));
  const before = [...line.text].slice(0, column - 1).join("");
  const word = /^(\$\{[^}]*\}|[\p{L}\p{N}_]+|.)/u.exec(line.text.slice(before.length));
  const from = line.from + before.length;
  return { from, to: from + (word?.[0].length ?? 0) };
}
