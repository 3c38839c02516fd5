// Completion, with the words that the server says fit at the cursor.

import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { keymap } from "@codemirror/view";

/** @import { CompletionContext } from "@codemirror/autocomplete" */
/** @import { Suggestion } from "./protocol.js" */
/** @typedef {(sql: string, cursor: number) => Promise<Suggestion[]>} Suggest */

const PARTIAL_WORD = /[\p{L}\p{N}_]+$/u;
const STARTS_A_NAME = /(\$\{|!)$/;

/** @param {Suggest} suggest */
export function completion(suggest) {
  /** @param {CompletionContext} context */
  async function source(context) {
    const partial = context.matchBefore(PARTIAL_WORD);
    if (!partial && !context.explicit && !context.matchBefore(STARTS_A_NAME)) {
      return null;
    }
    // A failure should not interrupt typing, and the side panel already reports a lost server.
    const suggestions = await suggest(context.state.doc.toString(), context.pos).catch(() => []);
    // Once a word is whole, Enter should start a line and not pick a longer word.
    if (!context.explicit && suggestions.some(({ word }) => word === partial?.text)) {
      return null;
    }
    return {
      from: partial?.from ?? context.pos,
      options: suggestions.map(({ word, kind }) => ({ label: word, detail: kind })),
      // The server's order puts the user's own names before the many built-in functions.
      filter: false,
    };
  }

  return [
    autocompletion({ override: [source], icons: false }),
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
  ];
}
