/** Decodes one record of a Claude Code transcript. */
import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Draft, Fact } from "../fact.ts";
import { type Json, number, object, objects, string, textOf } from "../json.ts";
import { decodeCall, decodeResult, imagesOf } from "./tools.ts";

type Topic = Extract<Draft, { kind: "notice" }>["topic"];

const notice = (topic: Topic, text: string, output?: string): Fact => ({
  type: "entry",
  entry: { kind: "notice", topic, text, output },
});

function tag(text: string, name: string): string | undefined {
  const start = text.indexOf(`<${name}>`);
  const end = text.lastIndexOf(`</${name}>`);
  return start < 0 || end < start ? undefined : text.slice(start + name.length + 2, end);
}

function unwrapPastes(text: string): string {
  return text
    .replace(
      /(?:\n\n)?<pasted_content id="(\w+)">\n(.*?)\n<\/pasted_content id="\1">\n?/gs,
      (_, __, paste: string, at: number) => (at ? `\n\n${paste}\n` : `${paste}\n`),
    )
    .trimEnd();
}

function command(text: string): Fact[] {
  return [
    { type: "entry", entry: { kind: "user", text, command: true } },
    { type: "heard", text },
  ];
}

/** Text in a user record that the CLI wrote around a command or an event; undefined for a person's own words. */
function decodeMarkup(text: string): Fact[] | undefined {
  if (text.startsWith("[Request interrupted by user")) {
    return [notice("interrupt", "Interrupted"), { type: "turn", state: "interrupted" }];
  }
  const name = /^\s*<([a-z-]+)>/.exec(text)?.[1] ?? "";
  if (!text.includes(`</${name}>`)) return undefined;
  switch (name) {
    case "command-name":
    case "command-message":
      return command(`${tag(text, "command-name") ?? ""} ${tag(text, "command-args") ?? ""}`.trim());
    case "bash-input":
      return command(`!${tag(text, name) ?? ""}`);
    case "local-command-stdout":
    case "local-command-stderr":
    case "bash-stdout":
    case "bash-stderr": {
      const streams = text.replace(/<\/?(?:local-command|bash)-std(?:out|err)>/g, "\n");
      const output = stripVTControlCharacters(streams).trim();
      return output ? [notice("output", output)] : [];
    }
    case "task-notification":
      return [
        notice("info", tag(text, "summary") ?? "A background task ended", tag(text, "result")),
        { type: "turn", state: "open" },
      ];
    case "local-command-caveat":
      return [];
    default:
      return undefined;
  }
}

function decodePrompt(content: unknown, heard: boolean): Fact[] {
  const text = unwrapPastes(textOf(content));
  const images = imagesOf(content);
  if (!text && images.length === 0) return [];
  const facts: Fact[] = [
    { type: "entry", entry: { kind: "user", text }, images },
    { type: "turn", state: "open" },
  ];
  return heard ? [...facts, { type: "heard", text }] : facts;
}

function decodeUser(record: Json): Fact[] {
  const { content } = object(record.message);
  const results = objects(content).filter(({ type }) => type === "tool_result");
  if (results.length) return results.flatMap((block) => decodeResult(block, record));
  if (record.isMeta) return [];
  const text = textOf(content);
  if (record.isCompactSummary) return [notice("compaction", "Conversation compacted", text)];
  // A person may well type what looks like the CLI's markup; newer versions say who wrote a record.
  const origin = string(object(record.origin).kind);
  const markup = origin === "human" && !text.startsWith("<command-") ? undefined : decodeMarkup(text);
  if (markup) return markup;
  if (origin && origin !== "human")
    return [notice("info", `Message from ${origin}`, text), { type: "turn", state: "open" }];
  return decodePrompt(content, record.promptSource !== "queued");
}

