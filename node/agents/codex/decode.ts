/** Decodes one record of a Codex transcript. Messages come from items or events; raw ones repeat them, with context. */
import type { Draft, Fact } from "../fact.ts";
import { type Json, list, number, object, parseObject, string, textOf } from "../json.ts";
import { decodeCall, decodeOutput, describeAction, imagesOf } from "./tools.ts";

const entry = (draft: Draft): Fact => ({ type: "entry", entry: draft });

function said(kind: "assistant" | "reasoning" | "plan", text = ""): Fact[] {
  return text.trim() ? [entry({ kind, text })] : [];
}

function prompt(text = ""): Fact[] {
  return [entry({ kind: "user", text }), { type: "heard", text }, { type: "turn", state: "open" }];
}

/** Thread and turn ids are UUIDs of version 7, which begin with their time. */
function timeOfId(id: unknown): number | undefined {
  const [, high, low] = /^([\da-f]{8})-([\da-f]{4})-7/.exec(string(id) ?? "") ?? [];
  return high ? parseInt(high + low, 16) : undefined;
}

function decodeItem(item: Json): Fact[] {
  switch (item.type) {
    case "UserMessage":
      return prompt(textOf(item.content));
    case "AgentMessage":
      return said("assistant", textOf(item.content));
    case "Reasoning":
      return said(
        "reasoning",
        list(item.summary_text)
          .flatMap((part) => string(part) ?? [])
          .join("\n\n"),
      );
    case "Plan":
      return said("plan", string(item.text));
    default: {
      const tool = describeAction(item);
      if (!tool) return [];
      if (item.source !== "user_shell") return [{ type: "action", call: string(item.call_id ?? item.id) ?? "", tool }];
      const text = `!${tool.text}`;
      const output = tool.output?.trim()
        ? [entry({ kind: "notice", topic: "output", text: tool.output.trimEnd() })]
        : [];
      return [entry({ kind: "user", text, command: true }), { type: "heard", text }, ...output];
    }
  }
}

function decodeUsage(info: Json): Fact[] {
  if (!info.last_token_usage) return [];
  const last = object(info.last_token_usage);
  const [cacheRead, cacheWrite] = [number(last.cached_input_tokens), number(last.cache_write_input_tokens)];
  const input = Math.max(0, number(last.input_tokens) - cacheRead - cacheWrite);
  return [
    {
      type: "usage",
      // The same response is reported again, with the running total unchanged.
      key: `${number(object(info.total_token_usage).total_tokens)}`,
      tokens: { input, cacheRead, cacheWrite, output: number(last.output_tokens) },
      contextTokens: number(last.total_tokens),
      contextWindow: number(info.model_context_window) || undefined,
    },
  ];
}

function failure(error: Json): Fact[] {
  const state = error.codex_error_info === "usage_limit_exceeded" ? "limit" : "error";
  const message = string(error.message) ?? "The turn failed.";
  const text = string(object(parseObject(message)?.error).message) ?? message;
  return [entry({ kind: "notice", topic: state, text }), { type: "turn", state }];
}

function decodeEvent(event: Json): Fact[] {
  switch (event.type) {
    case "item_completed":
      return decodeItem(object(event.item));
    case "user_message":
      return prompt(string(event.message));
    case "agent_message":
      return said("assistant", string(event.message));
    case "agent_reasoning":
      return said("reasoning", string(event.text));
    case "exec_command_end":
    case "patch_apply_end":
      return decodeItem(event);
    case "task_started":
      return [{ type: "turn", state: "open", beganAt: timeOfId(event.turn_id) }];
    case "task_complete":
      return event.error ? failure(object(event.error)) : [{ type: "turn", state: "ended" }];
    case "error":
      return failure(event);
    case "turn_aborted":
      return [
        entry({ kind: "notice", topic: "interrupt", text: "Interrupted" }),
        { type: "turn", state: "interrupted" },
      ];
    case "thread_rolled_back":
      return [{ type: "rollback", turns: number(event.num_turns) }];
    case "token_count":
      return decodeUsage(object(event.info));
    default:
      return [];
  }
}

function decodeRaw(item: Json): Fact[] {
  const type = string(item.type) ?? "";
  if (type.endsWith("_call")) return decodeCall(item);
  if (type.endsWith("_output")) return decodeOutput(item);
  // The item for a prompt names only a temporary copy of its images.
  const images = type === "message" && item.role === "user" ? imagesOf(item.content) : [];
  return images.length ? [{ type: "images", images }] : [];
}

export function decode(record: Json): Fact[] {
  const payload = object(record.payload);
  switch (record.type) {
    case "event_msg":
      return decodeEvent(payload);
    case "response_item":
      return decodeRaw(payload);
    case "compacted":
      return [
        entry({
          kind: "notice",
          topic: "compaction",
          text: "Conversation compacted",
          output: string(payload.message) || undefined,
        }),
      ];
    case "turn_context":
      return typeof payload.model === "string" ? [{ type: "model", model: payload.model }] : [];
    case "session_meta": {
      // A fork in the older format replays its parent's records, the header included.
      const forkedAt = payload.forked_from_id ? timeOfId(payload.id) : undefined;
      return typeof payload.id === "string" ? [{ type: "conversation", id: payload.id, first: true, forkedAt }] : [];
    }
    default:
      return [];
  }
}
