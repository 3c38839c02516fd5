// The user's token, which lasts as long as the tab.

const KEY = "weir.token";
const IN_LINK = "#token=";

export function currentToken() {
  return sessionStorage.getItem(KEY) ?? "";
}

/** @param {string} token */
export function keepToken(token) {
  sessionStorage.setItem(KEY, token);
}

export function forgetToken() {
  sessionStorage.removeItem(KEY);
}

/** Moves a link's token out of the address bar, where it would be seen and bookmarked. */
export function takeTokenFromLink() {
  const { hash, pathname, search } = location;
  if (hash.startsWith(IN_LINK)) {
    history.replaceState(null, "", pathname + search);
    // In a token, '+' is itself and not a blank.
    keepToken(new URLSearchParams(hash.slice(1).replaceAll("+", "%2B")).get("token") ?? "");
  }
}
