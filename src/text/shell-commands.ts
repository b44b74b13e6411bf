// Splits shell text into commands and their words, without running or expanding anything.

export interface ShellWord {
  /** With its quotes. */
  text: string;
  /** Its offset in the text. */
  at: number;
}

export interface ShellCommand {
  /** Without comments and redirections. There may be none. */
  words: ShellWord[];
  /** The line end, or the one of `;&|()`, that follows it. */
  end: string;
}

const TOKEN =
  /#.*|\d?(?:<<-?|[<>]+&?)[ \t]*[^\s;&|()<>]*|[\n;&|()]|(?:[^\s;&|()<>"'\\]|\\.|"(?:[^"\\]|\\[\s\S])*"|'[^']*')+/g;

export function* shellCommands(script: string): Generator<ShellCommand> {
  let words: ShellWord[] = [];
  for (const { 0: text, index: at } of `${script}\n`.matchAll(TOKEN)) {
    if ("\n;&|()".includes(text)) {
      yield { words, end: text };
      words = [];
    } else if (!/^(?:#|\d?[<>])/.test(text)) words.push({ text, at });
  }
}
