import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { displayPath } from "../../core/workspace.ts";
import { isPositive, readLabelled, type Suggestion, suggestionLogPath } from "../../memory/suggestion-log/store.ts";
import { Failure } from "../../system/failure.ts";
import { realPath } from "../../system/files.ts";
import { writeFile } from "../../system/writes.ts";
import { plural } from "../../text/markdown.ts";
import type { exportCommand } from "./feature.ts";
import { followed } from "./tokens.ts";

type Args = ArgsOf<typeof exportCommand>;

function firstPattern(answer: string): string {
  const lines = answer.split("\n").map((line) => line.trim());
  return lines.find((line) => /^[-*] /.test(line)) ?? lines.find(Boolean) ?? "";
}

function example(entry: Suggestion, format: Args["format"], ctx: Context): object {
  const prompt = ctx.redact(entry.prompt || entry.task);
  const answer = ctx.redact(followed(entry) ?? "");
  const label_source = entry.accepted ? "explicit" : "inferred";
  if (format === "alpaca") return { instruction: prompt, input: "", output: answer, label_source };
  return { prompt, completion: format === "jsonl" ? answer : firstPattern(answer), label_source };
}

export function exportDataset(args: Args, ctx: Context): Report {
  const output = realPath(args.output ? ctx.path(args.output) : join(ctx.stateDir, "daedalus_dataset.jsonl"));
  if (output === realPath(suggestionLogPath(ctx))) {
    throw new Failure("the output is the suggestion log itself", { hint: "Name another file with --output." });
  }
  const positive = readLabelled(ctx).filter(isPositive);
  const entries = positive.filter((entry) => entry.accepted || args["include-inferred"]);
  const lines = entries.map((entry) => `${JSON.stringify(example(entry, args.format, ctx))}\n`);
  writeFile(output, lines.join(""), { private: true });
  const unanswered = entries.filter((entry) => !followed(entry)).length;
  if (unanswered > 0) {
    const examples = plural(unanswered, "example has", "examples have");
    ctx.warn(`${examples} an empty answer. Give one with \`perseus oracle accept ID --choice NAME\`.`);
  }
  const leftOut = positive.length - entries.length;
  const more = leftOut > 0 ? ` --include-inferred adds ${leftOut}.` : "";
  return {
    data: { output, format: args.format, exported: entries.length, inferred_left_out: leftOut },
    text: () => `Exported ${plural(entries.length, "example")} to ${displayPath(output, ctx.host.cwd)}.${more}`,
  };
}
