import { type Command, command, directive, type Listener } from "../../core/definitions.ts";
import { hasNotifyTarget } from "./settings.ts";

const id = { type: "string", positional: true, required: true, summary: "The card's id" } as const;

export const workCommand = command({
  name: "keryx work",
  summary: "Run ready cards through the configured worker",
  details: [
    "It runs one card at a time, the most urgent first, and any number may run at once. A run that fails, times out, crashes or is no longer covered by its decision goes back to the inbox.",
    "A second attempt goes on from the branch `keryx/ID`, and so does an undo until you merge it. A fix for failed checks starts from the commit that failed. Cards about Perseus's own records run in the checkout. Drafting a review needs a worker that may run `gh pr`.",
  ].join("\n\n"),
  example: "perseus keryx work --once",
  params: { once: { type: "boolean", summary: "Run what is ready now, then exit; 1 if a card needs review" } },
}).loads(async () => (await import("./work-command.ts")).work);

export const briefCommand = command({
  name: "keryx brief",
  summary: "Print what a worker is told of a card, or exit 1 if it may not run",
  example: "perseus keryx brief t_1a2b3c4d",
  params: { id },
}).loads(async () => (await import("./work-command.ts")).brief);

export const collectCommand = command({
  name: "keryx collect",
  summary: "Run the collectors and store their cards",
  details:
    "`perseus` is built in, `keryx.github` turns on `github`, and `keryx.collectors` adds more. A built-in card comes back with its cause, but Perseus's own findings do not once you have dismissed them.",
  example: "perseus keryx collect mail --dry-run",
  params: {
    name: { type: "string", positional: true, summary: "Only this collector" },
    "dry-run": { type: "boolean", summary: "Run and check them, and store nothing" },
  },
}).loads(async () => (await import("./commands.ts")).collect);

export const tickCommand = command({
  name: "keryx tick",
  summary: "Do one round of collecting, timeouts, proposals, held pushes and digest",
  details:
    "A step that fails does not stop the others, and makes the exit code 1. It also sends crashed runs back to the inbox. The scheduled job keeps your present `PATH`.",
  example: "perseus keryx tick --work --schedule",
  params: {
    work: { type: "boolean", summary: "Also run the ready cards" },
    quiet: { type: "boolean", summary: "Print nothing unless something failed" },
    schedule: { type: "boolean", summary: "Have the system's scheduler run this, instead of running it now" },
    unschedule: { type: "boolean", summary: "Remove that job" },
    "dry-run": { type: "boolean", summary: "Only print that job" },
    every: { type: "integer", default: 5, min: 1, max: 1440, label: "MINUTES", summary: "The job's interval" },
    scheduler: {
      type: "string",
      choices: ["cron", "systemd", "launchd", "schtasks"],
      summary: "By default the system's own",
    },
    env: { type: "list", label: "NAME", summary: "A variable whose present value the job needs" },
  },
}).loads(async () => (await import("./tick-command.ts")).tick);

export const pushCommand = command({
  name: "keryx push",
  summary: "Send the pushes that are due",
  details:
    "An interrupt is pushed when it is made, and a result with `result_delivery: push` when its run ends. Each tick tries held and failed pushes again, until a digest has named them. `hook notify` starts this command by itself, for an assistant that may still be waiting after the delay.",
  example: "perseus keryx push",
  params: {
    after: { type: "integer", default: 0, min: 0, max: 3600, label: "SECONDS", summary: "Wait this long first" },
  },
}).loads(async () => (await import("./commands.ts")).push);

export const digestCommand = command({
  name: "keryx digest",
  summary: "Send the outcomes and held interrupts that nobody has been told of",
  details:
    "With nothing to report it prints `[SILENT]` and sends nothing. The daily and weekly digests go out at the first tick from `keryx.digest_hour`, outside quiet hours.",
  example: "perseus keryx digest --preview",
  params: {
    preview: { type: "boolean", summary: "Print it, and send nothing" },
    cadence: { type: "string", choices: ["daily", "weekly"], default: "daily", summary: "Which digest" },
  },
}).loads(async () => (await import("./commands.ts")).digest);

export const targetsCommand = command({
  name: "keryx delivery-targets",
  summary: "List the configured webhook or command, and where Hermes can send",
  example: "perseus keryx delivery-targets --platform telegram",
  params: { platform: { type: "string", summary: "Only this platform" } },
}).loads(async () => (await import("./commands.ts")).deliveryTargets);

export const askCommand = command({
  name: "keryx ask",
  summary: "Put a question or a proposed action in the user's inbox",
  details:
    "The card always waits for the person. Asking the same again gives the same card, with its state. Picking a choice needs no worker. An action is shown in full, and rated irreversible and external, so no rule or timeout can run it.",
  example: 'perseus keryx ask "Drop Node 20?" --choice Yes --choice "Not yet"',
  params: {
    title: { type: "string", positional: true, required: true, summary: "One line" },
    summary: { type: "string", summary: "The facts" },
    choice: { type: "list", summary: "An answer to offer" },
    action: { type: "string", summary: "A prompt to run if approved" },
    urgent: { type: "boolean", summary: "Notify now" },
    key: { type: "string", summary: "What makes two questions the same; by default all their words" },
  },
  tool: { params: ["title", "summary", "choice", "action", "urgent"], effects: ["write"] },
}).loads(async () => (await import("./ask-commands.ts")).ask);

export const resultCommand = command({
  name: "keryx result",
  summary: "Read the user's answer to a card from `keryx ask`",
  details: "It reads only the questions that were asked in this workspace.",
  example: "perseus keryx result t_1a2b3c4d",
  params: { id },
  tool: { params: ["id"], effects: ["read"] },
}).loads(async () => (await import("./ask-commands.ts")).result);

export const skillCommand = command({
  name: "keryx skill",
  summary: "Print one of Keryx's skills, for an assistant to follow",
  example: "perseus keryx skill collector-creator",
  params: {
    name: {
      type: "string",
      positional: true,
      choices: ["collector-creator", "collector", "worker"],
      default: "collector-creator",
      summary: "Which skill",
    },
  },
}).loads(async () => (await import("./skill-command.ts")).skill);

export const attentionDirective = directive({
  name: "attention",
  summary: "The cards that wait for the user, most urgent first",
  details:
    "It shows only the cards that name this workspace; the others are in `keryx list` and the web inbox. `limit=0` gives only a count.",
  example: "@attention limit=5",
  params: {
    limit: { type: "integer", default: 10, min: 0, max: 1000, summary: "How many cards to show" },
    quiet: { type: "boolean", summary: "Print nothing when there are none" },
  },
  effects: ["read"],
  personal: true,
}).loads(async () => (await import("./directives.ts")).attention);

export const LOOP_COMMANDS: readonly Command[] = [
  collectCommand,
  workCommand,
  tickCommand,
  pushCommand,
  digestCommand,
  targetsCommand,
  askCommand,
  resultCommand,
  briefCommand,
  skillCommand,
];

export const pushListener: Listener = {
  event: "interrupt-created",
  job: "pushing the interrupt",
  when: hasNotifyTarget,
  load: async () => (await import("./push.ts")).pushInterrupts,
};
