// A conversation that a framework shows whole each time, and of which only what is new is sent.
import { randomUUID } from "node:crypto";
import type { Process } from "./process.js";
import { type Launcher, messagesMember } from "./session.js";
import type { Verdict } from "./verdict.js";

const ended = new FinalizationRegistry<[WeakRef<Launcher>, string]>(([launcher, id]) => launcher.deref()?.drop(id));

/** The co-process keeps what it was sent, so nothing is lost when the framework trims. */
export class Thread {
  readonly #launcher: Launcher;
  readonly #opening: object;
  readonly #id = randomUUID();
  #sent: unknown[] = [];
  #holder?: Process;

  constructor(launcher: Launcher, opening: object) {
    this.#launcher = launcher;
    this.#opening = opening;
    ended.register(this, [new WeakRef(launcher), this.#id]);
  }

  /** Returns the verdict on the pending call that the members name. */
  async judge(messages: unknown[], members: string): Promise<Verdict | undefined> {
    const running = this.#launcher.running();
    const goesOn = running === this.#holder && this.#sent.every((message, i) => message === messages[i]);
    const news = messagesMember(goesOn ? messages.slice(this.#sent.length) : messages);
    this.#sent = messages;
    this.#holder = running;
    let verdict: Verdict | undefined;
    try {
      [verdict] = await this.#launcher.once(`${news},${members}`, { ...this.#opening, goes_on: goesOn }, this.#id);
    } finally {
      if (!verdict) this.#holder = undefined;
    }
    return verdict ?? (goesOn ? this.judge(messages, members) : undefined);
  }
}
