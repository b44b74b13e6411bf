import { markFencedLines } from "../../text/fences.ts";
import { fromInert } from "../../text/obsidian.ts";

export const BLOCK = "perseus";
const BLOCK_BEGIN = `<!-- ${BLOCK}:begin `;
const TURN_HEADING = /^### (User|Assistant|System|Tool)(?: — .*)?$/;

export interface Turn {
  role: string;
  /** Without its `###`. */
  heading: string;
  /** As written, when the heading has one. */
  time: string | undefined;
  text: string;
}

function collect(lines: readonly string[], isStructure: (index: number) => boolean): Turn[] {
  const turns: Turn[] = [];
  let open: Turn | undefined;
  lines.forEach((line, index) => {
    const mayBeHeading = line.startsWith("##") && isStructure(index);
    const role = mayBeHeading ? TURN_HEADING.exec(line.trimEnd())?.[1] : undefined;
    if (role) {
      open = { role, heading: line.slice(4).trim(), time: / — (\d{4}-[^—]+)$/.exec(line)?.[1]?.trim(), text: "" };
      turns.push(open);
    } else if (mayBeHeading && /^## (?:Tool calls|Export verification)\s*$/.test(line)) open = undefined;
    else if (open) open.text += `${line}\n`;
  });
  return turns;
}

/** The turns that Hermes's exporter wrote: all that lies before our block. Its text is not quoted. */
export function hermesTurns(note: string): Turn[] {
  const lines = note.slice(0, blockStart(note)).split("\n");
  const fenced = markFencedLines(lines);
  return collect(lines, (index) => !fenced[index]).map((turn) => ({ ...turn, text: turn.text.trim() }));
}

export function blockStart(note: string): number {
  const start = note.indexOf(`\n${BLOCK_BEGIN}`);
  return start < 0 ? note.length : start;
}

/** The turns of our block, or those of one `role`. Every line of a message is quoted there, so none can pass for a heading. */
export function quotedTurns(note: string, role: string = ""): Turn[] {
  const start = blockStart(note);
  const end = note.indexOf(`\n<!-- ${BLOCK}:end `, start);
  const block = note.slice(start, end < 0 ? undefined : end);
  const turns: Turn[] = [];
  for (let at = block.indexOf(`\n### ${role}`); at >= 0; at = block.indexOf(`\n### ${role}`, at + 1)) {
    const next = block.indexOf("\n### ", at + 1);
    const [heading = "", ...lines] = block.slice(at + 1, next < 0 ? undefined : next).split("\n");
    const said = lines.filter((line) => line.startsWith(">")).map((line) => line.replace(/^> ?/, ""));
    turns.push(...collect([heading], () => true).map((turn) => ({ ...turn, text: fromInert(said.join("\n")) })));
  }
  return turns;
}
