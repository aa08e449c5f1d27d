/** The scripted model as Claude Code speaks to it: the Messages API. */
import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { type Asked, type Dialect, INJECTED, questionsOf, type Tool } from "./script.ts";

interface Body {
  model: string;
  messages: { role: string; content: string | { type: string; text?: string }[] }[];
  output_config?: { format?: { schema?: { properties?: { title?: object } } } };
}

function callOf(tool: Tool, { cwd, planning }: Asked): [string, object] {
  if ("shell" in tool) return ["Bash", { command: tool.shell }];
  if ("edit" in tool)
    return ["Edit", { file_path: resolve(cwd, tool.edit), old_string: tool.from, new_string: tool.to }];
  if ("write" in tool) return ["Write", { file_path: resolve(cwd, tool.write), content: tool.content }];
  if ("script" in tool) throw new Error("Claude runs no scripts.");
  if ("read" in tool) return ["Read", { file_path: resolve(cwd, tool.read) }];
  if ("image" in tool) return ["Read", { file_path: resolve(cwd, tool.image) }];
  if ("mcp" in tool) return ["mcp__lab__note", { text: tool.mcp }];
  if ("plan" in tool)
    return ["TodoWrite", { todos: tool.plan.map(([content, status]) => ({ content, status, activeForm: content })) }];
  if ("propose" in tool)
    return tool.propose === true ? ["ExitPlanMode", {}] : ["Write", { file_path: planning, content: tool.propose }];
  if ("subagent" in tool)
    return ["Agent", { description: "Look into it", prompt: tool.subagent, subagent_type: "general-purpose" }];
  const options = tool.options.map((label) => ({ label, description: label }));
  return ["AskUserQuestion", { questions: questionsOf(tool, { multiSelect: !!tool.multiple, options }) }];
}

export const anthropic: Dialect = {
  read(body: Body) {
    let [prompt, step] = ["", 0];
    for (const { role, content } of body.messages) {
      if (role === "assistant") step++;
      if (role !== "user") continue;
      const texts = typeof content === "string" ? [content] : content.flatMap(({ text }) => text ?? []);
      const said = texts.findLast((text) => !INJECTED.test(text));
      if (said !== undefined) [prompt, step] = [said, 0];
    }
    const cwd = /[Ww]orking directory: ([^\n\\"]+)/.exec(JSON.stringify(body))?.[1] ?? "/";
    const planning = /\/[\w/.-]+\/plans\/[\w-]+\.md/.exec(JSON.stringify(body.messages))?.[0];
    return { prompt, step, cwd, planning, wantsTitle: !!body.output_config?.format?.schema?.properties?.title };
  },

  failure: (kind) =>
    kind !== "error"
      ? { status: 429, error: { type: "rate_limit_error", message: "The scripted limit is reached" } }
      : { status: 400, error: { type: "invalid_request_error", message: "The scripted model refuses" } },

  async respond(step, asked, body: Body, stream) {
    const usage = {
      input_tokens: 1500,
      cache_creation_input_tokens: 500,
      cache_read_input_tokens: 22_000,
      output_tokens: 1,
    };
    const message = {
      id: `msg_${randomUUID()}`,
      type: "message",
      role: "assistant",
      model: body.model,
      content: [],
      usage,
    };
    stream.event("message_start", { message });
    let index = 0;
    const block = async (start: object, deltas: object[], before?: () => Promise<unknown>) => {
      stream.event("content_block_start", { index, content_block: start });
      for (const delta of deltas) stream.event("content_block_delta", { index, delta });
      await before?.();
      stream.event("content_block_stop", { index: index++ });
    };
    if (step.think) {
      const deltas = [
        { type: "thinking_delta", thinking: step.think },
        { type: "signature_delta", signature: "c2NyaXB0" },
      ];
      await block({ type: "thinking", thinking: "", signature: "" }, deltas);
    }
    if (step.text) await block({ type: "text", text: "" }, [{ type: "text_delta", text: step.text }], stream.hold);
    for (const [name, input] of (step.tools ?? []).map((tool) => callOf(tool, asked))) {
      const start = { type: "tool_use", id: `toolu_${randomUUID()}`, name, input: {} };
      await block(start, [{ type: "input_json_delta", partial_json: JSON.stringify(input) }]);
    }
    stream.event("message_delta", {
      delta: { stop_reason: step.tools ? "tool_use" : "end_turn" },
      usage: { output_tokens: 50 },
    });
    stream.event("message_stop");
  },
};
