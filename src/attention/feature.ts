import { command, type Feature } from "../core/definitions.ts";
import { HERMES_COMMANDS } from "./hermes/declarations.ts";
import { attentionDirective, LOOP_COMMANDS, pushListener } from "./loop/declarations.ts";
import { LOOP } from "./loop/settings.ts";
import { KERYX } from "./settings.ts";
import { WEB_COMMANDS } from "./web/declarations.ts";

const id = { type: "string", positional: true, required: true, summary: "The card's id" } as const;
const file = {
  type: "string",
  positional: true,
  required: true,
  summary: "A JSON file; `-` reads standard input",
} as const;
const collector = { type: "string", positional: true, required: true, summary: "Such as `keryx-email`" } as const;
const preview = { type: "boolean", summary: "Say what would happen and change nothing" } as const;

const cards = () => import("./cards/commands.ts");
const documents = () => import("./cards/document-commands.ts");
const policies = () => import("./policy/policy-commands.ts");

export const createCommand = command({
  name: "keryx create-card",
  summary: "Store a card, which then runs silently, waits for review or interrupts",
  details:
    "Prints JSON with `id`, `status` and `disposition`. A repeated idempotency key gives the existing card unchanged, even a dismissed one. Secrets are masked before storing.",
  example: "perseus keryx create-card card.json",
  params: { file },
}).loads(async () => (await cards()).create);

const autoExecuteCommand = command({
  name: "keryx auto-execute",
  summary: "Store a card only if it may run silently",
  example: "perseus keryx auto-execute card.json",
  params: { file },
}).loads(async () => (await cards()).autoExecute);

export const listCommand = command({
  name: "keryx list",
  summary: "List cards, oldest first: id, status, source and title",
  purpose: "Attention: the decisions that wait for you",
  insteadOf: ["attention", "cards"],
  example: "perseus keryx list --status blocked",
  params: {
    status: {
      type: "string",
      choices: ["triage", "todo", "scheduled", "ready", "running", "blocked", "review", "done", "archived"],
      summary: "`blocked` cards wait for you. By default all but `archived`",
    },
    source: { type: "string", summary: "Only cards from this source" },
    limit: { type: "integer", default: 500, min: 0, max: 1_000_000, summary: "How many of the newest to list" },
  },
}).loads(async () => (await cards()).list);

export const showCommand = command({
  name: "keryx show",
  summary: "Print a card with its options and history",
  details: "Exits 1 when the card's body is not valid.",
  example: "perseus keryx show t_1a2b3c4d",
  params: { id },
}).loads(async () => (await cards()).show);

const explainCommand = command({
  name: "keryx explain",
  summary: "Give the rule and evidence behind a card's disposition, and what it may run now",
  example: "perseus keryx explain t_1a2b3c4d",
  params: { id },
}).loads(async () => (await cards()).explain);

export const executeCommand = command({
  name: "keryx execute",
  summary: "Approve one of a card's options",
  details:
    "The card becomes ready for a worker. A policy proposal is applied at once, and neither an answer nor accepting a built-in card needs a worker. After a failed run, the same option keeps its feedback.",
  example: "perseus keryx execute t_1a2b3c4d --option remind",
  decides: { act: "approve a card" },
  params: {
    id,
    option: { type: "string", required: true, summary: "The option's id" },
    feedback: { type: "string", label: "TEXT", summary: "Words for the worker; required when the option needs input" },
    dispatch: { type: "boolean", summary: "Ask Hermes to start it now" },
  },
}).loads(async () => (await cards()).execute);

export const dismissCommand = command({
  name: "keryx dismiss",
  summary: "Archive waiting cards; their class goes back to cold",
  details: "For several ids it prints `cards`, with what happened to each.",
  example: 'perseus keryx dismiss t_1a2b3c4d --reason "Returned it already"',
  decides: { act: "dismiss a card" },
  params: {
    id: { ...id, type: "list", summary: "The cards' ids" },
    reason: { type: "string", label: "TEXT", summary: "Why" },
    irrelevant: { type: "boolean", summary: "They are no longer relevant, so confidence stays as it is" },
  },
}).loads(async () => (await cards()).dismiss);

