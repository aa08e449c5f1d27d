/** An MCP server on stdio with one tool, which writes its text to the file that this was started with. */
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const inputSchema = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "lab", version: "1" },
  }),
  "tools/list": () => ({ tools: [{ name: "note", description: "Writes a note.", inputSchema }] }),
  "tools/call": (call) => {
    writeFileSync(process.argv[2], call.arguments.text);
    return { content: [{ type: "text", text: "Noted." }] };
  },
};

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const reply = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: method } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
