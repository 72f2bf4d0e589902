// The co-process, which gives one line of JSON for each that it gets.
import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Socket } from "node:net";
import type { Readable, Writable } from "node:stream";
import { binary } from "./binary.js";
import type { Verdict } from "./verdict.js";

const protocol = 1;

/** The calls could not be checked, and so must not be run. */
export class GuardError extends Error {
  override name = "GuardError";
}

/** The names of the rules that need each input that a hook may lack. */
export type Needs = Record<"history" | "reply" | "system" | "system_too" | "unchecked", string[]>;

export interface Reply {
  error?: string;
  protocol?: number;
  version?: string;
  needs?: Needs;
  lookup?: { catalog: string; entry: unknown };
  verdicts?: Verdict[];
  known_calls?: number;
  resend?: boolean;
  notices?: string[];
}

/** One life of the co-process. Once it has failed, it stays so. */
export class Process {
  readonly child: ChildProcessByStdio<Writable, Readable, null>;
  readonly greeted: Promise<Needs>;
  /** The conversations that the next request closes. */
  readonly finished: (number | string)[] = [];
  /** Whether a check has been told of its failure. Until then, no other is started. */
  spent = false;
  #failure?: GuardError;
  readonly #waiting: { resolve(reply: Reply): void; reject(error: Error): void }[] = [];
  readonly #deadline: NodeJS.Timeout;

  constructor(args: string[], cwd: string, timeoutMs: number) {
    // In a session of its own, it outlives a Ctrl-C that the program handles.
    const options = { cwd, detached: process.platform !== "win32", windowsHide: true };
    this.child = spawn(binary(), ["guard", ...args], { ...options, stdio: ["pipe", "pipe", "inherit"] });
    // The deadline alone keeps the program alive, and only while a reply is awaited.
    this.#deadline = setTimeout(() => this.#expire(timeoutMs), timeoutMs);
    for (const handle of [this.child, this.child.stdin as Socket, this.child.stdout as Socket]) handle.unref();
    this.child.on("error", (error) => this.#fail(`cannot be started: ${error.message}`));
    this.child.on("close", (code, signal) => this.#fail(`ended without an answer (status ${code ?? signal})`));
    this.child.stdin.on("error", () => this.child.kill("SIGKILL"));
    let partial = "";
    this.child.stdout.setEncoding("utf8").on("data", (text: string) => {
      const lines = text.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      for (const line of lines) this.#take(line);
    });
    this.greeted = this.#next().then((greeting) => this.#accept(greeting));
    this.greeted.catch(() => {}); // the first check reports it
  }

  /** Sends an object's members, and returns the reply. */
  async exchange(members: string): Promise<Reply> {
    try {
      await this.greeted;
      if (this.#failure) throw this.#failure;
      this.child.stdin.write(`{"close":${JSON.stringify(this.finished.splice(0))},${members}}\n`);
      return await this.#next();
    } catch (error) {
      this.spent = true;
      throw error;
    }
  }

  stop(): void {
    this.spent = true;
    this.#fail("was closed");
  }

  #accept(greeting: Reply): Needs {
    if (greeting.protocol === protocol && greeting.needs) return greeting.needs;
    this.child.kill("SIGKILL");
    throw new GuardError(
      greeting.protocol === protocol
        ? greeting.error
        : `${binary()} (version ${greeting.version}) speaks protocol ${greeting.protocol}, and this package ${protocol}; install the two from one release`,
    );
  }

  #next(): Promise<Reply> {
    if (this.#waiting.length === 0) this.#deadline.refresh().ref();
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  #take(line: string): void {
    let reply: Reply;
    try {
      reply = JSON.parse(line) as Reply;
    } catch {
      return this.#fail("gave an answer that is not JSON");
    }
    this.#waiting.shift()?.resolve(reply);
    if (this.#waiting.length === 0) this.#deadline.unref();
    else this.#deadline.refresh();
  }

  #expire(timeoutMs: number): void {
    // If it was the program that was busy, the reply is read first.
    const oldest = this.#waiting[0];
    setImmediate(() => {
      if (oldest && oldest === this.#waiting[0]) this.#fail(`gave no answer in ${timeoutMs} ms`);
    });
  }

  #fail(trouble: string): void {
    this.#failure ??= new GuardError(`\`callpact guard\` ${trouble}; the next check starts it again`);
    clearTimeout(this.#deadline);
    this.child.kill("SIGKILL");
    for (const { reject } of this.#waiting.splice(0)) reject(this.#failure);
  }
}
