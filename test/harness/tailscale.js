/**
 * Stands in for `tailscale`, `tailscaled`, `systemctl` and `sudo`: `tailscale.js PROGRAM ARGS…`.
 * It takes only flags that Tailscale's source defines, parsed as Go parses them. Its state is ~/tailnet.json.
 */
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";

const [program, ...args] = process.argv.slice(2);
const file = `${process.env.HOME}/tailnet.json`;
const net = JSON.parse(readFileSync(file, "utf8"));
const save = () => writeFileSync(file, JSON.stringify(net));
appendFileSync(`${process.env.HOME}/tailnet.log`, `${[program, ...args].join(" ")}\n`);

function fail(words, status = 1) {
  console.error(words);
  process.exit(status);
}

/** Takes flags off `args`, up to the first other word. A name that ends in = has a value. */
function flags(defined) {
  const given = {};
  while (args[0]?.startsWith("-")) {
    const [, name, value] = /^--?([^=]*)(?:=(.*))?$/s.exec(args.shift());
    if (defined.includes(`${name}=`)) given[name] = value ?? args.shift();
    else if (defined.includes(name)) given[name] = value !== "false";
    else fail(`flag provided but not defined: -${name}`, 2);
  }
  return given;
}

const peerAt = (host) =>
  Object.values(net.status.Peer ?? {}).find(
    (peer) => peer?.TailscaleIPs?.includes(host) || peer?.DNSName === `${host}.`,
  );

function needRoot() {
  if (net.rootOnly && !process.env.SUDO_USER) fail("Access denied\n\nUse 'sudo tailscale up'.");
}

function serve() {
  if (args[0] === "status") {
    args.shift();
    return console.log(flags(["json"]).json ? JSON.stringify(net.serve ?? null) : "No serve config");
  }
  const { bg, tcp, https, "set-path": path } = flags(["bg", "tcp=", "https=", "set-path=", "yes"]);
  const off = args.at(-1) === "off";
  if (args.length !== 1 || !(bg || off)) fail("This would stay in the foreground, or has the wrong arguments.");
  needRoot();
  const { TCP, Web } = (net.serve = { TCP: {}, Web: {}, ...net.serve });
  const site = `${net.status.Self.DNSName.slice(0, -1)}:${https}`;
  if (off && !(tcp ? TCP[tcp] : Web[site])) fail("error: handler does not exist");
  if (tcp) TCP[tcp] = off ? undefined : { TCPForward: new URL(args[0]).host };
  else {
    const kept = off && !path ? {} : Web[site]?.Handlers;
    const Handlers = { ...kept, [path ?? "/"]: off ? undefined : { Proxy: args[0] } };
    [TCP[https], Web[site]] = Object.values(Handlers).some(Boolean) ? [{ HTTPS: true }, { Handlers }] : [];
  }
  save();
}

const commands = {
  serve,
  status(own) {
    if (!flags(["json"]).json) fail("Only --json is stood in for.");
    console.log(net.prints ?? JSON.stringify({ ...net.status, ...(own && { TUN: false }) }));
  },
  up() {
    const { "auth-key": key, hostname } = flags(["auth-key=", "hostname=", "login-server=", "advertise-tags="]);
    if (args.length) fail("too many non-flag arguments");
    needRoot();
    if (key) net.key = key.startsWith("file:") ? readFileSync(key.slice(5), "utf8").trim() : key;
    else if (net.status.BackendState === "NeedsLogin") console.error("To authenticate, visit: https://login.invalid/a");
    if (hostname) net.status.Self.DNSName = `${hostname}.otter.ts.net.`;
    net.status.BackendState = "Running";
    save();
  },
  ping() {
    const { "until-direct": untilDirect = true } = flags(["c=", "timeout=", "until-direct"]);
    const peer = peerAt(args[0]);
    if (args.length !== 1 || !peer?.Online || net.silent) fail("no reply");
    console.log(`pong from peer (${args[0]}) via DERP(ams) in 30ms`);
    if (untilDirect) fail("direct connection not established");
  },
};

/** Every peer is this machine, in userspace mode: a connection to it arrives at 127.0.0.1. It dials nothing else. */
async function socks(client) {
  client.on("error", () => undefined);
  await once(client, "data");
  client.write(Buffer.from([5, 0]));
  const [request] = await once(client, "data");
  client.pause();
  const host = request[3] === 1 ? request.subarray(4, -2).join(".") : `${request.subarray(5, -2)}`;
  const reply = (status) => Buffer.from([5, status, 0, 1, 0, 0, 0, 0, 0, 0]);
  if (!peerAt(host)) return client.end(reply(1));
  const peer = connect(request.readUInt16BE(request.length - 2), "127.0.0.1", () => {
    client.write(reply(0));
    client.pipe(peer).pipe(client);
  }).on("error", () => client.end(reply(1)));
}

const programs = {
  async tailscale() {
    const { socket } = flags(["socket="]);
    if (net.hangs) return setInterval(() => undefined, 1000);
    const own = socket && connect(socket);
    const answers = own ? await once(own, "connect").catch(() => false) : net.daemon;
    own?.destroy();
    if (!answers) fail("failed to connect to local tailscaled; it doesn't appear to be running");
    (commands[args.shift()] ?? (() => fail("unknown subcommand")))(own);
  },
  async tailscaled() {
    const given = flags(["tun=", "port=", "socks5-server=", "outbound-http-proxy-listen=", "statedir=", "socket="]);
    if (args.length || given.tun !== "userspace-networking") fail("tailscaled requires root");
    const { hostname, port } = new URL(`http://${given["socks5-server"]}`);
    const proxy = createServer((client) => socks(client).catch(() => undefined));
    await once(proxy.listen(port, hostname.replace(/[[\]]/g, "")), "listening").catch(({ code }) =>
      fail(`proxy listener: ${code}`),
    );
    rmSync(given.socket, { force: true });
    createServer((client) => client.on("error", () => undefined)).listen(given.socket);
  },
  systemctl() {
    if (args.join(" ") !== "enable --now tailscaled" || net.noSystemd) fail("Failed to connect to bus");
    net.daemon = true;
    save();
  },
  sudo() {
    const env = { ...process.env, SUDO_USER: "user" };
    process.exitCode = spawnSync(args[0], args.slice(1), { stdio: "inherit", env }).status;
  },
};
await programs[program]();
