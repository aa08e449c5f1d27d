/** `npm run soak [-- --seed 2 --sends 1000 --faults 50]`. See docs/architecture.md. */
import { parseArgs } from "node:util";
import { messageOf } from "../../shared/api/error.ts";
import { fail } from "../prepare.js";
import { type Plan, Soak } from "./soak.ts";

/** Past the 13 s that the hub can take to give a silent node up. */
const OUTAGE_MS = 15_000;

function readPlan(): Plan {
  const option = (value: string) => ({ type: "string", default: value }) as const;
  const { values } = parseArgs({ options: { seed: option("1"), sends: option("1000"), faults: option("50") } });
  const [sends, faults] = [Number(values.sends), Number(values.faults)];
  if (![sends, faults].every(Number.isInteger) || faults < 1 || sends < faults)
    throw new Error("--sends and --faults take whole numbers: at least one fault, and a send for each.");
  return { seed: values.seed, sends, faults, outageMs: OUTAGE_MS, claude: true };
}

const plan = await Promise.resolve()
  .then(readPlan)
  .catch((error: unknown) => fail(messageOf(error)));
console.log(`Seed ${plan.seed}: ${plan.sends} sends and ${plan.faults} faults.`);
const soak = new Soak(plan, (line) => console.log(`${process.uptime().toFixed().padStart(4)} s  ${line}`));
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => soak.stop().finally(() => process.exit(1)));

const { sent, repeats, records, broken } = await soak.run().finally(() => soak.stop());
const count = (wanted: string): number => sent.filter(({ state }) => state === wanted).length;
for (const { text, state, reason, arrived } of sent)
  if (state !== "delivered")
    console.log(`${state}, ${arrived ? "arrived" : "absent"}: ${text.split(" ")[0]}: ${reason}`);
console.log(
  `Seed ${plan.seed}: of ${sent.length} sends, ${count("delivered")} delivered, ${count("unconfirmed")} unconfirmed and ` +
    `${count("refused")} refused, with ${repeats} repeated tries. The nodes logged ${records} records.`,
);
console.log(broken.join("\n") || "None lost, doubled, merged or out of order, and each record archived once.");
process.exit(broken.length ? 1 : 0);
