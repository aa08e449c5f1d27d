/** Decodes Codex's tool calls: the model's raw calls and outputs, and the items that say what they did. */
import type { Diff } from "../../../shared/model/entry.ts";
import { wholeFile } from "../diffs.ts";
import type { Draft, Fact, InlineImage, ToolDraft } from "../fact.ts";
import { type Json, list, object, objects, parseObject, string, textOf } from "../json.ts";
import { stepsOf } from "../steps.ts";

const SHELL_TOOLS = /^(exec_command|shell|shell_command|local_shell)$/;
const JS_STRING = String.raw`("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\x60(?:[^\x60\\]|\\.)*\x60)`;

export function imagesOf(content: unknown): InlineImage[] {
  return objects(content).flatMap(({ image_url }) => {
    const url = string(image_url) ?? "";
    const [head, type] = /^data:([\w/+.-]+);base64,/.exec(url) ?? [];
    return head && type ? [{ type, base64: url.slice(head.length) }] : [];
  });
}

/** `["bash", "-lc", "ls"]` is `ls`. */
function commandText(command: unknown): string {
  const words = list(command).flatMap((word) => string(word) ?? []);
  return string(command) ?? (words.length === 3 && /^-l?c$/.test(words[1] ?? "") ? words.slice(2) : words).join(" ");
}

function patchedFiles(patch: string): string {
  return [...patch.matchAll(/\*\*\* (?:Add|Update|Delete) File: ([^\n\\]+)/g)].map(([, path]) => path).join(", ");
}

/** The string literals given for a key in a script. It is only read, never run. */
function literalsOf(script: string, key: string): string[] {
  return [...script.matchAll(new RegExp(String.raw`\b${key}["']?\s*:\s*${JS_STRING}`, "gs"))].map(
    ([, literal = ""]) => string(parseObject(`{"v":${literal}}`)?.v) ?? literal.slice(1, -1),
  );
}

const running = (name: string, text: string, input?: string): ToolDraft => ({
  kind: "tool",
  name,
  text,
  state: "running",
  input,
});

