import { calls } from "callpact/vitest";
import { describe, expect, test } from "vitest";
import { ask } from "./ask.js";

describe("orders", () => {
  test.each(["A-100", "B/999"])("order %s", async (order) => expect(await ask(`Where is ${order}?`)).toBeTruthy());
});
test("async", async () => expect(await ask("Anyone there?")).toBeTruthy());
test("no model", () => expect("SOUND").toBe("SOUND".toUpperCase()));
test.skip("skipped", () => ask("Never"));
test("marked", { meta: { callpact: { expect: { tools: ["refund"] }, faults: [{ model: 429 }] } } }, async () => {
  expect(await ask("Pay back")).toBeUndefined();
  await ask("Pay back");
  expect(await calls()).toEqual([{ tool: "refund", arguments: { order: "A-100" }, bucket: "valid", findings: [] }]);
});
