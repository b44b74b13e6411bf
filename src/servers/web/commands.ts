import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { Failure } from "../../system/failure.ts";
import { randomHex } from "../../text/scalars.ts";
import type { serveCommand } from "./feature.ts";

type ServeArgs = ArgsOf<typeof serveCommand>;

const TOKEN_BYTES = 32;

function generateToken(): Report {
  const token = randomHex(TOKEN_BYTES);
  return { data: { token }, text: () => `${token}\n`, verbatim: true };
}

function refuseMixedFlags(args: ServeArgs): void {
  const hasTcp = args.tcp !== undefined;
  if (!args.lsp && (args.stdio || hasTcp || args["allow-lsp-mutations"])) {
    throw new Failure("--stdio, --tcp and --allow-lsp-mutations belong to --lsp", { hint: "Add --lsp.", exitCode: 2 });
  }
  if (args.stdio && hasTcp) throw new Failure("--stdio and --tcp exclude each other", { exitCode: 2 });
}

export async function serve(args: ServeArgs, ctx: Context): Promise<Report | undefined> {
  if (args["generate-token"]) return generateToken();
  refuseMixedFlags(args);
  ctx.requireWorkspace();
  if (args.lsp) await (await import("../lsp/server.ts")).serveLanguage(args.tcp, args["allow-lsp-mutations"], ctx);
  else await (await import("./listen.ts")).serveHttp(args, ctx);
  return undefined;
}
