import { join } from "node:path";
import { Failure } from "../system/failure.ts";
import type { Environment } from "../system/host.ts";
import { expandPath } from "./workspace.ts";

export interface Locations {
  workspace: string;
  stateDir: string;
  home: string;
}

// `$$`, `$NAME`, `${NAME}`, `${NAME:-default}`, `%NAME%`, or a start of `${` or `$(` that is none of these.
const VARIABLE = /\$\$|\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)(?::-([^{}]*))?\}|%([A-Za-z_]\w+)%|\$[{(]/g;

/** `$PWD` is the workspace, so that a store is the same one from each of its folders. */
const PLACES = new Map<string, keyof Locations>([
  ["P", "stateDir"],
  ["PERSEUS_HOME", "stateDir"],
  ["HOME", "home"],
  ["USERPROFILE", "home"],
  ["PWD", "workspace"],
]);

/** Whether a path takes anything from the environment, beyond the places that Perseus knows itself. */
export function readsEnvironment(written: string): boolean {
  return [...written.matchAll(VARIABLE)].some(
    ([whole, bare, braced, , windows]) => whole !== "$$" && !PLACES.has(bare ?? braced ?? windows ?? ""),
  );
}

function withVariables(written: string, at: Locations, env: Environment): string {
  return written.replace(VARIABLE, (whole, bare, braced, fallback, windows) => {
    if (whole === "$$") return "$";
    const name: string | undefined = bare ?? braced ?? windows;
    if (name === undefined) {
      throw new Failure(`has a \`${whole}\` that starts no variable`, {
        hint: "Write a variable as `$NAME`, and a dollar sign as `$$`.",
      });
    }
    const place = PLACES.get(name);
    const value = place ? at[place] : Object.hasOwn(env, name) && env[name];
    if (value) return value;
    if (fallback) return withVariables(fallback, at, env);
    throw new Failure(`uses the variable ${name}, which is not set`, {
      hint: "Set it, or write the path in full. A dollar sign is written `$$`.",
    });
  });
}

/** The absolute path that a config file means. A failure's message is to follow the setting's key. */
export function resolveSettingPath(written: string, at: Locations, env: Environment = {}): string {
  return expandPath(withVariables(written, at, env), at.workspace, at.home);
}

/** A path in which only a leading `$P` and `~` are special: a default, or what the first release made of any path. */
export function plainSettingPath(written: string, { workspace, stateDir, home }: Locations): string {
  return written.startsWith("$P") ? join(stateDir, written.slice(2)) : expandPath(written, workspace, home);
}
