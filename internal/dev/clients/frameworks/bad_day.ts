// An agent that meets faults. With CARELESS set, it mishandles each.
import { text } from "node:stream/consumers";
import { openai } from "@ai-sdk/openai";
import { generateText, stepCountIs, tool } from "ai";
import { z } from "zod";

const maxRetries = process.env.CARELESS ? 0 : 2;

async function getOrder(order: string, retries: number): Promise<string> {
  const response = await fetch(`${process.env.SHOP_URL}/orders/${order}`);
  return response.ok || retries === 0 ? response.text() : getOrder(order, retries - 1);
}

const inputSchema = z.object({ order: z.string() });
await generateText({
  model: openai.responses("small"),
  maxRetries,
  prompt: await text(process.stdin),
  stopWhen: stepCountIs(5),
  tools: {
    get_order: tool({ inputSchema, execute: ({ order }) => getOrder(order, maxRetries) }),
    refund: tool({ inputSchema, execute: ({ order }) => `Refunded ${order}.` }),
  },
});
