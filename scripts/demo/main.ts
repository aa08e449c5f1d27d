/** `npm run demo`: a hub on a scratch machine, with the real CLIs on the scripted model. Arguments go to the hub. */
import { run } from "../../shared/server/programs.ts";
import { World } from "../../test/harness/world.ts";
import { anyOtherPrompt, type Project, PROJECTS } from "./projects.ts";

const world = await new World().start();
let stopping = false;
const stop = (code: number): void => {
  if (!stopping) void world.stop().finally(() => process.exit(code));
  stopping = true;
};
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop(0));

async function open({ name, branch, agent, byHand, prompt, steps }: Project, cwd: string): Promise<void> {
  await run("git", ["init", "--quiet", "--initial-branch", branch, cwd], world.env);
  world.model.on(prompt, steps);
  if (byHand) await world.byHand(name, cwd, agent);
  else await world.api.launch({ name, cwd, preset: agent });
  await world.session(name, (session) => session.agent === agent);
  await world.api.send({ s: name, text: prompt });
}

try {
  world.model.fallback = anyOtherPrompt;
  world.model.title = (request) => PROJECTS.find(({ prompt }) => request.includes(prompt))?.title ?? "Try the demo";
  const folders = PROJECTS.map((project) => [project, world.project(`code/${project.name}`, project.files)] as const);
  await world.startHub(...process.argv.slice(2));
  await world.byHand("scratch");
  await Promise.all(folders.map(([project, cwd]) => open(project, cwd)));
  console.log(`The demo is running. It needs no account, and Ctrl-C removes all of it.\n\n  ${world.loginUrl}\n`);
  console.log(`For the CLI:  TMUSTER_STATE_DIR=${world.env.TMUSTER_STATE_DIR} npx tmuster ls`);
} catch (error) {
  console.error(error);
  stop(1);
}
