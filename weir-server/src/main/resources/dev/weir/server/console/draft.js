// The editor's text between visits. Each tab keeps its own, and a new tab starts from the latest.

const KEY = "weir.draft";

/** Returns the draft or, on a first visit, the example. */
export async function loadDraft() {
  const draft = sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
  return draft ?? (await fetch("console/example.byzer")).text();
}

/**
 * @param {string} text
 * @returns {boolean} whether the browser had room for it
 */
export function saveDraft(text) {
  try {
    sessionStorage.setItem(KEY, text);
    localStorage.setItem(KEY, text);
    return true;
  } catch {
    return false;
  }
}
