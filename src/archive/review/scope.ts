const PERSONAL = /^(?:remember\S* (?:that )?)?(?:i|my|call me)\b/i;
const NAMES_ITS_PROJECT = /\b(?:this|the|our) (?:repo|repository|project|codebase)\b/i;
const ABOUT_THE_WORK = /\b(?:we|our|here|the team)\b|(?:^|[\s`])\.?[\w-]{2,}\/[\w.*-]*(?<!\/or)(?![\w/]*:)/i;

/** Whether a statement plainly concerns the project in which it was made, and not the person or all their work. */
export function concernsProject(text: string, projectName: string): boolean {
  const isNamed = text
    .toLowerCase()
    .split(/[^\p{L}\d_-]+/u)
    .includes(projectName.toLowerCase());
  return NAMES_ITS_PROJECT.test(text) || (!PERSONAL.test(text) && (isNamed || ABOUT_THE_WORK.test(text)));
}
