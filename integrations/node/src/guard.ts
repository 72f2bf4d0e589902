import { fileURLToPath } from "node:url";
import { type GuardOptions, Launcher, messagesMember, Session } from "./session.js";
import type { Verdict } from "./verdict.js";

export interface Offer {
  /** The tools that the model was given, in any provider's form. Without them, the suite's stand in. */
  tools?: readonly unknown[];
}

export interface CheckOptions extends Offer {
  /** With an id, what earlier checks of that conversation showed still counts after it is trimmed. */
  conversationId?: string;
}

/** Gives the adapters what is no part of a guard's interface. */
export let launcherOf: (guard: Guard) => Launcher;

/** Judges calls by a suite's contract before they run. Any number of checks may be under way. */
export class Guard {
  readonly #launcher: Launcher;

  static {
    launcherOf = (guard) => guard.#launcher;
  }

  constructor(suite: string | URL, options: GuardOptions = {}) {
    this.#launcher = new Launcher(suite instanceof URL ? fileURLToPath(suite) : suite, options);
  }

  /** Resolves once the suite is loaded, or rejects with what the first check would. */
  async ready(): Promise<this> {
    await this.#launcher.needs();
    return this;
  }

  /** Returns the verdicts on the calls in the last assistant message. */
  async check(messages: unknown, { tools, conversationId }: CheckOptions = {}): Promise<Verdict[]> {
    return this.#launcher.once(messagesMember(messages), { tools }, conversationId?.toString());
  }

  /** Starts a conversation, in which a call costs the same late as early. */
  conversation(offer: Offer = {}): Conversation {
    return new Conversation(this, offer);
  }

  /** Ends the co-process. A later check starts it again. */
  close(): void {
    this.#launcher.stop();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}

/** A conversation that grows. Messages are taken in the order in which they were given. */
export class Conversation {
  readonly #launcher: Launcher;
  readonly #tools: unknown;
  // With what the catalogs said then, so that a restart comes to the same verdicts.
  readonly #added: [members: string, answers: Map<string, string>][] = [];
  #session?: Session;
  #latest: Promise<unknown> = Promise.resolve();

  constructor(guard: Guard, { tools }: Offer = {}) {
    this.#launcher = launcherOf(guard);
    this.#tools = tools;
  }

  /** Adds messages, and returns their calls' verdicts. If it rejects, none was added. */
  async add(messages: unknown): Promise<Verdict[]> {
    const members = messagesMember(messages);
    const verdicts = this.#latest.then(() => this.#add(members));
    this.#latest = verdicts.catch(() => {});
    return verdicts;
  }

  /** Frees what the co-process holds of it, without waiting for the garbage collector. */
  close(): void {
    this.#latest = this.#latest.then(() => this.#session?.close());
  }

  [Symbol.dispose](): void {
    this.close();
  }

  async #add(members: string): Promise<Verdict[]> {
    if (!this.#session?.usable) {
      this.#session = new Session(this.#launcher, { tools: this.#tools });
      for (const [earlier, said] of this.#added) await this.#session.judge(`"unlogged":true,${earlier}`, said);
    }
    const answers = new Map<string, string>();
    const verdicts = await this.#session.judge(members, answers);
    this.#added.push([members, answers]);
    return verdicts;
  }
}
