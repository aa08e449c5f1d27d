/** `tmuster hub` */
import { startHub } from "../../hub.ts";
import { type Context, print } from "../print.ts";
import { parseUrl } from "../settings.ts";

export async function hub(
  context: Context,
  options: { host: string; port: number; publicUrl?: string[] },
): Promise<void> {
  const { settings } = context;
  const given = options.publicUrl?.map((typed) => parseUrl(typed)) ?? [];
  const inherited =
    settings.url && !/^(localhost|127\.[\d.]+|\[::1\])$/.test(settings.url.hostname) ? [settings.url] : [];
  const pushOrigins = settings.pushOrigins.map((typed) => parseUrl(typed, "https").origin);
  const running = await startHub({ ...settings, ...options, publicUrls: [...given, ...inherited], pushOrigins });
  // The agents are in tmux and need nothing from us, so one failed job is no reason to drop every viewer.
  process.on("unhandledRejection", (err) => running.log.error({ err }, "a background job failed"));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => {
      running.close();
      process.exit();
    });
  }
  const { url, loginUrl } = running;
  print(
    context,
    { url, loginUrl },
    `tmuster is running at ${url}\n\nOpen this link to sign in. It works once; \`${settings.env.npm_lifecycle_event ? "npx " : ""}tmuster login\` prints another.\n\n  ${loginUrl}\n`,
  );
}
