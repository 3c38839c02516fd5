// A row of tabs, each of which shows the panel that its aria-controls names.

import { byId } from "./dom.js";

export class Tabs {
  #tabs;
  #onSelect;

  /**
   * @param {HTMLElement} list
   * @param {(tab: HTMLButtonElement) => void} onSelect
   */
  constructor(list, onSelect) {
    this.#tabs = [...list.querySelectorAll("button")];
    this.#onSelect = onSelect;
    this.#tabs.forEach((tab, index) => {
      tab.addEventListener("click", () => this.select(tab));
      tab.addEventListener("keydown", ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        const next = step && this.#tabs.at((index + step) % this.#tabs.length);
        if (next) {
          this.select(next);
          next.focus();
        }
      });
    });
  }

  /** @param {HTMLButtonElement} chosen */
  select(chosen) {
    for (const tab of this.#tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute("aria-controls") ?? "", HTMLElement).hidden = tab !== chosen;
    }
    this.#onSelect(chosen);
  }
}
