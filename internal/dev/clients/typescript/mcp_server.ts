// An MCP server with a tool for each content type. With `http` it prints its URL.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import type { ContentBlock } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";

const note = (): string => readFileSync("note.txt", "utf8");

const parts: Record<string, () => ContentBlock> = {
  get_text: () => ({ type: "text", text: note() }),
  get_image: () => ({ type: "image", mimeType: "image/png", data: btoa(note().repeat(1000)) }),
  get_audio: () => ({ type: "audio", mimeType: "audio/wav", data: btoa(note()) }),
  get_resource: () => ({ type: "resource", resource: { uri: "note://1", text: note() } }),
  get_blob: () => ({ type: "resource", resource: { uri: "note://1", blob: note().repeat(4) } }),
  get_link: () => ({ type: "resource_link", uri: `note://${note()}`, name: "note" }),
  get_error: () => {
    throw new Error(`${note()} is locked`);
  },
};

function notes(): McpServer {
  const server = new McpServer({ name: "notes", version: "1" });
  for (const [name, part] of Object.entries(parts)) {
    server.registerTool(name, {}, () => ({ content: [part()] }));
  }
  server.registerTool("get_data", { outputSchema: { letters: z.number() } }, () => ({
    content: [{ type: "resource_link", uri: "note://1", name: "note" }],
    structuredContent: { letters: note().length },
  }));
  return server;
}

if (process.argv[2] === "http") {
  const listener = createServer(async (request, response) => {
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    await notes().connect(transport);
    await transport.handleRequest(request, response);
  }).listen(0, "127.0.0.1", () => {
    console.log(`http://127.0.0.1:${(listener.address() as AddressInfo).port}/mcp`);
  });
} else {
  await notes().connect(new StdioServerTransport());
}
