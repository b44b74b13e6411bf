import { join } from "node:path";
import * as z from "zod/mini";
import type { Context } from "../../core/context.ts";
import { StoredJson } from "../../core/stored-json.ts";
import { readText } from "../../core/text-files.ts";
import { createFile } from "../../system/writes.ts";
import { randomHex } from "../../text/scalars.ts";
import type { NewComment, Task } from "./board.ts";
import { keryxFolder } from "./places.ts";

const sealShape = z.object({
  key: z.string().check(z.regex(/^[0-9a-f]{64}$/, "must be 64 hex digits")),
  /** Unix seconds. Comments older than this could not have been sealed. */
  since: z.int(),
});
export type Seal = z.infer<typeof sealShape>;

const SEAL = new StoredJson({
  version: 1,
  shape: sealShape,
  remedy: "Restore a backup of this seal key, or move it away and let each class earn its trust again.",
});

export function sealPath(ctx: Context): string {
  return join(keryxFolder(ctx), "seal.json");
}

/** Made on first use. */
export function loadSeal(ctx: Context): Seal {
  const path = sealPath(ctx);
  const seal = SEAL.read(path);
  if (seal) return seal;
  createFile(path, SEAL.text({ key: randomHex(32), since: Math.floor(ctx.now() / 1000) }), { private: true });
  return SEAL.parse(readText(path), path);
}

/** The signature, as an author's name. With the nonce, a decision that is made again differs from a copied comment. */
function authorFor(seal: Seal, nonce: string, task: Pick<Task, "id" | "body">, body: string): string {
  const hasher = new Bun.CryptoHasher("sha256", seal.key);
  hasher.update(`${nonce}\n${task.id}\n${task.body.length}\n${task.body}\n${body}`);
  return `keryx:${nonce}:${hasher.digest("hex").slice(0, 32)}`;
}

/** The seal goes in the author's name, so the comment stays the bare document that other Keryx readers expect. */
export function sealed(seal: Seal, task: Pick<Task, "id" | "body">, document: object): NewComment {
  const body = JSON.stringify(document);
  return { author: authorFor(seal, randomHex(6), task, body), body };
}

/** Whether this Perseus wrote that comment, on that card, when the card read as it does now. */
export function isSealed(seal: Seal, task: Pick<Task, "id" | "body">, { author, body }: NewComment): boolean {
  return author.startsWith("keryx:") && author === authorFor(seal, author.slice(6, 18), task, body);
}
