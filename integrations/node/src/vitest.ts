// A vitest setup file that tells callpact which test is running. Outside callpact it does nothing.
import { request } from "node:http";
import { json } from "node:stream/consumers";

interface Task {
  name: string;
  suite?: Task;
  tasks?: Task[];
  file: Task;
  filepath?: string;
  result?: { state: string; errors?: { message: string; stack?: string }[] };
}

interface Context {
  task: Task;
  onTestFinished(handler: () => Promise<void>): void;
}

interface Opened {
  lane: number;
  environment: string[];
}

// Not fetch, which tests often replace.
function tell(url: string, message: object): Promise<unknown> {
  return new Promise((resolve, reject) => {
    request(url, { method: "POST", agent: false }, (response) => resolve(json(response)))
      .on("error", reject)
      .end(JSON.stringify(message));
  });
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

async function attach(url: string): Promise<void> {
  // By a variable, so that the package builds without vitest.
  const runner = "vitest";
  const { beforeEach } = (await import(runner)) as { beforeEach(hook: (context: Context) => Promise<void>): void };
  // A worker that keeps its modules between files keeps their clients too.
  const worker = globalThis as { callpactLane?: Opened };
  const { lane, environment } = (worker.callpactLane ??= (await tell(url, { do: "open" })) as Opened);
  for (const entry of environment) {
    const split = entry.indexOf("=");
    process.env[entry.slice(0, split)] = entry.slice(split + 1);
  }
  const ids = new Map<Task, string>();
  beforeEach(async ({ task, onTestFinished }) => {
    if (!ids.has(task)) {
      name(task.file, task.file.name, ids);
      const root = task.file.filepath?.slice(0, -task.file.name.length);
      await tell(url, { do: "collected", root, files: [task.file.name], ids: [...ids.values()] });
    }
    await tell(url, { do: "begin", lane, id: ids.get(task) });
    onTestFinished(async () => {
      const outcome = { fail: "failed", skip: "skipped" }[task.result?.state ?? ""] ?? "passed";
      const output = task.result?.errors?.map((error) => error.stack ?? error.message).join("\n");
      await tell(url, { do: "end", lane, outcome, output });
    });
  });
}

const url = process.env["CALLPACT_TESTS"];
if (url) await attach(url);
