import { expect, test } from "bun:test";
import fc from "fast-check";
import { readRecord } from "../../../src/attention/board/record.ts";
import { sealed } from "../../../src/attention/board/seal.ts";
import { executionDecision } from "../../../src/attention/cards/decisions.ts";
import { planTimeout, timeoutMoment } from "../../../src/attention/cards/timeouts.ts";
import { check } from "../../../src/attention/cards/validate.ts";
import {
  BANDS,
  BLAST_RADII,
  DISPOSITIONS,
  REVERSIBILITIES,
  TIMEOUT_ACTOR,
  URGENCIES,
} from "../../../src/attention/cards/vocabulary.ts";
import { trackRecord, trackRecords } from "../../../src/attention/policy/confidence.ts";
import { decide } from "../../../src/attention/policy/disposition.ts";
import { forAll } from "../../support/properties.ts";
import { NOW } from "../../support/sandbox.ts";
import { cardWith, IRREVERSIBLE, READ_ONLY, ruleWith } from "./inbox.ts";

const THRESHOLDS = { warmingApprovals: 3, trustedApprovals: 10, maxOverrideRate: 0.15 };
const oneOf = (values) => fc.constantFrom(...values);
const bands = oneOf(BANDS);
const options = fc.record({
  reversibility: oneOf(REVERSIBILITIES),
  blast_radius: oneOf(BLAST_RADII),
  absolute_floor: oneOf([undefined, [], [], ["money"], ["destructive", "credential_gate"]]),
  requires_input: oneOf([false, false, false, true]),
});
const cards = fc
  .tuple(oneOf(URGENCIES), options)
  .map(([urgency, option]) =>
    cardWith(
      1,
      { urgency, default_on_timeout: { action: "execute_option", option_id: "file", after: "PT1H" } },
      { ...option, undo_prompt: ["reversible", "compensable"].includes(option.reversibility) ? "Undo." : null },
    ),
  );
const rules = fc
  .array(
    fc.tuple(
      fc.record({
        disposition: oneOf(["silent", ...DISPOSITIONS]),
        state: oneOf(["active", "shadow"]),
        approved_by: oneOf(["User", "User", "keryx-policy"]),
        class: oneOf(["mail:receipt", "mail:receipt", "other"]),
      }),
      fc.record({
        max_blast_radius: oneOf(BLAST_RADII),
        min_reversibility: oneOf(REVERSIBILITIES),
        min_confidence: bands,
      }),
    ),
    { minLength: 1, maxLength: 3 },
  )
  .map((pairs) => pairs.map(([fields, gate], index) => ruleWith({ ...fields, id: `r${index}` }, gate)));

test("a floor is never silent", () => {
  forAll(cards, rules, bands, (card, policy, band) => {
    card.options[0].absolute_floor = ["money"];
    expect(decide(card, policy, band).disposition).not.toBe("silent");
  });
});

test("a state-changing option is silent only under an active rule that a person approved", () => {
  let silent = 0;
  forAll(cards, rules, bands, (card, policy, band) => {
    const { disposition, rule_id } = decide(card, policy, band);
    if (disposition !== "silent" || card.options[0].reversibility === "read_only") return;
    silent++;
    expect(policy.find(({ id }) => id === rule_id)).toMatchObject({
      state: "active",
      disposition: "silent",
      approved_by: "User",
      class: card.class,
    });
    expect(band).not.toBe("cold");
  });
  expect(silent).toBeGreaterThan(0);
});

test("a card can only lower its own disposition", () => {
  forAll(cards, rules, bands, oneOf(DISPOSITIONS), (card, policy, band, proposed) => {
    const derived = decide(card, policy, band).disposition;
    expect(decide({ ...card, proposed_disposition: proposed }, policy, band).disposition).toBe(
      proposed === derived ? derived : "review",
    );
  });
});

test("a timeout never runs a floor, irreversible or input-needing option, and never counts as approval", () => {
  const seal = { key: "a".repeat(64), since: 0 };
  forAll(
    cards.filter((card) => !check("action-item", card).problems),
    fc.integer({ min: 0, max: 120 }),
    (card, minutes) => {
      const [option] = card.options;
      const isSafe =
        !option.absolute_floor?.length && option.reversibility !== "irreversible" && !option.requires_input;
      expect(planTimeout(card, Date.parse(NOW), Date.parse(NOW) + minutes * 60_000) !== undefined).toBe(
        isSafe && minutes >= 60,
      );
      const approvalsBy = (actor) => {
        const task = { id: "t_1", body: JSON.stringify(card) };
        const comments = [{ ...sealed(seal, task, executionDecision("file", null, actor, actor, NOW)), created_at: 1 }];
        return trackRecords([readRecord({ task, comments }, seal, 0)], "keryx-mail", THRESHOLDS).get(card.class)
          .approved;
      };
      expect([approvalsBy(TIMEOUT_ACTOR), approvalsBy("User")]).toEqual([0, 1]);
    },
  );
});

