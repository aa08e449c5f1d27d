/** All that the hub may use of the node layer. Each part loads on demand, so that a command pays only for its own. */

export const loadNode = (): Promise<typeof import("./node.ts")> => import("./node.ts");
export const loadServer = (): Promise<typeof import("./server.ts")> => import("./server.ts");
export const loadTranscripts = (): Promise<typeof import("./transcripts/file.ts")> => import("./transcripts/file.ts");
export const loadChecks = (): Promise<typeof import("./checks.ts")> => import("./checks.ts");
export const loadSystemSession = (): Promise<typeof import("./tmux/system.ts")> => import("./tmux/system.ts");
