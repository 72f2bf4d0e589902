import { GuardError, type Needs, Process } from "./process.js";
import type { Verdict } from "./verdict.js";

/** Says whether an entry, which is a string unless the argument is a number or a boolean, is in a catalog. */
export type Catalog = { lookUp(entry: string): unknown }["lookUp"];

export interface GuardOptions {
  /** Functions, plain or async, that stand in for the suite's catalogs of those names. */
  catalogs?: Record<string, Catalog>;
  /** Bounds each wait for the co-process and for a catalog. The default is 30,000. */
  timeoutMs?: number;
  /** A file that gets a redacted line for each reply with calls, which `check` reads. */
  log?: string;
}

/** Writes messages as JSON, without the bytes of their images and files. */
export function encode(thing: unknown): string {
  return JSON.stringify(thing, function (this: Record<string, unknown>, key, value: unknown) {
    if (ArrayBuffer.isView(this[key])) return "";
    return typeof value === "bigint" ? value.toString() : value;
  });
}

export function messagesMember(messages: unknown): string {
  return `"messages":${encode(Array.isArray(messages) ? messages : [messages])}`;
}

const idsKept = 200_000;
const collected = new FinalizationRegistry<() => void>((release) => release());

function stopWith(owner: object, running: Process): void {
  collected.register(owner, running.stop.bind(running), running);
}

function warnOfUnchecked({ unchecked }: Needs): void {
  if (unchecked.length > 0) console.warn(`callpact: ${unchecked.join(", ")}: unchecked, since a guard judges calls only`);
}

/** Starts a suite's co-process, and again after it has failed. */
export class Launcher {
  readonly catalogs: Record<string, Catalog>;
  readonly timeoutMs: number;
  readonly #args: string[];
  readonly #cwd = process.cwd();
  // How many calls each id has had, so that a new co-process knows what it has lost.
  readonly #knownCalls = new Map<string, number>();
  #process?: Process;

  constructor(suite: string, { catalogs = {}, timeoutMs = 30_000, log }: GuardOptions) {
    this.catalogs = { ...catalogs };
    this.timeoutMs = timeoutMs;
    this.#args = [`--suite=${suite}`, ...Object.keys(catalogs).map((name) => `--live=${name}`), `--log=${log ?? ""}`];
    // A suite that cannot be loaded fails the first check.
    this.running().greeted.then(warnOfUnchecked, () => {});
  }

  running(): Process {
    if (!this.#process || this.#process.spent) {
      this.stop();
      this.#process = new Process(this.#args, this.#cwd, this.timeoutMs);
      stopWith(this, this.#process);
    }
    return this.#process;
  }

  stop(): void {
    if (!this.#process) return;
    collected.unregister(this.#process);
    this.#process.stop();
  }

  async needs(): Promise<Needs> {
    const running = this.running();
    await running.exchange(`"conversation":null`);
    return running.greeted;
  }

  /** Forgets the conversation of an id. */
  drop(id: string): void {
    this.#knownCalls.delete(id);
    this.#process?.finished.push(id);
  }

  /** Judges a conversation's last reply. It gives nothing if the co-process lacks what the messages go on from. */
  async once(members: string, opening: object, id = ""): Promise<Verdict[]> {
    const known = this.#knownCalls.get(id) ?? 0;
    const session = new Session(this, { ...opening, once: true, id, known_calls: known });
    const verdicts = await session.judge(members, new Map());
    if (session.knownCalls > known) {
      this.#knownCalls.delete(id);
      this.#knownCalls.set(id, session.knownCalls);
    }
    if (this.#knownCalls.size > idsKept) this.#knownCalls.delete(this.#knownCalls.keys().next().value ?? "");
    return verdicts;
  }
}

let lastId = 0;

function releaser(finished: (number | string)[], id: number): () => void {
  return () => finished.push(id);
}

/** A conversation as one life of the co-process holds it, until this is closed or collected. */
export class Session {
  readonly #launcher: Launcher;
  readonly #process: Process;
  readonly #id = ++lastId;
  #opening: string;
  #closed = false;
  knownCalls = 0;

  constructor(launcher: Launcher, opening: { once?: boolean; tools?: unknown; id?: string; known_calls?: number }) {
    this.#launcher = launcher;
    this.#process = launcher.running();
    this.#opening = `"open":${encode(opening)},`;
    if (!opening.once) collected.register(this, releaser(this.#process.finished, this.#id), this);
  }

  get usable(): boolean {
    return !this.#closed && !this.#process.spent;
  }

  close(): void {
    this.#closed = true;
    collected.unregister(this);
    this.#process.finished.push(this.#id);
  }

  /** Sends messages. What a catalog says is taken from answers, or else added to them. */
  async judge(messages: string, answers: Map<string, string>): Promise<Verdict[]> {
    let members = this.#opening + messages;
    this.#opening = "";
    for (;;) {
      const reply = await this.#process.exchange(`"conversation":${this.#id},${members}`);
      for (const notice of reply.notices ?? []) console.error(`callpact: ${notice}`);
      this.knownCalls = reply.known_calls ?? 0;
      if (reply.verdicts) return reply.verdicts;
      if (!reply.lookup) {
        this.close();
        throw new GuardError(reply.error);
      }
      const key = JSON.stringify(reply.lookup);
      members = answers.get(key) ?? (await this.#lookUp(reply.lookup.catalog, reply.lookup.entry));
      answers.set(key, members);
    }
  }

  async #lookUp(catalog: string, entry: unknown): Promise<string> {
    const { catalogs, timeoutMs } = this.#launcher;
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise((_, reject) => {
      timer = setTimeout(() => reject(new DOMException(`no answer in ${timeoutMs} ms`, "TimeoutError")), timeoutMs);
    });
    try {
      return `"found":${Boolean(await Promise.race([catalogs[catalog]?.(entry as string), late]))}`;
    } catch (error) {
      // The finding goes to the model, and an error's text may hold anything.
      console.error(`callpact: the look-up in ${catalog} failed:`, error);
      return `"failed":${encode(error instanceof Error ? error.name : "Error")}`;
    } finally {
      clearTimeout(timer);
    }
  }
}
