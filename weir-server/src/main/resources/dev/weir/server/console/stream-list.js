// The running streams, with their figures.

import { byId, element, showText } from "./dom.js";
import { formatInstant, formatNumber, messageOf } from "./format.js";

/** @import { Stream } from "./protocol.js" */
/** @typedef {(id: string) => Promise<void>} Stop */

export class StreamList {
  #list = byId("streams", HTMLElement);
  /** @type {Map<string, Card>} Cards are updated in place, so that a button keeps its focus. */
  #cards = new Map();
  #stop;

  /** @param {Stop} stop */
  constructor(stop) {
    this.#stop = stop;
  }

  /** @param {Stream[]} streams */
  show(streams) {
    for (const [id, card] of this.#cards) {
      if (!streams.some((stream) => stream.id === id)) {
        card.item.remove();
        this.#cards.delete(id);
      }
    }
    for (const stream of streams) {
      (this.#cards.get(stream.id) ?? this.#add(stream)).show(stream);
    }
  }

  /** @param {Stream} stream */
  #add({ id }) {
    const card = new Card(() => this.#stop(id));
    this.#cards.set(id, card);
    this.#list.append(card.item);
    return card;
  }
}

class Card {
  #name = element("strong", {});
  #stop = element("button", {}, "Stop");
  #figures = element("dl", {});
  #problem = element("p", { className: "warning", role: "alert", hidden: true });
  item = element(
    "li",
    {},
    element("div", { className: "entry" }, this.#name, this.#stop),
    this.#figures,
    this.#problem,
  );

  /** @param {() => Promise<void>} stop */
  constructor(stop) {
    this.#stop.addEventListener("click", async () => {
      this.#stop.disabled = true;
      const problem = await stop().then(() => "", messageOf);
      showText(this.#problem, problem);
      this.#stop.disabled = false;
    });
  }

  /** @param {Stream} stream */
  show({ name, owner, statement, rowsPerSecond, watermark, lateRows, stateKeys }) {
    showText(this.#name, name);
    this.#name.title = statement;
    this.#stop.ariaLabel = `Stop ${name}`;
    const figures = {
      Throughput: `${formatNumber(rowsPerSecond)} rows/s`,
      Watermark: watermark ? formatInstant(watermark) : "none",
      "Late rows": formatNumber(lateRows),
      "State keys": formatNumber(stateKeys),
      Owner: owner,
    };
    this.#figures.replaceChildren(
      ...Object.entries(figures).flatMap(([term, value]) => [
        element("dt", {}, term),
        element("dd", {}, value),
      ]),
    );
  }
}
