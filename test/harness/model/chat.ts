/** The scripted model as OpenCode speaks to it: chat completions. */
import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { type Asked, type Dialect, questionsOf, type Tool } from "./script.ts";

interface Body {
  messages: { role: string; content: string | { text?: string }[] | null }[];
  tools?: object[];
}

function callOf(tool: Tool, { cwd }: Asked): [string, object] {
  if ("shell" in tool) return ["bash", { command: tool.shell, description: "Run it" }];
  if ("read" in tool) return ["read", { filePath: resolve(cwd, tool.read) }];
  if ("image" in tool) return ["read", { filePath: resolve(cwd, tool.image) }];
  if ("edit" in tool) return ["edit", { filePath: resolve(cwd, tool.edit), oldString: tool.from, newString: tool.to }];
  if ("mcp" in tool) return ["lab_note", { text: tool.mcp }];
  if ("plan" in tool)
    return ["todowrite", { todos: tool.plan.map(([content, status]) => ({ content, status, priority: "high" })) }];
  if ("subagent" in tool)
    return ["task", { description: "Look into it", prompt: tool.subagent, subagent_type: "general" }];
  if (!("ask" in tool)) throw new Error(`OpenCode has no script for ${JSON.stringify(tool)}.`);
  const options = tool.options.map((label) => ({ label, description: `Take ${label}` }));
  return ["question", { questions: questionsOf(tool, { multiple: !!tool.multiple, options }) }];
}

export const chat: Dialect = {
  read(body: Body) {
    let [prompt, step] = ["", 0];
    for (const { role, content } of body.messages) {
      if (role === "assistant") step++;
      if (role === "user") [prompt, step] = [typeof content === "string" ? content : (content?.[0]?.text ?? ""), 0];
    }
    const whole = JSON.stringify(body.messages);
    const cwd = /Working directory: ([^\\]+)/.exec(whole)?.[1] ?? "/";
    return { prompt, step, cwd, wantsTitle: !body.tools && /title generator/i.test(whole) && "text" };
  },

  failure: (kind) =>
    kind === "error"
      ? { status: 400, error: { message: "The scripted model refuses" } }
      : {
          status: 429,
          error: { type: kind === "limit" ? "GoUsageLimitError" : "rate_limit", message: "Rate limit reached" },
          headers: { "retry-after": kind === "limit" ? "7200" : "0.2" },
        },

  async respond(step, asked, _body: Body, stream) {
    const send = (delta: object, finish_reason?: string, more = {}) =>
      stream.data({ choices: [{ index: 0, delta, finish_reason }], ...more });
    if (step.think) send({ role: "assistant", reasoning_content: step.think });
    if (step.text) {
      send({ role: "assistant", content: step.text });
      await stream.hold();
    }
    (step.tools ?? []).forEach((tool, index) => {
      const [name, input] = callOf(tool, asked);
      send({
        tool_calls: [
          { index, id: `call_${randomUUID()}`, type: "function", function: { name, arguments: JSON.stringify(input) } },
        ],
      });
    });
    const usage = { prompt_tokens: 24_000, completion_tokens: 50, prompt_tokens_details: { cached_tokens: 22_000 } };
    send({}, step.tools ? "tool_calls" : "stop", { usage });
  },
};
