/** Wires a node together. */
import { ApiError } from "../shared/api/error.ts";
import type { NodeApi } from "../shared/api/node.ts";
import type { Actor } from "../shared/model/prompt.ts";
import type { Session } from "../shared/model/session.ts";
import type { Database } from "../shared/server/database.ts";
import { createLog, type Log } from "../shared/server/log.ts";
import type { Environment } from "../shared/server/programs.ts";
import { launchEnvironment } from "./launch/environment.ts";
import { FolderStore } from "./launch/folders.ts";
import { Launcher } from "./launch/launcher.ts";
import { Restorer } from "./launch/restorer.ts";
import { describeMachine } from "./machine.ts";
import { Outbox } from "./outbox/outbox.ts";
import { storyteller } from "./outbox/story.ts";
import { procfs } from "./processes/procfs.ts";
import { psProcesses } from "./processes/ps.ts";
import { Answerer } from "./prompts/answerer.ts";
import { History } from "./prompts/history.ts";
import { commandsOf, compact, retry } from "./sends/asks.ts";
import { Courier, describeSends } from "./sends/courier.ts";
import { detailOf, SendStore } from "./sends/store.ts";
import { interrupt, markSeen, pick, rename, stop } from "./sessions/actions.ts";
import { followChat, readChat, transcriptOf } from "./sessions/chat.ts";
import { explain } from "./sessions/explain.ts";
import { Records } from "./sessions/records.ts";
import { Registry } from "./sessions/registry.ts";
import type { PaneWatch } from "./sessions/watch.ts";
import { openState } from "./state.ts";
import { Terminals } from "./terminal/terminals.ts";
import { readPane } from "./tmux/panes.ts";
import { findTmux } from "./tmux/program.ts";
import { Tmux } from "./tmux/tmux.ts";
import { readDetail, readImage } from "./transcripts/detail.ts";

export interface NodeSettings {
  stateFolder: string;
  tmuxSocket: string | undefined;
  env: Environment;
  /** Kept out of the log. */
  secrets: Iterable<string>;
}

