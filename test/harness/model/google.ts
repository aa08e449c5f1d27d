/** The scripted model as Gemini CLI speaks to it: streamGenerateContent. */
import { resolve } from "node:path";
import { type Asked, type Dialect, questionsOf, type Tool } from "./script.ts";

interface Body {
  contents: { role: string; parts: { text?: string; functionResponse?: object }[] }[];
}

function callOf(tool: Tool, { cwd }: Asked): { name: string; args: object } {
  if ("shell" in tool) return { name: "run_shell_command", args: { command: tool.shell } };
  if ("read" in tool) return { name: "read_file", args: { file_path: resolve(cwd, tool.read) } };
  if ("image" in tool) return { name: "read_file", args: { file_path: resolve(cwd, tool.image) } };
  if ("edit" in tool) {
    return {
      name: "replace",
      args: { file_path: resolve(cwd, tool.edit), old_string: tool.from, new_string: tool.to, instruction: "Edit" },
    };
  }
  if ("mcp" in tool) return { name: "mcp_lab_note", args: { text: tool.mcp } };
  if ("plan" in tool)
    return {
      name: "write_todos",
      args: { todos: tool.plan.map(([description, status]) => ({ description, status })) },
    };
  if (!("ask" in tool)) throw new Error(`Gemini has no script for ${JSON.stringify(tool)}.`);
  const options = tool.options.map((label) => ({ label, description: `Take ${label}` }));
  return {
    name: "ask_user",
    args: {
      questions: questionsOf(tool, { type: "choice", multiSelect: !!tool.multiple, options }),
    },
  };
}

export const google: Dialect = {
  read(body: Body) {
    let [prompt, step] = ["", 0];
    for (const { role, parts } of body.contents) {
      if (parts.some((part) => part.functionResponse)) step++;
      const said =
        role === "user" ? parts.findLast(({ text }) => text && !/^\s*<session_context>/.test(text))?.text : undefined;
      if (said !== undefined) [prompt, step] = [said, 0];
    }
    const cwd = /Workspace Directories:\*\*\\n +- ([^\\]+)/.exec(JSON.stringify(body))?.[1] ?? "/";
    return { prompt, step, cwd, wantsTitle: false };
  },

  failure: (kind) =>
    kind !== "error"
      ? {
          status: 429,
          error: {
            code: 429,
            status: "RESOURCE_EXHAUSTED",
            message: "You exceeded your current quota, please check your plan and billing details.",
            details: [
              kind === "limit"
                ? {
                    "@type": "type.googleapis.com/google.rpc.QuotaFailure",
                    violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }],
                  }
                : { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "1s" },
            ],
          },
        }
      : { status: 400, error: { code: 400, status: "INVALID_ARGUMENT", message: "The scripted model refuses" } },

  async respond(step, asked, _body: Body, stream) {
    const chunk = (parts: object[], more = {}) => ({ candidates: [{ content: { role: "model", parts }, ...more }] });
    if (step.think) stream.data(chunk([{ thought: true, text: `**Thinking**\n${step.think}` }]));
    if (step.text) {
      stream.data(chunk([{ text: step.text }]));
      await stream.hold();
    }
    const calls = (step.tools ?? []).map((tool) => ({ functionCall: callOf(tool, asked) }));
    const usageMetadata = {
      promptTokenCount: 24_000,
      cachedContentTokenCount: 22_000,
      candidatesTokenCount: 40,
      thoughtsTokenCount: 10,
      totalTokenCount: 24_050,
    };
    stream.data({ ...chunk(calls.length ? calls : [{ text: "" }], { finishReason: "STOP" }), usageMetadata });
  },
};
