import type { Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, measure, wordSource } from "../harness.ts";

const FILE_DIRECTIVES = `@date
@waypoint
@read package.json path="version"
@read app.yaml path="server.port"
@read Cargo.toml path="package.name"
@read .env key="STAGE"
@include guide.md
@tree src
`;

export default async function suite(box: Sandbox): Promise<Figure[]> {
  const words = wordSource();
  box.env = Object.assign(box.env, { PERSEUS_ALLOW_DANGEROUS: "1" });
  for (let index = 0; index < 200; index++) box.write({ [`src/part${index % 20}/file${index}.ts`]: words(20) });
  box.write({
    "~/.perseus/config.yaml": "render:\n  allow_query_shell: true\n",
    "package.json": '{"version": "3.1.4", "scripts": {"test": "bun test"}}',
    "app.yaml": "server:\n  port: 8443\n",
    "Cargo.toml": '[package]\nname = "harbour"\n',
    ".env": "STAGE=blue\n",
    "guide.md": words(400),
    "one.md": '@perseus\n@read package.json path="version"\n',
    "files.md": `@perseus\n${FILE_DIRECTIVES}`,
    "slow.md": `@perseus\n${Array.from({ length: 8 }, (_, index) => `@query "sleep 0.2; echo done${index}"\n`).join("")}`,
    "flood.md": '@perseus\n@query "yes"\n',
  });
  await box.sh('git init -q -b main && git add -A && git commit -qm "Start" && "$PERSEUS" init');
  return [
    measure(box, "`--version`", ["--version"]),
    measure(box, "`checkpoint`", ["checkpoint", "--task", "Time it"], { runs: 41 }),
    measure(box, "render: one `@read`", ["render", "one.md"], { expect: "3.1.4" }),
    measure(box, "render: eight file directives", ["render", "files.md"], { expect: "harbour" }),
    measure(box, "render: the starter, with git", ["render", ".perseus/context.md"], { expect: "Start" }),
    measure(box, "render: eight commands of 200 ms", ["render", "slow.md"], { expect: "done7", runs: 5 }),
    measure(box, 'render: `@query "yes"`', ["render", "flood.md"], { expect: "y\ny\n", runs: 5 }),
  ];
}
