// Highlighting. It only colours words: what a script means is for the server to say.

import { StreamLanguage } from "@codemirror/language";

/** @import { StringStream } from "@codemirror/language" */

/**
 * @typedef {object} State
 * @property {string} closer what ends the open string or comment, or nothing if none is open
 * @property {string} statement the first word of the open statement
 */

const KEYWORDS = new Set(
  `all and anti append as asc between by case cast connect create cross delete desc distinct drop
  else end errorifexists except exists false from full function group having ignore ilike in include
  inner insert intersect interval into is join lateral left like limit load matched merge not null
  offset on options or order outer over overwrite partition partitionby pivot predict refresh
  register right rlike run save select semi set table temporary then train true union unregister
  update using values view when where with`.split(/\s+/),
);

/** In these statements, three quotes are just a string that begins with a quote. */
const SQL_STATEMENTS = new Set(
  "select with insert create drop refresh merge update delete".split(" "),
);

const REFERENCE = /^\$!?\{[^}]*\}/;
const BARE_REFERENCE = /^\$!?[a-z_]\w*/i;
const COMMAND = /^![a-z]\w*/i;
const DIRECTIVE = /^#(set|if|elseif|else|foreach|end)\b/;
const NUMBER = /^\d+(\.\d+)?(e[+-]?\d+)?/i;
const WORD = /^[\p{L}\p{N}_]+/u;

/**
 * @param {StringStream} stream
 * @param {State} state
 */
function inCode(stream, state) {
  if (stream.match("--")) {
    stream.skipToEnd();
    return "comment";
  }
  if (stream.match("/*")) {
    state.closer = "*/";
    return "comment";
  }
  if ((!SQL_STATEMENTS.has(state.statement) && stream.match("'''")) || stream.eat(/["'`]/)) {
    state.closer = stream.current();
    return "string";
  }
  if (stream.match(REFERENCE) || stream.match(BARE_REFERENCE)) {
    return "variableName";
  }
  if (stream.match(COMMAND) || stream.match(DIRECTIVE)) {
    return "meta";
  }
  if (stream.match(NUMBER)) {
    return "number";
  }
  if (stream.match(WORD)) {
    const word = stream.current().toLowerCase();
    state.statement ||= word;
    return KEYWORDS.has(word) ? "keyword" : null;
  }
  if (stream.next() === ";") {
    state.statement = "";
  }
  return null;
}

/**
 * @param {StringStream} stream
 * @param {State} state
 */
function inComment(stream, state) {
  if (stream.skipTo(state.closer)) {
    stream.match(state.closer);
    state.closer = "";
  } else {
    stream.skipToEnd();
  }
  return "comment";
}

/**
 * @param {StringStream} stream
 * @param {State} state
 */
function inString(stream, state) {
  if (stream.match(REFERENCE)) {
    return "variableName";
  }
  const isTriple = state.closer === "'''";
  const hasEscapes = !isTriple && state.closer !== "`";
  while (!stream.eol() && !stream.match(REFERENCE, false)) {
    // The text between three quotes may itself end in a quote.
    if (stream.match(isTriple ? /^'{3,}/ : state.closer)) {
      state.closer = "";
      break;
    }
    if (stream.next() === "\\" && hasEscapes) {
      stream.next();
    }
  }
  return "string";
}

export const byzer = StreamLanguage.define({
  name: "byzer",
  startState: () => ({ closer: "", statement: "" }),
  token(stream, state) {
    if (state.closer === "") {
      return inCode(stream, state);
    }
    return state.closer === "*/" ? inComment(stream, state) : inString(stream, state);
  },
  languageData: { commentTokens: { line: "--" } },
});
