/** `npm start` and `npm run node`: prepares, then becomes `tmuster` with these arguments. */
import { delimiter } from "node:path";
import { prepare } from "./prepare.js";

prepare();
// npm puts the tools of this folder and its parents first on the PATH. The agents that we launch must not get them.
process.env.PATH = (process.env.PATH ?? "")
  .split(delimiter)
  .filter((folder, index, all) => index > all.findIndex((one) => one.endsWith("node-gyp-bin")))
  .join(delimiter);
await import(new URL("../dist/tmuster.js", import.meta.url).href);
