// One tool call and its answer, through Gemini's generateContent.
import { GoogleGenAI, type Part } from "@google/genai";
import { getWeather, model, run, schema, system, tool } from "./harness.ts";

await run("GOOGLE_GEMINI_BASE_URL", async (prompt, streamed) => {
  const tools = [{ functionDeclarations: [{ ...tool, parametersJsonSchema: schema }] }];
  const chat = new GoogleGenAI({}).chats.create({ model, config: { systemInstruction: system, tools } });
  const ask = async (message: Part[]): Promise<Part[]> => {
    const chunks = streamed ? await chat.sendMessageStream({ message }) : [await chat.sendMessage({ message })];
    const parts: Part[] = [];
    for await (const chunk of chunks) parts.push(...(chunk.candidates?.[0]?.content?.parts ?? []));
    return parts;
  };

  const first = await ask([{ text: prompt }]);
  const results = first.flatMap(({ functionCall: call }) =>
    call ? [{ functionResponse: { name: call.name, response: getWeather(call.args) } }] : [],
  );
  return (results.length > 0 ? await ask(results) : first).map((part) => part.text ?? "").join("");
});
