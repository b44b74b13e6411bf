import { expect, test } from "bun:test";
import { BUILT_IN_RULES, createRedactor } from "../../src/text/redaction.ts";
import { forAll, textFrom } from "../support/properties.ts";

const redact = createRedactor(BUILT_IN_RULES);
const fake = (length) => "FAKE0".repeat(20).slice(0, length);

const SECRETS = [
  ["", `sk-ant-api03-${fake(40)}`],
  ["", `sk-proj-${fake(40)}`],
  ["", `ghp_${fake(36)}`],
  ["", `github_pat_${fake(60)}`],
  ["", `glpat-${fake(20)}`],
  ["", `AKIA${fake(16)}`],
  ["", `xoxb-${fake(30)}`],
  ["", `eyJ${fake(20)}.eyJ${fake(20)}.${fake(20)}`],
  ["", `ATATT3x${fake(40)}`],
  ["", `hf_${fake(34)}`],
  ["", `AIza${fake(35)}`],
  ["", `sk_live_${fake(24)}`],
  ["", `pypi-Ag${fake(50)}`],
  ["", `sntrys_${fake(50)}`],
  ["discord ", `M${fake(23)}.${fake(6)}.${fake(27)}`],
  ["Authorization: Bearer ", fake(30)],
  ["aws_secret_access_key = ", fake(40)],
  ["AWS_SESSION_TOKEN=", fake(90)],
  ["DB_PASSWORD=", "x1"],
  ["  password: ", "hunter2"],
  ["run --token=", "abc"],
  ["", `-----BEGIN RSA PRIVATE KEY-----\n${fake(64)}\n-----END RSA PRIVATE KEY-----`],
  ["", `-----BEGIN PRIVATE KEY-----\n${fake(64)}\n${fake(30)}`],
];

test.each(SECRETS)("masks %s%s", (before, secret) => {
  expect(redact(`first\n${before}${secret}\nlast`)).toMatch(
    new RegExp(`^first\\n${before}\\[REDACTED:\\w+\\]\\nlast$`),
  );
});

test.each(["\x1b[31m", "\x1b[m", "line\\n", "q%3D"])("masks a token right after %j", (lead) => {
  for (const [before, secret] of SECRETS) if (before === "") expect(redact(lead + secret)).not.toContain("FAKE0");
});

test("keeps what is around a secret", () => {
  expect(redact("postgres://app:p@ss@db.invalid/x")).toBe("postgres://app:[REDACTED:url_password]@db.invalid/x");
  expect(redact('{"apiKey": "a b", "port": 1}')).toBe('{"apiKey": "[REDACTED:secret]", "port": 1}');
});

test.each([
  "Rotate the password: it is too old.",
  "max_tokens=4096",
  "API_KEY=$API_KEY",
  'password = "<your password>"',
  "  id-token: write",
  "  password: string;",
  "token = read_token(path)",
  "if (token==other) return",
  "task-list-for-the-next-long-quarter",
  "http://localhost:8080/@scope/pkg",
  "Use a Bearer authentication-scheme here",
  "commit 9176e9b5a1c3d2e4f60718293a4b5c6d7e8f9012",
])("leaves alone: %s", (text) => {
  expect(redact(text)).toBe(text);
});

test("masking twice changes nothing more", () => {
  const fragments = [...SECRETS.flat(), " ", "\n", '"', "=", ": ", "://", "@h", "token"];
  forAll(textFrom(fragments, 4, " "), (text) => {
    expect(redact(redact(text))).toBe(redact(text));
  });
});
