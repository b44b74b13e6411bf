// Where a message goes, and the shape it takes there.
import type { Context } from "../../core/context.ts";
import { configuredProgram } from "../../services/workers/store.ts";
import { errorCode, Failure } from "../../system/failure.ts";
import { parseHttpUrl, sendRequest } from "../../system/http.ts";
import { askHermes, hermesChannels, operand, requireHermes, succeeded } from "../hermes/program.ts";
import { KERYX } from "../settings.ts";
import { CUT_SHORT, outputOf, wasSignalled } from "./programs.ts";
import { LOOP } from "./settings.ts";

const SEND_TIMEOUT_SECONDS = 30;
const PROBE_TIMEOUT_SECONDS = 5;

export interface Message {
  kind: "interrupt" | "result" | "digest";
  title: string;
  text: string;
  isUrgent: boolean;
  link: string;
}

export interface Target {
  platform: string;
  /** Safe to store and show: the rest of a webhook's address is a credential. */
  label: string;
  /** Throws what would stop a send, such as a missing program or a server that is down. It sends no message. */
  requireReady(): unknown;
  send(message: Message): Promise<unknown>;
}

type Request = { headers: Record<string, string>; body: string };

/** A zero-width space keeps `@everyone`, `<@U1>` and `<!channel>` from calling anyone. */
function withoutMentions(text: string): string {
  return text.replace(/<(?=[!@#])|(?<!\w)@(?=[\w&!])/g, "$&\u200b");
}

/** RFC 2047, which ntfy decodes. */
function headerText(text: string): string {
  const isPlain = /^[ -~]*$/.test(text) && !/=\?|\\/.test(text);
  return isPlain ? text : `=?UTF-8?B?${Buffer.from(text).toString("base64")}?=`;
}

function asJson(value: object): Request {
  return { headers: { "content-type": "application/json" }, body: JSON.stringify(value) };
}

const SHAPES = {
  ntfy: ({ kind, title, text, isUrgent, link }: Message): Request => ({
    headers: {
      "content-type": "text/plain; charset=utf-8",
      title: headerText(title),
      priority: isUrgent ? "5" : { interrupt: "4", result: "3", digest: "2" }[kind],
      click: encodeURI(link),
    },
    body: text,
  }),
  slack: ({ text }: Message): Request =>
    asJson({
      text: withoutMentions(text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")),
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
    }),
  webhook: ({ kind, title, text, isUrgent, link }: Message): Request =>
    asJson({ kind, title, text: withoutMentions(text), urgent: isUrgent, link }),
};

function authorization(ctx: Context): Record<string, string> {
  const name = ctx.setting(LOOP.tokenVariable);
  if (name === null) return {};
  const token = ctx.host.env[name]?.trim() ?? "";
  if (/^[!-~]+$/.test(token)) return { authorization: `Bearer ${token}` };
  throw new Failure(`the variable ${name} holds no token`, {
    hint: `Set it, or remove \`${LOOP.tokenVariable.key}\`.`,
  });
}

function webhook(named: string | undefined, address: string, ctx: Context): Target {
  const url = parseHttpUrl(address);
  const known = url.hostname === "hooks.slack.com" ? "slack" : url.hostname.startsWith("ntfy.") ? "ntfy" : "webhook";
  const platform = (named?.toLowerCase() ?? known) as keyof typeof SHAPES;
  const send = async (message: Message): Promise<void> => {
    const { headers, body } = SHAPES[platform](message);
    const request = { headers: { ...headers, ...authorization(ctx) }, body, timeoutSeconds: SEND_TIMEOUT_SECONDS };
    const { status } = await sendRequest(url, { ...request, skipBody: true });
    if (status < 200 || status > 299) {
      throw new Failure(`${url.origin} answered with status ${status}`, {
        hint: `Check \`${KERYX.notifyTarget.key}\`.`,
        code: status === 504 ? CUT_SHORT : undefined,
      });
    }
  };
  const requireReady = (): Promise<unknown> => {
    authorization(ctx);
    // Only the origin is asked, since any request to the hook itself might notify someone.
    return sendRequest(url.origin, { method: "HEAD", timeoutSeconds: PROBE_TIMEOUT_SECONDS, skipBody: true });
  };
  return { platform, label: `${platform}+${url.origin}`, requireReady, send };
}

async function sendThroughHermes(target: string, text: string, ctx: Context): Promise<void> {
  requireHermes(ctx);
  const reply = await askHermes(ctx, ["send", "--to", target, operand(withoutMentions(text))]).catch((error) => {
    throw new Failure(error.message, { code: errorCode(error) ?? CUT_SHORT });
  });
  if (wasSignalled(reply.exitCode)) throw new Failure("`hermes send` was ended by a signal", { code: CUT_SHORT });
  succeeded(reply);
}

async function requireHermesPlatform(platform: string, ctx: Context): Promise<void> {
  requireHermes(ctx);
  if ((await hermesChannels(ctx, undefined)).some(([name]) => name === platform.toLowerCase())) return;
  throw new Failure(`Hermes lists no channel on ${platform}`, { hint: "See `perseus keryx delivery-targets`." });
}

export function configuredTarget(ctx: Context): Target | undefined {
  const argv = ctx.setting(LOOP.notifyCommand);
  const target = ctx.setting(KERYX.notifyTarget)?.trim() || (argv.length > 0 ? "command" : "");
  if (target === "") return undefined;
  const [, shape, address] = /^(?:(ntfy|slack|webhook)[+:])?(https?:\/\/.*)$/i.exec(target) ?? [];
  if (address) return webhook(shape, address, ctx);
  if (target === "command" && argv.length > 0) {
    const errand = { key: LOOP.notifyCommand.key, argv, timeoutSeconds: SEND_TIMEOUT_SECONDS };
    const send = ({ text, kind }: Message): Promise<string> =>
      outputOf({ ...errand, stdin: `${text}\n`, env: { KERYX_KIND: kind } }, ctx);
    const requireReady = (): string => configuredProgram(argv[0] ?? "", errand.key, ctx);
    return { platform: "command", label: "command", requireReady, send };
  }
  if (target === "command" || target.startsWith("-") || target.includes("://")) {
    throw new Failure(`\`${KERYX.notifyTarget.key}\` is not a target`, {
      hint: `Write a Hermes target, ntfy+URL, slack+URL or a URL, or set \`${LOOP.notifyCommand.key}\`.`,
    });
  }
  const send = ({ text }: Message): Promise<void> => sendThroughHermes(target, text, ctx);
  const platform = target.split(":")[0] as string;
  return { platform, label: target, requireReady: () => requireHermesPlatform(platform, ctx), send };
}

/** Whether a send that failed this way may have arrived all the same. */
export function mayHaveArrived(error: unknown): boolean {
  const code = errorCode(error) ?? "";
  return code === CUT_SHORT || /RESET|Closed|EPIPE|Malformed/.test(code);
}
