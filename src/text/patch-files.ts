/** The files that a patch in Codex's format adds, changes, moves or deletes. Any other text names none. */
export function patchedFiles(patch: string): string[] {
  const headings = patch.matchAll(/^\*\*\* (?:\w+ File|Move to): (.+)$/gm);
  return Array.from(headings, ([, path = ""]) => path.trim());
}
