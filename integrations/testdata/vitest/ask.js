// Read at import, as a client that is made there does.
const url = `${process.env.OPENAI_BASE_URL}/chat/completions`;
const tools = [{ type: "function", function: { name: "refund" } }];

export async function ask(content) {
  const body = JSON.stringify({ model: "mock", messages: [{ role: "user", content }], tools });
  const response = await fetch(url, { method: "POST", headers: { "Content-Type": "application/json" }, body });
  return (await response.json()).choices;
}
