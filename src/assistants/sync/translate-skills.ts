import { MANUAL, POLICY_FILE, POLICY_KEY } from "../../services/assistants/manual-marks.ts";
import type { Source } from "../../services/assistants/sources.ts";
import { setConfigKey } from "../../text/config-edit.ts";
import { decodeText } from "../../text/decode.ts";
import { setFrontmatterFields } from "../../text/frontmatter.ts";
import type { JsonMap } from "../../text/key-path.ts";
import { commandRenamer } from "./command-names.ts";
import { markdownDocument } from "./documents.ts";
import type { Job } from "./job.ts";
import { leastSharedFolder } from "./placement.ts";
import { addIndex } from "./pointers.ts";

/** As Claude Code spells it, and so the sources. */
export const SHELL_LINE = /(?<![\w`])!`([^`\n]+)`/g;
const MANUAL_POLICY = `${POLICY_KEY[0]}:\n  ${POLICY_KEY[1]}: false\n`;

function reportManual({ adapter, lossIn }: Job, source: Source): void {
  if (adapter.manualSkills || adapter.file) return;
  lossIn(source)(MANUAL, `the model may use it unasked, since \`${MANUAL}\` has no effect there`, true);
}

/** For an agent, a command or a rule that the target has no other place for. */
export function emitAsSkill(job: Job, source: Source, fields: JsonMap, body: string): void {
  const { adapter, adapters, sources, emit, lossIn } = job;
  const folder = leastSharedFolder(adapter, adapters);
  const asSkills: Source[][] = [
    sources.skills,
    adapter.agentsAs === "skills" ? sources.agents : [],
    adapter.commandsAs ? sources.commands : [],
  ];
  const rival = asSkills.flat().find(({ name }) => name === source.name);
  if (folder === undefined) lossIn(source)("file", "it has no place for this");
  else if (rival && rival.file !== source.file) lossIn(source)("file", "it would become a skill, and one has its name");
  else {
    emit(`${folder}/${source.name}/SKILL.md`, markdownDocument(fields, body, source.file), source);
    if (fields[MANUAL] !== true) return;
    reportManual(job, source);
    if (adapter.manualSkills === "policy") emit(`${folder}/${source.name}/${POLICY_FILE}`, MANUAL_POLICY, source);
  }
}

export function translateSkills(job: Job): void {
  const { adapter, sources, skillPlace, emit } = job;
  if (skillPlace === undefined) {
    if (adapter.agentsAs === "context") addIndex("Skills", sources.skills, job);
    return;
  }
  // One copy serves all who read the folder, so it is written for all of them.
  const { folder, readers } = skillPlace;
  const marks = readers.map(({ manualSkills }) => manualSkills);
  const renamed = commandRenamer(job.allCommands, readers[0] ?? adapter);
  for (const skill of sources.skills) {
    const { name, description, head, body, fields, file, isManual } = skill;
    // Some assistants skip a skill without a name, and some one whose name is not its folder's.
    const added: JsonMap = fields.name === name ? {} : { name };
    if (fields.description !== description) added.description = description;
    if (isManual && marks.includes("field") && fields[MANUAL] !== true) added[MANUAL] = true;
    const text = head + renamed(body);
    emit(`${folder}/${name}/SKILL.md`, Object.keys(added)[0] ? setFrontmatterFields(text, added, file) : text, skill);
    if (isManual) reportManual(job, skill);
    if (!adapter.runsSkillShell && !adapter.file && body.search(SHELL_LINE) >= 0)
      job.lossIn(skill)("shell lines", "it does not run a skill's shell lines");
    const needsPolicy = isManual && marks.includes("policy");
    for (const { path, bytes, mode } of skill.files) {
      const isPolicy = needsPolicy && path === POLICY_FILE;
      const content = isPolicy
        ? setConfigKey(decodeText(bytes), POLICY_KEY, false, file.replace(/SKILL\.md$/, path))
        : bytes;
      emit(`${folder}/${name}/${path}`, content, skill, mode);
    }
    if (needsPolicy && !skill.files.some(({ path }) => path === POLICY_FILE))
      emit(`${folder}/${name}/${POLICY_FILE}`, MANUAL_POLICY, skill);
  }
}
