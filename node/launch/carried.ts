/** What a fork or a resume takes over from an agent that was started by hand: its settings, and never its prompt. */
import type { Environment } from "../../shared/server/programs.ts";
import type { Adapter, Carried } from "../agents/adapter.ts";

export function carriedFrom({ carries, launchArguments }: Adapter, argv: string[], env: Environment): Carried {
  // It may itself be one that was resumed here, and these are added each time.
  const ours = launchArguments({});
  const flags = argv.flatMap((arg, at): string[] => {
    const [name = ""] = arg.split("=");
    const rest = argv.slice(at + 1);
    const end = rest.findIndex((word) => word.startsWith("-"));
    if (carries.switches.test(name)) return [arg];
    if (carries.lists?.test(name)) return [arg, ...(arg === name ? rest.slice(0, end < 0 ? undefined : end) : [])];
    if (!carries.values.test(name) || (ours.includes(rest[0] ?? "") && ours.includes(arg))) return [];
    return arg === name ? [arg, ...rest.slice(0, 1)] : [arg];
  });
  return { flags, env: Object.fromEntries(Object.entries(env).filter(([name]) => carries.variables.test(name))) };
}
