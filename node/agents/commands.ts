/** What listing the CLIs' slash commands has in common. */
import { dirname, join } from "node:path";
import type { Command } from "../../shared/model/entry.ts";
import { namesIn, readText } from "./files.ts";

const MAX_DEPTH = 3;
const MAX_FILES = 500;
const DESCRIPTION_CHARS = 200;
/** Its first line, in YAML front matter or in TOML. */
const DESCRIPTION = /^description *[:=] *(?:[|>]-?\s+)?(["']?)([^"'|>\s].*?)\1(?: +#.*)?\s*$/m;

/** What each of them has, under the same name. */
const EVERYWHERE = { init: "Write the project's instruction file", skills: "List the skills" };

/** Outermost first. Some CLIs also look in the folders above the one that they run in. */
export function downTo(folder: string): string[] {
  return folder === dirname(folder) ? [] : [...downTo(dirname(folder)), folder];
}

export function builtIn(descriptions: Record<string, string>): Command[] {
  return Object.entries({ ...EVERYWHERE, ...descriptions }).map(([name, description]) => ({ name, description }));
}

function described(name: string, text: string | undefined): Command[] {
  if (text === undefined || /\s/.test(name)) return [];
  return [{ name, description: DESCRIPTION.exec(text)?.[2]?.slice(0, DESCRIPTION_CHARS) ?? "" }];
}

/** One for each file with that extension. The folders on the way to it are part of its name. */
export function commandsIn(folder: string, extension: string, separator: string, above: string[] = []): Command[] {
  return namesIn(folder)
    .slice(0, MAX_FILES)
    .flatMap((name) => {
      const path = join(folder, name);
      if (name.endsWith(extension))
        return described([...above, name.slice(0, -extension.length)].join(separator), readText(path));
      return above.length < MAX_DEPTH ? commandsIn(path, extension, separator, [...above, name]) : [];
    });
}

export function skillsIn(folder: string): Command[] {
  return namesIn(folder)
    .slice(0, MAX_FILES)
    .flatMap((name) => {
      const text = readText(join(folder, name, "SKILL.md"));
      return /^user-invocable:\s*false/m.test(text ?? "") ? [] : described(name, text);
    });
}