test("a dismissal or regret makes any history cold", () => {
  const signals = fc.array(fc.record({ kind: oneOf(["approval", "override"]), at: fc.nat(9) }), {
    maxLength: 40,
    size: "max",
  });
  forAll(signals, oneOf(["dismissal", "regret"]), (before, kind) => {
    expect(trackRecord([{ kind, at: 9 }, ...before], THRESHOLDS)).toMatchObject({
      band: "cold",
      approved_since_reset: 0,
    });
  });
});

test("the checker never throws, whatever a field holds", () => {
  forAll(
    oneOf([...Object.keys(cardWith(1)), "default_on_timeout"]),
    oneOf(Object.keys(cardWith(1).options[0])),
    fc.jsonValue({ maxDepth: 2 }),
    (field, inner, value) => {
      for (const card of [
        value,
        cardWith(1, { proposed_disposition: "interrupt", [field]: value }),
        cardWith(1, {}, { [inner]: value }),
      ])
        for (const { pointer } of check("action-item", card).problems ?? []) expect(pointer).toStartWith("/");
    },
  );
});

test.each([
  [2, 0, "cold"],
  [3, 9, "warming"],
  [9, 0, "warming"],
  [10, 1, "trusted"],
  [10, 2, "warming"],
  [17, 3, "trusted"],
])("%d approvals and %d overrides are %s", (approvals, overrides, band) => {
  const signals = [
    ...Array(approvals).fill({ kind: "approval", at: 1 }),
    ...Array(overrides).fill({ kind: "override", at: 1 }),
  ];
  expect(trackRecord(signals, THRESHOLDS).band).toBe(band);
});

const WIDE = ruleWith({}, { max_blast_radius: "external", min_reversibility: "irreversible" });

test.each([
  [
    "a pressed floor",
    { urgency: "urgent" },
    { absolute_floor: ["money"] },
    [],
    "cold",
    { disposition: "interrupt", tier: 5 },
  ],
  ["a floor", {}, { absolute_floor: ["money"] }, [WIDE], "trusted", { disposition: "review", tier: 3 }],
  [
    "pressed and external",
    { urgency: "soon" },
    { blast_radius: "external" },
    [WIDE],
    "trusted",
    { disposition: "interrupt", tier: 4 },
  ],
  ["pressed and read-only", { urgency: "soon" }, READ_ONLY, [], "cold", { disposition: "interrupt" }],
  ["urgent but private", { urgency: "urgent" }, {}, [], "cold", { disposition: "review", requires_monitor: false }],
  [
    "an interrupt rule",
    {},
    READ_ONLY,
    [ruleWith({ disposition: "interrupt" })],
    "cold",
    { disposition: "interrupt", rule_id: "r-receipts" },
  ],
  [
    "read-only",
    { result_delivery: "log_only" },
    READ_ONLY,
    [],
    "cold",
    { disposition: "silent", tier: 1, rule_id: null },
  ],
  ["an active rule", {}, {}, [ruleWith({ result_delivery: "push" })], "warming", { disposition: "silent", tier: 4 }],
  ["external while warming", {}, { blast_radius: "external" }, [WIDE], "warming", { disposition: "review" }],
  ["past the gate", {}, { reversibility: "compensable" }, [ruleWith()], "trusted", { disposition: "review" }],
  ["a shadow rule", {}, {}, [ruleWith({ state: "shadow" })], "trusted", { disposition: "review", shadow: true }],
  [
    "cold and external",
    {},
    { blast_radius: "external" },
    [],
    "cold",
    { disposition: "review", requires_monitor: true },
  ],
  ["a borrowed collector", { source: "rss" }, {}, [WIDE], "trusted", { disposition: "review" }],
  ["irreversible under a rule", {}, IRREVERSIBLE, [WIDE], "trusted", { disposition: "review" }],
])("disposition of %s", (_name, fields, option, policy, band, expected) => {
  expect(decide(cardWith(1, fields, option), policy, band)).toMatchObject(expected);
});

test.each([
  ["P1W", 10_080],
  ["P1DT2H3M", 1563],
  ["PT120S", 2],
  ["2026-05-18T12:30:00+02:00", 60],
  ["P1M", undefined],
  ["PT", undefined],
  ["17:00", undefined],
])("a default after %s", (after, minutes) => {
  expect(timeoutMoment(cardWith(1, { default_on_timeout: { action: "dismiss", after } }), Date.parse(NOW))).toBe(
    minutes && Date.parse(NOW) + minutes * 60_000,
  );
});
