import { expect, test } from "bun:test";
import fc from "fast-check";
import { toSuggestion } from "../../../src/memory/suggestion-log/entry.ts";
import { abTest, outcomeHints } from "../../../src/skills/suggest/hints.ts";
import { forAll } from "../../support/properties.ts";

const SETTINGS = { enabled: true, recentEntries: 50, minWeight: 0.15, abEnabled: true, abRate: 1 };

const entry = (response, completed, error_rate, more = {}) =>
  toSuggestion({ response, accepted: true, outcome: { checkpoint_count: 2, completed, error_rate }, ...more });

const ENTRIES = [
  entry("Use ripgrep", true, 0),
  entry("ripgrep, sed", true, 0.5),
  entry("script:deploy", false, 1, { approaches: ["script:deploy"] }),
  entry("sed", false, 0),
  entry("awk", true, 0, { accepted: false }),
];

test("a hint is the mean weight of a token's accepted outcomes", () => {
  const weights = (settings) => outcomeHints(ENTRIES, settings).map(({ token, weight }) => `${token} ${weight}`);
  expect(weights(SETTINGS)).toEqual(["deploy -1", "ripgrep 0.75"]);
  expect(weights({ ...SETTINGS, recentEntries: 2 })).toEqual(["sed -0.5"]);
  expect(weights({ ...SETTINGS, enabled: false })).toEqual([]);
});

test("exploration pits the best hint against the worst, for the tasks that the rate takes in", () => {
  const hints = outcomeHints(ENTRIES, SETTINGS);
  expect(abTest("t", hints, SETTINGS)).toMatchObject({ primary: { token: "ripgrep" }, alternate: { token: "deploy" } });
  expect(abTest("t", hints.slice(1), SETTINGS).active).toBe(false);
  forAll(fc.string(), (task) => {
    const { active, bucket } = abTest(task, hints, { ...SETTINGS, abRate: 0.3 });
    expect(active).toBe(bucket <= 0.3);
  });
});
