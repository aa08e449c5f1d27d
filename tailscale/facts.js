/**
 * Reads JSON for the scripts, since bash cannot and a Mac has no `timeout`: `facts.js QUESTION WORD [TAILSCALE…]`.
 * It prints one fact a line, or the cause of a failure with status 1.
 */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { isIPv4 } from "node:net";

const TIME_LIMIT_MS = 10_000;
const [question, word, ...rest] = process.argv.slice(2);

function ask(...words) {
  const options = {
    encoding: "utf8",
    stdio: "pipe",
    timeout: TIME_LIMIT_MS,
    killSignal: "SIGKILL",
    maxBuffer: 2 ** 24,
  };
  const printed = execFileSync(rest[0], [...rest.slice(1), ...words, "--json"], options);
  try {
    return JSON.parse(printed) ?? {};
  } catch {
    throw new Error(printed.trim() || "it printed nothing");
  }
}

const bestOf = (addresses) => addresses?.find(isIPv4) ?? addresses?.[0];
const nameOf = (device) => (device?.DNSName ?? "").toLowerCase().replace(/\.$/, "");

const answers = {
  self() {
    const { BackendState, TUN, TailscaleIPs, Self, CertDomains } = ask("status");
    const name = nameOf(Self);
    return [BackendState, TUN === false, bestOf(TailscaleIPs), name, CertDomains?.includes(name) ?? false];
  },
  peer() {
    const wanted = word.toLowerCase().replace(/\.$/, "");
    const peer = Object.values(ask("status").Peer ?? {}).find(
      (one) => one && [nameOf(one), nameOf(one).split(".")[0], ...(one.TailscaleIPs ?? [])].includes(wanted),
    );
    return peer ? [bestOf(peer.TailscaleIPs), peer.Expired ? "expired" : peer.Online ? "online" : "offline"] : [];
  },
  /** All that `tailscale serve` does on a port. */
  served() {
    const config = ask("serve", "status");
    const onPort = (map) => Object.entries(map ?? {}).flatMap(([at, one]) => (at.endsWith(`:${word}`) ? [one] : []));
    return [config, ...Object.values(config.Foreground ?? {})].flatMap(({ TCP, Web, AllowFunnel }, index) => {
      const { TCPForward, TerminateTLS, HTTPS } = TCP?.[word] ?? {};
      const mounts = onPort(Web).flatMap(({ Handlers }) => Object.entries(Handlers ?? {}));
      return [
        ...(onPort(AllowFunnel).includes(true) ? ["Funnel"] : []),
        ...(TCPForward ? [`${TerminateTLS ? "tls" : "tcp"} to ${TCPForward}`] : []),
        ...mounts.map(([path, { Proxy }]) => `${HTTPS ? "https" : "http"} ${path} to ${Proxy ?? "a file or text"}`),
      ].map((use) => (index ? `${use} in the foreground` : use));
    });
  },
  /** Of a running hub or node, from its contact file. */
  port: () => [new URL(JSON.parse(readFileSync(word, "utf8")).url).port || 80],
  /** Takes the node's contact file, then the address for the code. */
  async code() {
    const { url, token } = JSON.parse(readFileSync(word, "utf8"));
    const reply = await fetch(`${url}/api/pairing-codes`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify({ advertise: rest[0] }),
      signal: AbortSignal.timeout(TIME_LIMIT_MS),
    });
    const { code, error } = await reply.json();
    if (error) throw new Error(error.message);
    return [code];
  },
};

const oneLine = (fact) => `${fact ?? ""}`.replace(/\p{Cc}+/gu, " ").trim();

try {
  console.log((await answers[question]()).map(oneLine).join("\n"));
} catch (error) {
  console.log(
    error.code === "ETIMEDOUT" ? "no answer in 10 s" : oneLine(error.stderr || error.stdout || error.message),
  );
  process.exitCode = 1;
}
