/** The commands that run and join machines. */
import { type Command, Option } from "commander";
import { type Define, whole } from "./define.ts";

/**
 * V8 would double its young generation while a server loads, and each burst of output then touches megabytes more.
 * Inlining costs each compiler thread scratch memory that is not given back, and a server that waits gains nothing by it.
 */
const lean =
  <Module>(load: () => Promise<Module>) =>
  async (): Promise<Module> => {
    (await import("node:v8")).setFlagsFromString("--semi-space-growth-factor=1 --no-turbo-inlining");
    return load();
  };

const listening = (command: Command, port: number): Command =>
  command
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--port <port>", "the port to listen on; 0 takes a free one", whole(0, 65535), port);

const meeting = (command: Command): Command =>
  command
    .option("--code <code>", "a pairing code, from `tmuster node --pair`")
    .option("--url <address>", "the node's address; with --code, in place of the one in it")
    .option("--token-env <variable>", "the variable that holds the node's token")
    .option("--proxy <url>", "socks5://HOST:PORT or http://HOST:PORT; empty for none");

export function defineServers(command: Define, program: Command): void {
  const hub = lean(() => import("./commands/hub.ts"));
  const node = lean(() => import("./commands/node.ts"));
  const supervision = lean(() => import("./commands/supervision.ts"));
  const asHub = (parent: Command): Command =>
    listening(parent, 8080).option("--public-url <url...>", "where a reverse proxy serves the hub");
  const asNode = (parent: Command): Command =>
    listening(parent, 8081)
      .option("--pair", "print a pairing code, also for a node that is running already")
      .option("--advertise <url>", "the address at which the hub reaches this node");
  for (const server of [
    asHub(command("hub", "run the hub, with this machine as its node", hub, "hub")),
    asNode(command("node", "run a node, for a hub on another machine", node, "node")),
  ]) {
    server
      .option("--detach", "run it in a tmux session, and restart it if it ends")
      .addOption(new Option("--supervised").hideHelp());
    command("status", "say whether it runs, where, and how it last ended", supervision, "status", server);
    command("stop", "end it, however it was started; the agents run on", supervision, "stop", server);
  }

  const service = program.command("service").description("run the hub or node under systemd or launchd");
  const install = service.command("install").description("install and start it; the hub by default");
  asHub(command("hub", "the hub", hub, "hub", install, { isDefault: true })).setOptionValue("service", true);
  asNode(command("node", "a node", node, "node", install)).setOptionValue("service", true);
  command("uninstall [role]", "stop and remove it; the agents run on", supervision, "uninstall", service);
  command(
    "restore [targets...]",
    "bring back the managed sessions that were lost with tmux",
    () => import("./commands/restore.ts"),
    "restore",
  )
    .option("--node <name>", "only that machine's; default: every connected one")
    .option("-y, --yes", "run custom commands again without asking")
    .addOption(new Option("--list", "only list them").conflicts("dismiss"))
    .option("--dismiss", "forget the named ones instead");
  command("supervise <job> [args...]", "what --detach and a service run", supervision, "supervise", program, {
    hidden: true,
  });
}

export function defineFleet(command: Define): void {
  const nodes = (): Promise<typeof import("./commands/nodes.ts")> => import("./commands/nodes.ts");
  const parent = command("nodes", "list the fleet's machines, or change them", nodes, "list");
  meeting(command("add [name]", "add a node; by default under its host name", nodes, "add", parent));
  meeting(command("edit <name>", "change a node's address, or pair it again", nodes, "edit", parent));
  command("retry <name>", "try to connect now", nodes, "retry", parent);
  command("revoke <name>", "have the node end this hub's credential", nodes, "revoke", parent);
  command("forget <name>", "take a node off this hub's list", nodes, "forget", parent);
  command("peers", "list the machines on the hub's tailnet", nodes, "peers", parent);
  command("diagnose <name>", "print a report that is safe to share", nodes, "diagnose", parent);
  command("hubs", "on a node: list the hubs that it lets in", () => import("./commands/node.ts"), "hubs").option(
    "--revoke <id>",
    "end one's credential, and close its sockets",
  );
  command(
    "logs [words...]",
    "print the fleet's log, or the records with those words",
    () => import("./commands/logs.ts"),
    "logs",
  )
    .option("--node <name>", "only that node's; hub for the hub's own")
    .option("--level <level>", "the lowest to show: info, warn or error")
    .option("--last <count>", "how many records", whole(1, 1000), 100)
    .option("-f, --follow", "go on printing as it grows");
}