/** Newer models call tools from JavaScript. Until an item says what happened, the script's first call is our title. */
function describeScript(script: string): Draft {
  const called = [...script.matchAll(/\btools\.(\w+)\(/g)].map(([, name]) => name ?? "");
  const [name = "Script"] = called;
  if (called.length === 1 && name === "update_plan") {
    const states = literalsOf(script, "status");
    const plan = literalsOf(script, "step").map((step, index) => ({ step, status: states[index] }));
    if (plan.length)
      return { kind: "plan", text: literalsOf(script, "explanation")[0] ?? "", steps: stepsOf(plan, "step") };
  }
  if (name === "apply_patch") return running("Edit", patchedFiles(script), script);
  if (SHELL_TOOLS.test(name)) return running("Shell", literalsOf(script, "cmd")[0] ?? "", script);
  return running(name.replace(/^mcp__(.+?)__/, "$1."), literalsOf(script, "path")[0] ?? "", script);
}

function describeCall(payload: Json): Draft {
  const name = string(payload.name) ?? string(payload.type)?.replace(/_call$/, "") ?? "Tool";
  const raw = string(payload.arguments ?? payload.input) ?? "";
  const input = parseObject(raw) ?? object(payload.action ?? payload.arguments);
  if (name === "exec") return describeScript(raw);
  if (name === "update_plan")
    return { kind: "plan", text: string(input.explanation) ?? "", steps: stepsOf(input.plan, "step") };
  if (name === "apply_patch") return running("Edit", patchedFiles(raw), raw);
  if (SHELL_TOOLS.test(name)) return running("Shell", commandText(input.cmd ?? input.command));
  const [question] = objects(input.questions);
  const subject = input.path ?? input.query ?? input.url ?? input.task_name ?? question?.question ?? question?.title;
  return running(name, string(subject) ?? "", raw || undefined);
}

/** A patch comes as it is, or as the one string that a script passes. */
function proposedBy(raw: string): Diff[] | undefined {
  const passed = [...raw.matchAll(/apply_patch\(\s*("(?:[^"\\]|\\.)*")\s*\)/g)];
  // Any other call in the same script may be the one that is asked about.
  const alone = passed.length === 1 && raw.match(/\btools\b/g)?.length === 1;
  const patch = alone ? string(parseObject(`{"v":${passed[0]?.[1]}}`)?.v) : raw;
  if (!patch?.startsWith("*** Begin Patch")) return undefined;
  return patch
    .replace(/\n\*\*\* End Patch\s*$/, "")
    .split(/\n(?=\*\*\* (?:Add|Update|Delete) File: )/)
    .slice(1)
    .map((section) => {
      const [, verb, path = "", body] = /^\*\*\* (\w+) File: (.*)\n?([^]*)/.exec(section) ?? [];
      return {
        path,
        patch:
          verb === "Update"
            ? (body ?? "")
            : `@@ ${verb === "Add" ? "a new file" : "the file is deleted"} @@\n${body}`.trimEnd(),
      };
    });
}

export function decodeCall(payload: Json): Fact[] {
  const entry = describeCall(payload);
  // A web search runs on the server, and gets no output record.
  if (entry.kind === "tool" && payload.type === "web_search_call") entry.state = "done";
  const folder = literalsOf(string(payload.arguments ?? payload.input) ?? "", "workdir").join(" or ") || undefined;
  const proposed = entry.kind === "tool" && entry.name === "Edit" ? proposedBy(entry.input ?? "") : undefined;
  return [
    {
      type: "entry",
      entry,
      call: string(payload.call_id ?? payload.id),
      script: payload.name === "exec",
      proposed,
      folder,
    },
  ];
}

/** Outputs come as text under a header, as JSON around the text, or as a script's header and then such JSON. */
export function decodeOutput(payload: Json): Fact[] {
  const whole = textOf(payload.output);
  const [header = ""] = /^(?:Chunk ID|Script \w+|Exit code|Wall time)\b.*?\nOutput:\n\n?/s.exec(whole) ?? [];
  const body = whole.slice(header.length);
  const json = parseObject(body);
  const exit =
    json?.exit_code ?? object(json?.metadata).exit_code ?? /(?:exited with code|Exit code:) (-?\d+)/.exec(header)?.[1];
  const failed = Number(exit ?? 0) !== 0 || header.startsWith("Script failed");
  const stopped = /^(aborted by user|Wall time: .*\naborted by user)/.test(whole);
  const denied = !header && /rejected by user/.test(whole.slice(0, 500));
  const state = denied ? "denied" : stopped ? "unfinished" : failed ? "failed" : "done";
  const output = string(json?.output) ?? (body === "{}" ? undefined : body);
  return [
    { type: "result", call: string(payload.call_id) ?? "", tool: { state, output }, images: imagesOf(payload.output) },
  ];
}

function diffsOf(changes: unknown): Diff[] {
  return Object.entries(object(changes)).map(([path, value]) => {
    const change = object(value);
    const whole = (): string => wholeFile(change.type === "delete" ? "-" : "+", string(change.content) ?? "");
    return { path, patch: string(change.unified_diff)?.replace(/\n$/, "") ?? whole() };
  });
}

/** Items, and the events that older versions wrote in their place, have the same fields. */
export function describeAction(item: Json): ToolDraft | undefined {
  const failed = item.status === "failed" || item.success === false;
  const done = { kind: "tool", state: item.status === "declined" ? "denied" : failed ? "failed" : "done" } as const;
  switch (item.type) {
    case "CommandExecution":
    case "exec_command_end":
      return {
        ...done,
        name: "Shell",
        text: commandText(item.command),
        output: string(item.aggregated_output),
        input: undefined,
      };
    case "FileChange":
    case "patch_apply_end": {
      const diffs = diffsOf(item.changes);
      const text = diffs.map(({ path }) => path).join(", ");
      return { ...done, name: "Edit", text, diffs, output: string(item.stderr) || undefined, input: undefined };
    }
    case "McpToolCall": {
      const output = textOf(object(item.result).content) || string(object(item.error).message);
      const name = `${string(item.server)}.${string(item.tool)}`;
      return { ...done, name, text: "", input: JSON.stringify(item.arguments, null, 2), output };
    }
    case "SubAgentActivity":
      if (item.kind !== "started") return undefined;
      return { ...done, name: "Agent", text: string(item.agent_path) ?? "", subagent: string(item.agent_thread_id) };
    default:
      return undefined;
  }
}
