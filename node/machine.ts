/** How this machine is doing, and what its node can do. */
import { statfs } from "node:fs/promises";
import { availableParallelism, freemem, hostname, loadavg, release, totalmem, type } from "node:os";
import { version } from "../package.json";
import { CAPABILITIES } from "../shared/api/node.ts";
import type { Machine } from "../shared/model/node.ts";

export async function describeMachine(stateFolder: string, tmuxVersion: string): Promise<Machine> {
  const { blocks, bavail, bsize } = await statfs(stateFolder);
  return {
    hostname: hostname(),
    version,
    system: `${type()} ${release()}, Node ${process.versions.node}, ${tmuxVersion}`,
    cores: availableParallelism(),
    load: loadavg()[0] ?? 0,
    memory: { total: totalmem(), free: freemem() },
    disk: { total: blocks * bsize, free: bavail * bsize },
    capabilities: CAPABILITIES,
  };
}
