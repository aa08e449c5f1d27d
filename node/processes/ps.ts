/** Processes where there is no /proc, from `ps` and `lsof`. Arguments that hold spaces come out split. */
import { coalesce } from "../../shared/server/coalesce.ts";
import { type Environment, run } from "../../shared/server/programs.ts";
import { MAX_PROCESSES, parseEnvironment, type Process, type Processes } from "./process.ts";

const COLUMNS = ["pid", "ppid", "pgid", "tpgid", "tty", "stat", "lstart", "args"].flatMap((name) => ["-o", `${name}=`]);

type Row = Process & { parent: number; tty: string };

function parse(line: string): Row[] {
  const [pid, parent, group, foregroundGroup, tty = "", state = "Z", ...rest] = line.trim().split(/\s+/);
  if (state.startsWith("Z")) return [];
  const startedAt = Date.parse(`${rest.slice(0, 5).join(" ")} UTC`);
  const foreground = group === foregroundGroup;
  return [{ pid: Number(pid), parent: Number(parent), tty, foreground, startedAt, argv: rest.slice(5) }];
}

export function psProcesses(environment: Environment): Processes {
  const env = { ...environment, LC_TIME: "C", LC_ALL: undefined, TZ: "UTC" };
  // Both exit with 1 when the process has ended.
  const words = (program: string, args: string[], separator: string): Promise<string[]> =>
    run(program, args, env).then(
      (output) => output.trim().split(separator),
      () => [],
    );
  let rows: Row[] = [];
  // One `ps` serves all the panes that ask while another runs.
  const refresh = coalesce(async () => {
    rows = (await run("ps", ["-A", "-ww", ...COLUMNS], env)).split("\n").flatMap(parse);
  });
  return {
    async inPane(root) {
      await refresh();
      const found = rows.filter(({ pid }) => pid === root);
      for (const { pid, tty } of found) {
        if (found.length < MAX_PROCESSES) found.push(...rows.filter((row) => row.parent === pid && row.tty === tty));
      }
      return found;
    },
    environment: async (pid) => parseEnvironment(await words("ps", ["eww", "-o", "args=", "-p", `${pid}`], " ")),
    openFiles: async (pid) =>
      (await words("lsof", ["-Fn", "-p", `${pid}`], "\n")).flatMap((line) =>
        line.startsWith("n") ? line.slice(1) : [],
      ),
  };
}

/** Of every process of the machine, split at spaces. */
export async function allArguments(env: Environment): Promise<{ pid: number; argv: string[] }[]> {
  const lines = (await run("ps", ["-A", "-ww", "-o", "pid=,args="], env).catch(() => "")).split("\n");
  return lines.map((line) => line.trim().split(/\s+/)).map(([pid, ...argv]) => ({ pid: Number(pid), argv }));
}
