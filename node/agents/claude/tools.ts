/** Decodes Claude Code's tool calls and their results. */
import type { Diff } from "../../../shared/model/entry.ts";
import { proposedBy, wholeFile } from "../diffs.ts";
import type { Fact, InlineImage, ToolDraft } from "../fact.ts";
import { type Json, list, number, object, objects, string, textOf } from "../json.ts";
import { stepsOf, stepStatus } from "../steps.ts";

/** The input field that says what a call acts on, best first. */
const SUBJECTS = [
  "command",
  "file_path",
  "notebook_path",
  "pattern",
  "url",
  "query",
  "subject",
  "skill",
  "description",
];

export function imagesOf(content: unknown): InlineImage[] {
  return objects(content).flatMap(({ type, source }) => {
    const base64 = string(object(source).data);
    return type === "image" && base64 ? [{ type: string(object(source).media_type) ?? "", base64 }] : [];
  });
}

export function decodeCall(block: Json): Fact[] {
  const call = string(block.id);
  const name = string(block.name) ?? "Tool";
  const input = object(block.input);
  const plan = string(input.plan);
  if (name === "TodoWrite") {
    return [{ type: "entry", call, entry: { kind: "plan", text: "", steps: stepsOf(input.todos, "content") } }];
  }
  if (name === "ExitPlanMode" && plan) return [{ type: "entry", call, entry: { kind: "plan", text: plan } }];

  const task = name === "TaskUpdate" ? string(input.taskId) : undefined;
  const text =
    (task && `#${task} ${string(input.status) ?? ""}`) ??
    SUBJECTS.map((field) => string(input[field])).find(Boolean) ??
    string(objects(input.questions)[0]?.question) ??
    "";
  const entry: ToolDraft = {
    kind: "tool",
    name: name.replace(/^mcp__(.+?)__/, "$1."),
    text,
    state: "running",
    input: name === "Bash" ? undefined : JSON.stringify(input, null, 2),
  };
  if (!task) return [{ type: "entry", call, entry, proposed: proposedBy(input) }];
  const status = input.status === "deleted" ? "deleted" : input.status ? stepStatus(input.status) : undefined;
  return [
    { type: "entry", call, entry },
    { type: "task", id: task, text: string(input.subject), status },
  ];
}

function diffsOf(result: Json): Diff[] | undefined {
  const path = string(result.filePath);
  const hunks = objects(result.structuredPatch).map((hunk) => {
    const [from, to] = [
      `${number(hunk.oldStart)},${number(hunk.oldLines)}`,
      `${number(hunk.newStart)},${number(hunk.newLines)}`,
    ];
    return [`@@ -${from} +${to} @@`, ...list(hunk.lines).flatMap((line) => string(line) ?? [])].join("\n");
  });
  const patch = result.type === "create" ? wholeFile("+", string(result.content) ?? "") : hunks.join("\n");
  return path && patch ? [{ path, patch }] : undefined;
}

export function decodeResult(block: Json, record: Json): Fact[] {
  const result = object(record.toolUseResult);
  const output = textOf(block.content).replace(/^<tool_use_error>(.*)<\/tool_use_error>$/s, "$1");
  const denied = record.toolDenialKind !== undefined || output.startsWith("The user doesn't want to proceed");
  const outputFile = string(result.persistedOutputPath);
  const facts: Fact[] = [
    {
      type: "result",
      call: string(block.tool_use_id) ?? "",
      tool: {
        state: block.is_error ? (denied ? "denied" : "failed") : "done",
        // A background subagent's result is a note to the model; its answer comes later, as a notification.
        output: result.isAsync ? undefined : ((outputFile && string(result.stdout)) ?? output),
        diffs: diffsOf(result),
        subagent: string(result.agentId),
      },
      images: imagesOf(block.content),
      outputFile,
    },
  ];
  const { id, subject } = object(result.task);
  if (typeof id === "string" && typeof subject === "string") facts.push({ type: "task", id, text: subject });
  return facts;
}
