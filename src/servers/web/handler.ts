import type { Context } from "../../core/context.ts";
import { describeError, errorCode, Failure } from "../../system/failure.ts";
import { errorResponse } from "../../system/server.ts";
import { refusalOrLogin } from "./browser-login.ts";
import { indexPage } from "./page.ts";
import { ROUTES } from "./routes.ts";
import { sharedRuns } from "./shared-runs.ts";
import { looking, maskerFor, NEEDS_TOKEN, renderContext, type View, type ViewAccess } from "./view.ts";

function statusOf(failure: Failure): number {
  if (errorCode(failure) === "ENOENT") return 404;
  if (errorCode(failure) === NEEDS_TOKEN) return 403;
  return failure.details.exitCode === 2 ? 400 : 500;
}

export function createHandler(access: ViewAccess, base: Context): (request: Request) => Promise<Response> {
  const renders = {
    reader: sharedRuns(() => renderContext(looking(base))),
    peer: sharedRuns(() => renderContext(looking(base).derive({ isForPeer: true }))),
  };

  const render: View["render"] = (audience) => renders[audience]();

  async function answer(request: Request): Promise<Response> {
    if (request.method !== "GET" && request.method !== "HEAD")
      return errorResponse(405, "method not allowed", { allow: "GET, HEAD" });
    const url = URL.parse(request.url);
    const path = url?.pathname.replace(/\/$/, "");
    const route = path === "" ? indexPage : ROUTES.find(({ paths }) => paths.includes(path ?? ""))?.answer;
    if (!url || !route) return errorResponse(404, "not found");
    const ctx = looking(base);
    // The rules from start-up stand in while the config cannot be read.
    let mask = maskerFor(access.token, base);
    try {
      mask = maskerFor(access.token, ctx);
      return await route({ ctx, mask, render, query: url.searchParams, showsOtherProjects: access.showsOtherProjects });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return errorResponse(statusOf(error), mask(describeError(error)));
    }
  }

  return async (request) => refusalOrLogin(request, access) ?? answer(request);
}