function decodeAssistant(record: Json): Fact[] {
  const message = object(record.message);
  if (record.isApiErrorMessage) {
    const state = record.error === "rate_limit" ? "limit" : "error";
    return [notice(state, textOf(message.content)), { type: "turn", state }];
  }
  if (message.model === "<synthetic>") return [];

  const blocks =
    typeof message.content === "string" ? [{ type: "text", text: message.content }] : objects(message.content);
  const facts = blocks.flatMap((block: Json): Fact[] => {
    if (block.type === "tool_use") return decodeCall(block);
    const kind = block.type === "thinking" ? "reasoning" : "assistant";
    const text = string(block.thinking ?? block.text);
    return text?.trim() ? [{ type: "entry", entry: { kind, text } }] : [];
  });
  // Older versions end a turn on text with no stop reason.
  const ends = blocks.at(-1)?.type === "text" && message.stop_reason !== "tool_use" && !record.isAbortedMidStream;
  facts.push({ type: "turn", state: ends ? "complete" : "open" });

  const model = string(message.model);
  if (model) facts.push({ type: "model", model });
  const key = string(message.id);
  if (key && message.usage) {
    const usage = object(message.usage);
    const tokens = {
      input: number(usage.input_tokens),
      cacheRead: number(usage.cache_read_input_tokens),
      cacheWrite: number(usage.cache_creation_input_tokens),
      output: number(usage.output_tokens),
    };
    facts.push({ type: "usage", key, tokens, contextTokens: tokens.input + tokens.cacheRead + tokens.cacheWrite });
  }
  return facts;
}

function decodeSystem(record: Json): Fact[] {
  const content = string(record.content) ?? "";
  switch (record.subtype) {
    case "turn_duration":
      return [{ type: "turn", state: "ended" }];
    case "local_command":
      return decodeMarkup(content) ?? command(content);
    case "informational":
      return [notice("info", stripVTControlCharacters(content))];
    default:
      return [];
  }
}

/** A message typed during a turn is queued at once. It shows up again as a user record, an attachment, or neither. */
function decodeQueue(record: Json): Fact[] {
  const text = unwrapPastes(textOf(record.content));
  switch (record.operation) {
    case "enqueue":
      if (!text || decodeMarkup(text)) return [];
      if (/^\/[\w:-]+(\s|$)/.test(text)) return [{ type: "heard", text }];
      return [
        { type: "entry", entry: { kind: "user", text, queued: true } },
        { type: "heard", text },
      ];
    case "remove":
      return [{ type: "unqueue", to: "model", text: text || undefined }];
    case "popAll":
    case "popOne":
      return [{ type: "unqueue", to: "box", text: text || undefined }];
    default:
      return [];
  }
}

function decodeBody(record: Json): Fact[] {
  switch (record.type) {
    case "user":
      return decodeUser(record);
    case "assistant":
      return decodeAssistant(record);
    case "system":
      return decodeSystem(record);
    case "queue-operation":
      return decodeQueue(record);
    case "attachment": {
      const { type, prompt, isMeta } = object(record.attachment);
      if (type !== "queued_command" || isMeta) return [];
      return decodeMarkup(textOf(prompt)) ?? decodePrompt(prompt, false);
    }
    default:
      return [];
  }
}

export function decode(record: Json, path: string): Fact[] {
  // Older versions keep a subagent's records in the main file.
  if (record.isSidechain && !basename(path).startsWith("agent-")) return [];
  const facts = decodeBody(record);
  const id = string(record.uuid);
  if (id) {
    const typed =
      record.type === "user" &&
      facts.some((fact) => fact.type === "entry" && fact.entry.kind === "user" && !fact.entry.command);
    // Versions that do not record a prompt's source also hang commands on a wrong, much earlier parent.
    const prompt = typed ? (record.promptSource ? "deep" : "shallow") : undefined;
    // A compaction starts a new root, but the conversation goes on.
    const parent = record.subtype === "compact_boundary" ? undefined : (string(record.parentUuid) ?? null);
    facts.unshift({ type: "link", id, parent, prompt });
  }
  const conversation = string(record.sessionId);
  if (conversation) facts.push({ type: "conversation", id: conversation });
  return facts;
}
