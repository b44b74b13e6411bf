import { findTool, withoutLauncher } from "./tools.ts";

const SHIPPING_WORD = /^(?:[\w:-]+:)?(?:deploy|publish|release|upload|push)(?:[:A-Z_-].*)?$/;
const SHIPPING_PROGRAM =
  /^(?:(?:\S*\/)?(?:deploy|publish|release|upload)[\w.-]*|semantic-release|np|vercel|scp|ssh|aws|gcloud|az|kubectl|helm (?:install|upgrade)|(?:terraform|tofu) apply|pulumi up|(?:op|doppler|infisical) run)(?: |$)/;
const HARMLESS =
  /^(?:echo|printf|cp|mv|rm|mkdir|ls|cat|grep|find|test|\[+|case|for|export|dotnet publish|cmake|shellcheck|puts|print)(?: |$)|--dry-run|--snapshot|MavenLocal/;

/** Whether a command sends something out of this machine, or asks for a secret. */
export function ships(words: readonly string[]): boolean {
  const line = withoutLauncher(words);
  if (HARMLESS.test(line) || (!/^(?:mvn|gradle|sbt|rake)/.test(line) && findTool(line))) return false;
  const isVerb = (word: string, at: number): boolean =>
    at > 0 &&
    SHIPPING_WORD.test(word) &&
    !/^(?:-c|--(?:config\w*|profile|mode|preset|buildtype))$/.test(words[at - 1] ?? "");
  return SHIPPING_PROGRAM.test(line) || words.some(isVerb);
}
