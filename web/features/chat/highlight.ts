/** Colours a block of code, loading each grammar on first use. */
import { createCssVariablesTheme, createHighlighterCoreSync, type LanguageInput } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";

/** Colouring runs on the page's thread, so a long block stays plain. */
const COLOURED_CHARS = 20_000;

/** Each grammar, with the other names that a fence may give it. */
const GRAMMARS: [string, LanguageInput][] = [
  ["c h cpp c++", () => import("shiki/dist/langs/c.mjs")],
  ["csharp cs", () => import("shiki/dist/langs/csharp.mjs")],
  ["css scss", () => import("shiki/dist/langs/css.mjs")],
  ["diff patch", () => import("shiki/dist/langs/diff.mjs")],
  ["docker dockerfile", () => import("shiki/dist/langs/docker.mjs")],
  ["go golang", () => import("shiki/dist/langs/go.mjs")],
  ["java", () => import("shiki/dist/langs/java.mjs")],
  ["json jsonc jsonl", () => import("shiki/dist/langs/json.mjs")],
  ["kotlin kt", () => import("shiki/dist/langs/kotlin.mjs")],
  ["python py", () => import("shiki/dist/langs/python.mjs")],
  ["rust rs", () => import("shiki/dist/langs/rust.mjs")],
  ["shellscript sh bash zsh shell console", () => import("shiki/dist/langs/shellscript.mjs")],
  ["sql", () => import("shiki/dist/langs/sql.mjs")],
  ["swift", () => import("shiki/dist/langs/swift.mjs")],
  ["toml ini", () => import("shiki/dist/langs/toml.mjs")],
  ["tsx ts typescript js jsx javascript mjs", () => import("shiki/dist/langs/tsx.mjs")],
  ["xml html svg vue svelte", () => import("shiki/dist/langs/xml.mjs")],
  ["yaml yml", () => import("shiki/dist/langs/yaml.mjs")],
];

const shiki = createHighlighterCoreSync({
  engine: createJavaScriptRegexEngine({ forgiving: true }),
  themes: [createCssVariablesTheme({ name: "page" })],
  langs: [],
});

export async function highlight(code: HTMLElement, language: string): Promise<void> {
  const text = code.textContent;
  const [names, grammar] = GRAMMARS.find(([names]) => names.split(" ").includes(language.toLowerCase())) ?? [];
  if (!names || !grammar || text.length > COLOURED_CHARS) return;
  await shiki.loadLanguage(grammar);
  const lines = shiki.codeToTokensBase(text, { lang: names.split(" ")[0], theme: "page", tokenizeMaxLineLength: 500 });
  const coloured = document.createDocumentFragment();
  for (const [index, tokens] of lines.entries()) {
    if (index > 0) coloured.append("\n");
    for (const { content, color = "" } of tokens) {
      const span = coloured.appendChild(document.createElement("span"));
      span.textContent = content;
      span.style.color = color;
    }
  }
  code.replaceChildren(coloured);
}
