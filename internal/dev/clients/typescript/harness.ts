// What the TypeScript clients share: their task, and the files through which the test watches them.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";

export const model = "agents-own-model";
export const system = readFileSync("system.txt", "utf8");
export const tool = { name: "get_weather", description: "Get the weather in a city." };
export const schema = { type: "object" as const, required: ["city"], properties: { city: { type: "string" } } };

export function getWeather(input: unknown): Record<string, unknown> {
  const { city } = input as { city: string };
  return { city, celsius: Number(readFileSync("celsius.txt", "utf8")) };
}

// Stops an SDK that ignores its variable before it reaches its default host, and notes each
// response, so that a retry shows.
function confineTo(baseUrl: string): void {
  const send = globalThis.fetch;
  globalThis.fetch = async (target, options) => {
    const { origin } = new URL(target instanceof Request ? target.url : target);
    if (origin !== new URL(baseUrl).origin) throw new Error(`the client asked for ${origin}, which is not the proxy`);
    const response = await send(target, options);
    appendFileSync("statuses.txt", `${response.status}\n`);
    return response;
  };
}

export async function run(
  baseUrlVariable: string,
  converse: (prompt: string, streamed: boolean) => Promise<string>,
): Promise<void> {
  const baseUrl = process.env[baseUrlVariable];
  if (!baseUrl) throw new Error(`${baseUrlVariable} is not set`);
  confineTo(baseUrl);
  writeFileSync("environment.json", JSON.stringify(process.env));
  writeFileSync("answer.txt", await converse(await text(process.stdin), process.argv[2] === "streamed"));
}
