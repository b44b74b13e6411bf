import { basename } from "node:path";
import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { isInside } from "../../system/files.ts";
import { decodeText } from "../../text/decode.ts";
import { findRepository } from "../git/repository.ts";
import { trackedTest } from "../git/tracked.ts";
import { actualBytes } from "./apply.ts";
import { lastWritten, wasWrittenByPerseus } from "./store.ts";

const DOCUMENT = /\.(?:md|mdc|markdown|txt|rst|adoc|html)$|^\.\w+(?:rules|hints)$/i;
/** The files that assistants read, which people expect Perseus to write. */
const CONTEXT_FILE =
  /^(?:(?:agents?|claude|gemini|\.?hermes|copilot-instructions|live-context|perseus)(?:\.local|\.override)?\.md|\.\w+(?:rules|hints))$/i;
const PERSONAL_NAME = /\.(?:local|override)\.md$/i;
const OUR_BLOCK = /^\s*<!-- perseus(?:-agents)?:begin /m;

/**
 * Whether a workspace may not write a file that its pack or a link points at. It may write only documents that git
 * tracks, files that Perseus made, and files that assistants read. `keepsText` is for a managed block.
 */
export function isForeignFile(real: string, { keepsText }: { keepsText: boolean }, ctx: Context): boolean {
  const name = basename(real);
  if (CONTEXT_FILE.test(name) && (keepsText || !PERSONAL_NAME.test(name))) return false;
  const [content, record, isDocument] = [actualBytes(real), lastWritten(real, ctx), DOCUMENT.test(name)];
  if (record?.chosen || (!content?.length && isDocument)) return false;
  if (record && (isDocument || !content || wasWrittenByPerseus(real, content, ctx))) return false;
  if (content && OUR_BLOCK.test(decodeText(content))) return false;
  if (!isDocument) return true;
  const repository = findRepository(ctx);
  // Without git, nothing tells a project's documents from a person's.
  if (!repository) return false;
  return !isInside(repository.workTree, real) || !trackedTest(repository, ctx)(displayPath(real, repository.workTree));
}
