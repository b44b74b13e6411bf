import type { Context } from "../../core/context.ts";
import { isInside, realPath } from "../../system/files.ts";
import { Checkout } from "./checkout.ts";
import { documentOf, roleOf } from "./documents.ts";
import type { Finding } from "./finding.ts";
import { PathHistory } from "./path-history.ts";
import { verifyDocuments } from "./verify.ts";

/** The findings in an editor's text, which may not be saved. A file that no assistant is given has none. */
export function verifyBuffer(path: string, text: string, ctx: Context): Finding[] {
  const checkout = new Checkout(ctx);
  const real = realPath(path);
  const role =
    roleOf(checkout.pathOf(path)) ??
    (/\/\.perseus\/(?:notes|memory-bank)\//.test(`/${checkout.pathOf(real)}`) ? "note" : undefined);
  const document = documentOf(real, text, role);
  if (!isInside(checkout.root, real) || (!role && document.role !== "source")) return [];
  return verifyDocuments([document], checkout, PathHistory.hurried(checkout));
}
