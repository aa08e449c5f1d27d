/** The commands and their options. */
import { Command, Option } from "commander";
import { version } from "../../package.json";
import { definer, whole } from "./define.ts";
import { defineFleet, defineServers } from "./fleet-commands.ts";
import type { Context } from "./print.ts";

const timeout = (): Option =>
  new Option("--timeout <seconds>", "give up after this long").argParser(whole(1, 2_000_000));

const key = (): Option => new Option("--key <key>", "a repeated key sends nothing twice");
const pasted = (): Option => new Option("--pasted", "not your own words: send it as one paste, which the CLI may mark");

export function createProgram(contextFor: (json: boolean) => Context): Command {
  const program = new Command("tmuster")
    .description("A tmux-backed control plane for coding agents. A TARGET is [NODE/]NAME or a session's id.")
    .version(version)
    .option("--json", "print JSON")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
    .exitOverride();

  const command = definer(program, contextFor);

  const sessions = (): Promise<typeof import("./commands/sessions.ts")> => import("./commands/sessions.ts");

  defineServers(command, program);
  command("ls", "list the sessions", sessions, "ls");
  command("new <name>", "start a session", sessions, "create")
    .option("--node <node>", "the machine", "local")
    .option("--cwd <folder>", "the folder; default: this one, or the home folder of another node")
    .option("--preset <preset>", "claude (the default), codex, opencode, gemini or shell")
    .option("--command <line>", "a shell line, in place of a preset")
    .option("--prompt <text>", "the first message")
    .option("--model <model>", "the model")
    .option("--effort <effort>", "the reasoning effort")
    .option("--mode <mode>", "the permission mode; default: the CLI's own setting")
    .option("--system-prompt <text>", "an addition to the system prompt")
    .option("--resume <id>", "a conversation to continue");
  command("adopt <target>", "manage a session that was started by hand", sessions, "adopt");
  command("rename <target> <name>", "rename a session", sessions, "rename");
  command("stop <target>", "close a session's pane", sessions, "stop").option(
    "-y, --yes",
    "do not ask, even if tmuster did not start it",
  );
  command("resume <target>", "start an exited agent again on its conversation", sessions, "resume");
  command("fork <target> [name]", "start a session on a copy of the conversation", sessions, "fork");
  command("shell <target>", "turn an exited session into a shell", sessions, "shell");
  const sends = (): Promise<typeof import("./commands/send.ts")> => import("./commands/send.ts");
  command("send <target> <text>", "send a message; - reads it from stdin", sends, "send")
    .option("--wait", "wait for the turn to end, and print the reply")
    .addOption(timeout())
    .addOption(key())
    .addOption(pasted())
    // A message may well begin with a dash.
    .allowUnknownOption();
  command("broadcast <text> <targets...>", "send one message to several agents", sends, "broadcast")
    .addOption(key())
    .addOption(pasted());
  command("queue <target>", "list the messages that have not arrived", sends, "queue")
    .option("--drop <id>", "cancel or dismiss one")
    .option("--edit <id>", "change a queued one, in its place")
    .option("--text <text>", "its new text; - reads it from stdin");
  command("retry <target>", "try a failed turn again", sends, "retry");
  command("compact <target>", "have the agent replace its context with a summary", sends, "compact");
  command("commands <target>", "list the agent's slash commands", sends, "commands");
  const prompts = (): Promise<typeof import("./commands/answer.ts")> => import("./commands/answer.ts");
  command(
    "answer <target> [option]",
    "show the open prompt, or answer it: allow, deny, or an option's id or label",
    prompts,
    "answer",
  )
    .option("--prompt <id>", "answer only if this prompt is still the open one")
    .option("--text <text>", "for an option that takes text")
    .option("--press", "press a key instead: up, down, left, right, tab, space, enter or escape");
  command("answers", "list what was asked and answered", prompts, "answers")
    .option("--node <node>", "the machine", "local")
    .option("--last <count>", "how many", whole(1, 1000), 20);
  command("why <target>", "show the signals behind a session's status", prompts, "why");
  command("interrupt <target>", "interrupt the agent's turn, or a shell's command", sessions, "interrupt");
  command(
    "wait <target>",
    "wait until the agent is done or needs you",
    () => import("./commands/watch.ts"),
    "wait",
  ).addOption(timeout());
  command("watch [target]", "print changes of status as they happen", () => import("./commands/watch.ts"), "watch");
  command("chat <target>", "print the conversation", () => import("./commands/chat.ts"), "chat")
    .option("-f, --follow", "go on printing as it grows")
    .option("--last <count>", "how many entries", whole(1, 1000), 100);
  command("pick <target> [conversation]", "list or pick the conversations that a pane may hold", sessions, "pick");
  command("output <target>", "print the pane's last lines", sessions, "output").option(
    "--lines <count>",
    "how many",
    whole(1, 50_000),
    200,
  );
  command(
    "attach <target>",
    "open the live terminal; Ctrl-] leaves",
    () => import("./commands/attach.ts"),
    "attach",
  ).option("--take", "take over the window's size from the desk");
  command(
    "transcript <file>",
    "read any CLI's transcript, with no hub running",
    () => import("./commands/transcript.ts"),
    "transcript",
  )
    .option("--last <count>", "how many entries", whole(1, 1_000_000), 100)
    .option("--summary", "print its facts instead");
  defineFleet(command);
  command("login", "print a single-use login link", () => import("./commands/access.ts"), "login").option(
    "--qr",
    "also as a QR code, for a phone",
  );
  command("devices", "list the signed-in browsers", () => import("./commands/access.ts"), "devices").option(
    "--revoke <id>",
    "sign one out",
  );
  command("notify", "list each device's notifications", () => import("./commands/notify.ts"), "notify").option(
    "--test [id]",
    "send a test to one device, or to all that have them on",
  );
  command("doctor", "check this machine", () => import("./commands/doctor.ts"), "doctor");
  return program;
}
