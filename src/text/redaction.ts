export interface RedactionRule {
  name: string;
  /** Lower-case fragments, one of which every match contains. They spare most texts the pattern altogether. */
  clues?: readonly string[];
  /** Global. Where it has a group named `keep`, that prefix stays and the rest is masked. */
  pattern(): RegExp;
  replacement?: string;
}

const SECRET_NAME =
  "(?:password|passwd|passphrase|[_.-]pass|[_.-]pwd|secret|token|credentials?|(?:api|access|secret|private|signing|encryption|master|auth|license|account)[_.-]?key(?:[_-]base)?)";
const SECRET_CLUES = ["pass", "pwd", "secret", "token", "credential", "key"];
// References, placeholders, type names and switches are not secrets.
const NOT_A_VALUE = String.raw`(?!\[REDACTED|[$<{%(\[*]|\.\.\.|(?:true|false|null|none|nil|yes|no|string|str|number|int|boolean|bool|required|optional|read|write|inherit|undefined)(?![\w!@#$%^&*+-]))`;

function token(name: string, clues: readonly string[], source: string): RedactionRule {
  return { name, clues, pattern: () => new RegExp(`(?<![A-Za-z0-9])${source}`, "g") };
}

function assignment(name: string, flags: string, keep: string, value: string): RedactionRule {
  return { name, clues: SECRET_CLUES, pattern: () => new RegExp(`(?<keep>${keep})${NOT_A_VALUE}${value}`, flags) };
}

/** Secrets that can be told by their shape alone. */
export const TOKEN_RULES: readonly RedactionRule[] = [
  {
    name: "private_key",
    clues: ["private key"],
    // An unfinished block is masked to its last base64 line: a byte cap may have cut it.
    pattern: () =>
      /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:[^-]|-(?!----)){0,20000}-----END [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----|(?:\s{1,20}[A-Za-z0-9+/=]{16,})+)/g,
  },
  token("anthropic_api_key", ["sk-ant-"], "sk-ant-[\\w-]{16,}"),
  token("openai_api_key", ["sk-"], "(?<![-_])sk-(?:(?:proj|svcacct|admin|or-v1)-[\\w-]{20,}|[A-Za-z0-9]{20,}[\\w-]*)"),
  token("github_token", ["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], "gh[pousr]_[A-Za-z0-9]{20,}"),
  token("github_token", ["github_pat_"], "github_pat_\\w{20,}"),
  token("gitlab_token", ["glpat-"], "glpat-[\\w-]{16,}"),
  token("aws_access_key_id", ["akia", "asia"], "(?:AKIA|ASIA)[A-Z0-9]{16}\\b"),
  token("slack_token", ["xox"], "xox[a-z]-[A-Za-z0-9-]{10,}"),
  token("slack_webhook", ["hooks.slack.com"], "hooks\\.slack\\.com/services/[\\w/]{20,}"),
  token("jwt", ["eyj"], "(?<![-_])eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]{4,}"),
  token("atlassian_token", ["atatt"], "ATATT[\\w=+/-]{20,}"),
  token("huggingface_token", ["hf_"], "hf_[A-Za-z0-9]{30,}"),
  token("google_api_key", ["aiza"], "AIza[\\w-]{30,}"),
  token("stripe_key", ["k_live_", "k_test_", "whsec_"], "(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
  token("pypi_token", ["pypi-"], "pypi-Ag[\\w-]{20,}"),
  token("npm_token", ["npm_"], "npm_[A-Za-z0-9]{36}"),
  token("sentry_token", ["sntry"], "sntry[su]_[\\w=+/-]{20,}"),
  token("sentry_dsn", ["sentry.io"], "(?<keep>https://)[0-9a-f]{32}(?=@[\\w.-]{0,80}sentry\\.io)"),
  token("discord_webhook", ["/api/webhooks/"], "discord(?:app)?\\.com/api/webhooks/\\d+/[\\w-]{20,}"),
  token("discord_token", ["discord", "bot "], "[MNO][\\w-]{23,27}\\.[\\w-]{6}\\.[\\w-]{27,}"),
  {
    name: "bearer_token",
    clues: ["bearer ", "authorization"],
    pattern: () =>
      /(?<keep>authorization["']?[:=] ?["']?(?:bearer|basic|token) |\bbearer (?=[a-z._~+/-]{0,64}\d))[\w.~+/-]{12,}=*/gi,
  },
  {
    name: "url_password",
    clues: ["://"],
    pattern: () => /(?<keep>:\/\/[^\s:/@]{0,128}:)(?!\[REDACTED|[$<{])[^\s/"']{1,256}(?=@[\w[])/g,
  },
];

/** Secrets that are told by the name they are assigned to, at any length. */
const NAME_RULES: readonly RedactionRule[] = [
  assignment("secret", "gi", `${SECRET_NAME}["']?[ \\t]{0,8}[:=][ \\t]{0,8}"`, '(?:[^"\\\\\\n]|\\\\.){1,4096}(?=")'),
  assignment("secret", "gi", `${SECRET_NAME}["']?[ \\t]{0,8}[:=][ \\t]{0,8}'`, "[^'\\n]{1,4096}(?=')"),
  assignment("secret", "gi", `${SECRET_NAME}=`, "[^\\s\"'`=&][^\\s\"'`]*"),
  // With spaces around it, only a lone word that ends a config line: prose and code go on, or call something.
  assignment(
    "secret",
    "gim",
    `^[ \\t-]{0,40}[\\w.-]{0,80}${SECRET_NAME}(?::|[ \\t]{0,8}=)[ \\t]{1,8}`,
    "[^\\s\"'`(),;|>]{1,4096}(?=[ \\t]{0,40}$|[ \\t]{1,40}#)",
  ),
];

export const BUILT_IN_RULES: readonly RedactionRule[] = [...TOKEN_RULES, ...NAME_RULES];

export function redactionMark(name: string): string {
  return `[REDACTED:${name}]`;
}

/** Whether a variable or key of this name holds a secret, for values that are shown without their name. */
export function isSecretName(name: string): boolean {
  const lower = name.toLowerCase();
  return SECRET_CLUES.some((clue) => lower.includes(clue)) && new RegExp(`${SECRET_NAME}$`).test(lower);
}

/** Masks secrets in text; `counts` gains the number of matches for each rule. */
export type Redactor = (text: string, counts?: Record<string, number>) => string;

export function createRedactor(rules: readonly RedactionRule[]): Redactor {
  const compiled: RegExp[] = [];
  return (text, counts) => {
    const lower = text.toLowerCase();
    let masked = text;
    rules.forEach((rule, index) => {
      if (rule.clues && !rule.clues.some((clue) => lower.includes(clue))) return;
      compiled[index] ??= rule.pattern();
      masked = masked.replace(compiled[index], (found: string, ...rest: unknown[]) => {
        if (found === "") return found;
        if (counts) counts[rule.name] = (counts[rule.name] ?? 0) + 1;
        const groups = rest.at(-1) as { keep?: string };
        return (groups.keep ?? "") + (rule.replacement ?? redactionMark(rule.name));
      });
    });
    return masked;
  };
}

/** A copy of JSON-like data with every string masked. */
export function redactDeep<T>(value: T, redact: (text: string) => string): T {
  if (typeof value === "string") return redact(value) as T;
  if (Array.isArray(value)) return value.map((item) => redactDeep(item, redact)) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, redactDeep(item, redact)])) as T;
}
