// The server's API. Addresses are relative, so a proxy may serve the console under a prefix.

/** @import { Mode, RunEvent, Session, Stream, Suggestion } from "./protocol.js" */

/** The server answered, and said no. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export class Api {
  #token;

  /** @param {() => string} token gives the present token */
  constructor(token) {
    this.#token = token;
  }

  /** @returns {Promise<Session>} */
  async session() {
    return (await this.#request("weir/session")).json();
  }

  /** @returns {Promise<Stream[]>} */
  async streams() {
    return (await this.#request("weir/streams")).json();
  }

  /**
   * @param {string} sql
   * @param {number} cursor
   * @returns {Promise<Suggestion[]>}
   */
  async complete(sql, cursor) {
    return (await this.#request("weir/complete", { sql, cursor: String(cursor) })).json();
  }

  /** @param {string} groupId the id of a script's job, or of a stream */
  async kill(groupId) {
    await this.#request("killjob", { groupId });
  }

  /**
   * Runs a script, and yields what happens as it happens.
   *
   * @param {{ sql: string, mode: Mode, rowLimit: number }} script
   * @param {AbortSignal} signal
   * @returns {AsyncGenerator<RunEvent>}
   */
  async *run({ sql, mode, rowLimit }, signal) {
    const fields = { sql, mode, name: "editor", outputSize: String(rowLimit), cells: "true" };
    for await (const line of linesOf(await this.#request("weir/run", fields, signal))) {
      yield JSON.parse(line);
    }
  }

  /**
   * @param {string} path
   * @param {Record<string, string>} [fields] makes the request a POST
   * @param {AbortSignal} [signal]
   */
  async #request(path, fields, signal) {
    const headers = new Headers({ Authorization: `Bearer ${this.#token()}` });
    if (fields) {
      headers.set("Content-Type", "application/json");
    }
    const response = await fetch(path, {
      method: fields ? "POST" : "GET",
      headers,
      body: JSON.stringify(fields),
      cache: "no-store",
      signal,
    }).catch((cause) => {
      throw new Error("The server does not answer.", { cause });
    });
    if (!response.ok) {
      // A proxy's refusal is not JSON.
      const answer = await response.json().catch(() => ({}));
      throw new Refusal(response.status, answer.msg ?? `The server answered ${response.status}.`);
    }
    return response;
  }
}

/**
 * Yields each whole line of a response as it arrives.
 *
 * @param {Response} response
 */
async function* linesOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (reader) {
    const chunk = await reader.read().catch((cause) => {
      throw new Error("The connection to the server was lost.", { cause });
    });
    if (chunk.done) {
      return;
    }
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
}
