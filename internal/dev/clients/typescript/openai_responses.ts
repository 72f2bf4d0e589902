// One tool call and its answer, through OpenAI's Responses.
import OpenAI from "openai";
import { getWeather, model, run, schema, system, tool } from "./harness.ts";

await run("OPENAI_BASE_URL", async (prompt, streamed) => {
  const { responses } = new OpenAI();
  const input: OpenAI.Responses.ResponseInput = [{ role: "user", content: prompt }];
  const tools: OpenAI.Responses.Tool[] = [{ type: "function", ...tool, parameters: schema, strict: false }];
  const ask = (): Promise<OpenAI.Responses.Response> => {
    const request = { model, instructions: system, input, tools };
    return streamed ? responses.stream(request).finalResponse() : responses.create(request);
  };

  for (const item of (await ask()).output) {
    if (item.type === "message") input.push(item);
    if (item.type !== "function_call") continue;
    const output = JSON.stringify(getWeather(JSON.parse(item.arguments)));
    input.push(item, { type: "function_call_output", call_id: item.call_id, output });
  }
  return (await ask()).output_text;
});
