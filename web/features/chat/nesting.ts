/** Hands the subagent's view down to the tool calls. It contains tool calls itself, so an import would be a cycle. */
import { type Component, createContext } from "svelte";
import type { Thread } from "./thread.ts";

export const [subagentView, provideSubagentView] = createContext<Component<{ thread: Thread; running: boolean }>>();
