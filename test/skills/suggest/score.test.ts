import { expect, test } from "bun:test";
import fc from "fast-check";
import { FITS } from "../../../src/search/relevance.ts";
import { factorsOf, isUsable, NEAR_TIE, scoreOf, shortlist, starsOf } from "../../../src/skills/suggest/score.ts";
import { forAll } from "../../support/properties.ts";

const between = (low, high) => fc.integer({ min: low * 1000, max: high * 1000 }).map((value) => value / 1000);
const fields = {
  relevance: between(0.001, 1),
  available: fc.boolean(),
  staleness: between(0, 20),
  services: fc.constantFrom("fine", "doubtful", "down"),
  taskRhythm: fc.constantFrom("one-off", "recurring"),
  automates: fc.boolean(),
  success: between(-1, 1),
  tokens: fc.nat(100_000),
};
const anySignals = fc.record(fields);
const healthy = fc.record({ ...fields, available: fc.constant(true), services: fc.constant("fine") });
const score = (signals) => scoreOf(factorsOf(signals));

test("among healthy approaches the small factors settle only near ties", () => {
  expect(NEAR_TIE).toBeLessThan(1.2);
  forAll(healthy, healthy, (better, worse) => {
    const relevance = better.relevance / NEAR_TIE / 1.0001;
    expect(score(better)).toBeGreaterThan(score({ ...worse, relevance }));
  });
});

test.each([
  [{ available: true }, { available: false }],
  [{ staleness: 1 }, { staleness: 1.1 }],
  [{ services: "fine" }, { services: "doubtful" }],
  [{ services: "doubtful" }, { services: "down" }],
  [
    { taskRhythm: "recurring", automates: true },
    { taskRhythm: "recurring", automates: false },
  ],
  [
    { taskRhythm: "one-off", automates: false },
    { taskRhythm: "one-off", automates: true },
  ],
  [{ success: 1 }, { success: 0 }],
  [{ success: 0 }, { success: -1 }],
  [{ tokens: 100 }, { tokens: 5000 }],
])("%j always beats %j", (better, worse) => {
  forAll(anySignals, (signals) => score({ ...signals, ...better }) > score({ ...signals, ...worse }));
});

test("an unusable approach has one star, and loses to a healthy one of half its relevance", () => {
  const fault = fc.constantFrom({ available: false }, { services: "down" });
  forAll(anySignals, fault, healthy, (signals, broken, rival) => {
    expect(starsOf(factorsOf({ ...signals, ...broken }))).toBe(1);
    expect(score({ ...signals, ...broken })).toBeLessThan(score({ ...rival, relevance: signals.relevance / 2 }));
  });
});

test("the close rivals of an approach that fits are listed, though they would not be alone", () => {
  forAll(healthy, (signals) => {
    const listed = (...shares) => {
      const matches = shares.map((share) => ({
        score: share * FITS,
        factors: factorsOf({ ...signals, relevance: share * FITS }),
      }));
      return shortlist(matches, (match) => match, 5).shown.length;
    };
    expect([listed(1, 0.9, 0.6, 0.4), listed(0.9, 0.5)]).toEqual([3, 0]);
  });
});

test("a shortlist is ordered, never padded, and accounts for the most relevant approach", () => {
  forAll(fc.array(anySignals), fc.integer({ min: 1, max: 5 }), (all, limit) => {
    const matches = all.map((one) => ({ score: one.relevance, factors: factorsOf(one) }));
    matches.sort((a, b) => b.score - a.score);
    const { shown, dropped, confident } = shortlist(matches, (match) => match, limit);
    const scores = shown.map(({ factors }) => scoreOf(factors));
    const best = matches.find(({ score, factors }) => score >= FITS && isUsable(factors));
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    expect(shown.length).toBeLessThanOrEqual(limit);
    expect(shown.filter((one) => one.score < (best ? 0.4 * best.score : FITS))).toEqual([]);
    expect(shown.length > 0).toBe(matches[0]?.score >= FITS);
    if (shown.length > 0 && !isUsable(matches[0].factors)) expect([...shown, ...dropped]).toContain(matches[0]);
    if (confident) expect(isUsable(shown[0].factors)).toBe(true);
  });
});
