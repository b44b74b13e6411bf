import { EVERY_FILE } from "../../services/assistants/parse-documents.ts";
import type { Rule } from "../../services/assistants/sources.ts";
import { filled } from "../../services/assistants/store.ts";
import { codeSpan, oneLine } from "../../text/markdown.ts";
import type { Adapter } from "./adapters.ts";
import { closed, rewriteToolReferences } from "./agent-body.ts";
import { commandRenamer } from "./command-names.ts";
import { markdownDocument } from "./documents.ts";
import { withoutBraces } from "./globs.ts";
import type { Job } from "./job.ts";
import type { ReportLoss } from "./losses.ts";
import { ruleProvider } from "./placement.ts";
import { pointersTo } from "./pointers.ts";
import { emitAsSkill } from "./translate-skills.ts";

/** The always-on rule that lists those on request, in a folder that has no such rules. */
const POINTERS = "perseus-on-request";
/** Reading a rule this short would cost more than having it. */
const MAX_INLINE_CHARACTERS = 400;

function ruleFile(rule: Rule, adapter: Adapter, lose: ReportLoss): string {
  const templates = adapter.instructionsFrontmatter;
  const body = `${closed(rewriteToolReferences(rule.body, adapter))}\n`;
  if (body.length > (adapter.maxCharacters ?? Infinity))
    lose("body", `it may cut the text at ${adapter.maxCharacters} characters`);
  if (!templates) return markdownDocument(rule.fields, body, rule.file);
  const globs = withoutBraces(rule.globs, rule.file).join(",");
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

function conditionOf({ when, globs, description, name }: Rule): string {
  const subject = oneLine(description).replace(/\.$/, "");
  const isForAnyFile = globs.some((glob) => EVERY_FILE.includes(glob));
  if (when === "globs" && !(isForAnyFile && subject)) return `For files that match ${globs.map(codeSpan).join(", ")}`;
  return subject ? `For ${subject}` : `When asked for the rule ${name}`;
}

/** Such a provider's block has each rule, or a pointer to it. */
function isBlockOnly(provider: Adapter | undefined): boolean {
  return provider !== undefined && provider.instructionsOutputDir === undefined;
}

export function translateRules(job: Job): void {
  const { adapter, adapters, sources, emit, lossIn, addSection, mayGoTo } = job;
  const hasOtherReader = adapters.some(
    ({ instructionsOutputDir, instructionsAlsoRead }) =>
      instructionsOutputDir && instructionsAlsoRead?.includes(adapter.contextFile ?? ""),
  );
  const deferrer = ruleProvider(adapter, adapters, false) ?? adapter;
  const pathOf = (name: string, own: Adapter): string | undefined => {
    const { instructionsOutputDir: folder, instructionsFrontmatter: templates } = own;
    return folder && `${folder}/${name}${own.instructionsExtension ?? (templates ? ".md" : ".instructions.md")}`;
  };
  const pointerFile = pathOf(POINTERS, deferrer);
  const pointed: Rule[] = [];
  const renamers = new Map<Adapter, (text: string) => string>();
  for (const given of sources.rules) {
    if (adapter.isPersonal && !adapter.instructionsOutputDir && !adapter.contextFile) {
      lossIn(given)("file", "it has no file for a person's own rules");
      continue;
    }
    const getsRule = ({ name, contextFile }: Adapter): boolean =>
      (given.targets?.includes(name) ?? true) && !(given.isLocal && contextFile && !job.isLocal(contextFile));
    // A block holds only always-on rules in full. Its pointers serve an assistant that has nothing better.
    const isBlockEnough = given.when === "always" || (!adapter.instructionsOutputDir && !given.isRendered);
    const getters = adapters.filter(getsRule);
    const provider = ruleProvider(adapter, getters, isBlockEnough);
    const second = provider?.contextFile && given.when === "always" ? ruleProvider(adapter, getters, false) : undefined;
    if (second && !ruleProvider(second, getters, true))
      lossIn(given)(
        "twice",
        `it loads a rule twice, from ${provider?.contextFile} and ${second.instructionsOutputDir}`,
      );
    if (isBlockOnly(provider)) continue;
    const own = provider ?? adapter;
    const rule = {
      ...given,
      body: renamers.getOrInsertComputed(own, () => commandRenamer(job.allCommands, own))(given.body),
    };
    const path = pathOf(rule.name, own);
    const body = closed(rule.body);
    if (path && (own.instructionsFrontmatter?.[rule.when] || !own.instructionsFrontmatter))
      emit(path, ruleFile(rule, own, lossIn(rule)), rule);
    else if (!mayGoTo(pointerFile ?? adapter.contextFile, rule)) continue;
    else if (rule.when === "always") addSection(body);
    else if (rule.when === "globs" && body.length <= MAX_INLINE_CHARACTERS && (rule.isRendered || !hasOtherReader)) {
      lossIn(rule)("globs", "it has no conditional rules, so the condition is given in words");
      addSection(`${conditionOf(rule)}:\n\n${body}`);
    } else if (rule.isRendered) {
      // Its source holds directives and not their results, so a pointer would not do.
      emitAsSkill(job, rule, { name: rule.name, description: conditionOf(rule) }, `${body}\n`);
    } else if (!isBlockOnly(ruleProvider(adapter, getters, true))) pointed.push(rule);
  }
  const [first] = pointed;
  if (!first) return;
  for (const rule of pointed) lossIn(rule)("globs", "it cannot load a rule only when needed, so it gets a pointer");
  const body = pointersTo(pointed, "more rules", (rule) => `${conditionOf(rule)}, follow ${codeSpan(rule.file)}.`, job);
  const list: Rule = { ...first, name: POINTERS, file: POINTERS, description: "", when: "always", globs: [], body };
  if (pointerFile) emit(pointerFile, ruleFile(list, deferrer, lossIn(first)), list);
  else addSection(body);
}
