/** Diffs that the CLIs record as whole files, or as one text to be replaced by another. */
import type { Diff } from "../../shared/model/entry.ts";
import { type Json, string } from "./json.ts";

export function wholeFile(sign: "+" | "-", content: string): string {
  const lines = content.replace(/\n$/, "").split("\n");
  const range = `1,${lines.length}`;
  return [sign === "+" ? `@@ -0,0 +${range} @@` : `@@ -${range} +0,0 @@`, ...lines.map((line) => sign + line)].join(
    "\n",
  );
}

/** The edit that a call with this input would make. Claude Code and Gemini CLI name the fields alike. */
export function proposedBy(input: Json): Diff[] | undefined {
  const [path, content, from, to] = [input.file_path, input.content, input.old_string, input.new_string].map(string);
  if (path && content !== undefined) {
    return [
      {
        path,
        patch: wholeFile("+", content).replace(/^.*/, "@@ the whole file, in place of anything that it holds now @@"),
      },
    ];
  }
  // Only the CLI knows every place that such an edit would touch.
  if (!path || from === undefined || to === undefined || input.replace_all || input.allow_multiple) return undefined;
  const lines = ["@@", from.replace(/^/gm, "-"), to && to.replace(/^/gm, "+")];
  return [{ path, patch: lines.filter(Boolean).join("\n") }];
}
