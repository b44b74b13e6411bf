import { expect, test } from "bun:test";
import fc from "fast-check";
import { BUILT_IN_ADAPTERS } from "../../../src/assistants/sync/adapters.ts";
import { translateSettings } from "../../../src/assistants/sync/settings/translate.ts";
import { NO_SETTINGS, parsePermission } from "../../../src/services/assistants/settings-sources.ts";

const patterns = fc.array(fc.constantFrom("git", " ", "*", ":*", "/", "**", ".env", "?", '"', "~/", "{a,b}"), {
  maxLength: 5,
});
const rules = fc
  .tuple(fc.constantFrom("Bash", "Read", "Edit", "Write", "WebFetch", "Agent", "mcp__db", "mcp__db__drop"), patterns)
  .map(([tool, parts]) => (parts.length > 0 ? `${tool}(${parts.join("")})` : tool));

function translated(written, decision) {
  const losses = [];
  const permissions = [parsePermission(written, decision, "permissions.json")];
  const entries = translateSettings({ ...NO_SETTINGS, permissions }, BUILT_IN_ADAPTERS, () => false, losses);
  return { entries, losses };
}

test("a rule that holds something back is written, or its loss is named as wider permissions", () => {
  const property = fc.property(rules, fc.constantFrom("ask", "deny"), (written, decision) => {
    const { entries, losses } = translated(written, decision);
    for (const [target, own] of entries)
      expect(own.length > 0 || losses.some((loss) => loss.target === target && loss.widens)).toBe(true);
    for (const { value } of entries.get("gemini-cli").filter(({ files }) => files[0].endsWith(".toml")))
      expect(Bun.TOML.parse(value).rule).toHaveLength(1);
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test.each([
  ["Bash(npm test)", ["claude-code", "opencode", "cursor", "kilo"]],
  ["Bash(git * main)", ["claude-code", "opencode", "qwen-code", "kilo"]],
  ["Edit(src/*.ts)", ["claude-code", "cursor", "qwen-code"]],
  ["Write", ["claude-code", "gemini-cli", "qwen-code"]],
  ["WebFetch(domain:example.com)", ["claude-code", "cursor"]],
])("%s is allowed only where it would grant no more", (written, targets) => {
  const { entries } = translated(written, "allow");
  expect([...entries].flatMap(([target, own]) => (own.length > 0 ? target : []))).toEqual(targets);
});
