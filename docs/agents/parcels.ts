// A parcel desk on the Ollama SDK, streamed. It reads one request from standard input.
import { text } from "node:stream/consumers";
import { type Message, Ollama, type Tool, type ToolCall } from "ollama";

const model = "qwen2.5:7b";
const maxTurns = 4;
const system =
  "You work at a parcel desk. Call one function at a time. Track a parcel before you redirect it. " +
  "The depots are Leeds, York and Hull. When the task is done, say so in one sentence.";

const statuses = new Map([
  ["P-100", "in_transit"],
  ["P-200", "delivered"],
]);

const parcelId = { type: "string", description: "The parcel's id." };
const tools: Tool[] = [
  {
    type: "function",
    function: {
      name: "track_parcel",
      description: "Get a parcel's status. Does not change where it goes.",
      parameters: { type: "object", required: ["parcel_id"], properties: { parcel_id: parcelId } },
    },
  },
  {
    type: "function",
    function: {
      name: "redirect_parcel",
      description: "Send a parcel to another depot. Not for questions about a parcel.",
      parameters: {
        type: "object",
        required: ["parcel_id", "depot"],
        properties: { parcel_id: parcelId, depot: { type: "string", description: "The depot's name." } },
      },
    },
  },
];

function runTool({ name, arguments: { parcel_id, depot } }: ToolCall["function"]): object {
  const status = statuses.get(parcel_id);
  if (status === undefined) return { error: "unknown_parcel" };
  switch (name) {
    case "track_parcel":
      return { parcel_id, status };
    case "redirect_parcel":
      return { parcel_id, depot, redirected: status === "in_transit" };
    default:
      return { error: "unknown_tool" };
  }
}

async function answer(request: string): Promise<string> {
  // Unlike the Python client, this one does not read OLLAMA_HOST by itself.
  const host = process.env.OLLAMA_HOST;
  if (!host) throw new Error("Set OLLAMA_HOST to the address of an Ollama server.");
  const client = new Ollama({ host });
  const messages: Message[] = [
    { role: "system", content: system },
    { role: "user", content: request },
  ];
  const options = { temperature: 0, num_predict: 100 };
  for (let turn = 0; turn < maxTurns; turn++) {
    let content = "";
    const calls: ToolCall[] = [];
    for await (const { message } of await client.chat({ model, messages, tools, options, stream: true })) {
      content += message.content;
      calls.push(...(message.tool_calls ?? []));
    }
    if (calls.length === 0) return content;
    messages.push({ role: "assistant", content, tool_calls: calls });
    for (const call of calls) {
      messages.push({ role: "tool", tool_name: call.function.name, content: JSON.stringify(runTool(call.function)) });
    }
  }
  return "I could not finish that. Please ask at the counter.";
}

console.log(await answer(await text(process.stdin)));
