// Reads the messages that lasting-labels.json points at, in conversations that their authors published with SpecStory.
// They are model-labelled, and none is copied here. A sentence is lasting if a later conversation would need it: a rule,
// a preference, a decision, or a fact about the project or its users. Messages that could go either way are left out.
import { join } from "node:path";
import labels from "./lasting-labels.json";

export interface LabelledMessage {
  /** Of the repository. */
  owner: string;
  message: string;
  isLasting(sentence: string): boolean;
}

function digestOf(text: string): string {
  return Bun.SHA1.hash(text, "hex").slice(0, 6);
}

/** The person's messages in every version of a saved conversation, by the digest that the labels use. */
function publishedMessages(gitDir: string, commit: string): Map<string, string> {
  const git = (words: string[], input = ""): string =>
    Bun.spawnSync(["git", "--git-dir", gitDir, ...words], { stdin: Buffer.from(input) }).stdout.toString();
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
  return new Map(messages.map((message) => [digestOf(message), message]));
}

export function labelledMessages(clones: string): LabelledMessage[] {
  return labels.flatMap(({ repository, commit, messages, lastingSentences }) => {
    const published = publishedMessages(join(clones, repository.replace("/", "+"), "repo"), commit);
    const lasting = new Set(lastingSentences.match(/.{6}/g));
    return Array.from(messages.match(/.{6}/g) ?? [], (digest) => {
      const message = published.get(digest);
      if (message === undefined) throw new Error(`${repository} has no message ${digest}`);
      return {
        owner: repository.replace(/\/.*/, ""),
        message,
        isLasting: (text: string) => lasting.has(digestOf(text)),
      };
    });
  });
}
