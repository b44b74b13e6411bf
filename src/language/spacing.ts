import type { Node } from "./tree.ts";

/** A line that follows a quote or a table directly would be read as part of it. */
function needsBlankAfter(text: string): boolean {
  const lead = text[text.lastIndexOf("\n", text.length - 2) + 1];
  return lead === ">" || lead === "|";
}

/** Joins what each node gave, adding or dropping a blank line only beside a directive that fills its line. */
export function joinResults(texts: readonly string[], nodes: readonly Node[]): string {
  const parts: string[] = [];
  let owesBlank = false;
  texts.forEach((text, index) => {
    const node = nodes[index];
    const fillsLine = node?.kind === "call" && node.position === "line";
    if (text !== "") {
      parts.push(owesBlank && text[0] !== "\n" ? `\n${text}` : text);
      owesBlank = fillsLine && needsBlankAfter(text);
      return;
    }
    const last = parts.at(-1) ?? "";
    const followsBlank = last.endsWith("\n\n") || (last === "\n" && parts.at(-2)?.endsWith("\n"));
    // It stood as a paragraph and gave nothing, so one of its two blank lines goes with it.
    if (!fillsLine || !followsBlank || (texts[index + 1] ?? "\n")[0] !== "\n") return;
    parts.pop();
    if (last !== "\n") parts.push(last.slice(0, -1));
  });
  return parts.join("");
}
