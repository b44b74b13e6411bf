import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { useClients, useProjects } from "./client.ts";

const sandbox = useProjects();
const { connect } = useClients();
const GLOBAL = "~/.perseus/config.yaml";
const LOCAL = ".perseus/config.yaml";
const OPEN_GATE = "render:\n  allow_query_shell: true\n";
const env = { PERSEUS_ALLOW_DANGEROUS: "1" };

test("a shell tool needs the allowlist, its gate and the variable, and config is read for each call", async () => {
  const box = sandbox({ [GLOBAL]: OPEN_GATE });
  const { call, names } = await connect(box, { env });
  const query = { command: "echo ran" };
  expect(await names()).not.toContain("query");
  expect((await call("query", query)).text).toContain("not in `mcp.tool_allowlist`");
  box.write({ [GLOBAL]: "mcp:\n  tool_allowlist: [query]\n" });
  expect(await names()).toEqual(["query"]);
  expect((await call("query", query)).text).toContain("render.allow_query_shell");
  expect((await call("date")).isError).toBe(true);
  box.write({ [GLOBAL]: `${OPEN_GATE}mcp:\n  tool_allowlist: [perseus_query]\n` });
  expect((await call("query", query)).isError).toBe(false);
  expect((await (await connect(box)).call("query", query)).text).toContain("PERSEUS_ALLOW_DANGEROUS");
});

test("the blocklist wins, and a workspace can only add to it", async () => {
  const box = sandbox({
    [GLOBAL]: "mcp:\n  tool_allowlist: [env, date, tree]\n  tool_blocklist: [perseus_env]\n",
    [LOCAL]: "mcp:\n  tool_blocklist: [perseus_date]\n",
  });
  const { call, names } = await connect(box);
  expect(await names()).toEqual(["tree"]);
  for (const name of ["env", "date"]) expect((await call(name)).text).toContain("mcp.tool_blocklist");
});

test("a workspace cannot allow itself a shell tool, or widen the global list", async () => {
  const box = sandbox({ [GLOBAL]: OPEN_GATE, [LOCAL]: "mcp:\n  tool_allowlist: [Query]\n" });
  const { call, names } = await connect(box, { env });
  expect((await call("query", { command: "echo ran" })).text).toContain("perseus trust allow");
  await box.perseus(["trust", "allow"]);
  expect((await call("query", { command: "echo ran" })).isError).toBe(false);
  box.write({ [GLOBAL]: "mcp:\n  tool_allowlist: [date]\n", [LOCAL]: "mcp:\n  tool_allowlist: [date, read]\n" });
  expect(await names()).toEqual(["date"]);
});

test("an included source reaches no directive that the caller may not call", async () => {
  const box = sandbox({
    [GLOBAL]: `${OPEN_GATE}mcp:\n  tool_blocklist: [env]\n`,
    "a.md": '@perseus\n@query "touch ran"\n@if query("touch ran") matches /x/\n@endif\n@env TZ\n@date format=YYYY\n',
  });
  const { text } = await (await connect(box, { env })).call("include", { path: "a.md" });
  expect(existsSync(box.path("ran"))).toBe(false);
  expect(text).toContain("perseus_env is blocked");
  expect(text).toContain("2026");
});

test("results are masked, and a broken config refuses every call", async () => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const box = sandbox({ "a.txt": secret, ".perseus/context.md": `@perseus\n${secret}\n` });
  const { call } = await connect(box);
  const answers = [
    await call("read", { path: "a.txt" }),
    await call("get_context", { format: "json" }),
    await call("read", { path: secret }),
  ];
  for (const answer of answers) expect(answer.text).toContain("[REDACTED");
  expect(JSON.stringify(answers)).not.toContain(secret);
  box.write({ [LOCAL]: "mcp: [" });
  expect(await call("date")).toMatchObject({ isError: true, text: expect.stringContaining("config.yaml") });
});
