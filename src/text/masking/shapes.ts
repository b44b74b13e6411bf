import { byShape, type Finder, type Shape } from "./rule.ts";
import { isSecretLiteral, looksMadeUp, looksRandom, standsForNothing } from "./values.ts";

function shape(name: string, clues: readonly string[], pattern: () => RegExp, applies?: Shape["applies"]): Shape {
  return { name, clues, pattern, applies };
}

/** In `http://host:8080/@name`, a port and a path stand where a password would. */
function isUrlPassword(value: string): boolean {
  return !/^\d{1,5}[/?#]/.test(value) && isSecretLiteral(value, "password", "password passwd pass pwd secret token");
}

/** Finds secrets that their shape gives away, where a prefix does not. */
export const findShaped: Finder = byShape([
  // An unfinished block is masked to its last Base64 line: a byte cap may have cut it.
  shape(
    "private_key",
    ["private key"],
    () =>
      /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:[^-]|-(?!----)){0,20000}-----END [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----|(?:\s{1,20}[\w-]{1,20}: .{1,80}){0,3}(?:(?:\s|\\[nr]){1,20}[A-Za-z0-9+/=]{16,})+)/g,
  ),
  shape(
    "private_key",
    ["private-lines"],
    () => /Private-Lines: \d+\r?\n(?<value>[A-Za-z\d+/=]{16,}(?:\r?\n[A-Za-z\d+/=]+$)*)/gm,
  ),
  shape("jwt", ["eyj"], () => /(?<![\w-](?<!\\[nrt]|[[\d]m|%[\dA-F]{2}))eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{4,}/g),
  shape(
    "slack_webhook",
    ["hooks.slack.com"],
    () => /hooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/]{20,}/g,
    (url) => !/X{12}/.test(url),
  ),
  shape("discord_webhook", ["/api/webhooks/"], () => /discord(?:app)?\.com\/api\/webhooks\/\d+\/[\w-]{20,}/g),
  shape(
    "webhook",
    ["webhook.office", "hooks.zapier"],
    () => /(?:office\.com\/webhookb2|zapier\.com\/hooks\/catch)\/(?<value>[\w@/-]{12,})/g,
  ),
  shape("discord_token", ["discord", "bot "], () => /\b[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}/g),
  shape("telegram_token", [":aa"], () => /\d{8,10}:AA[\w-]{30,}/g),
  shape("azure_client_secret", ["7q~", "8q~"], () => /[\w~.-]{3}[78]Q~[\w~.-]{31,}/g),
  shape("terraform_token", [".atlasv1."], () => /[A-Za-z\d]{14}\.atlasv1\.[\w=-]{40,}/g),
  shape("mailchimp_key", ["-us"], () => /\b[\da-f]{32}-us\d{1,2}\b/g),
  shape(
    "password_hash",
    ["$2a$", "$2b$", "$2y$", "$6$", "$apr1$", "$argon2"],
    () => /\$(?:2[aby]|6|apr1|argon2(?:id|i|d))\$[\w$./+=,]{28,}/g,
  ),
  shape("sentry_dsn", ["sentry.io"], () => /https:\/\/(?<value>[0-9a-f]{32})(?=@[\w.-]{0,80}sentry\.io)/g),
  shape(
    "bearer_token",
    ["authorization"],
    () =>
      /authorization\\?["']?\]?(?: ?[:=]|,| =>)? ?\\?["'`]?(?:bearer|basic|token|bot|api-?key|ssws|negotiate) (?<value>[\w.~+/:|-]{8,}=*)/gi,
    (value) => !standsForNothing(value) && (looksMadeUp(value) || /=$|^[A-Za-z]*[a-z][A-Z][A-Za-z]*$/.test(value)),
  ),
  shape("bearer_token", ["bearer "], () => /\bbearer (?<value>[\w.~+/-]{12,}=*)/gi, looksMadeUp),
  shape(
    "url_password",
    ["://"],
    () => /:\/\/[^\s:/"']{0,128}:(?<value>[^\s/"']{1,256}|[^\s"'@]{1,128})(?=@[\w[$<{])/g,
    isUrlPassword,
  ),
  shape("url_password", ["://"], () => /:\/\/(?<value>[\w-]{20,256})(?=(?::|:x-oauth-basic)?@\w)/g, looksRandom),
]);
