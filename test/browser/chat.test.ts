import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ENVIRONMENTS } from "../harness/world.ts";
import { PHONE } from "./browser.ts";
import { shows, soon, useDashboard } from "./dashboard.ts";

const HOSTILE_MARKDOWN = `<script>window.ran = 1</script>

<svg onload="window.ran = 1"><script>window.ran = 1</script></svg>

Inline <code><img src=x onerror="window.ran = 1"></code> <iframe src="/"></iframe> <style>* { display: none }</style>

[script](javascript:window.ran=1) [data](data:text/html,x) [relative](/api/logout) [fine](https://docs.invalid/a)

![pixel](https://pixels.invalid/a.png) ![drawing](data:image/svg+xml,%3Csvg%20onload%3D%22window.ran%3D1%22%2F%3E)

\`\`\`js
const tag = "</code><img src=x onerror='window.ran = 1'>";
\`\`\`

The end.`;

describe.each(ENVIRONMENTS)("under $setting", ({ hostile }) => {
  const { world, open } = useDashboard({ hostile });

  test("fault 41: markup from an agent or a user stays text, runs nothing and fetches nothing", async () => {
    world.model.on("Show markup", [{ text: HOSTILE_MARKDOWN }]);
    await world.launch("markup", "claude");
    await world.talk("markup", "Show markup <b>bold</b> **plain**");
    const { page, row, chat } = await open();
    const requests: string[] = [];
    page.on("request", (request) => requests.push(request.url()));
    await row("markup").click();
    await shows(chat, "The end.");
    await chat.locator("pre span[style]").first().waitFor();

    for (const text of ["<script>window.ran = 1</script>", "<svg onload=", "<img src=x", "<b>bold</b> **plain**"])
      await shows(chat, text);
    expect(await chat.locator(".prose :is(script, img, iframe, style, svg:not(.lucide))").count()).toBe(0);
    const links = await chat
      .locator("a")
      .evaluateAll((all) => all.map((a) => `${a.getAttribute("href")} ${a.getAttribute("rel")}`));
    expect(links).toEqual([
      "https://docs.invalid/a noopener noreferrer",
      "https://pixels.invalid/a.png noopener noreferrer",
    ]);
    expect(await page.evaluate("window.ran")).toBeUndefined();
    expect(requests.filter((url) => !/^\/(assets\/|api\/nodes\/|icon)/.test(url.replace(world.url, "")))).toEqual([]);
  });

  if (hostile) return;

  test("a finished turn folds to one line, which opens to output, diffs and the raw record", async () => {
    const long = Array.from({ length: 2500 }, (_, n) => `row ${n}`).join("\n");
    const cwd = world.project("tools", { "a.txt": "old\n", "long.txt": long });
    world.model.on("Use tools", [
      { think: "First I look.", tools: [{ read: "a.txt" }, { shell: "cat long.txt" }] },
      { tools: [{ edit: "a.txt", from: "old", to: "new" }] },
      { text: "All edited." },
    ]);
    await world.launch("tools", "claude", { cwd, mode: "acceptEdits" });
    await world.talk("tools", "Use tools");
    const { page, chat, button } = await open("tools");
    await shows(chat, "All edited.");
    expect(await chat.innerText()).not.toContain("long.txt");
    await button(/^Worked .* 3 tools/).click();
    await shows(chat, "First I look.");
    await button(/^Edit/).click();
    await shows(chat.locator(".lines .added"), "+new");
    await button("Raw record").click();
    await shows(page.getByRole("dialog"), '"old_string": "old"');
    await page.keyboard.press("Escape");
    await button(/cat long.txt/).click();
    expect(await chat.innerText()).not.toContain("row 1800\n");
    await button(/Show all/).click();
    await shows(chat, "row 1800\n");
  });

  test("older entries load on scroll, and neither they nor new ones move what is being read", async () => {
    const { conversation } = await world.launch("long", "claude");
    await world.talk("long", "The very start");
    const folder = join(world.home, ".claude/projects");
    const name = readdirSync(folder, { recursive: true, encoding: "utf8" }).find((path) =>
      path.endsWith(`${conversation!.id}.jsonl`),
    );
    const last = await world.entry("long", ({ kind }) => kind === "assistant");
    const record = JSON.parse((await world.api.entry({ s: "long", id: last.id })).records[0]!);
    // Copies of the CLI's own record stand in for hours of talk.
    let parentUuid = record.uuid;
    const answer = (text: string) => {
      const uuid = crypto.randomUUID();
      const message = { ...record.message, id: `msg_${uuid}`, content: [{ type: "text", text }] };
      appendFileSync(join(folder, name!), `${JSON.stringify({ ...record, uuid, parentUuid, message })}\n`);
      parentUuid = uuid;
    };
    for (let n = 0; n < 250; n++) answer(`Answer ${n}.`);

    const { chat, button } = await open("long");
    const top = async (text: string) => (await chat.getByText(text).boundingBox())!.y;
    const fromEnd = () => chat.evaluate((log) => log.scrollHeight - log.scrollTop - log.clientHeight);
    await shows(chat, "Answer 249.");
    await soon(fromEnd).toBeLessThan(2);
    expect(await chat.locator("article").count()).toBe(100);

    const before = await chat.evaluate((log) => {
      log.scrollTop = 0;
      return [...log.querySelectorAll("p")].find((p) => p.textContent === "Answer 150.")!.getBoundingClientRect().y;
    });
    await shows(chat, "Answer 50.");
    answer("One more.");
    await shows(chat, "One more.");
    expect(Math.abs((await top("Answer 150.")) - before)).toBeLessThan(2);

    await chat.evaluate((log) => (log.scrollTop = 0));
    await shows(chat, "The very start");
    await button("Go to the newest entry").click();
    answer("The last.");
    await shows(chat, "The last.");
    await soon(fromEnd).toBeLessThan(2);
  });

  test("a finished turn needs you on every device until one of them shows it", async () => {
    for (const { id } of (await world.api.listSessions()).sessions) await world.api.seen({ s: id });
    await world.launch("seen", "claude");
    const [desk, phone] = [await open(), await open(undefined, PHONE)];
    await world.talk("seen", "Finish a turn");
    for (const { row, page } of [desk, phone]) {
      await shows(row("seen"), "Finished");
      await soon(() => page.title()).toBe("(1) tmuster");
    }
    await phone.row("seen").tap();
    await soon(() => desk.page.title()).toBe("tmuster");
    await soon(() => desk.list.innerText()).not.toContain("Needs you");
  });
});
