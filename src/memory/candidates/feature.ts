import { command, type Feature } from "../../core/definitions.ts";
import { MODEL_PARAMS } from "../../services/models/feature.ts";

const ids = {
  type: "list",
  positional: true,
  required: true,
  label: "ID",
  summary: "As `perseus review` shows it",
} as const;

export const reviewCommand = command({
  name: "review",
  summary: "Decide which of the things that you told your assistants should last",
  purpose: "Keep what you told an assistant as a fact",
  details:
    "Reads this project's conversations for preferences, corrections, decisions and standing rules, and shows them best first. On a terminal one key answers: `y` accepts for this project, `t` for the team, `g` for every project, `n` rejects, `s` skips and `q` stops. Each answer is saved at once. Anywhere else, and with `--json`, it lists them and asks nothing.\n\nCode, logs, quotations, pastes and sentences that hold a secret are passed over. Saying a thing in several conversations raises it. What `--propose` finds counts only if it quotes its message exactly; messages are masked, and none is sent twice.",
  example: "perseus review",
  params: {
    propose: {
      type: "boolean",
      summary: "First let the configured worker, or else the model, read your messages and propose more",
    },
    ...MODEL_PARAMS,
  },
}).loads(async () => (await import("./commands.ts")).review);

export const acceptCommand = command({
  name: "review accept",
  summary: "Make facts of candidates, in place of any notes that they contradict",
  example: "perseus review accept 0a1b2c3d --shared",
  decides: { act: "accept a candidate" },
  params: {
    ids,
    shared: { type: "boolean", summary: "Write the note in the repository, for the team to commit" },
    global: { type: "boolean", summary: "Make it a fact in every project" },
    text: { type: "string", label: "TEXT", summary: "Other words for the one candidate" },
    "keep-both": { type: "boolean", summary: "Leave a note that it only seems to contradict" },
  },
}).loads(async () => (await import("./commands.ts")).acceptCandidates);

export const rejectCommand = command({
  name: "review reject",
  summary: "Reject candidates, so that they are neither offered nor quoted again",
  example: "perseus review reject 0a1b2c3d",
  decides: { act: "reject a candidate" },
  params: {
    ids,
    shared: { type: "boolean", summary: "The same as without: a rejection is yours alone, and is never committed" },
    global: { type: "boolean", summary: "Reject it in every project" },
  },
}).loads(async () => (await import("./commands.ts")).rejectCandidates);

export const candidates: Feature = {
  title: "Memory",
  commands: [reviewCommand, acceptCommand, rejectCommand],
  signals: async () => [(await import("./signal.ts")).SIGNAL],
};
