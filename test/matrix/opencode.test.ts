import { matrix } from "./situations.ts";

matrix("opencode", { how: "hand-started", width: 45 });
