/** Decodes one event of an OpenCode session. Each holds the whole of a message or of one of its parts, as it then was. */
import { proposedBy } from "../diffs.ts";
import type { Draft, Fact, InlineImage, ToolDraft } from "../fact.ts";
import { type Json, number, object, objects, string } from "../json.ts";
import { stepsOf } from "../steps.ts";

const SUBJECTS = ["command", "filePath", "pattern", "url", "query", "description"];
/** After either of these the turn is over, though its message says that it called tools. */
const TURNED_DOWN = /^The user (rejected permission|dismissed)/;

const interrupted = (key: string): Fact[] => [
  { type: "entry", key, entry: { kind: "notice", topic: "interrupt", text: "Interrupted" } },
  { type: "turn", state: "interrupted" },
];

function imagesOf(files: unknown): InlineImage[] {
  return objects(files).flatMap(({ url }) => {
    const [head, type] = /^data:(image\/[\w+.-]+);base64,/.exec(string(url) ?? "") ?? [];
    return head && type ? [{ type, base64: String(url).slice(head.length) }] : [];
  });
}

function decodeTool(part: Json, key: string): Fact[] {
  const { status, input: given, output, error, metadata: extra, attachments } = object(part.state);
  const [input, metadata, call, name = "tool"] = [
    object(given),
    object(extra),
    string(part.callID) ?? key,
    string(part.tool),
  ];
  if (status === "pending") return [];
  if (name === "todowrite")
    return [{ type: "entry", key, call, entry: { kind: "plan", text: "", steps: stepsOf(input.todos, "content") } }];
  const text =
    SUBJECTS.map((field) => string(input[field])).find(Boolean) ?? string(objects(input.questions)[0]?.question) ?? "";
  const entry: Draft = {
    kind: "tool",
    name: name.replace(/^./, (first) => first.toUpperCase()),
    text,
    state: "running",
    input: name === "bash" ? undefined : JSON.stringify(input, null, 2),
  };
  const edit = {
    file_path: input.filePath,
    content: input.content,
    old_string: input.oldString,
    new_string: input.newString,
    replace_all: input.replaceAll,
  };
  const started: Fact = { type: "entry", key, call, entry, proposed: proposedBy(edit), folder: string(input.workdir) };
  if (status === "running") return [started];

  const denied = TURNED_DOWN.test(string(error) ?? "");
  const patch = /^@@[^]*/m.exec(string(metadata.diff) ?? "")?.[0].trimEnd();
  const failed = status === "error" || number(metadata.exit) !== 0;
  const tool: Partial<ToolDraft> = {
    state: denied ? "denied" : metadata.exit === null ? "unfinished" : failed ? "failed" : "done",
    output: string(output ?? error),
    diffs: failed ? undefined : patch ? [{ path: text, patch }] : name === "write" ? started.proposed : undefined,
    subagent: string(metadata.sessionId),
  };
  return [
    started,
    { type: "result", call, tool, images: imagesOf(attachments) },
    ...(denied ? interrupted(`${key}/end`) : []),
  ];
}

function decodePart(part: Json, { role, mode }: Json): Fact[] {
  const key = `${string(part.messageID)}/${string(part.id)}`;
  const text = string(part.text) ?? "";
  const entry = (draft: Draft): Fact => ({ type: "entry", key, entry: draft });
  if (part.type === "tool") return decodeTool(part, key);
  if (part.type === "reasoning") return [entry({ kind: "reasoning", text })];
  if (part.type === "file")
    return imagesOf([part]).map((image) => ({
      type: "entry",
      key,
      entry: { kind: "notice", topic: "info", text: "Attached an image" },
      images: [image],
    }));
  if (part.type !== "text" || part.synthetic) return [];
  if (role === "user")
    return [entry({ kind: "user", text: text.trimEnd() }), { type: "heard", text }, { type: "turn", state: "open" }];
  if (mode === "compaction")
    return text ? [entry({ kind: "notice", topic: "compaction", text: "Conversation compacted", output: text })] : [];
  // It comes first with no text, which keeps its place ahead of the calls that follow it.
  return [entry({ kind: "assistant", text })];
}

function decodeReply(info: Json): Fact[] {
  const key = `${string(info.id)}/end`;
  const error = object(info.error);
  if (!object(info.time).completed) return info.finish || info.error ? [] : [{ type: "turn", state: "open" }];
  if (error.name === "MessageAbortedError" || (!info.error && !info.finish)) return interrupted(key);
  if (info.error) {
    const { message, statusCode } = object(error.data);
    const state = statusCode === 429 ? "limit" : "error";
    return [
      { type: "entry", key, entry: { kind: "notice", topic: state, text: string(message ?? error.name) ?? "" } },
      { type: "turn", state },
    ];
  }
  const { input, output, reasoning, cache } = object(info.tokens);
  const [cacheRead, cacheWrite] = [number(object(cache).read), number(object(cache).write)];
  const tokens = { input: number(input), cacheRead, cacheWrite, output: number(output) + number(reasoning) };
  const facts: Fact[] = [{ type: "usage", key, tokens, contextTokens: tokens.input + cacheRead + cacheWrite }];
  if (typeof info.modelID === "string") facts.push({ type: "model", model: info.modelID });
  return info.finish === "tool-calls" ? facts : [...facts, { type: "turn", state: "complete" }];
}

export function decode(record: Json): Fact[] {
  if (string(record.event)?.startsWith("message.removed"))
    return [{ type: "rewind", key: `${string(record.messageID)}/` }];
  if (record.part && record.role) return decodePart(object(record.part), record);
  return record.role === "assistant" && record.info ? decodeReply(object(record.info)) : [];
}
