// Which secrets a command cannot do without.

/** These serve a report, a cache or a download, so the command does its job without them or with the person's own login. */
const OPTIONAL = new RegExp(
  [
    "^(?:GITHUB|GH)_(?:TOKEN|PAT)",
    "CODECOV|COVERALLS|COVERAGE|CODACY|CODSPEED|DEEPSOURCE|SONAR|QLTY|TEST_REPORTER|RECORD_KEY|ANALYTICS|SENTRY_AUTH",
    "TURBO|^NX_|CACHE|DEVELOCITY|GRADLE|BUILDBUDDY",
    "NPM_(?:AUTH_)?TOKEN|NODE_AUTH_TOKEN|COMPOSER_AUTH|DOCKER_?HUB",
  ].join("|"),
  "i",
);
/** One that is followed by `||` has a stand-in. */
const IN_WORKFLOW = /\bsecrets(?:\.|\[')([\w-]+)(?![\w-]|(?:'\])? *\|\|)/g;
const IN_SHELL = /\$[{(]?(\w*(?:TOKEN|SECRET|API_KEY|PASSWORD))\b/g;

function namesNeeded(text: string, mention: RegExp): boolean {
  return text.matchAll(mention).some(([, name = ""]) => !OPTIONAL.test(name));
}

export function shellNeedsSecret(script: string): boolean {
  return namesNeeded(script, IN_SHELL);
}

/** Of a workflow's script, or the value of one of its variables. */
export function workflowNeedsSecret(text: unknown, variable: string = ""): boolean {
  return typeof text === "string" && namesNeeded(text, IN_WORKFLOW) && !OPTIONAL.test(variable);
}
