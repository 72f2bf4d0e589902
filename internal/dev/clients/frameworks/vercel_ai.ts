// Streams its answer. One tool mints an id, and the next posts that to a service.
import { text } from "node:stream/consumers";
import { openai } from "@ai-sdk/openai";
import { stepCountIs, streamText, tool } from "ai";
import { z } from "zod";

const send = globalThis.fetch;
globalThis.fetch = (target, options) => {
  const { hostname } = new URL(target instanceof Request ? target.url : target);
  if (hostname !== "127.0.0.1") throw new Error(`the agent asked for ${hostname}, which is not loopback`);
  return send(target, options);
};

const system = "Close what you open.";
const tickets = new Set<string>();
const result = streamText({
  model: openai.chat("small"),
  system,
  prompt: await text(process.stdin),
  stopWhen: stepCountIs(5),
  tools: {
    open_ticket: tool({
      inputSchema: z.object({ subject: z.string() }),
      execute: () => {
        const id = `T-${crypto.randomUUID().slice(0, 8)}`;
        tickets.add(id);
        return { ticket_id: id };
      },
    }),
    close_ticket: tool({
      inputSchema: z.object({ ticket: z.string() }),
      execute: async ({ ticket }) => {
        if (!tickets.has(ticket)) throw new Error("There is no such ticket.");
        await fetch(new URL(`/tickets/${ticket}?notify=yes`, process.env.SHOP_URL), { method: "DELETE" });
        return "Closed.";
      },
    }),
  },
});
console.log(await result.text);
