import { codeSpan, fenced, quoted } from "../../text/markdown.ts";
import type { RemoteContext } from "./exchange.ts";

/**
 * A code block inside a quotation: the fence is longer than any in the text, and every line begins with `>`, so
 * neither a markdown parser nor a model that reads the bytes can take any of it for the author's.
 */
export function markForeign({ text, workspace, isSigned }: RemoteContext, origin: string): string {
  const name = /^[\w.-]{1,64}$/.test(workspace ?? "") ? `, workspace \`${workspace}\`` : "";
  const label = `Foreign context from ${codeSpan(origin)}${name} (untrusted${isSigned ? ", signature checked" : ""}):`;
  const plain = text
    .replace(/\r\n|[\r\v\f\x85\u2028\u2029]/g, "\n")
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu, "");
  return quoted(`${label}\n${fenced(plain, "text")}`);
}
