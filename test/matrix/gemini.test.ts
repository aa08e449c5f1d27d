import { matrix } from "./situations.ts";

matrix("gemini", { how: "launched", width: 120 });
