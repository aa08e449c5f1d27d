/** The settings that come from the environment. */
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Environment } from "../../shared/server/programs.ts";

export interface Settings {
  stateFolder: string;
  token: string | undefined;
  nodeToken: string | undefined;
  tmuxSocket: string | undefined;
  url: URL | undefined;
  /** As typed. Only the hub reads them. */
  pushOrigins: string[];
  webFolder: string;
  env: Environment;
}

/** A service file or a quoted word leaves `~` unexpanded. */
export function localPath(typed: string): string {
  return resolve(typed.replace(/^~(?=\/|$)/, homedir()));
}

/** `devbox:8080` and `http://devbox:8080/` are the same. */
export function parseUrl(typed: string, scheme = "http"): URL {
  const text = /^[a-z]+:\/\//i.test(typed.trim()) ? typed.trim() : `${scheme}://${typed.trim()}`;
  if (!/^https?:/i.test(text) || !URL.canParse(text)) throw new Error(`${typed} is not an http or https address.`);
  return new URL(text);
}

export function readSettings(env: Environment, webFolder: string): Settings {
  const value = (name: string): string | undefined => env[name]?.trim() || undefined;
  const [state, socket, url] = ["TMUSTER_STATE_DIR", "TMUSTER_TMUX_SOCKET", "TMUSTER_URL"].map(value);
  return {
    stateFolder: localPath(state ?? join(value("XDG_STATE_HOME") ?? "~/.local/state", "tmuster")),
    token: value("TMUSTER_AUTH_TOKEN"),
    nodeToken: value("TMUSTER_NODE_TOKEN") ?? value("TMUSTER_AUTH_TOKEN"),
    tmuxSocket: socket && localPath(socket),
    url: url === undefined ? undefined : parseUrl(url),
    pushOrigins: value("TMUSTER_PUSH_ORIGINS")?.match(/[^\s,]+/g) ?? [],
    webFolder,
    env,
  };
}
