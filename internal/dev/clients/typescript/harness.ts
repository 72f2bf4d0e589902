// What the TypeScript clients share: their task, and the files through which the test watches them.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { text } from "node:stream/consumers";

export const model = process.env["AGENT_MODEL"] ?? "agents-own-model";
export const system = readFileSync("system.txt", "utf8");
export const tool = { name: "get_weather", description: "Get the weather in a city." };
export const schema = { type: "object" as const, required: ["city"], properties: { city: { type: "string" } } };

export function getWeather(input: unknown): Record<string, unknown> {
  const { city } = input as { city: string };
  return { city, celsius: Number(readFileSync("celsius.txt", "utf8")) };
}

// Notes each response, so that a retry shows.
function noteStatuses(): void {
  const send = globalThis.fetch;
  globalThis.fetch = async (target, options) => {
    const response = await send(target, options);
    appendFileSync("statuses.txt", `${response.status}\n`);
    return response;
  };
}

// Stops an SDK that ignores its variable before it looks up or reaches its default host.
function confineToLoopback(): void {
  Socket.prototype.connect = new Proxy(Socket.prototype.connect, {
    apply(connect, socket, given: unknown[]) {
      const { host, path } = given.flat()[0] as { host?: string; path?: string };
      if (!path && host !== "127.0.0.1") throw new Error(`the client asked for ${host}, which is not on loopback`);
      return Reflect.apply(connect, socket, given);
    },
  });
}

export async function run(
  baseUrlVariable: string,
  converse: (prompt: string, streamed: boolean) => Promise<string>,
): Promise<void> {
  if (!process.env[baseUrlVariable]) throw new Error(`${baseUrlVariable} is not set`);
  noteStatuses();
  confineToLoopback();
  writeFileSync("environment.json", JSON.stringify(process.env));
  writeFileSync("answer.txt", await converse(await text(process.stdin), process.argv[2] === "streamed"));
}
