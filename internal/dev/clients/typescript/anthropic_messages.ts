// One tool call and its answer, through Anthropic's Messages.
import Anthropic from "@anthropic-ai/sdk";
import { getWeather, model, run, schema, system, tool } from "./harness.ts";

await run("ANTHROPIC_BASE_URL", async (prompt, streamed) => {
  const client = new Anthropic();
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: prompt }];
  const ask = (): Promise<Anthropic.Message> => {
    const request = { model, max_tokens: 100, system, messages, tools: [{ ...tool, input_schema: schema }] };
    return streamed ? client.messages.stream(request).finalMessage() : client.messages.create(request);
  };

  const { content } = await ask();
  const results = content
    .filter((block) => block.type === "tool_use")
    .map((call): Anthropic.ToolResultBlockParam => ({
      type: "tool_result",
      tool_use_id: call.id,
      content: JSON.stringify(getWeather(call.input)),
    }));
  messages.push({ role: "assistant", content }, { role: "user", content: results });
  return (await ask()).content.map((block) => (block.type === "text" ? block.text : "")).join("");
});
