import { matchAt, type Span } from "./rule.ts";
import { JUDGED_LENGTH, looksRandom } from "./values.ts";

const ALNUM = /[A-Za-z\d]+/y;
const UPPER = /[A-Z\d]+/y;
const HEX = /[\da-f]+/y;
const URL_SAFE = /[\w-]+/y;
const DOTTED = /[\w-]+(?:\.[\w-]+)*/y;
const BASE64 = /[\w+/=-]+/y;

type Vendor = readonly [name: string, prefixes: string, body: RegExp, minLength: number];

/**
 * Tokens that announce their issuer. Most of the prefixes are those that gitleaks (MIT) lists. The lengths are
 * lower than the issuers', so that a token which was cut short still counts. Every hook masks, so one pass looks the
 * prefixes up here, where a scanner would run a pattern for each issuer.
 */
const VENDORS: readonly Vendor[] = [
  ["anthropic_api_key", "sk-ant-", URL_SAFE, 16],
  ["openai_api_key", "sk-proj- sk-svcacct- sk-admin- sk-or-v1- sk-", URL_SAFE, 20],
  ["model_api_key", "gsk_ xai- pplx- r8_ nvapi- csk- fw_ tvly- pcsk_ lsv2_ jina_ tgp_v1_", URL_SAFE, 20],
  ["huggingface_token", "hf_ api_org_", ALNUM, 30],
  ["github_token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", DOTTED, 20],
  [
    "gitlab_token",
    "glpat- gldt- glrt- glptt- glcbt- glft- glffct- glimt- glagent- gloas- glsoat- GR1348941",
    DOTTED,
    16,
  ],
  ["atlassian_token", "ATATT ATCTT ATBB", BASE64, 21],
  ["aws_access_key_id", "AKIA ASIA ABIA ACCA", UPPER, 16],
  ["aws_bedrock_key", "ABSK bedrock-api-key-", BASE64, 60],
  ["google_api_key", "AIza", URL_SAFE, 30],
  ["google_oauth_secret", "GOCSPX- ya29. 1//0", DOTTED, 24],
  ["alibaba_access_key_id", "LTAI", ALNUM, 16],
  ["digitalocean_token", "dop_v1_ doo_v1_ dor_v1_", ALNUM, 32],
  ["hosting_token", "HRKU- nfp_ rnd_ vcp_ fo1_ sbp_ sb_secret_ napi_ pul- sha256~ tskey-", URL_SAFE, 24],
  ["hosting_token", "fm1a_ fm1r_ fm2_", BASE64, 60],
  ["planetscale_token", "pscale_tkn_ pscale_pw_ pscale_oauth_", DOTTED, 24],
  ["databricks_token", "dapi", HEX, 32],
  ["vault_token", "hvs. hvb. hvr.", URL_SAFE, 24],
  ["doppler_token", "dp.pt. dp.st. dp.sa. dp.ct.", DOTTED, 32],
  ["1password_token", "ops_eyJ", BASE64, 40],
  ["age_secret_key", "AGE-SECRET-KEY-1", ALNUM, 40],
  ["slack_token", "xoxa- xoxb- xoxc- xoxd- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-", URL_SAFE, 10],
  ["stripe_key", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_", BASE64, 16],
  ["square_token", "sq0atp- sq0csp-", URL_SAFE, 22],
  ["shopify_token", "shpat_ shpca_ shppa_ shpss_", ALNUM, 32],
  ["facebook_token", "EAA", URL_SAFE, 60],
  ["twilio_key", "SK", HEX, 32],
  ["sendgrid_key", "SG.", DOTTED, 40],
  ["mailgun_key", "key-", ALNUM, 32],
  ["mail_api_key", "xkeysib- xsmtpsib- re_", URL_SAFE, 28],
  ["pypi_token", "pypi-Ag", URL_SAFE, 20],
  ["npm_token", "npm_", ALNUM, 36],
  ["registry_token", "dckr_pat_ dckr_oat_ rubygems_ CLOJARS_", URL_SAFE, 24],
  ["registry_token", "AKCp cmVmdGtu oy2", ALNUM, 40],
  ["sentry_token", "sntrys_ sntryu_", BASE64, 20],
  ["monitoring_token", "glsa_ glc_ eyJrIjoi NRAK- NRII- phx_", BASE64, 24],
  ["monitoring_token", "dt0c01.", DOTTED, 40],
  ["ci_token", "CCIPAT_ CCIPRJ_ bkua_ sqp_ squ_ sqa_ sgp_ pnu_ PMAK-", URL_SAFE, 32],
  ["workspace_token", "lin_api_ lin_oauth_ ntn_ figd_ pat-na1- pat-eu1- rdme_ CFPAT-", URL_SAFE, 32],
  ["workspace_token", "secret_", ALNUM, 40],
  ["mapbox_token", "sk.eyJ", DOTTED, 40],
  ["secret_key", "sk_", ALNUM, 24],
];

/** No token is shorter than this, and few words are so long. */
const LONG_WORD = /[\w.~+/=-]{15,}/g;
/** A token starts a word, unless what comes before it is the tail of an escape, a colour code or a percent code. */
const MAY_PRECEDE = /(?:^|[^A-Za-z\d]|\\[nrt]|[[\d]m|%[\dA-F]{2})$/;

let byOpening: Map<number, { prefix: string; vendor: Vendor }[]> | undefined;

function openingAt(text: string, at: number): number {
  return text.charCodeAt(at) * 128 + text.charCodeAt(at + 1);
}

function tokenAt(text: string, start: number): Span | undefined {
  byOpening ??= Map.groupBy(
    VENDORS.flatMap((vendor) => vendor[1].split(" ").map((prefix) => ({ prefix, vendor }))),
    ({ prefix }) => openingAt(prefix, 0),
  );
  const candidates = byOpening.get(openingAt(text, start));
  if (!candidates) return undefined;
  for (const { prefix, vendor } of candidates) {
    if (!text.startsWith(prefix, start)) continue;
    const before = text.slice(Math.max(0, start - 3), start);
    // A prefix of letters alone turns up by chance in Base64.
    if (!MAY_PRECEDE.test(before) || (/^[A-Za-z\d]+$/.test(prefix) && /\w[+/]$/.test(before) && prefix.length < 4))
      continue;
    const [name, , body, minLength] = vendor;
    const from = start + prefix.length;
    const opening = matchAt(body, text.slice(from, from + JUDGED_LENGTH), 0) ?? "";
    if (opening.length < minLength || isWritten(opening, prefix)) continue;
    return { start, end: from + (matchAt(body, text, from)?.length ?? 0), name };
  }
  return undefined;
}

/** Whether a body is a placeholder, or the rest of an identifier that happens to start like a token. */
function isWritten(body: string, prefix: string): boolean {
  if (/x{12}|X{12}|EXAMPLE$|your[_-]|YOUR_/.test(body)) return true;
  if (looksRandom(body) || /\d{9}/.test(body)) return false;
  return /^[a-z]+\d?(?:[-_.][a-z]*\d{0,4})+$/.test(body) || (prefix.length < 4 && /[-_]/.test(body));
}

/** Finds tokens by their issuers' prefixes, in one pass whose cost does not grow with the list. */
export function findVendorTokens(text: string): Span[] {
  const spans: Span[] = [];
  for (const { index, 0: word } of text.matchAll(LONG_WORD)) {
    for (let at = index, last = index + word.length - 15; at <= last; at++) {
      const span = tokenAt(text, at);
      if (!span) continue;
      spans.push(span);
      at = span.end - 1;
    }
  }
  return spans;
}
