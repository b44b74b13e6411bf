export interface Reply {
  summary: string;
  changed: string | undefined;
  blocked: string | undefined;
}

/** Separates a worker's last message from its `CHANGED:` and `BLOCKED:` lines. */
export function readReply(output: string): Reply {
  const lines = output.split(/\r?\n/);
  const marked = lines.map((line) => /^[\s*`]{0,8}(CHANGED|BLOCKED)\**:[\s*]*(.*)/.exec(line));
  const said = (word: string): string | undefined => marked.findLast((match) => match?.[1] === word)?.[2]?.trim();
  const summary = lines.filter((_, index) => !marked[index]).join("\n");
  return { summary: summary.trim(), changed: said("CHANGED"), blocked: said("BLOCKED") };
}