const cancelCommand = command({
  name: "keryx cancel",
  summary: "Take back a dismissal, or an approval that has not run",
  details:
    "The card waits in the inbox again, and the decision no longer counts. A queued silent card can be taken back too. On Hermes a dismissal is final, since Hermes cannot bring back an archived card.",
  example: "perseus keryx cancel t_1a2b3c4d",
  decides: { act: "take back a decision" },
  params: { id },
}).loads(async () => (await cards()).cancel);

const markReviewedCommand = command({
  name: "keryx mark-reviewed",
  summary: "Clear a finished card from the review log",
  example: "perseus keryx mark-reviewed t_1a2b3c4d",
  decides: { act: "review a card" },
  params: { id },
}).loads(async () => (await cards()).reviewed);

const undoCommand = command({
  name: "keryx undo",
  summary: "Reverse or correct what a card did, as far as that can be done",
  details: [
    "It makes a new card, whose worker is told your feedback and the first result. For a `reversible` option that card runs the `undo_prompt`, and for a `compensable` one it sends a correction that is labelled as one. Both are ready at once. For an option that is irreversible or has a floor, it waits for you, and offers a read-only plan. If you dismiss it, you can ask again.",
    "It exits 1 when nothing ran or the option was read-only. For a built-in card that needed no worker it exits 1 too, and says how to put it back by hand.",
  ].join("\n\n"),
  example: "perseus keryx undo t_1a2b3c4d",
  decides: { act: "undo a card" },
  params: { id },
}).loads(async () => (await cards()).undo);

export const regretCommand = command({
  name: "keryx regret",
  summary: "Say that a card had the wrong disposition; its class goes back to cold",
  example: "perseus keryx regret t_1a2b3c4d --kind should_have_asked",
  decides: { act: "record a regret" },
  params: {
    id,
    kind: {
      type: "string",
      required: true,
      choices: ["should_have_acted", "should_have_asked"],
      summary: "What would have been right",
    },
    note: { type: "string", label: "TEXT", summary: "Why" },
  },
}).loads(async () => (await cards()).regret);

export const defaultResolveCommand = command({
  name: "keryx default-resolve",
  summary: "Apply the defaults of interrupts that nobody answered in time",
  details:
    "`after` is `PnW`, `PnDTnHnMnS`, or a full time with its offset. The wait starts at the push or digest that names the card, or with no notify target when the card is stored. If a full time has passed by then, you get as long as it lay after `created_at`, and at least 15 minutes. A timeout neither earns nor resets confidence.",
  example: "perseus keryx default-resolve --preview",
  params: { preview },
}).loads(async () => (await cards()).defaultResolve);

export const metricsCommand = command({
  name: "keryx metrics",
  summary: "Count approvals, overrides, silent runs and regrets",
  details:
    "A silent run counts once it has ended. It is safe if it succeeded and you did not regret it. Shadow agreement is the share of your decisions, dismissals included, that picked the rule's option. Proposals, undos and waiting assistants are left out.",
  example: "perseus keryx metrics --window 7d",
  params: { window: { type: "string", summary: "A whole number and `s`, `m`, `h`, `d` or `w`. By default all time" } },
}).loads(async () => (await cards()).metrics);

export const policyShowCommand = command({
  name: "keryx policy show",
  summary: "Print a collector's rules and the track record of each class",
  details:
    "Confidence belongs to one collector and class, and rests on its newest 200 decisions since the last dismissal or regret. Picking the primary option is an approval, and picking another is an override. A card counts once, and a decision that you took back does not count. It also says why a class is not trusted, and why a rule is not in force.",
  example: "perseus keryx policy show keryx-email",
  params: { collector },
}).loads(async () => (await policies()).show);

