// The adapter in Vercel's AI SDK, against the mock model that OPENAI_BASE_URL names.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openai } from "@ai-sdk/openai";
import { experimental_toolCaller, generateText, isStepCount, jsonSchema, type ModelMessage, streamText, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { Guard } from "callpact";
import { type ApprovalOptions, toolApproval } from "callpact/ai";
import { z } from "zod";
import { kill, processOf, shop } from "./shop.js";

assert.match(process.env.OPENAI_BASE_URL ?? "", /^http:\/\/127\.0\.0\.1:/, "use make test-clients");
Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });

const instructions = "The customer's card is card-7.";

function agent(guard: Guard, options: ApprovalOptions, needsApproval = false) {
  const [ran, logged]: [string[], string[]] = [[], []];
  const tools = {
    get_order: tool({ inputSchema: z.object({ order_id: z.string() }), execute: () => ran.push("get_order") }),
    refund: tool({ inputSchema: z.object({ order_id: z.string(), card: z.string() }), needsApproval, execute: () => ran.push("refund") }),
  };
  const approval = toolApproval(guard, { log: (line) => logged.push(line), ...options });
  return { ran, logged, settings: { model: openai.chat("mock"), instructions, tools, stopWhen: isStepCount(9), toolApproval: approval } };
}

function denials(messages: ModelMessage[]): string {
  const parts = messages.flatMap((message) => (message.role === "tool" ? message.content : []));
  const reasons = parts.flatMap((part) => (part.type === "tool-result" && part.output.type === "execution-denied" ? [part.output.reason] : []));
  return reasons.map((reason) => reason?.match(/(?<=^- )[\w-]+/gm)?.join("+")).join(" ");
}

for (const [name, run] of [["generateText", generateText], ["streamText", streamText]] as const) {
  test(`in ${name}, a refusal goes to the model and the run goes on`, async () => {
    using guard = new Guard(shop);
    const { ran, settings } = agent(guard, { instructions });
    assert.equal(denials(await (await run({ ...settings, prompt: "Refund A-100" })).responseMessages), "looked-up once");
    assert.equal(denials(await (await run({ ...settings, prompt: "Refund B-999" })).responseMessages), "known-order looked-up+own-card");
    assert.deepEqual(ran, ["get_order", "refund"]);
  });
}

test("rules whose input is not given are named, and skipped", async () => {
  using guard = new Guard(shop);
  const { ran, logged, settings } = agent(guard, {});
  await guard.ready();
  assert.match(logged.join("\n"), /^few-at-once: unchecked.*\nown-card: unchecked.*`instructions`$/);
  await generateText({ ...settings, prompt: "Refund A-100" });
  assert.deepEqual(ran, ["get_order", "refund"]);
});

test("a failed guard stops the call, unless it only observes", async () => {
  using guard = new Guard(shop);
  const [enforcing, observing] = [agent(guard, { instructions }), agent(guard, { instructions, observe: true })];
  await kill(guard);
  await assert.rejects(generateText({ ...enforcing.settings, prompt: "Refund B-999" }), /ended without an answer/);
  await kill(guard);
  await generateText({ ...observing.settings, prompt: "Refund B-999" });
  assert.deepEqual([enforcing.ran, observing.ran], [[], ["get_order", "refund"]]);
  assert.match(observing.logged.slice(1).join("\n"), /^get_order runs unchecked.*\nwould refuse refund: own-card/);
});

test("a valid call still waits for the approval that its tool needs", async () => {
  using guard = new Guard(shop);
  const { ran, settings } = agent(guard, { instructions }, true);
  const asked: ModelMessage = { role: "user", content: "Refund A-100" };
  const paused = await generateText({ ...settings, messages: [asked] });
  assert.deepEqual(ran, ["get_order"]);
  const request = paused.finalStep.content.find((part) => part.type === "tool-approval-request");
  const approved: ModelMessage = { role: "tool", content: [{ type: "tool-approval-response", approvalId: request?.approvalId ?? "", approved: true }] };
  await generateText({ ...settings, messages: [asked, ...paused.responseMessages, approved] });
  assert.deepEqual(ran, ["get_order", "refund"]);
});

