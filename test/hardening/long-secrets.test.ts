import { expect, test } from "bun:test";
import { BUILT_IN_RULES, createRedactor } from "../../src/text/redaction.ts";

const redact = createRedactor(BUILT_IN_RULES);

test.each(['token: "VALUE"', "token = 'VALUE'", "a=b&token=VALUE c", "token: VALUE"])(
  "%s is masked whole at any length",
  (form) => {
    for (const length of [1, 16, 17, 5000, 300_000]) {
      expect(redact(form.replace("VALUE", "q".repeat(length)))).toBe(form.replace("VALUE", "[REDACTED:secret]"));
    }
  },
);

test("a long quoted secret with many escapes is masked", () => {
  expect(redact(`{"private_key": "${"abcd\\n".repeat(20_000)}"}`)).toBe('{"private_key": "[REDACTED:secret]"}');
});
