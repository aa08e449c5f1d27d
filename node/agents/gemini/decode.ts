/**
 * Decodes one record of a Gemini CLI transcript. The file is a log of changes to the model's context, and most of those
 * changes are ignored here: applied, they would erase interrupted turns and all that came before a compaction.
 */
import { proposedBy } from "../diffs.ts";
import type { Draft, Fact, InlineImage, ToolDraft } from "../fact.ts";
import { type Json, list, number, object, objects, string, textOf } from "../json.ts";
import { stepsOf } from "../steps.ts";

const SUBJECTS = ["command", "file_path", "dir_path", "pattern", "query", "prompt", "title"];
const STATES: Record<string, ToolDraft["state"]> = { success: "done", error: "failed", cancelled: "unfinished" };
const NOT_A_PROMPT = /^\s*<(session_context|hook_context)>/;
const NOT_A_REPLY = /^\[The previous response was interrupted/;

function imagesOf(parts: unknown): InlineImage[] {
  return objects(parts).flatMap((part) => {
    const [type, base64] = [object(part.inlineData).mimeType, object(part.inlineData).data].map(string);
    return type?.startsWith("image/") && base64 ? [{ type, base64 }] : [];
  });
}

function decodeUser(record: Json, key: string): Fact[] {
  const entry = (draft: Draft): Fact => ({ type: "entry", key, entry: draft, images: imagesOf(record.content) });
  const text =
    textOf(record.displayContent ?? record.content)
      .split(/\n?--- Content from referenced files ---/)[0]
      ?.trimEnd() ?? "";
  if (!text || NOT_A_PROMPT.test(text) || objects(record.content).some((part) => part.functionResponse)) return [];
  if (text.startsWith("<state_snapshot>")) {
    return [
      entry({ kind: "notice", topic: "compaction", text: "Conversation compacted", output: text }),
      { type: "copies", on: true },
    ];
  }
  const [, command, output] =
    /^I ran the following shell command:\n```sh\n(.*?)\n```\n\nThis produced the following result:\n```\n(.*)\n```$/s.exec(
      text,
    ) ?? [];
  if (command === undefined)
    return [entry({ kind: "user", text }), { type: "heard", text }, { type: "turn", state: "open" }];
  return [
    entry({ kind: "user", text: `!${command}`, command: true }),
    { type: "entry", entry: { kind: "notice", topic: "output", text: output ?? "" } },
  ];
}

/** It is a text, a diff, or rows of terminal cells. */
function displayed(display: unknown): string | undefined {
  return (
    string(display) ??
    (list(display)
      .map((row) =>
        objects(row)
          .map((cell) => string(cell.text) ?? "")
          .join("")
          .trimEnd(),
      )
      .join("\n")
      .trimEnd() ||
      undefined)
  );
}

function decodeCall(toolCall: Json, message: string): Fact[] {
  const [call = "", name = "Tool"] = [string(toolCall.id), string(toolCall.displayName ?? toolCall.name)];
  const [args, key] = [object(toolCall.args), `${message}/${call}`];
  if (toolCall.name === "write_todos")
    return [{ type: "entry", key, call, entry: { kind: "plan", text: "", steps: stepsOf(args.todos, "description") } }];
  const text =
    SUBJECTS.map((field) => string(args[field])).find(Boolean) ?? string(objects(args.questions)[0]?.question) ?? "";
  const input = toolCall.name === "run_shell_command" ? undefined : JSON.stringify(args, null, 2);
  const started: Fact = {
    type: "entry",
    key,
    call,
    entry: { kind: "tool", name, text, state: "running", input },
    proposed: proposedBy(args),
    folder: string(args.dir_path),
  };
  const state = STATES[string(toolCall.status) ?? ""];
  if (!state) return [started];

  const response = object(object(objects(toolCall.result)[0]?.functionResponse).response);
  const answer = string(response.error ?? response.output);
  const patch = /^@@[^]*/m.exec(string(object(toolCall.resultDisplay).fileDiff) ?? "")?.[0].trimEnd();
  const exited = toolCall.name === "run_shell_command" && /^Exit Code: [1-9]/m.test(answer ?? "");
  const tool: Partial<ToolDraft> = {
    state: answer?.includes("User denied execution") && state !== "done" ? "denied" : exited ? "failed" : state,
    output: (toolCall.name === "run_shell_command" && displayed(toolCall.resultDisplay)) || answer,
    diffs: patch && state === "done" ? [{ path: text, patch }] : undefined,
    subagent: string(toolCall.agentId),
  };
  return [started, { type: "result", call, tool, images: imagesOf(toolCall.result) }];
}

function decodeReply(record: Json, key: string): Fact[] {
  const text = textOf(record.content);
  if (NOT_A_REPLY.test(text)) return [];
  const thoughts = objects(record.thoughts).map(
    (thought) => `**${string(thought.subject) ?? ""}**\n\n${string(thought.description) ?? ""}`,
  );
  const calls = objects(record.toolCalls);
  const facts: Fact[] = [];
  if (thoughts.length)
    facts.push({ type: "entry", key: `${key}/thoughts`, entry: { kind: "reasoning", text: thoughts.join("\n\n") } });
  if (text.trim()) facts.push({ type: "entry", key, entry: { kind: "assistant", text } });
  // Nothing marks a turn's end. A reply that will call a tool looks final at first, but the title then still says busy.
  facts.push(...calls.flatMap((call) => decodeCall(call, key)), {
    type: "turn",
    state: text.trim() && calls.length === 0 ? "complete" : "open",
  });
  if (typeof record.model === "string") facts.push({ type: "model", model: record.model });
  if (record.tokens) {
    const { input, cached, output, thoughts: thinking } = object(record.tokens);
    const tokens = {
      input: number(input) - number(cached),
      cacheRead: number(cached),
      cacheWrite: 0,
      output: number(output) + number(thinking),
    };
    facts.push({ type: "usage", key, tokens, contextTokens: number(input) });
  }
  return facts;
}

export function decode(record: Json): Fact[] {
  if (record.$patch) return [{ type: "copies", on: false }];
  // It also rewinds by itself, to take a failed or cancelled turn out of the model's context.
  if (typeof record.$rewindTo === "string") return [{ type: "rewind", key: record.$rewindTo, ifAnswered: true }];
  if (typeof record.sessionId === "string") return [{ type: "conversation", id: record.sessionId, first: true }];
  const [key = "", text] = [string(record.id), textOf(record.content)];
  const notice = (topic: "error" | "limit" | "interrupt", words: string): Fact => ({
    type: "entry",
    key,
    entry: { kind: "notice", topic, text: words },
  });
  switch (record.type) {
    case "user":
      return decodeUser(record, key);
    case "gemini":
      return decodeReply(record, key);
    case "error": {
      const state = /\b429\b|RESOURCE_EXHAUSTED|quota/i.test(text) ? "limit" : "error";
      return [notice(state, /"message": ?"([^"]+)"/.exec(text)?.[1] ?? text), { type: "turn", state }];
    }
    case "info":
      if (text === "Request cancelled.")
        return [notice("interrupt", "Interrupted"), { type: "turn", state: "interrupted" }];
      return [{ type: "copies", on: false }];
    default:
      return [];
  }
}
