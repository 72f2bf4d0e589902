// A test worker's connection to callpact, on which each line of JSON gets one in reply.
import { spawn } from "node:child_process";
import { connect, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { binary } from "./binary.js";

export interface Reply {
  error?: string;
  failure?: string;
  calls?: unknown[];
}

export interface Lane {
  environment: string[];
  tell(message: object): Promise<Reply>;
}

/** Starts a callpact that ends with this worker, and returns its address. */
export async function attach(record: boolean, folder: string | undefined): Promise<string> {
  const flags = [`--suite=${process.env.CALLPACT_SUITE ?? ""}`, `--model=${process.env.CALLPACT_MODEL ?? ""}`];
  const child = spawn(binary(), ["attach", ...flags, ...(record ? ["--record"] : [])], { cwd: folder });
  let complaint = "";
  child.stderr.on("data", (chunk) => (complaint += chunk));
  const address = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).once("line", resolve);
    child.once("error", reject).once("close", () => reject(new Error(complaint.trim())));
  });
  for (const pipe of child.stdio) (pipe as Socket | null)?.unref();
  child.unref();
  return address;
}

export async function open(url: URL): Promise<Lane> {
  const socket = connect(Number(url.port), url.hostname);
  const replies = createInterface(socket)[Symbol.asyncIterator]();
  async function tell(message: object): Promise<Reply> {
    socket.ref().write(`${JSON.stringify(message)}\n`);
    const line = await replies.next();
    socket.unref();
    const reply: Reply = line.done ? { error: "it has ended this run" } : (JSON.parse(line.value) ?? {});
    if (reply.error) throw new Error(`callpact: ${reply.error}`);
    return reply;
  }
  return { tell, environment: (await tell({ token: url.pathname.slice(1), protocol: 1 })) as unknown as string[] };
}