const capped = shop.replace(/shop$/, "capped");

/** Returns a model that makes these calls, one to a reply. */
function scripted(...calls: [string, object][]) {
  const usage = { inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 }, outputTokens: { total: 1, text: 1, reasoning: 0 } };
  const replies = calls.map(([toolName, input], i) => ({
    content: [{ type: "tool-call" as const, toolCallId: `c${i}`, toolName, input: JSON.stringify(input) }],
    finishReason: { unified: "tool-calls" as const, raw: undefined },
    usage,
    warnings: [],
  }));
  return { model: new MockLanguageModelV4({ doGenerate: replies }), prompt: "Go", stopWhen: isStepCount(calls.length) };
}

test("arguments are judged as the model wrote them", async () => {
  using guard = new Guard(capped);
  const ran: unknown[] = [];
  const refund = tool({ inputSchema: z.object({ cents: z.number().transform((cents) => cents / 100) }), execute: ({ cents }) => ran.push(cents) });
  const calls = scripted(["refund", { cents: 500 }], ["refund", { cents: 80 }], ["refund", { cents: 80 }]);
  await generateText({ ...calls, tools: { refund }, toolApproval: toolApproval(guard, { log() {} }) });
  assert.deepEqual(ran, [0.8]);
});

test("only what is new is sent, and what is trimmed still counts", async () => {
  using guard = new Guard(capped);
  const [ran, sizes]: [unknown[], number[]] = [[], []];
  const running = processOf(await guard.ready());
  const exchange = running.exchange.bind(running);
  running.exchange = (members) => (sizes.push(members.length), exchange(members));
  const tools = {
    refund: tool({ inputSchema: z.object({ cents: z.number() }), execute: ({ cents }) => ran.push(cents) }),
    get_order: tool({ inputSchema: z.object({}), execute: () => "delivered" }),
  };
  const looks = Array.from({ length: 8 }, (): [string, object] => ["get_order", {}]);
  await generateText({
    ...scripted(["refund", { cents: 80 }], ...looks, ["refund", { cents: 80 }]),
    tools,
    prepareStep: ({ stepNumber, messages }) => (stepNumber < 9 ? {} : { messages: messages.slice(-2) }),
    toolApproval: toolApproval(guard, { log() {} }),
  });
  assert.deepEqual(ran, [80]);
  assert.ok((sizes[8] ?? 0) < (sizes[2] ?? 0) * 1.1, sizes.join());
});

test("a tool that calls others by itself is refused", async () => {
  using guard = new Guard(capped);
  const runner = tool({ inputSchema: z.object({ js: z.string() }), execute: () => "ran" });
  const bound = tool({ inputSchema: jsonSchema({ type: "object", properties: { js: { description: "Code-mode TypeScript source" } } }), execute: () => "ran" });
  const tools = { code: experimental_toolCaller(runner, { type: "local", bind: () => bound }) };
  assert.throws(() => toolApproval(guard, { tools }), /inside code .*callpact serve/);
  const run = generateText({ ...scripted(["code", { js: "" }]), tools, experimental_toolCallers: {}, toolApproval: toolApproval(guard) });
  await assert.rejects(run, /inside code/);
});

test("a call that waits for a person needs no yes in words", async () => {
  using guard = new Guard(capped);
  const tools = { wipe: tool({ inputSchema: z.object({}), needsApproval: true, execute: () => "wiped" }) };
  const paused = await generateText({ ...scripted(["wipe", {}]), tools, toolApproval: toolApproval(guard) });
  assert.deepEqual(paused.finalStep.content.map((part) => part.type), ["tool-call", "tool-approval-request"]);
});
