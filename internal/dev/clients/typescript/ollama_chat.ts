// One tool call and its answer, through Ollama's own chat protocol.
import { type Message, Ollama, type ToolCall } from "ollama";
import { getWeather, model, run, schema, system, tool } from "./harness.ts";

await run("OLLAMA_HOST", async (prompt, streamed) => {
  // The only one of these clients that does not read its variable by itself.
  const client = new Ollama({ host: process.env.OLLAMA_HOST });
  const messages: Message[] = [
    { role: "system", content: system },
    { role: "user", content: prompt },
  ];
  const ask = async (): Promise<Message> => {
    const request = { model, messages, tools: [{ type: "function", function: { ...tool, parameters: schema } }] };
    if (!streamed) return (await client.chat(request)).message;
    let content = "";
    const calls: ToolCall[] = [];
    for await (const { message } of await client.chat({ ...request, stream: true })) {
      content += message.content;
      calls.push(...(message.tool_calls ?? []));
    }
    return { role: "assistant", content, tool_calls: calls };
  };

  const reply = await ask();
  messages.push(reply);
  for (const { function: call } of reply.tool_calls ?? []) {
    messages.push({ role: "tool", tool_name: call.name, content: JSON.stringify(getWeather(call.arguments)) });
  }
  return (await ask()).content;
});
