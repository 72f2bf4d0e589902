// A vitest setup file that tells callpact which test is running. Outside callpact it does nothing.
import { connect } from "node:net";
import { relative } from "node:path";
import { createInterface } from "node:readline";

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

interface Lane {
  environment: string[];
  tell(message: object): Promise<unknown>;
}

/** Opens this worker's connection, on which each line of JSON gets one in reply. */
async function open(url: URL): Promise<Lane> {
  const socket = connect(Number(url.port), url.hostname);
  const replies = createInterface(socket)[Symbol.asyncIterator]();
  async function tell(message: object): Promise<unknown> {
    socket.ref().write(`${JSON.stringify(message)}\n`);
    const reply = await replies.next();
    socket.unref();
    if (reply.done) throw new Error("callpact has ended this run");
    return JSON.parse(reply.value);
  }
  return { tell, environment: (await tell({ token: url.pathname.slice(1), protocol: 1 })) as string[] };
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
  const { filepath, config } = (globalThis as { __vitest_worker__?: Worker }).__vitest_worker__ ?? {};
  if (!filepath || !config || config.testNamePattern || config.tagsFilter?.length) return;
  const file = relative(config.root, filepath).replaceAll("\\", "/");
  await tell({ do: "collected", root: config.root, unfiltered: [file] });
}

async function attach(url: string): Promise<void> {
  // By a variable, so that the package builds without vitest.
  const runner = "vitest";
  const { beforeEach } = (await import(runner)) as { beforeEach(hook: (context: Context) => Promise<void>): void };
  // A worker that keeps its modules between files keeps their clients too.
  const worker = globalThis as { callpactLane?: Lane };
  const { tell, environment } = (worker.callpactLane ??= await open(new URL(url)));
  for (const entry of environment) {
    const split = entry.indexOf("=");
    process.env[entry.slice(0, split)] = entry.slice(split + 1);
  }
  await tellUnfiltered(tell);
  const ids = new Map<Task, string>();
  beforeEach(async ({ task, onTestFinished }) => {
    if (!ids.has(task)) {
      name(task.file, task.file.name, ids);
      const root = task.file.filepath?.slice(0, -task.file.name.length);
      await tell({ do: "collected", root, files: [task.file.name], ids: [...ids.values()] });
    }
    await tell({ do: "begin", id: ids.get(task) });
    onTestFinished(async () => {
      const outcome = { fail: "failed", skip: "skipped" }[task.result?.state ?? ""] ?? "passed";
      const output = task.result?.errors?.map((error) => error.stack ?? error.message).join("\n");
      await tell({ do: "end", outcome, output });
    });
  });
}

const url = process.env["CALLPACT_TESTS"];
if (url) await attach(url);
