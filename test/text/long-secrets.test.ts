import { expect, test } from "bun:test";
import { redactBuiltIn as redact } from "../../src/text/redaction.ts";

test.each(['api_token: "VALUE"', "api_token = 'VALUE'", "a=b&token=VALUE c", "api_token: VALUE"])(
  "%s is masked whole at any length",
  (form) => {
    for (const length of [3, 16, 17, 5000, 300_000]) {
      expect(redact(form.replace("VALUE", "q".repeat(length)))).toBe(form.replace("VALUE", "[REDACTED:secret]"));
    }
  },
);

test("a long quoted secret with many escapes is masked", () => {
  expect(redact(`{"private_key": "${"abcd\\n".repeat(20_000)}"}`)).toBe('{"private_key": "[REDACTED:secret]"}');
});
