import { matrix } from "./situations.ts";

matrix("codex", { how: "launched", width: 45 });
