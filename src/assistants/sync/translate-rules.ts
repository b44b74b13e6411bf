import type { Rule } from "../../services/assistants/sources.ts";
import { filled } from "../../services/assistants/store.ts";
import { codeSpan, oneLine } from "../../text/markdown.ts";
import type { Adapter } from "./adapters.ts";
import { closed, rewriteToolReferences } from "./agent-body.ts";
import { markdownDocument } from "./documents.ts";
import type { Job } from "./job.ts";
import type { ReportLoss } from "./losses.ts";
import { ruleProvider } from "./placement.ts";

function ruleFile(rule: Rule, adapter: Adapter, lose: ReportLoss): string {
  const templates = adapter.instructionsFrontmatter;
  const body = `${closed(rewriteToolReferences(rule.body, adapter))}\n`;
  if (body.length > (adapter.maxCharacters ?? Infinity))
    lose("body", `it may cut the text at ${adapter.maxCharacters} characters`);
  if (!templates) return markdownDocument(rule.fields, body, rule.file);
  if (!templates[rule.when]) lose("alwaysApply", "it has no rules on request, so this one is always on");
  const globs = rule.globs.join(",");
  const values = {
    "{name}": rule.name,
    "{description}": rule.description || undefined,
    "{globs}": rule.globs,
    "{globs,}": globs,
  };
  const text = markdownDocument(filled(templates[rule.when] ?? templates.always, values), body, rule.file);
  return adapter.unquotedGlobs && rule.when === "globs"
    ? text.replace(/^globs: '(.*)'$/m, () => `globs: ${globs}`)
    : text;
}

/** A context file is always loaded, so a rule for some files states them, and is a pointer where a reader has its own copy. */
function ruleSection(rule: Rule, { adapter, adapters, lossIn }: Job): string {
  const body = closed(rule.body);
  if (rule.when === "always") return body;
  lossIn(rule)("globs", "it has no conditional rules, so the condition is given in words");
  const condition =
    rule.when === "globs"
      ? `For files that match ${rule.globs.map(codeSpan).join(", ")}`
      : `For ${oneLine(rule.description || rule.name).replace(/\.$/, "")}`;
  const hasOtherReader = adapters.some((other) => other.instructionsAlsoRead?.includes(adapter.contextFile ?? ""));
  return hasOtherReader && !rule.isRendered
    ? `${condition}, follow ${codeSpan(rule.file)}.`
    : `${condition}:\n\n${body}`;
}

export function translateRules(job: Job): void {
  const { adapter, adapters, sources, emit, lossIn, sections } = job;
  for (const rule of sources.rules) {
    const provider = ruleProvider(adapter, adapters, rule.when === "always");
    if (provider && provider.instructionsOutputDir === undefined) continue;
    const own = provider ?? adapter;
    const {
      instructionsOutputDir: folder,
      instructionsExtension = own.instructionsFrontmatter ? ".md" : ".instructions.md",
    } = own;
    if (folder !== undefined)
      emit(`${folder}/${rule.name}${instructionsExtension}`, ruleFile(rule, own, lossIn(rule)), rule);
    else if (adapter.contextFile) sections.push(ruleSection(rule, job));
  }
}
