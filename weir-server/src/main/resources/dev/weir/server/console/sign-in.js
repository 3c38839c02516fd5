// The form that asks for a token.

import { byId } from "./dom.js";

export class SignIn {
  #dialog = byId("sign-in", HTMLDialogElement);
  #token = byId("token", HTMLInputElement);
  #problem = byId("sign-in-problem", HTMLElement);

  /** @param {(token: string) => void} onToken */
  constructor(onToken) {
    byId("sign-in-form", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      onToken(this.#token.value.trim());
    });
    this.#dialog.addEventListener("cancel", (event) => event.preventDefault());
  }

  get isOpen() {
    return this.#dialog.open;
  }

  /** @param {string} problem what was wrong with the last token, if there was one */
  open(problem) {
    this.#problem.textContent = problem;
    this.#dialog.showModal();
    this.#token.select();
  }

  close() {
    this.#token.value = "";
    this.#dialog.close();
  }
}
