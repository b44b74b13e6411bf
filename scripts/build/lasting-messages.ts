// Reads the messages that lasting-labels.json points at, in conversations that their authors published with SpecStory.
// They are model-labelled, and none is copied here. A sentence is lasting if a later conversation would need it: a rule,
// a preference, a decision, or a fact about the project or its users. Messages that could go either way are left out.
import labels from "./lasting-labels.json";
import { digestOf, publishedMessages } from "./published.ts";

export interface LabelledMessage {
  /** Of the repository. */
  owner: string;
  message: string;
  isLasting(sentence: string): boolean;
}

export function labelledMessages(clones: string): LabelledMessage[] {
  return labels.flatMap(({ repository, commit, messages, lastingSentences }) => {
    const published = publishedMessages({ repository, commit }, clones);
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
