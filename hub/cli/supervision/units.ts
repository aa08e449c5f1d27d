/** The file that a service manager reads, and the commands that it takes. */
import { join } from "node:path";
import type { Role } from "../../../shared/server/contact.ts";
import type { Environment } from "../../../shared/server/programs.ts";

export interface ServiceSystem {
  program: string;
  name: string;
  path: string;
  text(argv: string[], env: Record<string, string>): string;
  /** How a variable stands in that text. */
  variable(name: string, value: string): string;
  /** Once the file is written. */
  start: string[][];
  /** Before the file is changed or removed. */
  stop: string[];
  /** After it is removed. */
  forget: string[][];
  advice: string;
}

/** systemd reads C escapes inside quotes, and `%` specifiers everywhere. */
function quoted(word: string): string {
  const escaped = word
    .replace(/["\\]/g, "\\$&")
    .replace(/[\0-\x1f\x7f]/g, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`);
  return `"${escaped.replaceAll("%", "%%")}"`;
}

export function systemd(role: Role, home: string, { XDG_CONFIG_HOME }: Environment): ServiceSystem {
  const name = `tmuster-${role}.service`;
  const variable = (key: string, value: string): string => `Environment=${quoted(`${key}=${value}`)}`;
  // systemd refuses a program with one of these in its path, but takes them in an argument.
  const runnable = (argv: string[]): string[] => (/["'\\$]/.test(argv[0] ?? "") ? ["/usr/bin/env", ...argv] : argv);
  return {
    program: "systemctl",
    name,
    path: join(XDG_CONFIG_HOME || join(home, ".config"), "systemd/user", name),
    variable,
    text: (argv, env) =>
      [
        "[Unit]",
        `Description=tmuster ${role}`,
        "",
        "[Service]",
        `ExecStart=${runnable(argv)
          .map((word) => quoted(word).split("$").join("$$"))
          .join(" ")}`,
        ...Object.entries(env).map(([key, value]) => variable(key, value)),
        "Restart=on-failure",
        "RestartSec=5",
        "# The supervisor ends its own child. tmux and the agents must outlive both.",
        "KillMode=process",
        "",
        "[Install]",
        "WantedBy=default.target",
        "",
      ].join("\n"),
    start: [
      ["--user", "daemon-reload"],
      ["--user", "enable", "--now", name],
    ],
    stop: ["--user", "disable", "--now", name],
    forget: [["--user", "daemon-reload"]],
    advice:
      "It runs while you are logged in. To have it start at boot and outlive a logout, run `loginctl enable-linger`.",
  };
}

const xml = (text: string): string => text.replace(/[&<>\r]/g, (char) => `&#${char.charCodeAt(0)};`);

export function launchd(role: Role, home: string, uid: number): ServiceSystem {
  const name = `tmuster.${role}`;
  const path = join(home, "Library/LaunchAgents", `${name}.plist`);
  const variable = (key: string, value: string): string => `<key>${xml(key)}</key><string>${xml(value)}</string>`;
  return {
    program: "launchctl",
    name,
    path,
    variable,
    text: (argv, env) =>
      [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<plist version="1.0"><dict>',
        variable("Label", name),
        "<key>ProgramArguments</key><array>",
        ...argv.map((word) => `  <string>${xml(word)}</string>`),
        "</array>",
        "<key>EnvironmentVariables</key><dict>",
        ...Object.entries(env).map(([key, value]) => `  ${variable(key, value)}`),
        "</dict>",
        "<key>RunAtLoad</key><true/>",
        "<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>",
        "<key>AbandonProcessGroup</key><true/>",
        // Any other type is throttled, and so would be the agents in a tmux server that it starts.
        variable("ProcessType", "Interactive"),
        "</dict></plist>",
        "",
      ].join("\n"),
    start: [["bootstrap", `gui/${uid}`, path]],
    stop: ["bootout", `gui/${uid}/${name}`],
    forget: [],
    advice: "It starts when you log in at the Mac's screen.",
  };
}