export async function startNode(settings: NodeSettings): Promise<NodeApi & { db: Database; log: Log; close(): void }> {
  const env = launchEnvironment(settings.env);
  const program = await findTmux(settings.env, settings.tmuxSocket);
  const { db, nodeId } = openState(settings.stateFolder);
  const outbox = new Outbox(db, nodeId);
  const log = createLog((record) => db.open && outbox.log(record), settings.secrets);
  const tmux = new Tmux(program, env, log);
  const processes = process.platform === "linux" ? procfs : psProcesses(env);
  const records = new Records(db);
  const sends = new SendStore(db);
  const folders = new FolderStore(db, env.HOME ?? "/");
  const around = { tmux, processes, records, env, log };
  const registry = new Registry(nodeId, around, (id) => describeSends(sends, id));
  const courier = new Courier(tmux, sends, registry, log);
  const history = new History(db);
  const answerer = new Answerer(tmux, registry, history);
  const launcher = new Launcher(tmux, registry, records, folders);
  const restorer = new Restorer(around, registry, launcher);
  records.on("lost", () => outbox.setLost(records.lost().length));
  outbox.setLost(records.lost().length);
  const refresh = (): void =>
    void registry.refresh().catch((err: unknown) => {
      if (!(err instanceof ApiError)) log.error({ err }, "cannot list the panes");
    });
  const terminals = new Terminals(tmux, refresh);
  registry.on("changes", (changes) => outbox.add(changes)).on("changes", storyteller(log));
  tmux.on("change", refresh);
  await tmux.join();
  await registry.refresh();

  /** Resolves the target, acts on it, and describes it, or the session that the act gives in its place. */
  const acting =
    <Input extends { s: string }>(
      act: (watch: PaneWatch, input: Input, actor: Actor) => void | Promise<PaneWatch | void>,
    ) =>
    async (input: Input, actor: Actor): Promise<Session> => {
      const watch = await registry.find(input.s);
      return registry.session((await act(watch, input, actor)) ?? watch);
    };
  const listFolders: NodeApi["operations"]["folders"] = ({ path }) =>
    folders.list(
      path,
      registry.list().flatMap(({ agent, cwd }) => (agent === "shell" ? [] : cwd)),
    );

  return {
    db,
    log,
    operations: {
      listSessions: () => ({ sessions: registry.list() }),
      getSession: acting((watch) => watch.look()),
      async launch({ prompt, ...request }) {
        const watch = await launcher.launch(request);
        if (prompt?.trim()) courier.keep(watch, prompt);
        return registry.session(watch);
      },
      adopt: ({ name }, actor) =>
        acting((watch) => watch.remember({ origin: watch.record.origin ?? "adopted" }))({ s: name }, actor),
      rename: acting((watch, { name }) => rename(tmux, registry, watch, name)),
      interrupt: acting((watch) => interrupt(tmux, watch)),
      resume: acting((watch) => launcher.resume(watch)),
      fork: acting((watch, { name }) => launcher.fork(watch, name)),
      toShell: acting((watch) => launcher.toShell(watch)),
      listLost: async () => ({ sessions: await restorer.list() }),
      restore: async ({ ids, confirmed = [] }) => ({ outcomes: await restorer.restore(ids, confirmed) }),
      async dismissLost({ id }) {
        await restorer.dismiss(id);
        return {};
      },
      seen: acting((watch, { mark }) => markSeen(watch, mark)),
      pick: acting((watch, { conversation }) => pick(watch, conversation)),
      answer: acting((watch, input, actor) => answerer.answer(watch, input, actor)),
      press: acting((watch, input, actor) => answerer.pressKey(watch, input, actor)),
      listAnswers: ({ limit, before }) => ({ answers: history.list(limit, before) }),
      async explain({ s }) {
        const watch = await registry.find(s);
        await watch.look();
        return explain(watch);
      },
      async stop({ s }) {
        await stop(tmux, registry, await registry.find(s));
        return {};
      },
      send: async ({ s, text, ...options }) => courier.send(await registry.find(s), text, options),
      retry: async ({ s }) => retry(courier, sends, await registry.find(s)),
      compact: async ({ s }) => compact(courier, await registry.find(s)),
      commands: async ({ s }) => ({ commands: commandsOf(await registry.find(s)) }),
      editSend: async ({ s, id, text }) => courier.edit(await registry.find(s), id, text),
      listSends: async ({ s }) => ({ sends: courier.undelivered(await courier.sessionId(s)) }),
      getSend: async ({ s, id }) => detailOf(courier.get(await courier.sessionId(s), id)),
      async dropSend({ s, id }) {
        courier.drop(await courier.sessionId(s), id);
        return {};
      },
      output: async ({ s, lines, colour }) => ({
        output: await readPane(tmux, (await registry.find(s)).pane.id, lines, colour),
      }),
      chat: async ({ s, ...query }) => readChat(tmux, await registry.find(s), query),
      entry: async ({ s, id, subagent }) => readDetail(await transcriptOf(await registry.find(s), subagent), id),
      image: async ({ s, id, subagent, index }) =>
        readImage(await transcriptOf(await registry.find(s), subagent), id, index),
      presets: async ({ cwd }) => ({ presets: await launcher.presets(cwd) }),
      machine: () => describeMachine(settings.stateFolder, program.version),
      logs: ({ after, limit }) => ({ records: outbox.records(after, limit) }),
      folders: listFolders,
      async makeFolder(input, actor) {
        await folders.make(input.path);
        return listFolders(input, actor);
      },
    },
    sockets: {
      terminal: async ({ s, ...options }) => terminals.open(await registry.find(s), options),
      chat: async ({ s, limit }) => followChat(tmux, await registry.find(s), limit, log),
      outbox: (cursors) => outbox.read(cursors, () => registry.list()),
    },
    close() {
      registry.close();
      tmux.stop();
      db.close();
    },
  };
}
