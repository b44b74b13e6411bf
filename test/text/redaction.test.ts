import { expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { isSecretEntry, isSecretName, redactBuiltIn as redact } from "../../src/text/redaction.ts";
import { forAll, textFrom } from "../support/properties.ts";
import { LOOK_ALIKES, SECRETS } from "./masking-examples.ts";

const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const ALNUM = `${UPPER}abcdefghijklmnopqrstuvwxyz`;
const ALPHABETS = { "": ALNUM, x: "0123456789abcdef", U: UPPER, b: `${ALNUM}+/` };
const PASSWORDS = ["Tulipfield42", "hunter2000", "Tr0ub4dor&3", "Summer-Rain-2031", "kx7#Vq2!mZp9", "S3cure_Pa55!"];

function filled(template, seed) {
  const parts = [];
  const text = template.replace(/«(\d*)(\w?)»/g, (_, length, alphabet) => {
    const bytes = createHash("shake256", { outputLength: Number(length) }).update(
      `${seed} ${parts.length} ${template}`,
    );
    const letters = ALPHABETS[alphabet];
    const drawn = Array.from(bytes.digest(), (byte) => letters[byte % letters.length]).join("");
    parts.push(drawn || PASSWORDS[seed % PASSWORDS.length]);
    return parts.at(-1);
  });
  return { text, parts };
}

test.each(SECRETS)("masks %j", (template) => {
  for (const seed of PASSWORDS.keys()) {
    const { text, parts } = filled(template, seed);
    const masked = redact(`first\n${text}\nlast`);
    expect(masked).toMatch(/^first\n.*\[REDACTED:\w+\].*\nlast$/s);
    for (const part of parts.filter(({ length }) => length >= 8)) {
      expect(masked).not.toContain(part.slice(0, 6));
      expect(masked).not.toContain(part.slice(-6));
    }
    expect(redact(masked)).toBe(masked);
  }
});

test.each(LOOK_ALIKES)("leaves alone %j", (template) => {
  const { text } = filled(template, 0);
  expect(redact(text)).toBe(text);
});

test.each(["\x1b[31m", "\x1b[m", "line\\n", "q%3D"])("masks a token right after %j", (lead) => {
  for (const template of SECRETS.slice(0, 12)) {
    const { text, parts } = filled(template, 0);
    expect(redact(lead + text)).not.toContain(parts[0]);
  }
});

test.each([
  ["postgres://app:p@ss@db.invalid/x", "postgres://app:[REDACTED:url_password]@db.invalid/x"],
  ['{"apiKey": "a b", "port": 1}', '{"apiKey": "[REDACTED:secret]", "port": 1}'],
  ["DB_PASSWORD=x1", "DB_PASSWORD=[REDACTED:secret]"],
  ["  password: swordfish", "  password: [REDACTED:secret]"],
  ["run --token=abc now", "run --token=[REDACTED:secret] now"],
  ["PGPASSWORD=abc psql app", "PGPASSWORD=[REDACTED:secret] psql app"],
  ["/a?password=abc&page=2", "/a?password=[REDACTED:secret]&page=2"],
  ["The password is swordfish. Go on.", "The password is [REDACTED:secret]. Go on."],
  ["My PIN is 4711.", "My PIN is [REDACTED:secret]."],
])("keeps what is around the secret in %j", (text, masked) => {
  expect(redact(text)).toBe(masked);
});

test("names are read as words", () => {
  expect(
    ["OPENAI_KEY", "dbPassword", "JWT_SECRET_PROD", "x-api-key", "PGPASSWORD"].filter((name) => !isSecretName(name)),
  ).toEqual([]);
  expect(["jsonwebtoken", "max_tokens", "PUBLIC_KEY", "token_url", "bypass", "key"].filter(isSecretName)).toEqual([]);
  expect(isSecretEntry("registry-auth-token", "^5.0.1")).toBe(false);
  expect(isSecretEntry("password", "abc")).toBe(true);
});

test("masking twice changes nothing more", () => {
  const fragments = [...SECRETS.map((template) => filled(template, 1).text), " ", "\n", '"', "=", ": ", "@h", "token"];
  forAll(textFrom(fragments, 4, " "), (text) => {
    expect(redact(redact(text))).toBe(redact(text));
  });
});