export const policyScanCommand = command({
  name: "keryx policy scan",
  summary: "Propose, as cards, the promotions and demotions that history supports",
  details: [
    "A trusted class is offered a shadow rule for `self` and `reversible` options, and then to make that rule active, if it would have run one of the cards that you decided. An active rule is proposed for shadow when its class is warming, and for removal when it is cold. A proposal is withdrawn when its rule is revoked or its class loses trust.",
    "A tick scans too. But after you dismiss a proposal or revoke a rule, it does not ask again until the class has gone cold and earned its trust anew.",
  ].join("\n\n"),
  example: "perseus keryx policy scan keryx-email --preview",
  decides: { act: "scan a policy", unless: "preview" },
  params: { collector, preview },
}).loads(async () => (await policies()).scan);

const policyProposeCommand = command({
  name: "keryx policy propose",
  summary: "Make a card that proposes the first rule of a policy file",
  example: "perseus keryx policy propose policy.json",
  params: { file },
}).loads(async () => (await policies()).propose);

export const policyRevokeCommand = command({
  name: "keryx policy revoke",
  summary: "Stop a rule at once, and make a card that proposes removing it",
  details: "Until the card is approved the rule is in shadow. Run by an assistant, this only makes the card.",
  example: "perseus keryx policy revoke keryx-email --rule r-email-receipt",
  params: { collector, rule: { type: "string", required: true, summary: "The rule's id" } },
}).loads(async () => (await policies()).revoke);

const policyApplyCommand = command({
  name: "keryx policy apply",
  summary: "Apply an approved proposal, once",
  example: "perseus keryx policy apply t_1a2b3c4d",
  decides: { act: "change a policy" },
  params: { id },
}).loads(async () => (await policies()).apply);

export const schemaCommand = command({
  name: "keryx schema",
  summary: "Print the JSON Schema of a Keryx document",
  example: "perseus keryx schema action-item",
  params: {
    name: {
      type: "string",
      positional: true,
      required: true,
      summary: "The kind of document",
      choices: [
        "action-item",
        "execution-decision",
        "dismissal-decision",
        "policy-decision",
        "outcome",
        "policy",
        "notification",
        "regret",
        "collector-state",
        "correction",
      ],
    },
  },
}).loads(async () => (await documents()).schema);

export const templateCommand = command({
  name: "keryx template-card",
  summary: "Print a valid card to fill in",
  example: "perseus keryx template-card --source email",
  params: {
    source: { type: "string", default: "example", summary: "Where its items come from" },
    collector: { type: "string", summary: "By default `keryx-` and the source" },
  },
}).loads(async () => (await documents()).template);

const VALIDATED = [
  ["card", "action-item"],
  ["decision", "execution-decision"],
  ["state", "collector-state"],
  ["policy-decision", "policy-decision"],
  ["outcome", "outcome"],
  ["policy", "policy"],
  ["dismissal", "dismissal-decision"],
  ["correction", "correction"],
] as const;

const validateCommands = VALIDATED.map(([kind, schema]) =>
  command({
    name: `keryx validate-${kind}`,
    aliases: kind === "policy" ? ["keryx policy validate"] : undefined,
    summary: `Check a file against the \`${schema}\` schema`,
    example: `perseus keryx validate-${kind} ${kind}.json`,
    params: { file },
  }).loads(async () => (await documents()).validatorOf(schema)),
);

export const attention: Feature = {
  title: "Working together",
  checks: async () => (await import("./hermes/checks.ts")).CHECKS,
  commands: [
    listCommand,
    showCommand,
    explainCommand,
    executeCommand,
    dismissCommand,
    cancelCommand,
    markReviewedCommand,
    undoCommand,
    regretCommand,
    createCommand,
    autoExecuteCommand,
    defaultResolveCommand,
    metricsCommand,
    policyShowCommand,
    policyScanCommand,
    policyProposeCommand,
    policyRevokeCommand,
    policyApplyCommand,
    templateCommand,
    schemaCommand,
    ...validateCommands,
    ...LOOP_COMMANDS,
    ...HERMES_COMMANDS,
    ...WEB_COMMANDS,
  ],
  directives: [attentionDirective],
  settings: [...Object.values(KERYX), ...Object.values(LOOP)],
  listeners: [pushListener],
};
