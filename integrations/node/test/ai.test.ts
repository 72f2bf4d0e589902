// The adapter in Vercel's AI SDK, against the mock model that OPENAI_BASE_URL names.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openai } from "@ai-sdk/openai";
import { generateText, isStepCount, type ModelMessage, streamText, tool } from "ai";
import { Guard } from "callpact";
import { type ApprovalOptions, toolApproval } from "callpact/ai";
import { z } from "zod";
import { kill, shop } from "./shop.js";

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
