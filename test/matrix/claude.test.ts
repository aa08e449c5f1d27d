import { matrix } from "./situations.ts";

matrix("claude", { how: "hand-started", width: 120 });
