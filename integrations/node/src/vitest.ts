// A vitest setup file that tells callpact which test is running.
// It does nothing unless callpact started vitest, or CALLPACT is replay or record.
import { relative } from "node:path";
import { attach, type Lane, open } from "./lane.js";
import type { Finding } from "./verdict.js";

interface Task {
  name: string;
  suite?: Task;
  tasks?: Task[];
  file: Task;
  filepath?: string;
  /** Its `callpact` has what a case in suite.yaml would say: `expect`, `faults` and `intent`. */
  meta?: { callpact?: object };
  result?: { state: string; errors?: { message: string; stack?: string }[] };
}

interface Context {
  task: Task;
  onTestFinished(handler: () => Promise<void>): void;
}

/** One call that the model has made in this test. */
export interface Call {
  tool: string;
  arguments: unknown;
  bucket: string;
  findings: Finding[];
}

// A worker that keeps its modules between files keeps their clients too.
const worker = globalThis as { callpactLane?: Lane; callpactBegun?: Set<Task> };
const vitestWorker = () => Reflect.get(globalThis, "__vitest_worker__") as Worker | undefined;
const begun = (worker.callpactBegun ??= new Set());

/** Returns the running test's calls so far, in order, each with its verdict. */
export async function calls(): Promise<Call[]> {
  if (!worker.callpactLane) throw new Error("this test reads callpact's verdicts; run vitest with CALLPACT=replay");
  const reply = await worker.callpactLane.tell({ do: "calls" });
  if (reply.failure) throw new Error(reply.failure);
  return reply.calls as Call[];
}

/** Names each test below a task. Those that share a name are numbered from the second on. */
function name(parent: Task, prefix: string, ids: Map<Task, string>, counts = new Map<string, number>()): void {
  for (const task of parent.tasks ?? []) {
    const id = `${prefix} > ${task.name}`;
    if (task.tasks) {
      name(task, id, ids, counts);
      continue;
    }
    const count = (counts.get(id) ?? 0) + 1;
    counts.set(id, count);
    ids.set(task, count > 1 ? `${id} #${count}` : id);
  }
}

interface Worker {
  filepath?: string;
  config: { root: string; testNamePattern?: unknown; tagsFilter?: unknown[] };
}

/** Says that this file's tests are all meant to run, since a test that is skipped in the source runs no hook. */
async function tellUnfiltered(tell: Lane["tell"]): Promise<void> {
  const { filepath, config } = vitestWorker() ?? {};
  if (!filepath || !config || config.testNamePattern || config.tagsFilter?.length) return;
  const file = relative(config.root, filepath).replaceAll("\\", "/");
  await tell({ do: "collected", root: config.root, unfiltered: [file] });
}

async function follow(address: () => Promise<string>): Promise<void> {
  // By a variable, so that the package builds without vitest.
  const runner = "vitest";
  const { beforeEach } = (await import(runner)) as { beforeEach(hook: (context: Context) => Promise<void>): void };
  const { tell, environment } = (worker.callpactLane ??= await open(new URL(await address())));
  for (const entry of environment) {
    const split = entry.indexOf("=");
    process.env[entry.slice(0, split)] = entry.slice(split + 1);
  }
  await tellUnfiltered(tell);
  const ids = new Map<Task, string>();
  beforeEach(async ({ task, onTestFinished }) => {
    if (begun.has(task)) return; // a test that imports this module has added its hook again
    begun.add(task);
    if (!ids.has(task)) {
      name(task.file, task.file.name, ids);
      const root = task.file.filepath?.slice(0, -task.file.name.length);
      await tell({ do: "collected", root, files: [task.file.name], ids: [...ids.values()] });
    }
    await tell({ do: "begin", id: ids.get(task), marker: task.meta?.callpact });
    onTestFinished(async () => {
      const outcome = { fail: "failed", skip: "skipped" }[task.result?.state ?? ""] ?? "passed";
      const output = task.result?.errors?.map((error) => error.stack ?? error.message).join("\n");
      begun.delete(task);
      const { failure } = await tell({ do: "end", outcome, output });
      if (failure) throw Object.assign(new Error(failure), { name: "callpact", stack: "" });
    });
  });
}

const { CALLPACT_TESTS: given, CALLPACT: mode } = process.env;
if (given) {
  await follow(async () => given);
} else if (mode === "replay" || mode === "record") {
  await follow(() => attach(mode === "record", vitestWorker()?.config.root));
} else if (mode) {
  throw new Error(`CALLPACT is "${mode}"; make it replay or record`);
}
