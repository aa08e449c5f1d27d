import { expect, test } from "vitest";
import { PHONE } from "./browser.ts";
import { shows, useDashboard } from "./dashboard.ts";

const { world, open } = useDashboard();

test("a card appears when tmux is lost, restores in one click, and shows a command before it is run again", async () => {
  for (const name of ["api", "old"]) await world.api.launch({ name, preset: "shell", cwd: "~" });
  await world.api.launch({ name: "job", command: "echo '<b>hi</b>'; cat", cwd: "~" });
  const [{ page, row, button }, phone] = await Promise.all([open(), open(undefined, PHONE)]);
  await world.tmux("kill-server");
  const card = page.getByRole("region", { name: /lost/ });
  await shows(card, "echo '<b>hi</b>'; cat");
  await phone.page.getByRole("region", { name: "3 sessions were lost" }).waitFor();
  await button("Dismiss old").click();
  await button("Restore 1").click();
  await row("api").waitFor();
  await shows(card, "1 session was lost");
  expect((await world.api.listSessions()).sessions.map(({ name }) => name)).toEqual(["api"]);
  await button("Run again").click();
  await row("job").waitFor();
  await card.waitFor({ state: "detached" });
});
