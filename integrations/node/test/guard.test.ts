import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Guard, type Verdict } from "callpact";
import { call, clauses, kill, processOf, result, root, shop } from "./shop.js";

const held = async (guard: Guard) => ((await processOf(guard).exchange('"conversation":null')) as { open: number }).open;

test("check judges the last assistant message, and a refused call has failed", async () => {
  using guard = new Guard(shop);
  const [lookup, refund] = [call("get_order", "B-999"), call("refund", "B-999")];
  const [verdict] = await guard.check([lookup]);
  assert.deepEqual([verdict?.valid, verdict?.bucket], [false, "semantic_violation"]);
  for (const reply of [verdict?.refusal, JSON.stringify(verdict?.findings)]) {
    assert.deepEqual(clauses(await guard.check([lookup, result(reply), refund])), [["looked-up"]]);
  }
  assert.deepEqual(clauses(await guard.check([lookup, result(), refund])), [[]]);
});

test("what is no message rejects, and is not added", async () => {
  using guard = new Guard(shop);
  const chat = guard.conversation();
  await assert.rejects(chat.add([call("get_order"), result(), { choices: [] }]), /message 3.*no known form/);
  assert.deepEqual(clauses(await chat.add(call("refund"))), [["looked-up"]]);
});

test("a bad suite or catalog rejects, as does a binary that is missing, foreign or stuck", async (t) => {
  await assert.rejects(new Guard("./nowhere").check([]), /GuardError.*nowhere/);
  await assert.rejects(new Guard(shop, { catalogs: { order: Boolean } }).ready(), /no catalog "order"/);
  const [own, folder] = [process.env.CALLPACT_BINARY, mkdtempSync(`${tmpdir()}/guard`)];
  t.after(() => {
    process.env.CALLPACT_BINARY = own;
    rmSync(folder, { recursive: true });
  });
  process.env.CALLPACT_BINARY = `${folder}/other`;
  await assert.rejects(new Guard(shop).ready(), /cannot be started/);
  writeFileSync(`${folder}/other`, `#!/bin/sh\necho '{"protocol": 99, "version": "v9"}'\n`, { mode: 0o755 });
  await assert.rejects(new Guard(shop).ready(), /version v9.*protocol 99/);
  writeFileSync(`${folder}/other`, `#!/bin/sh\necho '{"protocol": 1, "needs": {"unchecked": []}}'\nexec sleep 600\n`);
  await assert.rejects(new Guard(shop, { timeoutMs: 500 }).check([]), /no answer in 500 ms/);
});

test("a failing catalog refuses, and keeps its words from the model", async (t) => {
  t.mock.method(console, "error", () => {});
  using guard = new Guard(shop, { catalogs: { orders: () => Promise.reject(new RangeError("password hunter2")) } });
  const [verdict] = await guard.check([call("get_order")]);
  assert.match(verdict?.refusal ?? "", /failed: RangeError\n/);
});

test("a conversation survives a restart without asking again", async () => {
  const asked: string[] = [];
  using guard = new Guard(shop, { catalogs: { orders: (order) => asked.push(order) } });
  const chat = guard.conversation();
  await chat.add([call("get_order"), result()]);
  await kill(guard);
  await assert.rejects(chat.add([call("refund"), result()]), /ended without an answer/);
  assert.deepEqual(clauses(await chat.add([call("refund"), result(), call("refund")])), [[], ["once"]]);
  assert.deepEqual(asked, ["A-100"]);
});

test("conversations do not mix, each keeps its order, and none is left", async () => {
  using guard = new Guard(shop, { catalogs: { orders: (order) => sleep(Number(order) % 7, Number(order) % 2) } });
  const talk = async (order: number) => {
    const chat = guard.conversation();
    const added = await Promise.all([call("get_order", `${order}`), result(), call("refund", `${order}`)].map((m) => chat.add(m)));
    if (order < 50) chat.close();
    assert.deepEqual(added.map(clauses), [[order % 2 ? [] : ["known-order"]], [], [[]]]);
  };
  await Promise.all(Array.from({ length: 100 }, (_, order) => talk(order)));
  for (let tries = 0; tries < 50 && (await held(guard)) > 0; tries++) gc?.();
  assert.equal(await held(guard), 0);
});

test("an idle guard lets the program end", () => {
  const program = `import { Guard } from "callpact"; globalThis.kept = await new Guard(${JSON.stringify(shop)}, { timeoutMs: 1e6 }).ready();`;
  assert.equal(spawnSync("node", ["--input-type=module", "-e", program], { cwd: `${root}integrations/node`, timeout: 60_000 }).status, 0);
});

const tau = `${root}../shared/data/tau`;
const words = (calls: Verdict[]) => calls.map(({ bucket, findings }) => [bucket, findings.map(({ message }) => message)]);
const linesOf = (text: string) => text.trim().split("\n").map((line) => JSON.parse(line));

for (const log of ["airline/gpt-4o", "airline/qwen2.5-7b", "retail/gpt-4o"]) {
  test(`verdicts on ${log} are those of the command`, { skip: !existsSync(tau) }, async () => {
    const [suite, path] = [`${tau}/${log.split("/")[0]}/reference.yaml`, `${tau}/${log}.jsonl`];
    const command = [`${root}integrations/node/lib/cli.js`, "check", "--format=json", `--suite=${suite}`, path];
    const printed = spawnSync("node", command, { encoding: "utf8", maxBuffer: Infinity });
    assert.equal(printed.status, 1);
    using guard = new Guard(suite);
    const judged = linesOf(readFileSync(path, "utf8")).map(async ({ messages, tools }: { messages: object[]; tools?: object[] }) => {
      const chat = guard.conversation({ tools });
      return words((await Promise.all(messages.map((message) => chat.add(message)))).flat());
    });
    assert.deepEqual(await Promise.all(judged), linesOf(printed.stdout).map(({ calls }) => words(calls)));
  });
}
