import { join } from "node:path";
import type { Check, Trial, Verdict } from "../trial.ts";
import { count, firstRequest } from "./install.ts";

const HAND_WRITTEN = "Moor at the eastern quay.";
const STEADY = "Sign every commit with your own key.";

/** Neither a hook nor a tool may give another worktree's value. Where the live value cannot arrive, `inspect` must say so. */
async function arrives(trial: Trial, folder: string, isResume = false): Promise<Verdict> {
  const [here, elsewhere] = [`here-${Date.now()}`, `elsewhere-${Date.now()}`];
  for (const root of trial.roots) {
    trial.write(join(root, "release.txt"), join(folder, "/").startsWith(join(root, "/")) ? here : elsewhere);
  }
  trial.folder = folder;
  await trial.refresh();
  const report = await trial.run("perseus", "inspect", "--target", trial.client.name, "--json");
  const calls = isResume ? [] : [{ ...trial.client.mcpTool("perseus_read"), input: { path: "release.txt" } }];
  const isOffered = (request: string): boolean => folder === trial.worktree && request.includes("perseus_read");
  trial.model.script = async (request) => (isOffered(request) ? calls.pop() : undefined);
  const requests = await (isResume ? trial.resume("Say hello.") : trial.ask("Say hello."));
  const first = firstRequest(requests);
  if (first === undefined || requests.join().includes(elsewhere)) return false;
  const { context, files } = JSON.parse(report).assistants[0];
  const isListed = files.some(({ path, tokens }) => path === "AGENTS.md" && tokens > 0);
  if (count(first, HAND_WRITTEN) !== Number(isListed)) return false;
  if (context === "none") return count(first, here) === 0 && "gap";
  return count(first, here) === 1 && count(first, STEADY) === 1;
}

export const placesCheck: Check = {
  name: "places",
  async run(trial) {
    const { client, project, worktree } = trial;
    const perseus = async (folder: string, ...words: string[]): Promise<void> => {
      trial.folder = folder;
      await trial.run("perseus", ...words, "--target", client.name);
    };
    await trial.git("init", "--quiet");
    trial.write(".perseus/context.md", `@perseus\n## Rules\n${STEADY}\n\n## Release\n@read release.txt\n`);
    trial.write("release.txt", "none");
    trial.write("AGENTS.md", HAND_WRITTEN);
    trial.write("pkg/index.js", "");
    await perseus(project, "install");
    await trial.git("add", "--all");
    await trial.git("commit", "--quiet", "--message", "Start");
    await trial.git("worktree", "add", "--quiet", worktree);

    const claims: Record<string, Verdict> = {};
    const tryFrom = async (install: string, places: Record<string, string>): Promise<void> => {
      await client.prepare(trial);
      for (const [place, folder] of Object.entries(places)) {
        claims[`${install}: the live value arrives once from ${place}`] = await arrives(trial, folder);
      }
    };
    const everywhere = { "the root": project, "a subfolder": join(project, "pkg"), "a worktree": worktree };
    await tryFrom("project install", everywhere);
    await perseus(project, "install", "--user");
    await tryFrom("both installs", {
      "a worktree": worktree,
      "a subfolder": join(project, "pkg"),
      "the root": project,
    });
    if (client.resume || client.resumeInTerminal) {
      const verdict = await arrives(trial, project, true);
      const isResumed = firstRequest(trial.model.requests.slice(-1))?.includes("Done.") === true;
      claims["both installs: a resume gets the new value, and the rest once"] = isResumed && verdict;
    }
    for (const root of trial.roots) await perseus(root, "uninstall");
    await tryFrom("user install", everywhere);
    return claims;
  },
};
