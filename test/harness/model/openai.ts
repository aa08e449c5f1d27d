/** The scripted model as Codex speaks to it: the Responses API, with tools called from JavaScript. */
import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { type Asked, type Dialect, INJECTED, type Tool } from "./script.ts";

interface Body {
  input: { type?: string; role?: string; content?: string | { text?: string; encrypted_content?: string }[] }[];
  text?: { format?: { schema?: { properties?: { title?: object } } } };
}

function callOf(tool: Tool, { cwd, planning }: Asked): object {
  const script = (name: string, input: unknown, show = "text") => ({
    type: "custom_tool_call",
    name: "exec",
    input: `${show}(await tools.${name}(${JSON.stringify(input)}))`,
  });
  const direct = (name: string, input: object, namespace?: string) => ({
    type: "function_call",
    name,
    namespace,
    arguments: JSON.stringify(input),
  });
  const escalation = { sandbox_permissions: "require_escalated", justification: "It needs to leave the sandbox." };
  if ("shell" in tool) return script("exec_command", { cmd: tool.shell, ...(tool.approval && escalation) });
  if ("read" in tool) return script("exec_command", { cmd: `cat ${tool.read}` });
  if ("edit" in tool) {
    const lines = [tool.from.replace(/^/gm, "-"), tool.to.replace(/^/gm, "+")].join("\n");
    return script("apply_patch", `*** Begin Patch\n*** Update File: ${tool.edit}\n@@\n${lines}\n*** End Patch\n`);
  }
  if ("image" in tool) return script("view_image", { path: resolve(cwd, tool.image) }, "image");
  if ("mcp" in tool) return script("mcp__lab__note", { text: tool.mcp });
  if ("plan" in tool) return script("update_plan", { plan: tool.plan.map(([step, status]) => ({ step, status })) });
  if ("subagent" in tool)
    return direct("spawn_agent", { task_name: "helper", message: tool.subagent, fork_turns: "none" }, "collaboration");
  if ("script" in tool) return { type: "custom_tool_call", name: "exec", input: tool.script };
  if (!("ask" in tool)) throw new Error(`Codex has no script for ${JSON.stringify(tool)}.`);
  const options = tool.options.map((label) => ({ label, description: `Take ${label}` }));
  if (planning)
    return direct("request_user_input", { questions: [{ id: "q", header: "Question", question: tool.ask, options }] });
  return direct("request_user_input_async", { questions: [{ title: tool.ask, options: tool.options }] });
}

export const openai: Dialect = {
  read(body: Body) {
    let [prompt, step, answered] = ["", 0, false];
    for (const { type = "", role, content = [] } of body.input) {
      // One step's calls are all answered in a row.
      if (type.endsWith("call_output") && !answered) step++;
      answered = type.endsWith("call_output");
      if (role !== "user" && type !== "agent_message") continue;
      const texts =
        typeof content === "string" ? [content] : content.flatMap((part) => part.text ?? part.encrypted_content ?? []);
      const said = texts.findLast((text) => !INJECTED.test(text));
      if (said !== undefined) [prompt, step] = [said, 0];
    }
    const cwd = /<cwd>([^<]+)<\/cwd>/.exec(JSON.stringify(body.input))?.[1] ?? "/";
    const planning = /<collaboration_mode># Plan Mode/.exec(JSON.stringify(body.input))?.[0];
    return { prompt, step, cwd, planning, wantsTitle: !!body.text?.format?.schema?.properties?.title };
  },

  failure: (kind) =>
    kind !== "error"
      ? {
          status: 429,
          error: { type: "usage_limit_reached", plan_type: "plus", resets_at: Math.round(Date.now() / 1000) + 3600 },
        }
      : { status: 400, error: { type: "invalid_request_error", message: "The scripted model refuses" } },

  async respond(step, asked, _body: Body, stream) {
    const id = `resp_${randomUUID()}`;
    stream.event("response.created", { response: { id } });
    const done = (item: object) =>
      stream.event("response.output_item.done", { item: { id: `it_${randomUUID()}`, ...item } });
    if (step.think)
      done({ type: "reasoning", summary: [{ type: "summary_text", text: step.think }], encrypted_content: "c2NyaXB0" });
    if (step.text) {
      const message = {
        type: "message",
        id: `msg_${randomUUID()}`,
        role: "assistant",
        phase: step.tools ? "commentary" : "final_answer",
      };
      stream.event("response.output_item.added", { item: { ...message, content: [] } });
      stream.event("response.output_text.delta", { item_id: message.id, delta: step.text });
      await stream.hold();
      done({ ...message, content: [{ type: "output_text", text: step.text }] });
    }
    for (const tool of step.tools ?? []) done({ call_id: `call_${randomUUID()}`, ...callOf(tool, asked) });
    const usage = {
      input_tokens: 24_000,
      input_tokens_details: { cached_tokens: 22_000 },
      output_tokens: 50,
      output_tokens_details: { reasoning_tokens: 10 },
      total_tokens: 24_050,
    };
    stream.event("response.completed", { response: { id, usage } });
  },
};
