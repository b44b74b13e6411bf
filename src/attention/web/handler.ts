import type { Context } from "../../core/context.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { createRedactor, findTokens, redactDeep } from "../../text/redaction.ts";
import { usesHermes } from "../board/places.ts";
import { withInbox } from "../cards/store.ts";
import { checkSite, cookieForLink, isLoggedIn } from "./access.ts";
import { BoardMemory } from "./board-memory.ts";
import { ApiError, badInput, readBody } from "./input.ts";
import { CONTENT_POLICY, FILES, type PageFile, SHELL } from "./page.ts";
import { ROUTES, type Route } from "./routes.ts";

export const INBOX_HEADERS = {
  "content-security-policy": CONTENT_POLICY,
  "cross-origin-opener-policy": "same-origin",
  "referrer-policy": "same-origin",
};

/** The route, and the card or collector that its path names. */
function findRoute(method: string, path: string): [Route, string] {
  const [, group, subject = "", rest] = /^\/api\/(tasks|policy|cards)\/([^/]+)(.*)$/.exec(path) ?? [];
  const shape = group ? `/api/${group}/:name${rest}` : path;
  const route = ROUTES[`${method} ${shape}`];
  if (!route) throw new ApiError(404, "NOT_FOUND", `there is no route ${method} ${path}`);
  const name = subject.replace(/%3A/gi, ":");
  if (group && !/^\w[\w.:-]*$/.test(name))
    throw badInput(`"${name}" is not a ${group === "policy" ? "collector" : "card id"}`);
  return [route, name];
}

/** A config that cannot be read has no masking rules to offer, so only the built-in ones apply to its error. */
function configError(ctx: Context): ApiError | undefined {
  try {
    ctx.redact("");
    usesHermes(ctx);
    return undefined;
  } catch (error) {
    return new ApiError(500, "CONFIG_ERROR", createRedactor(findTokens)(describeError(error)));
  }
}

function wordFailure(ctx: Context, route: Route, failure: Failure): ApiError {
  const message = ctx.redact([describeError(failure), failure.details.evidence].filter(Boolean).join("\n"));
  if (failure.details.exitCode === 2) return badInput(message);
  if (!route.isListing) return new ApiError(400, "OPSCTL_ERROR", message);
  return usesHermes(ctx) ? new ApiError(502, "HERMES_ERROR", message) : new ApiError(500, "BOARD_ERROR", message);
}

function fileResponse({ text, type }: PageFile, status = 200): Response {
  return new Response(text, { status, headers: { "content-type": `${type}; charset=utf-8` } });
}

function followLink(code: string, request: Request, ctx: Context): Response {
  const cookie = cookieForLink(code, request, ctx);
  if (!cookie && !isLoggedIn(request, ctx)) return fileResponse(SHELL, 401);
  const headers = { location: "./", ...(cookie && { "set-cookie": cookie }) };
  return new Response(null, { status: 303, headers });
}

async function answer(request: Request, ctx: Context, isDemo: boolean, memory: BoardMemory): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  const method = request.method === "HEAD" ? "GET" : request.method;
  const file = method === "GET" ? FILES.get(pathname) : undefined;
  if (file) return fileResponse(file);
  // Not on HEAD, which is how a program checks a link without following it.
  if (request.method === "GET" && pathname === "/login")
    return followLink(searchParams.get("code") ?? "", request, ctx);
  if (method === "GET" && pathname === "/api/health") return Response.json({ ok: true, app: "keryx" });
  // The demo's board is invented and runs nothing, so there is nothing to protect.
  if (!isDemo && !isLoggedIn(request, ctx))
    throw new ApiError(
      401,
      "UNAUTHORIZED",
      "log in with `perseus keryx login`, or send the bearer token that `perseus keryx login --token` prints",
    );
  const [route, name] = findRoute(method, pathname);
  const input = method === "POST" ? await readBody(request) : Object.fromEntries(searchParams);
  try {
    const data = await withInbox(ctx, (inbox) => route.run({ inbox, name, input, isDemo, memory }));
    const body = data instanceof Uint8Array ? data : JSON.stringify(redactDeep(data, (text) => ctx.redact(text)));
    return new Response(body, { headers: { "content-type": "application/json;charset=utf-8" } });
  } catch (error) {
    throw error instanceof Failure ? (configError(ctx) ?? wordFailure(ctx, route, error)) : error;
  }
}

export function createHandler(ctx: Context, bound: string, isDemo: boolean): (request: Request) => Promise<Response> {
  const proxies = (ctx.host.env.KERYX_ALLOWED_HOSTS ?? "").split(",").map((name) => name.trim());
  const memory = new BoardMemory();
  return async (request) => {
    try {
      checkSite(request, { host: bound, proxies });
      return await answer(request, ctx.fresh(), isDemo, memory);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const { status, code, message } = error;
      const headers = status === 401 ? { "www-authenticate": "Bearer" } : undefined;
      return Response.json({ ok: false, error: { code, message } }, { status, headers });
    }
  };
}
