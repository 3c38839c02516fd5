// Puts the console together, and keeps it in step with the server.

import { Api, Refusal } from "./api.js";
import { byId, showText } from "./dom.js";
import { loadDraft, saveDraft } from "./draft.js";
import { Editor } from "./editor.js";
import { messageOf } from "./format.js";
import { Output } from "./output.js";
import { Run } from "./run.js";
import { SessionLists } from "./session-lists.js";
import { SignIn } from "./sign-in.js";
import { StreamList } from "./stream-list.js";
import { currentToken, forgetToken, keepToken, takeTokenFromLink } from "./token.js";
import { Toolbar } from "./toolbar.js";

/** @import { Mode } from "./protocol.js" */

const POLL_MS = 1000;
const FORBIDDEN = 403;

takeTokenFromLink();
const draft = await loadDraft();

const api = new Api(currentToken);
const connectionProblem = byId("connection", HTMLElement);
const output = new Output();
const sessionLists = new SessionLists();
const toolbar = new Toolbar({ onStart: start, onCancel: () => run?.cancel() });
const streamList = new StreamList(async (id) => {
  await api.kill(id);
  await refreshStreams();
});
const signIn = new SignIn((token) => {
  keepToken(token);
  connect();
});
const editor = new Editor({
  text: draft,
  suggest: (sql, cursor) => api.complete(sql, cursor),
  onSelect: (hasSelection) => toolbar.showSelection(hasSelection),
  onEdit(text) {
    if (!saveDraft(text)) {
      toolbar.showFailure("The browser has no room to keep this draft");
    }
  },
});

/** @type {Run | undefined} */
let run;

/** @param {Mode} mode */
async function start(mode) {
  if (signIn.isOpen) {
    return;
  }
  run = new Run({ api, editor, toolbar, output }, mode);
  await run.start();
  run = undefined;
  await refreshSession().catch(showProblem);
}

async function refreshSession() {
  sessionLists.show(await api.session());
}

async function refreshStreams() {
  streamList.show(await api.streams());
}

/** Tries the token, and opens the page or the sign-in form. */
async function connect() {
  if (!currentToken()) {
    signIn.open("");
    return;
  }
  try {
    await refreshSession();
    signIn.close();
    editor.focus();
  } catch (failure) {
    showProblem(failure);
  }
}

async function poll() {
  if (!signIn.isOpen && !document.hidden) {
    try {
      await refreshStreams();
      // A server that was away may have restarted, with another session.
      if (!connectionProblem.hidden) {
        await refreshSession();
        showText(connectionProblem, "");
      }
    } catch (failure) {
      showProblem(failure);
    }
  }
  setTimeout(poll, POLL_MS);
}

/** @param {unknown} failure of a call that any valid token may make */
function showProblem(failure) {
  if (signIn.isOpen || (failure instanceof Refusal && failure.status === FORBIDDEN)) {
    forgetToken();
    signIn.open(messageOf(failure));
  } else {
    showText(connectionProblem, messageOf(failure));
  }
}

byId("sign-out", HTMLButtonElement).addEventListener("click", () => {
  forgetToken();
  location.reload();
});
// Opening a link in a tab that already shows the console does not load the page again.
addEventListener("hashchange", () => {
  takeTokenFromLink();
  connect();
});
// Leaving the page would cancel the script.
addEventListener("beforeunload", (event) => run && event.preventDefault());

await connect();
poll();
