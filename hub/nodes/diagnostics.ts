/** What to paste into a report of a fault: versions, states and recent trouble, with no credential, address or name of a person. */
import { version } from "../../package.json";
import type { NodeInfo } from "../../shared/model/node.ts";
import type { Archive } from "../logs/archive.ts";

const RECENT_RECORDS = 30;
const ADDRESS = /\b\d{1,3}(\.\d{1,3}){3}\b(?<!127\.0\.0\.1)|\[[\da-f]*:[\da-f:]+\]|\b[\w.-]+\.ts\.net\b/gi;
const HOME = /\/(home|Users)\/[^/\s]+|\/root\b/g;

export async function diagnose(node: NodeInfo, archive: Archive): Promise<string> {
  const { name, state, since, access, url, proxy, problem, latencyMs, machine, lacks } = node;
  const recent = await archive.read({ level: "warn", limit: 10 * RECENT_RECORDS });
  const trouble = recent.filter(({ source, fields }) => source === name || fields.node === name).slice(-RECENT_RECORDS);
  const facts = {
    Hub: `tmuster ${version}, Node ${process.versions.node}, ${process.platform}`,
    Node: machine && `tmuster ${machine.version}, ${machine.system}`,
    State: `${state} since ${new Date(since).toISOString()}`,
    Problem: problem && `${problem.code}: ${problem.cause}`,
    Access: [access, url, proxy && `through ${proxy}`].filter(Boolean).join(", "),
    Latency: latencyMs && `${latencyMs} ms`,
    Load: machine && `${machine.load.toFixed(2)} on ${machine.cores} cores`,
    Lacks: lacks.join(", "),
  };
  const lines = [
    ...Object.entries(facts).flatMap(([label, value]) => (value ? `${label}: ${value}` : [])),
    ...trouble.map(
      ({ time, level, message, fields }) => `${time} ${level} ${message} ${fields.cause ?? fields.err ?? ""}`,
    ),
  ];
  const hosts = [url, proxy].flatMap((address) => (address ? new URL(address).hostname : []));
  const text = lines.join("\n").replace(ADDRESS, "[host]").replace(HOME, "~");
  return hosts.reduce((rest, host) => (host === "127.0.0.1" ? rest : rest.replaceAll(host, "[host]")), text);
}
