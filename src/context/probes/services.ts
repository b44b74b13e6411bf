import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { gateRefusal, shellRefusal } from "../../core/gates.ts";
import { type CommandLimits, type CommandResult, runShell, runWords } from "../../core/shell.ts";
import { Scheduler } from "../../language/schedule.ts";
import { describeError, errorCode, Failure } from "../../system/failure.ts";
import { isLoopbackHost, parseHttpUrl, sendRequest } from "../../system/http.ts";
import { findProgram } from "../../system/processes.ts";
import { oneLine } from "../../text/markdown.ts";
import { isYamlMap, parseYaml, textOf, withLowerCaseKeys, type YamlOrigin, type YamlValue } from "../../text/yaml.ts";
import { plainText } from "./output.ts";
import { PROBES } from "./settings.ts";

const MAX_SERVICES = 200;
const MAX_DETAIL_LENGTH = 100;
const KINDS = ["url", "docker", "command"] as const;
// The first character rules out a flag.
const CONTAINER_NAME = /^\/?[A-Za-z0-9][\w.-]*$/;
const CONTAINER_STATE = "{{.State.Status}}{{if .State.Health}} ({{.State.Health.Status}}){{end}}";

/** An entry that names no check has no `kind`. */
export interface Service {
  name: string;
  kind: (typeof KINDS)[number] | undefined;
  target: string;
}

export interface ServiceHealth {
  name: string;
  /** Nothing is known of a service whose check was `blocked` by a gate or is `invalid`. */
  state: "up" | "degraded" | "down" | "blocked" | "invalid";
  /** One masked line. */
  detail: string;
  /** Set when the service answered. */
  milliseconds?: number;
  /** Cause and remedy, for `blocked` and `invalid`. */
  problem?: string;
}

type ProbeResult = Pick<ServiceHealth, "state" | "detail" | "problem"> & { answered?: true };

function serviceOf(entry: YamlValue, index: number): Service {
  const fields = isYamlMap(entry) ? withLowerCaseKeys(entry) : { name: entry };
  const kind = KINDS.find((key) => textOf(fields[key])?.trim());
  const target = textOf(kind && fields[kind])?.trim() ?? "";
  return { name: textOf(fields.name) || target || `service ${index + 1}`, kind, target };
}

/** Reads a YAML list of services, bare or under a `services` key. */
export function parseServices(text: string, origin: YamlOrigin): Service[] {
  const value = parseYaml(text, origin);
  const entries = (isYamlMap(value) && "services" in value ? value.services : value) ?? [];
  if (!Array.isArray(entries)) {
    throw new Failure("the services are not a list", { hint: "Start each one with `- name:`." });
  }
  if (entries.length > MAX_SERVICES) {
    throw new Failure(`${entries.length} services are over the limit of ${MAX_SERVICES}`, { hint: "Split the list." });
  }
  return entries.map(serviceOf);
}

function unchecked(state: "blocked" | "invalid", cause: unknown): ProbeResult {
  return { state, detail: "not checked", problem: describeError(cause) };
}

async function checkUrl(target: string, ctx: Context): Promise<ProbeResult> {
  const url = parseHttpUrl(target);
  try {
    const { status } = await sendRequest(url, { timeoutSeconds: ctx.setting(PROBES.servicesTimeout), skipBody: true });
    return {
      state: status < 300 ? "up" : status < 500 ? "degraded" : "down",
      detail: `HTTP ${status}`,
      answered: true,
    };
  } catch (error) {
    return { state: "down", detail: errorCode(error) === "ETIMEDOUT" ? "timed out" : "no answer" };
  }
}

function limitsOf(ctx: Context): CommandLimits {
  return {
    cwd: ctx.workspace,
    timeoutSeconds: ctx.setting(PROBES.servicesTimeout),
    maxBytes: ctx.setting(CORE.maxQueryBytes),
  };
}

/** Masked before it is shortened, so that no half of a secret is left. */
function firstLine(output: string, ctx: Context): string {
  return oneLine(ctx.redact(plainText(output)).trim().split("\n", 1)[0] ?? "", MAX_DETAIL_LENGTH);
}

function resultIfStopped({ ending }: CommandResult): ProbeResult | undefined {
  if (ending === "timeout") return { state: "down", detail: "timed out" };
  return ending === "overflow" ? { state: "degraded", detail: "stopped for too much output" } : undefined;
}

async function checkContainer(name: string, ctx: Context): Promise<ProbeResult> {
  if (!CONTAINER_NAME.test(name)) {
    throw new Failure("`docker` is not a container name", {
      hint: "Start it with a letter or digit, then use those and `_.-`.",
    });
  }
  const docker = findProgram("docker", ctx.host.env);
  if (!docker) return { state: "degraded", detail: "docker is not installed" };
  const words = [docker, "container", "inspect", "--format", CONTAINER_STATE, "--", name];
  const result = await runWords(words, limitsOf(ctx), ctx);
  const stopped = resultIfStopped(result);
  if (stopped) return stopped;
  if (result.exitCode !== 0) return { state: "down", detail: firstLine(result.stderr, ctx) || "docker failed" };
  const detail = firstLine(result.stdout, ctx);
  if (detail === "running (starting)") return { state: "degraded", detail };
  return { state: detail === "running" || detail === "running (healthy)" ? "up" : "down", detail };
}

async function checkCommand(command: string, ctx: Context): Promise<ProbeResult> {
  const result = await runShell(command, limitsOf(ctx), ctx);
  const stopped = resultIfStopped(result);
  if (stopped) return stopped;
  const said = firstLine(result.stdout, ctx) || firstLine(result.stderr, ctx);
  if (result.exitCode === 0) return { state: "up", detail: said || "ok", answered: true };
  return { state: "down", detail: `exit ${result.exitCode}${said && `: ${said}`}`, answered: true };
}

const CHECKS = { url: checkUrl, docker: checkContainer, command: checkCommand };

/** The gate that keeps a service from being checked, if one does. */
export function serviceRefusal({ kind, target }: Service, ctx: Context): Failure | undefined {
  if (kind === "command") return shellRefusal(PROBES.allowServicesCommand, ctx);
  const isRemote = kind === "url" && !isLoopbackHost(parseHttpUrl(target).hostname);
  return isRemote ? gateRefusal(CORE.allowRemote, ctx) : undefined;
}

async function checkService(service: Service, ctx: Context): Promise<ServiceHealth> {
  const { name, kind, target } = service;
  const startedAt = performance.now();
  try {
    const refusal = serviceRefusal(service, ctx);
    if (refusal) return { name, ...unchecked("blocked", refusal) };
    if (!kind) throw new Failure("no check is given", { hint: "Add `url`, `docker` or `command`." });
    const { answered, ...finding } = await CHECKS[kind](target, ctx);
    return { name, ...finding, milliseconds: answered && performance.now() - startedAt };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { name, ...unchecked("invalid", error) };
  }
}

/** Checks each service, within the gates. The answers keep the order of the list. */
export function checkServices(services: readonly Service[], ctx: Context): Promise<ServiceHealth[]> {
  const scheduler = new Scheduler(ctx.setting(PROBES.parallelServices) ? ctx.setting(CORE.maxParallel) : 1);
  return Promise.all(services.map((service) => scheduler.bounded(() => checkService(service, ctx))));
}
