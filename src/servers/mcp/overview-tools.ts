import { defaultSource } from "../../context/documents/targets.ts";
import { bindParams, type Params } from "../../core/params.ts";
import { runNamed } from "../../core/run-command.ts";
import { renderFile } from "../../language/render.ts";
import { withoutPriorityMarks } from "../../text/budget.ts";
import type { Tool } from "./tool.ts";

const FORMAT: Params = {
  format: { type: "string", choices: ["markdown", "json"], default: "markdown", summary: "The form of the result" },
};
const MODE: Params = {
  mode: { type: "string", choices: ["basic", "doctor"], default: "basic", summary: "`doctor` checks the whole set-up" },
};

const getContext: Tool = {
  name: "perseus_get_context",
  summary: "This project's whole context, rendered now. Call it first, unless the conversation already holds it",
  effects: ["read"],
  params: FORMAT,
  advertised: ["format"],
  async run(given, ctx) {
    const { format } = bindParams(FORMAT, given, (name) => `\`${name}\``);
    const text = withoutPriorityMarks((await renderFile(defaultSource(ctx), ctx)).text);
    if (format === "markdown") return { text };
    return { text: "", data: { rendered: text, format, workspace: ctx.workspace } };
  },
};

const getHealth: Tool = {
  name: "perseus_get_health",
  summary: "Stale checkpoints, an overlong context source and other upkeep that is due",
  effects: ["read"],
  params: MODE,
  advertised: ["mode"],
  async run(given, ctx) {
    const wanted = bindParams(MODE, given, (name) => `\`${name}\``).mode === "doctor" ? "doctor" : "health";
    // A report of problems is still the report that was asked for.
    return { text: (await runNamed(wanted, {}, ctx)).text() };
  },
};

export const OVERVIEW_TOOLS = [getContext, getHealth];
