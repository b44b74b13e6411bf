import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  inputRequired,
  inputResponse,
  type Tool as Listing,
  Server,
} from "@modelcontextprotocol/server";
import type { Context } from "../../core/context.ts";
import { allCommands, allDirectives, type Feature } from "../../core/definitions.ts";
import { VERSION } from "../../core/version.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { nearMiss } from "../../text/near-miss.ts";
import { redactDeep } from "../../text/redaction.ts";
import { commandTool } from "./command-tools.ts";
import { directiveTool } from "./directive-tools.ts";
import { listedNames } from "./listed.ts";
import { OVERVIEW_TOOLS } from "./overview-tools.ts";
import { allowlists, refusal } from "./policy.ts";
import { lastResortProject, noProject, projectOfRoots, sharedServer, startingProject } from "./project.ts";
import { type Given, knownArguments, listing, type Tool } from "./tool.ts";

/** A client answers `roots/list` without asking a person, so one that has not answered by then never will. */
const ROOTS_TIMEOUT_MS = 10_000;

export function allTools(features: readonly Feature[]): Tool[] {
  return [
    ...OVERVIEW_TOOLS,
    ...allDirectives(features).map(directiveTool),
    ...allCommands(features).flatMap((command) => commandTool(command) ?? []),
  ];
}

/** Config is read again for each request, and no handler can reach the streams that carry the protocol. */
function requestContext(ctx: Context, warnings: string[] = []): Context {
  const { host, workspace } = ctx;
  const stderr = (text: string): void => {
    warnings.push(text);
    host.stderr(text);
  };
  const readStdin = (): never => {
    throw new Failure("`-` stands for standard input, which a tool does not have", { hint: "Send the text itself." });
  };
  const detached = { cwd: workspace, stdout: stderr, stderr, readStdin, isTerminal: () => false };
  return ctx.derive({ host: detached, workspace });
}

function listTools(tools: readonly Tool[], ctx: Context): Listing[] {
  try {
    const usual = allowlists(ctx).length > 0 ? undefined : listedNames(ctx);
    return tools.filter((tool) => (usual?.includes(tool.name) ?? true) && !refusal(tool, ctx)).map(listing);
  } catch (error) {
    throw new Error(ctx.redactError(describeError(error)));
  }
}

function permittedTool(tools: readonly Tool[], name: string, ctx: Context): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) {
    const names = tools.map((known) => known.name);
    const near = nearMiss(name, names);
    throw new Failure(`there is no tool ${name}`, { hint: near && `Did you mean ${near}?` });
  }
  const refused = refusal(tool, ctx);
  if (refused) throw refused;
  return tool;
}

function failure(text: string): CallToolResult {
  return { content: [{ type: "text", text: `Error: ${text.replace(/^> ⚠ /, "")}` }], isError: true };
}

async function callTool(tools: readonly Tool[], name: string, sent: Given, outer: Context): Promise<CallToolResult> {
  const warnings: string[] = [];
  const ctx = requestContext(outer, warnings);
  try {
    const tool = permittedTool(tools, name, ctx);
    const { text, isError, data } = await tool.run(knownArguments(tool, sent), ctx);
    if (isError) return failure(ctx.redact(text));
    // An assistant never sees stderr, which is where the reason for an empty result goes.
    if (!data) return { content: [{ type: "text", text: ctx.redact(text || warnings.join("")) || "(nothing)" }] };
    const masked = redactDeep(data, (value) => ctx.redact(value)) as typeof data;
    return { content: [{ type: "text", text: JSON.stringify(masked) }], structuredContent: masked };
  } catch (error) {
    return failure(ctx.redactError(describeError(error)));
  }
}

/** The newest revision says what a client can do in each request, and the earlier ones once, at the start. */
function hasRoots(server: Server, envelope: Record<string, unknown> | undefined): boolean {
  const declared = envelope?.[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
  return (declared ?? server.getClientCapabilities())?.roots !== undefined;
}

function clientOf(server: Server, envelope: Record<string, unknown> | undefined): { name: string } | undefined {
  return (envelope?.[CLIENT_INFO_META_KEY] as { name: string } | undefined) ?? server.getClientVersion();
}

/** The SDK makes one server for each connection, or for each request over HTTP. */
export function serverFactory(ctx: Context): () => Server {
  const tools = allTools(ctx.features);
  return () => {
    const options = { capabilities: { tools: {} }, inputRequired: { roundTimeoutMs: ROOTS_TIMEOUT_MS } };
    const server = new Server({ name: "perseus", version: VERSION }, options);
    server.setRequestHandler("tools/list", () => {
      // A `tools/list` request cannot ask the client for its folders, but each call is still held to its project's policy.
      const project = startingProject(ctx) ?? lastResortProject(ctx);
      return { tools: listTools(tools, requestContext(project ? ctx.inWorkspace(project) : ctx)) };
    });
    server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => {
      const client = clientOf(server, mcpReq.envelope);
      const shared = sharedServer(client?.name, ctx);
      if (shared) return failure(describeError(shared));
      let project = startingProject(ctx);
      // Asked at each call, because the person may have opened another project since the last.
      if (!project && hasRoots(server, mcpReq.envelope)) {
        if (!mcpReq.inputResponses) return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
        const answer = inputResponse(mcpReq.inputResponses, "roots");
        project = projectOfRoots(answer.kind === "roots" ? answer.roots : [], ctx);
      }
      project ??= lastResortProject(ctx);
      if (!project) return failure(describeError(noProject(ctx)));
      return callTool(tools, params.name, params.arguments ?? {}, ctx.inWorkspace(project));
    });
    return server;
  };
}
