// One tool call and its answer, through Bedrock's Converse.
import {
  BedrockRuntimeClient,
  type ContentBlock,
  ConverseCommand,
  ConverseStreamCommand,
  type ConverseStreamOutput,
  type Message,
} from "@aws-sdk/client-bedrock-runtime";
import { getWeather, model, run, schema, system, tool } from "./harness.ts";

async function gathered(stream: AsyncIterable<ConverseStreamOutput> | undefined): Promise<ContentBlock[]> {
  const blocks: { use?: { toolUseId: string | undefined; name: string | undefined } | undefined; text: string }[] = [];
  for await (const { contentBlockStart: start, contentBlockDelta: piece } of stream ?? []) {
    if (!start && !piece) continue;
    const block = (blocks[(start ?? piece)?.contentBlockIndex ?? 0] ??= { use: start?.start?.toolUse, text: "" });
    block.text += piece?.delta?.text ?? piece?.delta?.toolUse?.input ?? "";
  }
  return blocks.map(({ use, text }) => (use ? { toolUse: { ...use, input: JSON.parse(text) } } : { text }));
}

await run("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", async (prompt, streamed) => {
  const client = new BedrockRuntimeClient();
  const messages: Message[] = [{ role: "user", content: [{ text: prompt }] }];
  const toolConfig = { tools: [{ toolSpec: { ...tool, inputSchema: { json: schema } } }] };
  const request = { modelId: model, system: [{ text: system }], messages, toolConfig };
  const ask = async (): Promise<ContentBlock[]> =>
    streamed
      ? gathered((await client.send(new ConverseStreamCommand(request))).stream)
      : ((await client.send(new ConverseCommand(request))).output?.message?.content ?? []);

  const content = await ask();
  const results = content.flatMap(({ toolUse: use }) =>
    use ? [{ toolResult: { toolUseId: use.toolUseId, content: [{ text: JSON.stringify(getWeather(use.input)) }] } }] : [],
  );
  messages.push({ role: "assistant", content }, { role: "user", content: results });
  const answer = (await ask()).map((block) => block.text ?? "").join("");
  client.destroy();
  return answer;
});
