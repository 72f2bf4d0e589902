// The suite that the tests guard, and messages for it.
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import type { Guard, Verdict } from "callpact";

export const root = fileURLToPath(new URL("../../../..", import.meta.url));
export const shop = `${root}integrations/testdata/shop`;

const { launcherOf }: typeof import("../lib/guard.js") = await import(`${root}integrations/node/lib/guard.js`);
export const processOf = (guard: Guard) => launcherOf(guard).running();

export function call(name: string, order = "A-100"): object {
  return { role: "assistant", tool_calls: [{ id: "c", function: { name, arguments: JSON.stringify({ order_id: order }) } }] };
}

export function result(content = '{"status": "delivered"}'): object {
  return { role: "tool", tool_call_id: "c", content };
}

export function clauses(verdicts: Verdict[]): string[][] {
  return verdicts.map(({ findings }) => findings.map(({ clause }) => clause));
}

export async function kill(guard: Guard): Promise<void> {
  const { child } = processOf(await guard.ready());
  child.ref();
  child.kill("SIGKILL");
  await once(child, "exit");
}
