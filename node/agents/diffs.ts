/** Diffs that the CLIs record as whole files. */

export function wholeFile(sign: "+" | "-", content: string): string {
  const lines = content.replace(/\n$/, "").split("\n");
  const range = `1,${lines.length}`;
  return [sign === "+" ? `@@ -0,0 +${range} @@` : `@@ -${range} +0,0 @@`, ...lines.map((line) => sign + line)].join(
    "\n",
  );
}
