/** Markup that is safe to send. Only `html` and `markdownHtml` make it. */
export interface Html {
  readonly markup: string;
}

type Part = Html | string | number | false | undefined | readonly Part[];

function markupOf(part: Part): string {
  if (part === false || part === undefined) return "";
  if (typeof part !== "object") return Bun.escapeHTML(part);
  return "markup" in part ? part.markup : part.map(markupOf).join("");
}

/** A template whose values are escaped, unless they are markup already. */
export function html(literals: TemplateStringsArray, ...parts: Part[]): Html {
  return { markup: literals.map((literal, index) => literal + markupOf(parts[index])).join("") };
}

/** Puts headings under the page's own, with no level skipped. */
function nestHeadings(markup: string, topLevel: number): string {
  const open: number[] = [];
  return markup.replace(/<(\/?)h([1-6])>/g, (_, slash: string, digit: string) => {
    if (!slash) {
      while ((open.at(-1) ?? 0) >= Number(digit)) open.pop();
      open.push(Number(digit));
    }
    return `<${slash}h${Math.min(6, topLevel + open.length - 1)}>`;
  });
}

/**
 * Users' markdown, with raw HTML as text, images as their descriptions, and links only to the web. The parser escapes
 * every `<`, `>` and `"` of the text, so the patterns here meet only tags of its own.
 */
export function markdownHtml(markdown: string, topLevel: number): Html {
  const markup = Bun.markdown
    .html(markdown, { noHtmlBlocks: true, noHtmlSpans: true })
    .replace(/<img [^>]*>/g, (tag) => `<span class="muted">[image: ${/ alt="([^"]*)"/.exec(tag)?.[1] ?? ""}]</span>`)
    .replace(/<a [^>]*>/g, (tag) => {
      const address = /^<a href="((?:https?:\/\/|mailto:)[^"]*)"/i.exec(tag)?.[1];
      return address ? `<a href="${address}" rel="noreferrer">` : "<a>";
    })
    .replace(/<input [^>]*>/g, (tag) => (tag.includes(" checked") ? "☑ " : "☐ "))
    .replaceAll("<blockquote>\n<p>⚠", '<blockquote class="warning">\n<p>⚠')
    // What scrolls sideways must be in reach of the keyboard.
    .replace(/<(pre|table)>/g, '<$1 tabindex="0">');
  return { markup: nestHeadings(markup, topLevel) };
}
