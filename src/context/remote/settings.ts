import {
  booleanSetting,
  gateSetting,
  integerSetting,
  listSetting,
  numberSetting,
  type Setting,
  textSetting,
} from "../../core/settings.ts";
import { isYamlMap } from "../../text/yaml.ts";

const MEBIBYTE = 1024 * 1024;

const tokenVariable: Setting<string | Record<string, string> | null> = {
  key: "foreign.token_env",
  summary:
    "The environment variable whose value `@perseus` sends to every listed server as a bearer token, or a map from a server's URL to its variable.",
  fallback: null,
  expects: "a variable's name, or a map from URLs to names",
  guard: "always",
  read(value) {
    if (typeof value === "string") return value;
    const isNames = isYamlMap(value) && Object.values(value).every((name) => typeof name === "string");
    return isNames ? (value as Record<string, string>) : undefined;
  },
};

export const REMOTE = {
  enabled: booleanSetting("foreign.enabled", true, "False turns `@perseus URL` off.", { guard: "when-on" }),
  resolverEnabled: booleanSetting("foreign_resolver.enabled", true, "As `foreign.enabled`. Both must be true.", {
    guard: "when-on",
  }),
  allowlist: listSetting(
    "foreign_resolver.allowlist",
    [],
    "The servers that `@perseus` may read, each an origin with an optional path. Empty allows none.",
    { guard: "always" },
  ),
  urlAllowlist: listSetting("foreign_resolver.url_allowlist", [], "More entries for `foreign_resolver.allowlist`.", {
    guard: "always",
    aliases: ["foreign.url_allowlist"],
  }),
  blockPrivate: booleanSetting(
    "foreign_resolver.block_private_ips",
    true,
    "Refuse servers at private addresses, loopback aside.",
    { guard: "when-off", aliases: ["foreign.block_private_ips"] },
  ),
  allowInternal: gateSetting("foreign.allow_internal", "Let `@perseus` read listed servers at private addresses."),
  tokenVariable,
  secret: textSetting(
    "foreign.shared_secret",
    null,
    "32 or more characters, with which `serve` signs `/api/context` and `@perseus` checks it.",
    { guard: "always", aliases: ["foreign_resolver.hmackey"], protects: /^foreign\w*\..*(secret|hmac)/ },
  ),
  verifySignatures: booleanSetting(
    "foreign.verify_signatures",
    true,
    "Refuse an answer that is not signed with the shared secret. Left unset, it applies once there is a secret.",
    { guard: "when-off", aliases: ["foreign_resolver.verify_signatures"] },
  ),
  verifyTls: booleanSetting("foreign.tls_verify", true, "Check the server's certificate.", { guard: "when-off" }),
  timeout: numberSetting("foreign.timeout_s", 10, "Seconds that one `@perseus` may take, redirects included.", {
    guard: "always",
    aliases: ["foreign_resolver.timeout_s"],
    min: 0.01,
    max: 600,
  }),
  maxBytes: integerSetting("foreign.max_response_bytes", MEBIBYTE, "The size at which an answer is refused.", {
    guard: "always",
    min: 1,
    max: 16 * MEBIBYTE,
  }),
  maxRedirects: integerSetting("foreign.max_redirects", 2, "How many redirects `@perseus` follows.", {
    guard: "always",
    max: 10,
  }),
};
