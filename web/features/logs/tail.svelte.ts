/** The records that match one filter, newest first: the live end, or a window that moves back from it. */
import { urlOf } from "../../../shared/api/client.ts";
import { ApiError, messageOf } from "../../../shared/api/error.ts";
import { routes } from "../../../shared/api/routes.ts";
import { PAGE_ENTRIES } from "../../../shared/model/limits.ts";
import type { ArchivedRecord, Level, LogFrame } from "../../../shared/model/log.ts";
import { hub } from "../../app/api.svelte.ts";
import { type Link, Socket } from "../../app/socket.ts";

/** Of the live end, and of the window. Each is a row in the page, which keeps the browser's find and copy working. */
const KEPT_RECORDS = 500;
/** A flood is drawn a few times a second. */
const BATCH_MS = 100;

export interface Filter {
  source?: string;
  level?: Level;
  text?: string;
}

interface Run {
  records: ArchivedRecord[];
  /** The archive may hold older ones. */
  more: boolean;
}

export class Tail {
  link = $state.raw<Link>({ state: "connecting" });
  problem = $state("");
  #live = $state.raw<Run>();
  /** What the reader has scrolled into, which holds still. `top` is the newest record at that moment. */
  #held = $state.raw<Run & { top: number }>();
  #frames: LogFrame[] = [];
  #loading = false;

  constructor(private readonly filter: Filter) {}

  get shown(): Run | undefined {
    return this.#held ?? this.#live;
  }

  get held(): boolean {
    return this.#held !== undefined;
  }

  /** The window has moved so far back that it has let go of its newest records. */
  get adrift(): boolean {
    return this.#held?.records[0]?.seq !== this.#held?.top;
  }

  get unseen(): number {
    const top = this.#held?.top ?? Infinity;
    return this.#live?.records.filter(({ seq }) => seq > top).length ?? 0;
  }

  /** Returns what ends it. */
  follow(): () => void {
    const socket = new Socket({
      path: () => urlOf(routes.hubSockets.logs, { ...this.filter }),
      message: (data) => {
        if (this.#frames.push(JSON.parse(data as string) as LogFrame) > 1) return;
        setTimeout(() => this.#flush(), this.#live ? BATCH_MS : 0);
      },
      link: (link) => {
        this.link = link;
        if (link.state === "offline" && !this.#live) void this.#explain();
      },
    });
    return () => socket.close();
  }

  hold(): void {
    if (this.#live) this.#held ??= { ...this.#live, top: this.#live.records[0]?.seq ?? 0 };
  }

  release(): void {
    this.#held = undefined;
  }

  /** `show` must call its argument. */
  async loadOlder(show: (change: () => void) => void): Promise<void> {
    this.hold();
    const held = this.#held;
    if (this.#loading || !held?.more) return;
    [this.#loading, this.problem] = [true, ""];
    try {
      const { records: older } = await hub.readLogs({ ...this.filter, before: held.records.at(-1)?.seq });
      const records = [...held.records, ...older.reverse()].slice(-KEPT_RECORDS);
      if (held === this.#held) show(() => (this.#held = { ...held, records, more: older.length === PAGE_ENTRIES }));
    } catch (error) {
      this.problem = messageOf(error);
    } finally {
      this.#loading = false;
    }
  }

  #flush(): void {
    let { records, more } = this.#live ?? { records: [], more: false };
    for (const frame of this.#frames.splice(0)) {
      if (frame.type === "page") [records, more] = [[], frame.records.length === PAGE_ENTRIES];
      const all = [...frame.records.reverse(), ...records];
      [records, more] = [all.slice(0, KEPT_RECORDS), more || all.length > KEPT_RECORDS];
    }
    if (!this.#live) this.problem = "";
    this.#live = { records, more };
  }

  /** A browser hides why a socket was refused, such as a source that has no log. */
  async #explain(): Promise<void> {
    await hub.readLogs({ ...this.filter, limit: 1 }).catch((error) => {
      if (error instanceof ApiError && error.status) this.problem = error.message;
    });
  }
}
