// One tool call and its answer, through OpenAI's Chat Completions.
import OpenAI from "openai";
import { getWeather, model, run, schema, system, tool } from "./harness.ts";

await run("OPENAI_BASE_URL", async (prompt, streamed) => {
  const { completions } = new OpenAI().chat;
  const messages: OpenAI.ChatCompletionMessageParam[] = [
    { role: "system", content: system },
    { role: "user", content: prompt },
  ];
  const tools: OpenAI.ChatCompletionTool[] = [{ type: "function", function: { ...tool, parameters: schema } }];
  const ask = async (): Promise<OpenAI.ChatCompletionMessage> => {
    const request = { model, messages, tools };
    const { choices } = await (streamed ? completions.stream(request).finalChatCompletion() : completions.create(request));
    if (!choices[0]) throw new Error("the completion has no choice");
    return choices[0].message;
  };

  const reply = await ask();
  messages.push(reply);
  for (const call of reply.tool_calls ?? []) {
    if (call.type !== "function") continue;
    const content = JSON.stringify(getWeather(JSON.parse(call.function.arguments)));
    messages.push({ role: "tool", tool_call_id: call.id, content });
  }
  return (await ask()).content ?? "";
});
