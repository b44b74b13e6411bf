// Texts in public repositories, which labels point at by digest so that none is copied here.
// `clones` is a folder that holds each repository's git directory as OWNER+NAME/repo.
import { join } from "node:path";

export interface Publication {
  repository: string;
  commit: string;
}

export function digestOf(text: string): string {
  return Bun.SHA1.hash(text, "hex").slice(0, 6);
}

function byDigest(texts: string[]): Map<string, string> {
  return new Map(texts.map((text) => [digestOf(text), text]));
}

function gitIn(clones: string, repository: string): (words: string[], input?: string) => string {
  const gitDir = join(clones, repository.replace("/", "+"), "repo");
  return (words, input = "") =>
    Bun.spawnSync(["git", "--git-dir", gitDir, ...words], { stdin: Buffer.from(input) }).stdout.toString();
}

/** The person's messages in every version of a conversation that was saved with SpecStory. */
export function publishedMessages({ repository, commit }: Publication, clones: string): Map<string, string> {
  const git = gitIn(clones, repository);
  const changes = git(["log", "-300", "--raw", "--no-abbrev", "--format=", commit, "--", ".specstory/history"]);
  const blobs = new Set(Array.from(changes.matchAll(/ (\w{40}) [AMR]\d*\t/g), ([, blob]) => blob));
  const saved = git(["cat-file", "--batch=_**Agent**_"], [...blobs].join("\n")).replaceAll("\r\n", "\n");
  const turns = saved
    .split(/^(?=_\*\*(?:User|Agent|Assistant)\b.*\*\*_)/m)
    .filter((turn) => turn.startsWith("_**User"));
  const messages = turns.map((turn) =>
    turn
      .replace(/^.*\n/, "")
      .replace(/(?:\n+---)*\s*$/, "")
      .trim(),
  );
  return byDigest(messages);
}

/** The list items in the files that instruct assistants, without their marks. */
export function publishedInstructions({ repository, commit }: Publication, clones: string): Map<string, string> {
  const files = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".cursorrules", ".cursor/rules", "*copilot-instructions.md"];
  const lines = gitIn(clones, repository)(["grep", "-h", "", commit, "--", ...files.map((file) => `:(icase)${file}`)]);
  const items = lines.matchAll(/^[ \t]*(?:[-*]|\d+\.) (.*)/gm);
  return byDigest(Array.from(items, ([, item]) => item.replaceAll("**", "").trim()));
}
