/** What can stand between the hub and a node, each with its cause and its remedy. */
import { ApiError, messageOf } from "../../shared/api/error.ts";

const PAIR_AGAIN = "Run `tmuster node --pair` on it, and pair again.";

export class Problem extends ApiError {
  constructor(
    status: number,
    code: string,
    readonly why: string,
    readonly remedy: string,
  ) {
    super(status, code, `${why} ${remedy}`);
  }
}

/** Nothing was sent. */
export function unreachable(url: string, cause: unknown): Problem {
  if (cause instanceof Problem) return cause;
  const { host, hostname } = new URL(url);
  const { code = messageOf(cause) } = cause as NodeJS.ErrnoException;
  const problem = (why: string, remedy: string): Problem => new Problem(503, "node_unreachable", why, remedy);
  if (code === "ECONNREFUSED")
    return problem(`Nothing listens at ${host}.`, "Start `tmuster node` there, with a --host that the hub can reach.");
  if (code === "ENOTFOUND" || code === "EAI_AGAIN")
    return problem(
      `The name ${hostname} is not known.`,
      "Check its spelling, and that the hub is on the same network or tailnet.",
    );
  if (code === "ERR_SSL_WRONG_VERSION_NUMBER")
    return problem(`${host} does not speak HTTPS.`, "Use http:// in its address.");
  if (/CERT|SELF_SIGNED|SIGNATURE/.test(code))
    return problem(
      `The certificate of ${host} is not trusted (${code}).`,
      "Give the hub its issuer in NODE_EXTRA_CA_CERTS.",
    );
  const how = code === "ABORT_ERR" || code === "ETIMEDOUT" ? "does not answer" : `cannot be reached (${code})`;
  return problem(`${host} ${how}.`, "Check that the machine is awake, and on the same network or tailnet as the hub.");
}

export const proxyFailed = (proxy: URL, url: string, how: string): Problem =>
  new Problem(
    503,
    "node_unreachable",
    `The proxy ${proxy.host} gave no way to ${new URL(url).host} (${how}).`,
    "Check that the proxy and the node both run.",
  );

/** A request went out, and no answer came. */
export const lost = (url: string): Problem =>
  new Problem(
    504,
    "node_lost",
    `${new URL(url).host} stopped answering.`,
    "What was last asked of it may or may not have happened.",
  );

export const notANode = (url: string, how: string): Problem =>
  new Problem(
    502,
    "not_a_node",
    `Something other than a tmuster node answers at ${new URL(url).host}: ${how}.`,
    "Check the address and the port; a node's is 8081 by default.",
  );

export const wrongNode = (url: string): Problem =>
  new Problem(
    502,
    "wrong_node",
    `Another machine answers at ${new URL(url).host}, or the node's state folder is new. It was sent no credential.`,
    `Correct the address. If the change is yours: ${PAIR_AGAIN}`,
  );

/** Never a 401, which a browser would take for its own. */
export const refused = (paired: boolean): Problem =>
  new Problem(
    502,
    "node_refused",
    paired ? "The node has revoked this hub's credential." : "The node says that the token is wrong.",
    paired ? PAIR_AGAIN : "Give its present token (in the CLI, with --token-env), or a pairing code.",
  );

export const badReply = (how: string): Problem =>
  new Problem(502, "bad_node_reply", `The node's reply ${how}.`, "Update tmuster on the hub and on the node.");
