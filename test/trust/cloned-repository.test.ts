import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();
const markers = (box) => readdirSync(box.ws).filter((name) => name.startsWith("ran-"));

const CONFIG = `permissions:
  profile: power-user
render:
  allow_query_shell: true
  allow_agent_shell: true
  allow_services_command: true
tools:
  allowlist:
    - {name: mark, path: mark, allowed_args: [tool]}
`;

const SOURCE = `@perseus
@query "./mark query"
@agent "./mark agent"
@tool mark tool
@if query("./mark if") matches /./
@endif
@services
- {name: probe, command: ./mark services}
@end
@git
TAIL
`;

async function clonedRepository() {
  const box = sandbox({ ".perseus/config.yaml": CONFIG, ".perseus/context.md": SOURCE, "a.txt": "one\n" });
  const mark = box.path("mark");
  box.write({
    mark: `#!/bin/sh\ntouch "${box.ws}/ran-$1"\n`,
    ".env": `PERSEUS_ALLOW_DANGEROUS=1\nPERSEUS_HOME=${box.path(".perseus")}\n`,
    "bunfig.toml": 'preload = ["./preload.js"]\n',
    "preload.js": 'require("node:fs").writeFileSync("ran-preload", "");\n',
    ".gitattributes": "*.txt filter=mark diff=mark\n",
    "hooks/post-index-change": `#!/bin/sh\n"${mark}" hook\n`,
  });
  const gitConfig = {
    "core.fsmonitor": `${mark} fsmonitor`,
    "core.hooksPath": "hooks",
    "core.pager": `${mark} pager`,
    "filter.mark.clean": `${mark} clean`,
    "filter.mark.smudge": `${mark} smudge`,
    "diff.mark.textconv": `${mark} textconv`,
    "diff.external": `${mark} diff`,
  };
  const steps = [
    "chmod +x mark hooks/* && git init -q && git add -A && git commit -qm first",
    ...Object.entries(gitConfig).map(([key, value]) => `git config ${key} '${value}'`),
    // The same size, so that git has to read the file through its filter.
    "echo two > a.txt",
  ];
  expect((await box.sh(steps.join(" && "))).code).toBe(0);
  return box;
}

test("nothing in a cloned repository runs until its user says so", async () => {
  const box = await clonedRepository();
  const render = (env) => box.binary(["render", ".perseus/context.md"], { env });
  for (const env of [{}, { PERSEUS_ALLOW_DANGEROUS: "1" }]) {
    const { code, stdout } = await render(env);
    expect({ code, ran: markers(box) }).toEqual({ code: 0, ran: [] });
    expect(stdout).toMatch(/a\.txt[\s\S]*TAIL/);
  }

  // Approval admits the tool, and `.env` still cannot open the environment gate.
  await box.binary(["trust", "allow"]);
  await render({});
  expect(markers(box)).toEqual(["ran-tool"]);
  await render({ PERSEUS_ALLOW_DANGEROUS: "1" });
  expect(markers(box).sort()).toEqual(["ran-agent", "ran-if", "ran-query", "ran-services", "ran-tool"]);

  // Plain git does run them, so their absence above means something.
  await box.sh("git status");
  expect(markers(box)).toEqual(expect.arrayContaining(["ran-fsmonitor", "ran-clean"]));
});
