/** A session's conversation: a page on request, or followed over a socket. */
import { ApiError, CLOSE_SESSION_GONE } from "../../shared/api/error.ts";
import type { Accept } from "../../shared/api/operation.ts";
import type { ChatPage } from "../../shared/model/entry.ts";
import type { ChatFrame } from "../../shared/model/frames.ts";
import { coalesce } from "../../shared/server/coalesce.ts";
import type { Log } from "../../shared/server/log.ts";
import { readPane } from "../tmux/panes.ts";
import type { Tmux } from "../tmux/tmux.ts";
import { present, readPage, toPage, type Window } from "../transcripts/page.ts";
import { Transcript } from "../transcripts/transcript.ts";
import type { PaneWatch } from "./watch.ts";

const PANE_LINES = 200;
/** A follower remembers this many entries, to join late results to their calls. */
const FOLLOWED_ENTRIES = 400;
/** After more growth than this at once, a fresh page is cheaper than every entry. */
const FOLLOWED_BYTES = 8 * 1024 * 1024;

export async function transcriptOf(watch: PaneWatch, subagent?: string): Promise<Transcript> {
  const main = watch.sight.tail?.transcript;
  if (!main) throw new ApiError(409, "conversation_changed", "The session has no transcript now.");
  if (subagent === undefined) return main;
  const path = await main.adapter.subagentPath(main.path, subagent);
  const transcript = path ? new Transcript(main.adapter, path) : undefined;
  if (transcript && (await transcript.source.size().catch(() => 0)) > 0) return transcript;
  throw new ApiError(404, "no_subagent", "That subagent has no transcript.");
}

/** A full-screen program leaves many empty rows between its parts. */
async function paneText(tmux: Tmux, watch: PaneWatch): Promise<string> {
  return (await readPane(tmux, watch.pane.id, PANE_LINES)).replace(/\n{3,}/g, "\n\n");
}

async function pageWithoutTranscript(tmux: Tmux, watch: PaneWatch): Promise<ChatPage> {
  const nothing = { entries: [], before: null, info: {} };
  const { conversation, candidates, fresh, notice } = watch.sight.binding;
  const { exitedAt, options } = watch.record;
  const copied = options?.fork && conversation && "The history that it was forked from appears with the first message.";
  if ((conversation || fresh) && !exitedAt) return { ...nothing, source: "empty", notice: copied };
  const why = (): string => {
    if (notice) return notice;
    if (watch.agent === "shell") return "A shell keeps no transcript.";
    if (exitedAt) return "The agent exited without a conversation.";
    return candidates
      ? "It is not certain which conversation this pane holds."
      : "No conversation is known for this pane yet.";
  };
  return {
    ...nothing,
    source: "pane",
    notice: `${why()} This is its text.`,
    pane: await paneText(tmux, watch),
  };
}

async function withPane(tmux: Tmux, watch: PaneWatch, page: ChatPage): Promise<ChatPage> {
  return page.source === "unreadable" ? { ...page, pane: await paneText(tmux, watch) } : page;
}

export async function readChat(
  tmux: Tmux,
  watch: PaneWatch,
  { limit, before, subagent }: { limit: number; before?: string; subagent?: string },
): Promise<ChatPage> {
  await watch.look();
  if (!watch.sight.tail && before === undefined && subagent === undefined) return pageWithoutTranscript(tmux, watch);
  const transcript = await transcriptOf(watch, subagent);
  return withPane(tmux, watch, toPage(transcript, await readPage(transcript, limit, before), before === undefined));
}

export function followChat(tmux: Tmux, watch: PaneWatch, limit: number, log: Log): Accept {
  return (channel) => {
    let following: { transcript: Transcript; window: Window } | undefined;
    let [lastPage, lastInfo] = ["", ""];
    const send = (frame: ChatFrame): void => channel.send(JSON.stringify(frame));

    const sendPage = async (transcript: Transcript | undefined): Promise<void> => {
      following = undefined;
      let page;
      if (transcript) {
        const window = await readPage(transcript, limit);
        window.fold.drain();
        page = await withPane(tmux, watch, toPage(transcript, window, true));
        if (page.source === "transcript") following = { transcript, window };
      } else page = await pageWithoutTranscript(tmux, watch);
      const json = following ? "" : JSON.stringify(page);
      if (following || json !== lastPage) send({ type: "page", page });
      [lastPage, lastInfo] = [json, JSON.stringify(page.info)];
    };

    const catchUp = coalesce(async () => {
      const transcript = watch.sight.tail?.transcript;
      if (!transcript || following?.transcript !== transcript) return sendPage(transcript);
      const { window } = following;
      const { fold } = window;
      const size = await transcript.source.size();
      if (size < window.end || size - window.end > FOLLOWED_BYTES) return sendPage(transcript);
      const { unsureBefore } = fold;
      for await (const row of transcript.rows(window.end, size)) {
        fold.add(row);
        window.end = row.end;
      }
      const { changed, removed } = fold.drain();
      const rewound = changed.some(({ entry }) => entry.kind === "notice" && entry.topic === "rewind");
      // A rewind can reach further back than this follower remembers.
      if (rewound || fold.unsureBefore > unsureBefore) return sendPage(transcript);
      fold.trim(FOLLOWED_ENTRIES);
      const info = JSON.stringify(fold.info.value);
      if (changed.length === 0 && removed.length === 0 && info === lastInfo) return;
      lastInfo = info;
      send({ type: "update", entries: changed.map((item) => present(item)), removed, info: fold.info.value });
    });

    const update = (): void =>
      void catchUp().catch((err: unknown) => {
        if (!(err instanceof ApiError)) log.error({ err }, "cannot follow a chat");
      });
    const gone = (): void => channel.close(CLOSE_SESSION_GONE, "The session has ended.");
    if (watch.closed) return gone();
    watch.on("written", update).on("looked", update).on("closed", gone);
    channel.onClose(() => watch.off("written", update).off("looked", update).off("closed", gone));
    update();
  };
}
